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
	flag    string // the flag that named it, for error messages
}

// databases holds all the databases that the command line names.
type databases struct {
	messagesIn dq.Language
	opened     []database
	folders    map[string]folder // by the name of the source, which is empty for -db
	names      map[string]bool   // of all the sources
	store      history.Store     // nil if there is none

	isHistoryNew bool // this call has created its tables
}

// connect opens the databases, checks that each one answers, and returns a runner for them.
func (ds *databases) connect(ctx context.Context, f flags) (*dq.Runner, error) {
	ds.folders = map[string]folder{}
	ds.names = map[string]bool{}
	ds.messagesIn = f.language
	own, err := ds.openSource(ctx, "", "-db", f.db)
	if err != nil {
		return nil, err
	}
	runner := dq.NewRunner(own, dq.WithLanguage(f.language))
	for _, name := range slices.Sorted(maps.Keys(f.sources)) {
		other, err := ds.openSource(ctx, name, "-source "+name, f.sources[name])
		if err != nil {
			return nil, err
		}
		runner = runner.With(dq.WithSource(name, other))
	}
	switch {
	case f.explain || f.onlyValidates(): // Nothing is recorded, but a rule with a baseline is invalid without a store.
		ds.store = history.NewMemory()
	case f.history == "":
		return runner, nil
	default:
		ds.store, err = ds.openHistory(ctx, f.history)
		if err != nil {
			return nil, err
		}
	}
	return runner.With(dq.WithHistory(ds.store)), nil
}

// openSource returns the zero Source for a folder, since each suite has its own files; see fileSources.
func (ds *databases) openSource(ctx context.Context, name, flag, url string) (dq.Source, error) {
	ds.names[name] = true
	if address, isFolder := cutFolderURL(url); isFolder {
		f, err := openFolder(address)
		if err != nil {
			return dq.Source{}, fmt.Errorf("%s: %w", flag, err)
		}
		f.language = ds.messagesIn
		ds.folders[name] = f
		return dq.Source{}, nil
	}
	db, err := ds.open(ctx, flag, url)
	if err != nil {
		return dq.Source{}, err
	}
	return dq.SQL(db.DB, db.dialect), nil
}

const historyFlag = "-history"

func (ds *databases) open(ctx context.Context, flag, url string) (database, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	db, err := openURL(ctx, url, flag == historyFlag)
	db.flag = flag
	if db.DB != nil {
		ds.opened = append(ds.opened, db)
	}
	if err != nil {
		return db, fmt.Errorf("%s: %w", flag, err)
	}
	return db, db.ping(ctx)
}

func (ds *databases) openHistory(ctx context.Context, url string) (history.Store, error) {
	db, err := ds.open(ctx, historyFlag, url)
	if err != nil {
		return nil, err
	}
	store, err := sqlstore.New(db.DB, db.dialect)
	if err == nil {
		ds.isHistoryNew, err = migrate(ctx, store)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", historyFlag, err)
	}
	return store, nil
}

// migrate reports whether the history is new, as opposed to upgraded or already up to date.
func migrate(ctx context.Context, store *sqlstore.Store) (isNew bool, err error) {
	anyRun := history.RunQuery{Limit: 1, OmitResults: true}
	_, before := store.Runs(ctx, anyRun)
	if err := store.Migrate(ctx); err != nil || before == nil {
		return false, err
	}
	runs, err := store.Runs(ctx, anyRun)
	return len(runs) == 0, err
}

// ping sends a query, because some drivers answer Ping without contacting their server.
func (db database) ping(ctx context.Context) error {
	var one int
	if err := db.QueryRowContext(ctx, "SELECT 1").Scan(&one); err != nil {
		return fmt.Errorf("%s: the database cannot be reached: %w", db.flag, err)
	}
	return nil
}

func (ds *databases) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	var errs []error
	for _, db := range ds.opened {
		errs = append(errs, db.ping(ctx))
	}
	return errors.Join(errs...)
}

func (ds *databases) close() {
	for _, db := range ds.opened {
		_ = db.Close() // every write has been committed
	}
}
