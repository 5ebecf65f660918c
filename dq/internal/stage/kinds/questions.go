package kinds

import (
	"fmt"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// Questions is everything that picks a period's rows or judges them, with the parameters filled in.
// If two periods have deeply equal Questions, they would measure the same thing.
type Questions struct {
	sql   []string
	rules []rules.Spec
}

// UsesFilter reports whether the suite's filter and time column matter. They do not if each rule has scope: table.
func UsesFilter(active []*Rule) bool {
	return len(active) == 0 || slices.ContainsFunc(active, func(r *Rule) bool { return r.Scope != rules.ScopeTable })
}

// Questions returns what the rules ask in the suite's period, after the given SET statements.
// The SQL of the suite and of the rules must have been checked.
func (s *Suite) Questions(active []*Rule, setup []string) Questions {
	var q Questions
	if w, _ := s.Writer(s.Source); w != nil { // For Go values, the table's name is only a label.
		q.sql = slices.Concat([]string{s.Relation.SQL}, setup)
	}
	if UsesFilter(active) {
		q.sql = append(q.sql, s.filledIn(s.Source, s.Params, s.Where))
	}
	for _, r := range active {
		spec := r.Spec
		spec.Description = ""
		spec.Func = nil // Two functions are never deeply equal.
		spec.Weight = expect.Value{}
		q.rules = append(q.rules, spec)
		other, _, _ := r.OtherTable()
		q.sql = append(q.sql, other.SQL, s.filledIn(other.Source, r.params, r.To.Where))
		for _, text := range append([]string{r.SQL}, r.Where...) {
			q.sql = append(q.sql, s.filledIn(s.Source, r.params, text))
		}
	}
	return q
}

// filledIn returns a text that is equal in two periods if a condition or a query is.
func (s *Suite) filledIn(source string, set params.Set, text string) string {
	sql, err := s.SQL(source)
	if text == "" || err != nil {
		return ""
	}
	sql.Set = set
	sql.Macro = func(name string) func() (sqltext.Binding, error) {
		if _, err := set.Lookup(name); err == nil {
			return nil
		}
		// The macro is replaced by a part of the suite, and that part is compared separately.
		return func() (sqltext.Binding, error) { return sqltext.Binding{Text: name, SQL: name, Code: true}, nil }
	}
	condition, _ := sql.Condition(text, nil)
	query, _ := sql.Query(text)
	return fmt.Sprint(expr.Key(condition), "\n", query)
}
