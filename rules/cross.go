package rules

import (
	"maps"

	"github.com/assay/assay/expect"
)

// Reference is a foreign key that is not yet a rule: it needs its To.
type Reference struct{ columns []string }

// References passes the rows whose key exists in another table, and skips those with a NULL part.
func References(columns ...string) Reference { return Reference{cloned(columns)} }

// To names the table that must hold the key, and its columns if their names differ.
func (r Reference) To(table string, columns ...string) RowRule {
	return r.ToTarget(Target{Table: table, Columns: columns})
}

// ToTarget is [Reference.To] for a table that is filtered, or in another source.
func (r Reference) ToTarget(to Target) RowRule {
	return row(KindReferences, Args{To: to}, r.columns...)
}

// SameAggregateRule compares one aggregate of two tables. Its metrics are value, other, difference
// and difference_rate, and by default it expects difference = 0.
type SameAggregateRule struct{ spec Spec }

// SameAggregate compares a [RowCount], [Count], [DistinctCount], [Sum], [Avg], [Min] or [Max] with
// the same of another table. Only to.Where filters that side, so in a filtered suite it must be
// given, as "1=1" if nothing else. If of has an expectation, it is kept beside difference = 0.
func SameAggregate(of ValueRule, to Target) SameAggregateRule {
	s := of.spec
	if !s.Expect.IsZero() { // or it would take the place of the comparison
		s = s.expecting("difference", expect.Equal(0))
	}
	s.Kind, s.Aggregate, s.To = KindSameAggregate, s.Kind, to
	return SameAggregateRule{s.Spec()}
}

// SameRowsRule compares two tables row by row. Its metrics are only_here, only_there, changed,
// failed (their sum), passed, fail_rate, and changed.NAME for each column. By default it expects
// failed = 0.
type SameRowsRule struct{ spec Spec }

// SameRows pairs rows by key. With no key, the whole row is the key. Only to.Where filters the
// other side, as for [SameAggregate].
func SameRows(to Target, key ...string) SameRowsRule {
	return SameRowsRule{newSpec(KindSameRows, Args{To: to, Key: key})}
}

// Columns names what is compared beside the key; "*" is all that both tables have.
func (r SameRowsRule) Columns(columns ...string) SameRowsRule {
	r.spec.Columns = joined(r.spec.Columns, columns)
	return r
}

// Tolerance lets numbers differ by up to amount, in the given columns or else in all but the key.
func (r SameRowsRule) Tolerance(amount float64, columns ...string) SameRowsRule {
	if len(columns) == 0 {
		r.spec.Tolerance = expect.ValueOf(amount)
	}
	for _, column := range columns {
		r.spec.Tolerances = with(r.spec.Tolerances, column, expect.ValueOf(amount))
	}
	return r
}

// with gives a copy of m with one more entry.
func with(m map[string]expect.Value, name string, v expect.Value) map[string]expect.Value {
	copied := make(map[string]expect.Value, len(m)+1)
	maps.Copy(copied, m)
	copied[name] = v
	return copied
}
