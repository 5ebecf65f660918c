package eval_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/expect/reason"
)

type sale struct {
	Shop string `db:"shop"`
	N    *int   `db:"n"`
}

var sales = []sale{{"a", new(1)}, {"a", new(4)}, {"b", new(4)}, {"b", nil}, {"b", new(9)}}

// fixture is an engine on an iterator of the sales, which calls atEnd after the last.
type fixture struct {
	*eval.Engine
	scope   measure.Scope
	shop, n *expr.Expr
}

func newFixture(t *testing.T, atEnd func() error) fixture {
	data, err := eval.Once(func(yield func(sale, error) bool) {
		for _, s := range sales {
			if !yield(s, nil) {
				return
			}
		}
		if err := atEnd(); err != nil {
			yield(sale{}, err)
		}
	})
	require.NoError(t, err)
	e := &eval.Engine{Data: data, Zone: time.UTC, MaxGroups: 10, MaxHeld: 10}
	table, err := e.Describe(t.Context(), expr.Relation{Name: "sales"})
	require.NoError(t, err)
	return fixture{e, measure.Scope{Table: table}, expr.Exact(table.Columns[0]), expr.Exact(table.Columns[1])}
}

func noError() error { return nil }

func (f fixture) totals(aggregates ...*expr.Expr) measure.Request {
	aggregates = append([]*expr.Expr{expr.Count()}, aggregates...)
	return measure.Request{Shape: measure.Totals, Scope: f.scope, Aggregates: aggregates}
}

func (f fixture) keyed(shape measure.Shape) measure.Request {
	return measure.Request{Shape: shape, Scope: f.scope, Keys: []*expr.Expr{f.n}}
}

func (f fixture) frequencies() measure.Request {
	r := f.keyed(measure.Frequencies)
	r.Valid = expr.IsNotNull(f.n)
	return r
}

func (f fixture) byShop() measure.Request {
	r := f.totals(expr.Aggregate(dialect.OpSum, f.n))
	r.Groups = []*expr.Expr{f.shop}
	return r
}

// answers returns the keys and numbers of each request's groups, or the reason for its error.
func (f fixture) answers(t *testing.T, requests ...measure.Request) [][]string {
	got := make([][]string, len(requests))
	f.Measure(t.Context(), requests, func(i int, r measure.Result) {
		if r.Err != nil {
			got[i] = []string{string(cause.Of(r.Err).Reason)}
			return
		}
		for _, g := range r.Groups {
			got[i] = append(got[i], fmt.Sprint(slices.Concat(g.Key, g.Values)))
		}
		slices.Sort(got[i])
	})
	return got
}

func TestOneScanAnswersEveryShapeOfRequest(t *testing.T) {
	f := newFixture(t, noError)
	large := expr.Compare(f.n, ">", expr.Int(3))
	filtered, empty, quartile := f.totals(), f.totals(), f.keyed(measure.Ranks)
	filtered.Filter = large
	empty.Filter = expr.Truth(false)
	quartile.Percentile = measure.Fraction{Numerator: 1, Denominator: 4}
	cases := []struct {
		name    string
		request measure.Request
		want    []string
	}{
		{"aggregates ignore NULL", f.totals(expr.Count(f.n), expr.Aggregate(dialect.OpMin, f.n)), []string{"[5 4 1]"}},
		{"a test of NULL is NULL", f.totals(expr.CountIf(large), expr.CountIf(expr.Not(large))), []string{"[5 3 1]"}},
		{"a filter drops NULL", filtered, []string{"[3]"}},
		{"no rows make no group", empty, nil},
		{"groups", f.byShop(), []string{"[a 2 5]", "[b 3 13]"}},
		{"rows, valid rows, keys and single keys", f.frequencies(), []string{"[5 4 3 2]"}},
		{"rows, values, NaNs and the two neighbours", quartile, []string{"[5 4 0 1 4]"}},
	}
	var requests []measure.Request
	for _, c := range cases {
		requests = append(requests, c.request)
	}
	for i, got := range f.answers(t, requests...) {
		assert.Equal(t, cases[i].want, got, cases[i].name)
	}
}

func TestALimitFailsOnlyTheRequestThatExceedsIt(t *testing.T) {
	f := newFixture(t, noError)
	f.MaxGroups, f.MaxHeld = 1, 2
	exceeded := []string{string(reason.LimitExceeded)}
	assert.Equal(t, [][]string{exceeded, exceeded, {"[5]"}}, f.answers(t, f.byShop(), f.frequencies(), f.totals()))
}

func TestRowsThatWereNotAllReadGiveNoNumbers(t *testing.T) {
	for name, atEnd := range map[string]func() error{
		"an error": func() error { return errors.New("the file is cut short") },
		"a panic":  func() error { panic("a bug in the host") },
	} {
		f := newFixture(t, atEnd)
		assert.Equal(t, [][]string{{"unavailable"}, {"unavailable"}}, f.answers(t, f.totals(), f.byShop()), name)
		assert.Error(t, f.Err(), name)
	}
}

func TestAUsedIteratorIsNotTreatedAsEmpty(t *testing.T) {
	f := newFixture(t, noError)
	f.Check(t.Context(), []measure.Request{f.totals()}, func(_ int, r measure.Result) { assert.NoError(t, r.Err) })
	assert.Equal(t, [][]string{{"[5]"}}, f.answers(t, f.totals()), "Check must not read the rows")
	assert.Equal(t, [][]string{{"unavailable"}}, f.answers(t, f.totals()))
}
