//go:build clickhouse

package chdbsql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	chdb "github.com/chdb-io/chdb-go/chdb-purego"
)

// Open starts the engine on a folder of data, or on ":memory:", and returns a
// pool whose sessions use the named database. A process can hold only one
// folder at a time. Data in memory lasts until the last pool is closed.
func Open(path, database string) (*sql.DB, error) {
	anchor, err := chdb.NewConnectionFromConnString(path)
	if err != nil {
		return nil, fmt.Errorf("chdbsql: %w", err)
	}
	return sql.OpenDB(connector{path: path, database: database, anchor: anchor}), nil
}

type connector struct {
	path, database string
	anchor         chdb.ChdbConn // the engine stops when its last session ends
}

func (c connector) Driver() driver.Driver { return c }

func (c connector) Open(string) (driver.Conn, error) { return c.Connect(context.Background()) }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	session, err := chdb.NewConnectionFromConnString(c.path)
	if err != nil {
		return nil, fmt.Errorf("chdbsql: %w", err)
	}
	opened := conn{session}
	name := strings.NewReplacer(`\`, `\\`, "`", "``").Replace(c.database)
	for _, statement := range []string{"SET date_time_output_format = 'iso'", "USE `" + name + "`"} {
		if _, err := opened.ExecContext(ctx, statement, nil); err != nil {
			session.Close()
			return nil, err
		}
	}
	return opened, nil
}

func (c connector) Close() error {
	c.anchor.Close()
	return nil
}

type conn struct{ session chdb.ChdbConn }

func (c conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	_, err := c.run(ctx, query, args)
	return driver.ResultNoRows, err
}

func (c conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	output, err := c.run(ctx, query, args)
	if err != nil {
		return nil, err
	}
	return newRows(output), nil
}

func (c conn) run(ctx context.Context, query string, args []driver.NamedValue) (string, error) {
	if len(args) > 0 {
		return "", fmt.Errorf("chdbsql: parameters: %w", errors.ErrUnsupported)
	}
	result, err := c.session.Query(query, "TabSeparatedWithNamesAndTypes")
	if err != nil {
		return "", fmt.Errorf("chdbsql: %w", err)
	}
	defer result.Free()
	return string(result.Buf()), ctx.Err()
}

func (c conn) Close() error {
	c.session.Close()
	return nil
}

func (conn) Prepare(string) (driver.Stmt, error) {
	return nil, fmt.Errorf("chdbsql: prepared statements: %w", errors.ErrUnsupported)
}

func (conn) Begin() (driver.Tx, error) {
	return nil, fmt.Errorf("chdbsql: transactions: %w", errors.ErrUnsupported)
}
