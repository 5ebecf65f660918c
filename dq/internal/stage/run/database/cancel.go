package database

import (
	"cmp"
	"context"
	"strconv"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/decode"
)

// identity identifies a connection on a server.
type identity struct {
	number string
	server string // empty if the dialect cannot distinguish servers
}

func identify(ctx context.Context, q querier, query string) (id identity, err error) {
	rows, err := q.QueryContext(ctx, query)
	if err != nil {
		return id, err
	}
	defer rows.Close()
	err = scan(rows, func(cells []any) error {
		number, err := strconv.ParseUint(decode.Text(cells[0]), 10, 64)
		id.number = strconv.FormatUint(number, 10)
		for _, cell := range cells[1:] {
			id.server += strconv.Quote(decode.Text(cell))
		}
		return err
	})
	return id, cmp.Or(err, rows.Err())
}

// serversTried is how many new connections may be opened to reach a specific server behind a load balancer.
const serversTried = 16

// cancelQuery stops the query of a connection. On another server the same number identifies a different connection,
// so it looks for a connection to the same server. If it finds none, the query keeps running.
func (e *Engine) cancelQuery(ctx context.Context, target identity) {
	statement, err := e.Writer().Apply(dialect.OpCancel, target.number)
	if err != nil {
		return
	}
	ctx, cancel := detached(ctx)
	defer cancel()
	for range e.Handle.DB.Stats().Idle + serversTried {
		conn, err := e.Handle.DB.Conn(ctx)
		if err != nil {
			return
		}
		found, err := identify(ctx, conn, e.Writer().Features.ConnectionID)
		if err == nil && found.server == target.server {
			_, _ = conn.ExecContext(ctx, statement) // It fails if the query has already ended.
			_ = conn.Close()
			return
		}
		discard(conn) // Otherwise the pool would return it again.
	}
}
