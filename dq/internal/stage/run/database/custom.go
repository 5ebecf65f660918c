package database

import (
	"context"
	"database/sql"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// customColumns returns the names and types of the columns of a user's query.
func (e *Engine) customColumns(rows *sql.Rows) (names []string, types []dialect.Type, err error) {
	columns, err := driverColumns(rows)
	for _, c := range columns {
		names = append(names, c.Name)
		types = append(types, e.dialect().TypeOf(c))
	}
	return names, types, err
}

// answerCustom reads the one row of a user's query.
func (e *Engine) answerCustom(ctx context.Context, st plan.Statement, b plan.Batch) ([]measure.Result, error) {
	var g measure.Group
	var types []dialect.Type
	readRow := func(rows *sql.Rows) (err error) {
		g.Values, err = e.onlyRow(rows, types, b[0].FirstRow)
		return err
	}
	err := e.query(ctx, st, b.Rules(), false, func(rows *sql.Rows) (err error) {
		if g.Names, types, err = e.customColumns(rows); err != nil {
			return err
		}
		if e.driverGuesses(types) {
			return ErrEnough
		}
		return readRow(rows)
	})
	if err == nil && e.driverGuesses(types) {
		if st, err = e.Planner.Converted(b[0].SQL, g.Names, types); err == nil {
			err = e.query(ctx, st, b.Rules(), false, readRow)
		}
	}
	return []measure.Result{{Groups: []measure.Group{g}}}, err
}

// driverGuesses reports whether the engine lacks one of the types, so that the driver would convert the stored value
// in its own way. Drivers of SQLite read a clock time as UTC, an invalid time as the year 1, and 2 as true.
func (e *Engine) driverGuesses(types []dialect.Type) bool {
	isGuessed := func(t dialect.Type) bool { return t.Kind.IsTime() || t.Kind == dialect.Boolean }
	return e.Writer().Features.TimesAsText && slices.ContainsFunc(types, isGuessed)
}

// onlyRow returns NULLs if there is no row.
func (e *Engine) onlyRow(rows *sql.Rows, types []dialect.Type, firstRow bool) ([]expect.Value, error) {
	row := make([]expect.Value, len(types))
	seen := false
	err := e.scanValues(rows, plan.Statement{Types: types}, func(values []expect.Value) error {
		switch {
		case seen && firstRow:
			return ErrEnough
		case seen:
			return phrase.Errorf("the query returned several rows; make it return one, or set first_row")
		}
		row = values
		seen = true
		return nil
	})
	return row, err
}
