package dqtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// Coverage is which damage a suite notices. Each damage goes by one of these names:
//
//	duplicates        a tenth of the rows are there twice
//	lost_rows         half of the rows are gone
//	nulls(column)     a tenth of its values are NULL
//	orphans(column)   a tenth are unknown keys, in a column that a rule references from or that is named like customer_id
//	too_low(column)   a tenth of its numbers are far below the least, and negative
//	too_high(column)  a tenth are far above the greatest
//	garbage(column)   a tenth of its texts are "?? ??"
//	stale(column)     all of its times are 30 days earlier
type Coverage struct {
	Caught   map[string][]string // the IDs of the rules that noticed, by damage
	Uncaught []string            // in the order above, and of the columns
}

// Damage tests a suite itself. The suite must pass on the fixture. Then the rows that it checks are
// damaged in each of the usual ways in turn, and it runs as a trial. The fixture is left as it was.
func Damage(t testing.TB, fixture Fixture, suite dq.Suite, options ...dq.Option) Coverage {
	t.Helper()
	options = append(slices.Clip(options), dq.WithTrigger(dq.TriggerTrial))
	v := victim{db: fixture.DB, suite: suite, options: options, good: RequirePass(t, fixture.Source, suite, options...)}
	coverage, err := v.tryAll(t.Context())
	if err != nil {
		t.Fatalf("damaging the fixture: %v", err)
	}
	return coverage
}

// victim is a suite and the rows that it passed on.
type victim struct {
	db      *sql.DB
	suite   dq.Suite
	options []dq.Option
	good    *dq.Report

	table   string // quoted
	inScope string // the rowids that the suite checks, as a list in SQL
}

// damage is a statement that spoils some rows.
type damage struct{ name, sql string }

func (v *victim) tryAll(ctx context.Context) (Coverage, error) {
	coverage := Coverage{Caught: map[string][]string{}}
	if err := v.findRows(ctx); err != nil {
		return coverage, err
	}
	all, err := v.damages(ctx)
	if err != nil {
		return coverage, err
	}
	for _, d := range all {
		switch caughtBy, changed, err := v.try(ctx, d); {
		case err != nil:
			return coverage, fmt.Errorf("%s: %w", d.name, err)
		case len(caughtBy) > 0:
			coverage.Caught[d.name] = caughtBy
		case changed:
			coverage.Uncaught = append(coverage.Uncaught, d.name)
		}
	}
	return coverage, nil
}

// findRows has the runner, which knows the suite's parameters and period, say which rows it checks.
func (v *victim) findRows(ctx context.Context) error {
	if v.suite.Table == "" || v.suite.Source != "" {
		return errors.New("the suite must check a table of the fixture")
	}
	parts := strings.SplitN(v.good.Table, ".", 2)
	for i := range parts {
		parts[i] = quote(parts[i])
	}
	probe := v.suite
	probe.Rules = []rules.Rule{rules.SQLRows("SELECT _rowid_ FROM @[tableName] WHERE ${partition}").Named("rows")}
	runner := dq.NewRunner(dq.SQL(v.db, sqlite.Dialect()), v.options...)
	var ids []string
	for row, err := range runner.FailingRows(ctx, probe, "rows", dq.WithFailingRows(dq.RowOptions{})) {
		if err != nil {
			return err
		}
		ids = append(ids, row.Values[0].String())
	}
	if len(ids) == 0 {
		return errors.New("the suite checks none of the fixture's rows")
	}
	v.table, v.inScope = strings.Join(parts, "."), "("+strings.Join(ids, ",")+")"
	return nil
}

// everyNth is the condition for one in n of the suite's rows that meet another, the first included.
func (v *victim) everyNth(n int, condition string) string {
	return fmt.Sprintf("_rowid_ IN (SELECT id FROM (SELECT _rowid_ AS id, row_number() OVER (ORDER BY _rowid_) AS place "+
		"FROM %s WHERE _rowid_ IN %s AND %s) WHERE (place - 1) %% %d = 0)", v.table, v.inScope, condition, n)
}

func (v *victim) damages(ctx context.Context) ([]damage, error) {
	rows, err := v.db.QueryContext(ctx, "SELECT * FROM "+v.table+" LIMIT 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	all := []damage{
		{"duplicates", "INSERT INTO " + v.table + " SELECT * FROM " + v.table + " WHERE " + v.everyNth(10, "TRUE")},
		{"lost_rows", "DELETE FROM " + v.table + " WHERE " + v.everyNth(2, "TRUE")},
	}
	for _, column := range columns {
		typ := sqlite.Dialect().TypeOf(dialect.Column{TypeName: strings.ToUpper(column.DatabaseTypeName())})
		all = append(all, v.columnDamages(column.Name(), typ.Kind)...)
	}
	return all, errors.Join(err, rows.Err())
}

func (v *victim) columnDamages(name string, kind dialect.Kind) (all []damage) {
	column := quote(name)
	set := func(what string, n int, value string) {
		where := v.everyNth(n, column+" IS NOT NULL")
		all = append(all, damage{what + "(" + name + ")", "UPDATE " + v.table + " SET " + column + " = " + value + " WHERE " + where})
	}
	far := "(SELECT max(abs(" + column + ")) * 1000 + 1000000 FROM " + v.table + ")"
	set("nulls", 10, "NULL")
	switch isKey := v.isForeignKey(name); {
	case isKey && kind == dialect.Integer:
		set("orphans", 10, far)
	case isKey:
		set("orphans", 10, column+" || '-orphan'")
	case kind.IsNumber():
		set("too_low", 10, "-"+far)
		set("too_high", 10, far)
	case kind == dialect.Text:
		set("garbage", 10, "'?? ??'")
	case kind.IsTime(): // only the date changes, so that the clock time keeps its form and zone
		set("stale", 1, "date(substr("+column+", 1, 10), '-30 days') || substr("+column+", 11)")
	}
	return all
}

var foreignKeyName = regexp.MustCompile(`.(_id|_ID|[a-z]I[dD])$`)

func (v *victim) isForeignKey(column string) bool {
	return foreignKeyName.MatchString(column) || slices.ContainsFunc(v.good.Results, func(r dq.Result) bool {
		return r.Kind == rules.KindReferences && slices.ContainsFunc(r.Columns, func(c string) bool { return strings.EqualFold(c, column) })
	})
}

// try runs the suite on the damaged rows, in a transaction that it rolls back.
func (v *victim) try(ctx context.Context, d damage) (caughtBy []string, changed bool, err error) {
	tx, err := v.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, false, err
	}
	defer func() { err = errors.Join(err, tx.Rollback()) }()
	result, err := tx.ExecContext(ctx, d.sql)
	if err != nil {
		return nil, false, err
	}
	if n, err := result.RowsAffected(); n == 0 {
		return nil, false, err
	}
	report, err := dq.NewRunner(dq.SQL(tx, sqlite.Dialect())).Run(ctx, v.suite, v.options...)
	if report == nil || ctx.Err() != nil {
		return nil, true, errors.Join(err, ctx.Err())
	}
	for _, r := range report.Results {
		if fired(r) && r.Status != dq.StatusError && r.Reason != reason.EmptyScope { // one that broke down, or lost its rows, has found nothing
			caughtBy = append(caughtBy, r.ID)
		}
	}
	return caughtBy, true, nil
}
