package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
)

// connectTimeout is how long a database has to answer its first query.
const connectTimeout = time.Minute

type database struct {
	*sql.DB
	dialect dialect.Dialect
	flag    string // that gave it, by which errors name it
}

// databases is all that the command line names.
type databases struct {
	opened []database
	store  history.Store // nil if there is none
}

// connect gives a runner on databases that have all answered.
func (ds *databases) connect(ctx context.Context, f flags) (*dq.Runner, error) {
	own, err := ds.open(ctx, "-db", f.db)
	if err != nil {
		return nil, err
	}
	runner := dq.NewRunner(dq.SQL(own.DB, own.dialect))
	for _, name := range slices.Sorted(maps.Keys(f.sources)) {
		other, err := ds.open(ctx, "-source "+name, f.sources[name])
		if err != nil {
			return nil, err
		}
		runner = runner.With(dq.WithSource(name, dq.SQL(other.DB, other.dialect)))
	}
	switch {
	case f.explain: // nothing is read or recorded, but a rule with a baseline is invalid without a store
		ds.store = history.NewMemory()
	case f.history == "":
		return runner, nil
	default:
		if ds.store, err = ds.openHistory(ctx, f.history); err != nil {
			return nil, err
		}
	}
	return runner.With(dq.WithHistory(ds.store)), nil
}

const historyFlag = "-history"

func (ds *databases) open(ctx context.Context, flag, url string) (database, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	db, err := openURL(ctx, url, flag == historyFlag)
	if db.flag = flag; db.DB != nil {
		ds.opened = append(ds.opened, db)
	}
	if err != nil {
		return db, fmt.Errorf("%s: %w", flag, err)
	}
	return db, db.reach(ctx)
}

func (ds *databases) openHistory(ctx context.Context, url string) (history.Store, error) {
	db, err := ds.open(ctx, historyFlag, url)
	if err != nil {
		return nil, err
	}
	store, err := sqlstore.New(db.DB, db.dialect)
	if err == nil {
		err = store.Migrate(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", historyFlag, err)
	}
	return store, nil
}

// reach sends a query, since some drivers answer a ping without asking their server.
func (db database) reach(ctx context.Context) error {
	var one int
	if err := db.QueryRowContext(ctx, "SELECT 1").Scan(&one); err != nil {
		return fmt.Errorf("%s: the database cannot be reached: %w", db.flag, err)
	}
	return nil
}

func (ds *databases) reach(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	var errs []error
	for _, db := range ds.opened {
		errs = append(errs, db.reach(ctx))
	}
	return errors.Join(errs...)
}

func (ds *databases) close() {
	for _, db := range ds.opened {
		_ = db.Close() // every write has been committed
	}
}
