package quarantine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// Table keeps the failing rows of any number of suites in one table, each as a JSON object in the
// column dqc_row. Between reading rows and storing them, it holds them in a temporary file.
type Table struct {
	db      *sql.DB
	dialect dialect.Dialect
	engine  *engine
	writer  *expr.Writer
	name    string // quoted
	ownName string // the last part of name, without quotes
	options Options
	turns   *turns
	keeper

	mu    sync.Mutex
	swept time.Time // rows saved before this time have been deleted
}

const (
	layout = `(
	dqc_run_id VARCHAR(64) NOT NULL,
	dqc_suite {text} NOT NULL,
	dqc_series {text} NOT NULL,
	dqc_trigger VARCHAR(32) NOT NULL,
	dqc_business_time VARCHAR(40) NOT NULL,
	dqc_rule_id {text} NOT NULL,
	dqc_rule_description {text} NOT NULL,
	dqc_row {text} NOT NULL,
	dqc_saved_at {time} NOT NULL,
	dqc_period_key VARCHAR(32) NOT NULL,
	dqc_rule_key VARCHAR(32) NOT NULL,
	dqc_row_number BIGINT NOT NULL,
	PRIMARY KEY (dqc_period_key, dqc_rule_key, dqc_row_number))`
	columns = `dqc_run_id, dqc_suite, dqc_series, dqc_trigger, dqc_business_time, dqc_saved_at, dqc_period_key,
	dqc_rule_id, dqc_rule_description, dqc_rule_key, dqc_row_number, dqc_row`
)

// NewTable returns a Table with the given name, and creates it in db if it does not exist.
//
// The database can differ from the one that is checked. It must be able to replace rows atomically, so
// it must be SQLite, PostgreSQL, MySQL, MariaDB, DuckDB or another engine in the [dialect.Family] of one
// of these. For any other engine, the error wraps [errors.ErrUnsupported].
func NewTable(ctx context.Context, db *sql.DB, d dialect.Dialect, name string, options Options) (*Table, error) {
	if db == nil || d == nil {
		return nil, phrase.Errorf("a quarantine table needs a database and its dialect")
	}
	e, err := engineFor(d.Features())
	if err != nil {
		return nil, err
	}
	t := &Table{db: db, dialect: d, engine: &e, writer: expr.NewWriter(d, "UTC"), options: options, turns: &turns{}}
	if sqltext.HasReference(name) {
		return nil, phrase.Errorf("the name of the quarantine table, %q, cannot contain a parameter", name)
	}
	relation, last, err := params.SQL{Writer: t.writer}.Table(name, sqltext.NamePart{})
	if err := errors.Join(err, options.check()); err != nil {
		return nil, err
	}
	t.name, t.ownName = relation.SQL, last.Name
	t.keeper = hidden.Of(&load.Quarantine{Database: load.Database{Pool: db, Dialect: d}, Table: relation, Keep: t.keep})
	if t.verify(ctx) == nil { // an existing table needs no privilege to create tables
		return t, nil
	}
	_, createErr := db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS "+t.name+" "+e.types.Replace(layout))
	if err := t.verify(ctx); err != nil { // another process may have won the race to create it
		return nil, cause.OutageIfDown(ctx, db, phrase.Errorf("%s cannot be used as a quarantine table: %w",
			relation.Name, errors.Join(createErr, err)))
	}
	return t, nil
}

func (t *Table) verify(ctx context.Context) error {
	_, err := t.db.ExecContext(ctx, expr.Limit(t.dialect, "SELECT "+columns+" FROM "+t.name, 0))
	return err
}

// literals writes texts as a list of SQL literals. It replaces NUL, which some engines cannot store.
// A NUL can only occur in a name, because the values of a row are encoded as JSON.
func (t *Table) literals(texts ...string) string {
	list := make([]string, len(texts))
	for i, text := range texts {
		storable := strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
		list[i], _ = t.writer.SQL(expr.String(storable))
	}
	return strings.Join(list, ", ")
}

func (t *Table) timestamp(at time.Time) string {
	return "'" + at.UTC().Truncate(time.Second).Format(period.WallLayout) + "'"
}

// ofRun writes the first of the columns, which are the same for all rows of a run.
func (t *Table) ofRun(id, suite, series, trigger string, businessTime, savedAt time.Time, periodKey string) string {
	return t.literals(id, suite, series, trigger, businessTime.Format(time.RFC3339)) +
		", " + t.timestamp(savedAt) + ", " + t.literals(periodKey)
}

func (t *Table) tuple(ofRun, ofRule string, number int64, object []byte) string {
	return fmt.Sprintf("(%s, %s, %d, %s)", ofRun, ofRule, number, t.literals(string(object)))
}

