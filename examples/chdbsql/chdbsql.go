//go:build clickhouse

package chdbsql

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	chdb "github.com/chdb-io/chdb-go/chdb-purego"
)

// Open starts the engine on a folder of data, or on ":memory:", and returns a
// pool whose sessions use the named database. A process can have only one folder
// open at a time. Data in memory is kept until the last pool is closed.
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
	opened := conn{session: session, path: c.path, tag: rand.Text()}
	name := strings.NewReplacer(`\`, `\\`, "`", "``").Replace(c.database)
	settings := "SET date_time_output_format = 'iso', log_comment = '" + opened.tag + "'"
	for _, statement := range []string{settings, "USE `" + name + "`"} {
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

type conn struct {
	session chdb.ChdbConn
	path    string
	tag     string // marks the session's queries in the engine's list of processes
}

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
	ended, killed := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(killed)
		c.kill(ended)
	})
	result, err := c.session.Query(query, "TabSeparatedWithNamesAndTypes")
	close(ended)
	if !stop() {
		<-killed
	}
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("chdbsql: %w", err))
	}
	defer result.Free()
	return string(result.Buf()), nil
}

// kill stops the session's query from another session. It keeps trying, because the query may not have started yet.
func (c conn) kill(ended <-chan struct{}) {
	other, err := chdb.NewConnectionFromConnString(c.path)
	if err != nil {
		return
	}
	defer other.Close()
	for {
		if result, err := other.Query("KILL QUERY WHERE Settings['log_comment'] = '"+c.tag+"'", "Null"); err == nil {
			result.Free()
		}
		select {
		case <-ended:
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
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
