package dqtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

// RequireRows stops the test unless got and want have the same rows, and prints the difference. Each is a slice
// that [dq.Slice] accepts, and both must have the same columns. Values are compared as by [rules.SameRows]:
// the order of the rows does not matter, duplicates count, and NULL equals NULL.
//
// A struct is refused if it has data that is no column, such as an unexported field. Export such a field, or leave it
// out with the tag db:"-".
//
// The key is optional, and changes only what is printed. Two different rows with the same key are shown as one
// changed row. Without a key, they are shown as a missing row and an unexpected row.
func RequireRows[G, W any](t testing.TB, got []G, want []W, key ...string) {
	t.Helper()
	requireSame(t, valuesSide("got", got), valuesSide("want", want), key)
}

// RequireQuery is like [RequireRows], for the rows that a query returns from a database. To check a table,
// use a query such as "SELECT * FROM totals". A time without a zone is read in UTC.
func RequireQuery[W any](t testing.TB, source dq.Source, query string, want []W, key ...string) {
	t.Helper()
	got := side{source: source, suite: dq.Suite{Name: "got", Query: query}}
	requireSame(t, got, valuesSide("want", want), key)
}

// side is one of the two sets of rows that are compared.
type side struct {
	source dq.Source
	suite  dq.Suite // says where the rows are in the source
	empty  bool     // it is a slice without rows

	// describe sets these two.
	table  *expr.Table
	engine measure.Engine
}

func valuesSide[T any](name string, rows []T) side {
	return side{source: dq.Slice(rows), suite: dq.Suite{Name: name}, empty: len(rows) == 0}
}

// isBlank reports whether the side is an empty slice of maps. Its columns are unknown, so it fits any columns.
func (s side) isBlank() bool { return s.empty && len(s.table.Columns) == 0 }

func (s side) rows(ctx context.Context) iter.Seq2[measure.Row, error] {
	return s.engine.Rows(ctx, measure.RowQuery{Scope: measure.Scope{Table: s.table}})
}

func requireSame(t testing.TB, got, want side, key []string) {
	t.Helper()
	switch found, err := compare(t.Context(), got, want, key); {
	case err != nil:
		t.Fatalf("comparing the rows: %v", err)
	case found != nil:
		t.Fatal(found.String())
	}
}

// compare returns nil if the rows are the same.
func compare(ctx context.Context, got, want side, key []string) (*difference, error) {
	for _, s := range []*side{&got, &want} {
		var err error
		s.table, s.engine, err = describe(ctx, s.source, s.suite)
		if err := cmp.Or(err, checkAllRead(s.source)); err != nil {
			return nil, fmt.Errorf("%s: %w", s.suite.Name, err)
		}
	}
	switch {
	case want.isBlank():
		return everyRow(ctx, got, unexpected)
	case got.isBlank():
		return everyRow(ctx, want, missing)
	}
	wantName, err := pairColumns(got.table, want.table)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkUntyped(ctx, got, want), checkUntyped(ctx, want, got)); err != nil {
		return nil, err
	}
	keyColumns, err := got.table.Select(key)
	if err != nil {
		return nil, fmt.Errorf("key: %w", err)
	}
	key = lists.Distinct(expr.Names(keyColumns))
	others := slices.DeleteFunc(expr.Names(got.table.Columns), func(c string) bool { return slices.Contains(key, c) })
	inWant := func(column string) string { return wantName[column] }
	to := rules.Target{Source: "want", Table: "want", Key: lists.Map(key, inWant), Columns: lists.Map(others, inWant)}

	suite := got.suite
	suite.Timezone = "UTC"
	suite.Rules = []rules.Rule{rules.SameRows(to, key...).Columns(others...).Named("rows")}
	report, err := dq.NewRunner(got.source).Run(ctx, suite,
		dq.WithSource("want", want.source), dq.WithFailingRows(dq.RowOptions{Limit: shownDifferences}))
	if err == nil {
		return nil, nil
	}
	result, _ := report.Result("rows")
	switch {
	case result.Reason == reason.WrongType:
		return nil, cmp.Or(typesError(got.table, want.table, result.Details["column"].String()), result.Err)
	case result.Err != nil:
		return nil, result.Err
	case result.Status != dq.StatusFailed:
		return nil, err
	case len(report.Problems) > 0:
		return nil, errors.Join(err, errors.New(strings.Join(report.Problems, "; ")))
	case len(key) == 0: // The whole row is the key.
		return differenceOf(result, others, nil), nil
	}
	return differenceOf(result, key, others), nil
}

// everyRow returns the difference between a side and no rows at all, or nil if there is none.
func everyRow(ctx context.Context, s side, kind rowKind) (*difference, error) {
	found := &difference{columns: expr.Names(s.table.Columns), counts: map[rowKind]int64{}}
	for row, err := range s.rows(ctx) {
		if err != nil {
			return nil, err
		}
		found.counts[kind]++
		if len(found.rows) < shownDifferences {
			found.rows = append(found.rows, differentRow{kind, lists.Map(row.Values, cell)})
		}
	}
	if len(found.rows) == 0 {
		return nil, nil
	}
	return found, nil
}
