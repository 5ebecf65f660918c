package dqtest

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// database is where the damage is done.
type database struct {
	db      *sql.DB
	dialect dialect.Dialect
	family  family
}

func databaseOf(fixture Fixture) (database, error) {
	source := hidden.Get(fixture.Source)
	d := database{db: fixture.DB, dialect: sqlite.Dialect()}
	if source.Handle != nil {
		d.db = cmp.Or(d.db, source.Handle.DB)
		d.dialect = source.Dialect
	}
	if d.db == nil {
		return d, cmp.Or(source.Err, errors.New("Damage begins its own transactions, so it needs a *sql.DB; "+
			"make the fixture with Load, or its source with dq.SQL on a *sql.DB"))
	}
	features := d.dialect.Features()
	f, ok := families[features.EffectiveFamily()]
	if !ok {
		return d, fmt.Errorf("Damage cannot write and roll back on %s; "+
			"use PostgreSQL, MySQL, MariaDB, SQLite or DuckDB, or copy some rows with Load", features.Name)
	}
	d.family = f
	return d, nil
}

// target is the table to damage, and its rows that the suite checks.
type target struct {
	database
	layout
	table   string // quoted
	inScope string // a condition
	rows    int    // in the scope
	columns []targetColumn
}

type targetColumn struct {
	name   string
	typ    dialect.Type
	quoted string
	number string // the column in a form that allows arithmetic, if it is numeric
	values int    // how many rows in the scope are not NULL
}

// findTarget only reads, so a table that cannot be damaged safely is refused before any write.
func findTarget(ctx context.Context, d database, suite dq.Suite, options []dq.Option) (*target, error) {
	switch {
	case suite.Table == "" || suite.Source != "":
		return nil, errors.New("the suite must check a table of the fixture")
	case len(suite.Session) > 0:
		return nil, errors.New("the suite's session statements would not apply to the damage; " +
			"remove them, and make those settings when you open the database")
	}
	t := &target{database: d}
	if err := t.findScope(ctx, suite, options); err != nil {
		return nil, err
	}
	if err := t.findColumns(ctx); err != nil {
		return nil, err
	}
	var err error
	t.layout, err = d.family.inspect(ctx, t)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", suite.Table, err)
	}
	return t, t.count(ctx)
}

// findScope lets the runner write the table's name and the suite's filter, because the runner knows the
// parameters and the period. It cuts them out of a query that never runs.
func (t *target) findScope(ctx context.Context, suite dq.Suite, options []dq.Option) error {
	const before, between, after = "SELECT 1 AS assay_one FROM ", " WHERE 'assay' = 'assay' AND ", " ORDER BY assay_one"
	suite.Monitor = nil
	suite.Rules = []rules.Rule{rules.SQLRows(before + "@[tableName]" + between + "${partition}" + after).Named("rows")}
	runner := dq.NewRunner(dq.SQL(t.db, t.dialect), options...)
	query, err := runner.FailingRowsSQL(ctx, suite, "rows", dq.WithFailingRows(dq.RowOptions{}))
	if err != nil {
		return err
	}
	_, rest, _ := strings.Cut(query, before)
	table, rest, _ := strings.Cut(rest, between)
	end := strings.LastIndex(rest, after)
	if end < 0 {
		return fmt.Errorf("cannot find the suite's filter in %s", query)
	}
	t.table = table
	t.inScope = "(" + rest[:end] + ")"
	return nil
}

func (t *target) findColumns(ctx context.Context) error {
	described, _, err := describe(ctx, dq.SQL(t.db, t.dialect), dq.Suite{Table: sqltext.Escape(t.table)})
	if err != nil {
		return err
	}
	writer := expr.NewWriter(t.dialect, "UTC")
	for _, column := range described.Columns {
		c := targetColumn{name: column.Text, typ: column.Type}
		c.quoted, err = writer.Name(c.name)
		c.number = c.quoted
		if err == nil && t.family.castsNumbers && c.typ.Kind.IsNumber() {
			c.number, err = writer.SQL(expr.Exact(column))
		}
		if err != nil {
			return err
		}
		t.columns = append(t.columns, c)
	}
	return nil
}

func (t *target) count(ctx context.Context) error {
	query := "SELECT count(*)"
	counts := []any{&t.rows}
	for i, c := range t.columns {
		query += ", count(" + c.quoted + ")"
		counts = append(counts, &t.columns[i].values)
	}
	if err := t.db.QueryRowContext(ctx, query+" FROM "+t.table+" WHERE "+t.inScope).Scan(counts...); err != nil {
		return err
	}
	if t.rows == 0 {
		return errors.New("the suite checks none of the fixture's rows")
	}
	return nil
}

// names returns the table's own name and its schema, without quotes. The schema is NULL if the suite gave none.
func (t *target) names() (name string, schema sql.NullString, err error) {
	noParameters := func(string) (string, error) { return "", errors.New("the name still has a parameter") }
	parts, err := sqltext.ParseName(sqltext.Escape(t.table), noParameters)
	if err != nil {
		return "", schema, err
	}
	last := len(parts) - 1
	if last > 0 {
		schema = sql.NullString{String: parts[last-1].Name, Valid: true}
	}
	return parts[last].Name, schema, nil
}

// list returns the values of a query that has one column of text.
func (d database) list(ctx context.Context, query string, args ...any) ([]string, error) {
	rows, err := d.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
