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
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// Coverage reports which kinds of damage a suite detects. Each kind has one of these names:
//
//	duplicates        a tenth of the rows are duplicated
//	lost_rows         half of the rows are deleted
//	nulls(column)     a tenth of the values are NULL
//	orphans(column)   a tenth of the values are unknown keys
//	too_low(column)   a tenth of the numbers are negative, and far below the minimum
//	too_high(column)  a tenth of the numbers are far above the maximum
//	garbage(column)   a tenth of the texts are "?? ??"
//	stale(column)     all of the times are 30 days earlier
//
// Orphans apply to a column that a References rule checks, or that has a name like customer_id.
type Coverage struct {
	Caught   map[string][]string // for each kind of damage, the IDs of the rules that detected it
	Uncaught []string            // in the order above, and in column order
}

// Damage tests a suite itself. The suite must pass on the fixture. Damage then applies each kind of damage
// in [Coverage] to the rows that the suite checks, one at a time, and runs the suite as a trial run.
// The fixture is unchanged afterwards.
func Damage(t testing.TB, fixture Fixture, suite dq.Suite, options ...dq.Option) Coverage {
	t.Helper()
	options = append(slices.Clip(options), dq.WithTrigger(dq.TriggerTrial))
	good := RequirePass(t, fixture.Source, suite, options...)
	v := damageTest{db: fixture.DB, suite: suite, options: options, good: good}
	coverage, err := v.tryAll(t.Context())
	if err != nil {
		t.Fatalf("damaging the fixture: %v", err)
	}
	return coverage
}

// damageTest is a suite and the rows that it passed on.
type damageTest struct {
	db      *sql.DB
	suite   dq.Suite
	options []dq.Option
	good    *dq.Report

	table   string // quoted
	inScope string // the rowids that the suite checks, as a list in SQL
}

// damage is a statement that corrupts some rows.
type damage struct{ name, sql string }

func (v *damageTest) tryAll(ctx context.Context) (Coverage, error) {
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

// findRows asks the runner which rows the suite checks, because the runner knows the parameters and the period.
func (v *damageTest) findRows(ctx context.Context) error {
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
	v.table = strings.Join(parts, ".")
	v.inScope = "(" + strings.Join(ids, ",") + ")"
	return nil
}

// everyNth returns a condition that selects every nth of the suite's rows that meet condition, starting at the first.
func (v *damageTest) everyNth(n int, condition string) string {
	const place = "row_number() OVER (ORDER BY _rowid_) AS place"
	numbered := fmt.Sprintf("SELECT _rowid_ AS id, %s FROM %s WHERE _rowid_ IN %s AND %s",
		place, v.table, v.inScope, condition)
	return fmt.Sprintf("_rowid_ IN (SELECT id FROM (%s) WHERE (place - 1) %% %d = 0)", numbered, n)
}

func (v *damageTest) damages(ctx context.Context) ([]damage, error) {
	rows, err := v.db.QueryContext(ctx, expr.Limit(sqlite.Dialect(), "SELECT * FROM "+v.table, 0))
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

func (v *damageTest) columnDamages(name string, kind dialect.Kind) (all []damage) {
	column := quote(name)
	set := func(what string, n int, value string) {
		where := v.everyNth(n, column+" IS NOT NULL")
		update := "UPDATE " + v.table + " SET " + column + " = " + value + " WHERE " + where
		all = append(all, damage{what + "(" + name + ")", update})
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

func (v *damageTest) isForeignKey(column string) bool {
	isColumn := func(c string) bool { return strings.EqualFold(c, column) }
	return foreignKeyName.MatchString(column) || slices.ContainsFunc(v.good.Results, func(r dq.Result) bool {
		return r.Kind == rules.KindReferences && slices.ContainsFunc(r.Columns, isColumn)
	})
}

// try runs the suite on the damaged rows, in a transaction that it rolls back.
func (v *damageTest) try(ctx context.Context, d damage) (caughtBy []string, changed bool, err error) {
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
		// A rule that could not be measured, or that has no rows left, has not detected anything.
		if fired(r) && r.Status != dq.StatusError && r.Reason != reason.EmptyScope {
			caughtBy = append(caughtBy, r.ID)
		}
	}
	return caughtBy, true, nil
}