// isChecked reports whether a run checks the quarantine table itself. A name has many spellings, and two
// pools can connect to one database, so it compares the last part of the name and looks for a quarantine column.
func (t *Table) isChecked(f dq.JudgedRun) bool {
	name := "." + strings.ToLower(f.Report.Table)
	return strings.HasSuffix(name, "."+strings.ToLower(t.ownName)) &&
		slices.ContainsFunc(f.Columns, func(column string) bool { return strings.EqualFold(column, "dqc_period_key") })
}

// Collect reads the run's failing rows. The function that it returns stores them in one transaction.
// If the suite checks the quarantine table itself, Collect returns an error, because storing rows would
// change the data that is checked.
func (t *Table) Collect(ctx context.Context, f dq.JudgedRun) (func(context.Context) error, error) {
	if t.isChecked(f) {
		return nil, phrase.Errorf("the quarantine table is %s, which the suite checks, so no rows are kept; "+
			"give this suite another quarantine table, or none", f.Report.Table)
	}
	r := f.Report
	kept := unmeasured(r)
	turn := t.turns.join(periodKey(r))
	collected := time.Now()
	ofRun := t.ofRun(r.ID, r.Suite, r.Series, string(r.Trigger), r.BusinessTime, r.Finished, periodKey(r))
	tuples := new(spool)
	var problems []error
	for _, result := range offenders(r) {
		ofRule := t.literals(result.ID, result.Description, lock.Key(result.ID))
		var n int64
		var names []string
		err := tuples.addAll(func(add func(string) error) error {
			for row, err := range t.options.limited(result.ID, f.Rows(ctx, result.ID), &problems) {
				n++
				if n == 1 {
					names = distinctNames(row.Columns)
				}
				if err == nil {
					err = add(t.tuple(ofRun, ofRule, n, jsonObject(names, row)))
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			kept = append(kept, result.ID)
			problems = append(problems, err)
		}
	}
	return func(ctx context.Context) error {
		defer tuples.discard()
		err := turn.take(ctx, func() error {
			return t.transact(ctx, periodKey(r), func(tx *sql.Tx) error {
				if later, err := t.holdsLaterRun(ctx, tx, r, time.Since(collected)); later || err != nil {
					return err
				}
				return t.replace(ctx, tx, periodKey(r), kept, tuples)
			})
		})
		return errors.Join(err, t.sweep(ctx, t.options.expiry(r)))
	}, errors.Join(problems...)
}

// holdsLaterRun reports whether another process has stored a run of the period that finished while this
// run was waiting. A later time than that comes from a wrong clock. It is ignored, or it would block every rerun.
func (t *Table) holdsLaterRun(ctx context.Context, tx *sql.Tx, r *dq.Report, waited time.Duration) (bool, error) {
	query := "SELECT count(*) FROM " + t.name + " WHERE dqc_period_key = " + t.literals(periodKey(r)) +
		" AND dqc_saved_at > " + t.timestamp(r.Finished) + " AND dqc_saved_at <= " + t.timestamp(r.Finished.Add(waited))
	var rows int
	err := tx.QueryRowContext(ctx, query).Scan(&rows)
	return rows > 0, err
}

func (t *Table) replace(ctx context.Context, tx *sql.Tx, key string, kept []string, tuples *spool) error {
	deletion := "DELETE FROM " + t.name + " WHERE dqc_period_key = " + t.literals(key)
	if len(kept) > 0 {
		keys := make([]string, len(kept))
		for i, id := range kept {
			keys[i] = lock.Key(id)
		}
		deletion += " AND dqc_rule_key NOT IN (" + t.literals(keys...) + ")"
	}
	if _, err := tx.ExecContext(ctx, deletion); err != nil {
		return err
	}
	return t.insert(ctx, tx, tuples)
}

func (t *Table) insert(ctx context.Context, tx *sql.Tx, tuples *spool) error {
	const batchBytes = 256 << 10
	return tuples.batches(batchBytes, func(batch []string) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO "+t.name+" ("+columns+") VALUES "+strings.Join(batch, ", "))
		return err
	})
}

// sweep deletes expired rows. That reads the whole table, so it is done at most once an hour.
func (t *Table) sweep(ctx context.Context, before time.Time) error {
	t.mu.Lock()
	due := before.Sub(t.swept) >= time.Hour
	if due {
		t.swept = before
	}
	t.mu.Unlock()
	if !due {
		return nil
	}
	return t.transact(ctx, "sweep", func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM "+t.name+" WHERE dqc_saved_at < "+t.timestamp(before))
		return err
	})
}
