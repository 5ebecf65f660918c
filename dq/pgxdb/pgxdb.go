// Package pgxdb connects Assay to PostgreSQL through pgx's own types, without database/sql in your code.
//
// [Source] reads from a pool, a connection or a transaction. [Load] gives the function of a gate a pgx.Tx, for
// CopyFrom. The history and the quarantine table take a *sql.DB; make one from a pool with stdlib.OpenDBFromPool.
package pgxdb

import (
	"context"
	"database/sql"
	"reflect"
	"runtime"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// Querier is a *pgxpool.Pool, a *pgxpool.Conn, a *pgx.Conn or a pgx.Tx.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	Begin(ctx context.Context) (pgx.Tx, error)
}

// Source returns a PostgreSQL database as a source. It never closes q.
//
// On a pool, statements run concurrently. On a connection or a transaction they run one at a time, and you must not
// use it during a run. In a transaction the rules see your uncommitted rows, and each statement runs under a
// savepoint, so a rule with bad SQL cannot abort your own work. A gate needs a pool, or a connection that is not in
// a transaction.
func Source(q Querier) dq.Source {
	if v := reflect.ValueOf(q); q == nil || (v.Kind() == reflect.Pointer && v.IsNil()) {
		return unusable(phrase.Errorf("pgxdb.Source was given nil"))
	}
	switch q := q.(type) {
	case *pgxpool.Pool:
		return ofPool(q)
	case *pgxpool.Conn:
		return ofConnection(q.Conn(), q.Conn())
	case *pgx.Conn:
		return ofConnection(q, q)
	case pgx.Tx:
		return ofConnection(q, q.Conn())
	}
	return unusable(phrase.Errorf("pgxdb.Source takes a pool, a connection or a transaction of pgx, not a %T", q))
}

func unusable(err error) dq.Source { return hidden.In[dq.Source](session.Source{Err: err}) }

func ofPool(pool *pgxpool.Pool) dq.Source {
	db := stdlib.OpenDBFromPool(pool)
	db.SetMaxOpenConns(int(pool.Config().MaxConns))
	source := dq.SQL(db, postgres.Dialect())
	// The wrapper keeps no connection, but it has a goroutine until it is closed.
	runtime.AddCleanup(hidden.Get(source).Handle, func(db *sql.DB) { _ = db.Close() }, db)
	return source
}

func ofConnection(statements statements, conn *pgx.Conn) dq.Source {
	db := sql.OpenDB(&connection{statements, conn})
	defer db.Close() // This ends its goroutine. A connection that is in use stays open.
	one, err := db.Conn(context.Background())
	if err != nil {
		return unusable(err)
	}
	return dq.SQL(one, postgres.Dialect())
}
