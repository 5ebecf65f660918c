//go:build clickhouse

package enginetest

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"testing"

	chdb "github.com/chdb-io/chdb-go/chdb-purego"
	chdbdriver "github.com/chdb-io/chdb-go/chdb/driver"
	"github.com/huandu/go-sqlbuilder"
)

// ClickHouse returns a new database in the engine that runs inside this
// process. A build with the clickhouse tag panics as it starts unless
// CHDB_LIB_PATH leads to the library.
//
// Parameters and results go through the code of chdb's own driver, and have its
// limits: DECIMAL and DATE cannot be scanned, and a running query ignores its context.
func ClickHouse(t testing.TB) Database {
	t.Helper()
	admin := sql.OpenDB(chdbConnector{database: "default"})
	closeAtEnd(t, admin)
	// The engine forgets its data when its last session ends.
	anchor, err := chdb.NewConnectionFromConnString(":memory:")
	if err != nil {
		t.Fatalf("starting ClickHouse: %v", err)
	}
	t.Cleanup(anchor.Close)
	name := createDatabase(t, admin, "CREATE DATABASE %s", "DROP DATABASE %s SYNC")
	db := sql.OpenDB(chdbConnector{database: name})
	closeAtEnd(t, db)
	return Database{DB: db, Name: name}
}

// chdbConnector gives each connection a session of its own. chdb's driver has
// one for the whole process, where USE and SET would reach every other test.
type chdbConnector struct{ database string }

func (chdbConnector) Driver() driver.Driver { return chdbdriver.Driver{} }

func (c chdbConnector) Connect(ctx context.Context) (driver.Conn, error) {
	session, err := chdb.NewConnectionFromConnString(":memory:")
	if err != nil {
		return nil, err
	}
	conn := chdbConn{session: session}
	if _, err := conn.ExecContext(ctx, "USE "+c.database, nil); err != nil {
		session.Close()
		return nil, err
	}
	return conn, nil
}

type chdbConn struct {
	plainStatementsOnly
	session chdb.ChdbConn
}

func (c chdbConn) run(query string, args []driver.NamedValue) (chdb.ChdbResult, error) {
	if len(args) > 0 {
		values := make([]any, len(args))
		for i, arg := range args {
			values[i] = arg.Value
		}
		var err error
		if query, err = sqlbuilder.ClickHouse.Interpolate(query, values); err != nil {
			return nil, err
		}
	}
	return c.session.Query(query, chdbdriver.PARQUET.GetFormat())
}

func (c chdbConn) ExecContext(_ context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.run(query, args)
	if err != nil {
		return nil, err
	}
	result.Free()
	return driver.ResultNoRows, nil
}

func (c chdbConn) QueryContext(_ context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	result, err := c.run(query, args)
	if err != nil {
		return nil, err
	}
	if result.Len() == 0 {
		result.Free()
		return nil, errors.New("chdb: the statement has no result")
	}
	const rowsPerRead = 512
	return chdbdriver.PARQUET.PrepareRows(result, result.Buf(), rowsPerRead, false)
}

func (c chdbConn) Close() error {
	c.session.Close()
	return nil
}
