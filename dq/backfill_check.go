package dq

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

var errSameInEveryPeriod = errors.New("nothing in it depends on the period, so a backfill would record the data " +
	"as it is now for each past period; give it a time_column, or a where with a time variable such as ${DATE}")

// checkBackfill refuses a backfill from x's period to the last if every period would ask the same.
// It allows just the period that a run would check now, or a later one, for which today's data is right.
func (x *execution) checkBackfill(last time.Time, expanded []expandedRule) error {
	onlyCurrent := x.bound.Start.Equal(last) && !last.Before(x.length.Previous(x.now()))
	if (x.suite.TimeColumn != "" && x.usesFilter()) || onlyCurrent {
		return nil
	}
	// A parameter may stand for a time variable, or replace one, so only the filled-in suite can tell.
	// Each time variable that a period of this length can change has another value in one of these.
	own := x.questions()
	for n := 1; n <= 4; n++ {
		s := x.settings
		s.when = At(x.length.Add(x.bound.Start.AddDate(-n, -n, -n).Add(-time.Duration(n*n)*time.Hour), -n))
		other, found := bind(x.suite, s, x.bound.Checker, expanded, nil)
		if len(found) > 0 || len(other.bindSQL(nil)) > 0 || !reflect.DeepEqual(own, other.questions()) {
			return nil
		}
	}
	return errSameInEveryPeriod
}

// usesFilter reports whether the suite's where and time column count. They do not if each rule reads the whole table.
func (x *execution) usesFilter() bool {
	active := x.active()
	return len(active) == 0 || slices.ContainsFunc(active, func(c *check) bool { return c.Scope != rules.ScopeTable })
}

// questions is all that picks a period's rows or judges them, with the parameters filled in.
type questions struct {
	sql   []string
	rules []rules.Spec
}

func (x *execution) questions() questions {
	var q questions
	if x.sources[x.suite.Source].dialect != nil { // on Go values the table's name is only a label
		q.sql = slices.Concat([]string{x.bound.Relation.SQL}, x.session)
	}
	if x.usesFilter() {
		q.sql = append(q.sql, x.filledIn(x.suite.Source, nil, x.suite.Where))
	}
	for _, c := range x.active() {
		spec := c.Spec
		spec.Description, spec.Weight = "", expect.Value{}
		q.rules = append(q.rules, spec)
		other, _, _ := c.OtherTable() // bindSQL has checked it
		q.sql = append(q.sql, other.SQL, x.filledIn(other.Source, c.Params, c.To.Where))
		for _, text := range append([]string{c.SQL}, c.Where...) {
			q.sql = append(q.sql, x.filledIn(x.suite.Source, c.Params, text))
		}
	}
	return q
}

// filledIn gives a text that is equal in two periods if some SQL, a condition or a query, is.
func (x *execution) filledIn(source string, own map[string]expect.Value, text string) string {
	sql, err := x.bound.SQL(source)
	if text == "" || err != nil {
		return ""
	}
	set, _ := params.With(sql.Set, own) // binding the rule has checked them
	sql.Set = set
	sql.Macro = func(name string) func() (sqltext.Binding, error) {
		if _, err := set.Lookup(name); err == nil {
			return nil
		}
		// It stands for a part of the suite, which is compared by itself.
		return func() (sqltext.Binding, error) { return sqltext.Binding{Text: name, SQL: name, Code: true}, nil }
	}
	condition, _ := sql.Condition(text)
	query, _ := sql.Query(text)
	return fmt.Sprint(expr.Key(condition), "\n", query)
}
