package quarantine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/expr"
	"github.com/assay/assay/internal/params"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/sqltext"
)

// Table keeps the failing rows of any number of suites in one table, each as a JSON object in the
// column dqc_row. Between reading rows and storing them, it holds them in a temporary file.
type Table struct {
	db      *sql.DB
	writer  *expr.Writer
	name    string // quoted
	options Options

	mu    sync.Mutex
	swept time.Time // up to when expired rows have been deleted
}

const (
	layout = `(
	dqc_run_id VARCHAR(64) NOT NULL, dqc_suite {text} NOT NULL, dqc_series {text} NOT NULL, dqc_trigger VARCHAR(32) NOT NULL,
	dqc_business_time VARCHAR(40) NOT NULL, dqc_rule_id {text} NOT NULL, dqc_rule_description {text} NOT NULL, dqc_row {text} NOT NULL,
	dqc_saved_at {time} NOT NULL, dqc_period_key VARCHAR(32) NOT NULL, dqc_rule_key VARCHAR(32) NOT NULL, dqc_row_number BIGINT NOT NULL,
	PRIMARY KEY (dqc_period_key, dqc_rule_key, dqc_row_number))`
	columns = `dqc_run_id, dqc_suite, dqc_series, dqc_trigger, dqc_business_time, dqc_saved_at, dqc_period_key,
	dqc_rule_id, dqc_rule_description, dqc_rule_key, dqc_row_number, dqc_row`
)

// NewTable creates the named table unless it is there. The database need not be the one that is
// checked, but must be SQLite, PostgreSQL, MySQL, MariaDB or DuckDB, which can replace rows atomically.
func NewTable(ctx context.Context, db *sql.DB, d dialect.Dialect, name string, options Options) (*Table, error) {
	if db == nil || d == nil {
		return nil, errors.New("a quarantine table needs a database and its dialect")
	}
	t := &Table{db: db, writer: expr.NewWriter(d, "UTC"), options: options}
	var types *strings.Replacer
	switch engine := t.writer.Features.Name; engine {
	case "SQLite", "PostgreSQL", "DuckDB":
		types = strings.NewReplacer("{text}", "TEXT", "{time}", "TIMESTAMP")
	case "MySQL", "MariaDB":
		types = strings.NewReplacer("{text}", "LONGTEXT CHARACTER SET utf8mb4", "{time}", "DATETIME")
	default:
		return nil, fmt.Errorf("a quarantine table on %s: %w; keep it in another database, or in files", engine, errors.ErrUnsupported)
	}
	if sqltext.HasReference(name) {
		return nil, fmt.Errorf("the name of the quarantine table, %q, cannot hold a parameter", name)
	}
	relation, _, err := params.SQL{Writer: t.writer}.Table(name, sqltext.NamePart{})
	if err := errors.Join(err, options.check()); err != nil {
		return nil, err
	}
	t.name = relation.SQL
	if t.verify(ctx) == nil { // which needs no right to create tables
		return t, nil
	}
	_, createErr := db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS "+t.name+" "+types.Replace(layout))
	if err := t.verify(ctx); err != nil { // another process may have won the race to create it
		return nil, fmt.Errorf("%s cannot serve as a quarantine table: %w", relation.Name, errors.Join(createErr, err))
	}
	return t, nil
}

func (t *Table) verify(ctx context.Context) error {
	_, err := t.db.ExecContext(ctx, "SELECT "+columns+" FROM "+t.name+" LIMIT 0")
	return err
}

// literals writes texts as a list in SQL. A NUL, which some engines cannot store, is only ever in a name.
func (t *Table) literals(texts ...string) string {
	list := make([]string, len(texts))
	for i, text := range texts {
		list[i], _ = t.writer.SQL(expr.String(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")))
	}
	return strings.Join(list, ", ")
}

func (t *Table) timestamp(at time.Time) string {
	return "'" + at.UTC().Truncate(time.Second).Format(period.WallLayout) + "'"
}

// Collect reads the run's failing rows. The function that it returns stores them in one transaction.
func (t *Table) Collect(ctx context.Context, f dq.JudgedRun) (func(context.Context) error, error) {
	r, kept := f.Report, unmeasured(f.Report)
	ofRun := t.literals(r.ID, r.Suite, r.Series, string(r.Trigger), r.BusinessTime.Format(time.RFC3339)) +
		", " + t.timestamp(r.Finished) + ", " + t.literals(periodKey(r))
	tuples := new(spool)
	var problems []error
	for _, result := range offenders(r) {
		ofRule, n := t.literals(result.ID, result.Description, digest(result.ID)), 0
		var names []string
		err := tuples.addAll(func(add func(string) error) error {
			for row, err := range t.options.limited(result.ID, f.Rows(ctx, result.ID), &problems) {
				if n++; n == 1 {
					names = distinctNames(row.Columns)
				}
				if err == nil {
					err = add(fmt.Sprintf("(%s, %s, %d, %s)", ofRun, ofRule, n, t.literals(string(jsonObject(names, row.Values)))))
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			kept, problems = append(kept, result.ID), append(problems, err)
		}
	}
	return func(ctx context.Context) error {
		defer tuples.discard()
		return errors.Join(t.replace(ctx, periodKey(r), kept, tuples), t.sweep(ctx, t.options.expiry(r)))
	}, errors.Join(problems...)
}

func (t *Table) replace(ctx context.Context, key string, kept []string, tuples *spool) error {
	tx, err := t.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	deletion := "DELETE FROM " + t.name + " WHERE dqc_period_key = " + t.literals(key)
	if len(kept) > 0 {
		keys := make([]string, len(kept))
		for i, id := range kept {
			keys[i] = digest(id)
		}
		deletion += " AND dqc_rule_key NOT IN (" + t.literals(keys...) + ")"
	}
	if _, err := tx.ExecContext(ctx, deletion); err != nil {
		return err
	}
	const batchBytes = 256 << 10
	err = tuples.batches(batchBytes, func(batch []string) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO "+t.name+" ("+columns+") VALUES "+strings.Join(batch, ", "))
		return err
	})
	if err != nil {
		return err
	}
	return tx.Commit()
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
	_, err := t.db.ExecContext(ctx, "DELETE FROM "+t.name+" WHERE dqc_saved_at < "+t.timestamp(before))
	return err
}
