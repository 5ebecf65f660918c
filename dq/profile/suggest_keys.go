package profile

import (
	"slices"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// suggestion allows for the rows that break the key already. If most do, an allowance would check nothing, so the
// rule is disabled, and stays in the draft for its evidence.
func (k declaredKey) suggestion(l phrase.Language) Suggestion {
	spec, code := k.spec.Spec(), k.code
	switch {
	case k.broken == 0:
	case k.isMostlyBroken():
		spec.Disabled = true
		code += ".Disabled()"
	default:
		allowed := allowance(k.broken, k.rows)
		spec.Expect = expect.Metric("fail_rate", expect.AtMost(expect.Percent(allowed)))
		code += ".FailRate" + atMostPercent(allowed)
	}
	evidence := l.Sprintf("%d of %d rows broke the declared %s", k.broken, k.rows, phrase.Word(k.name))
	return Suggestion{Evidence: evidence, rule: spec, code: code}
}

func (k declaredKey) isMostlyBroken() bool { return 2*k.broken > k.rows }

// forbidsNull reports whether the rule for a key already fails every NULL in a column.
func (k declaredKey) forbidsNull(column string) bool {
	return k.name == primaryKey && k.broken == 0 && slices.Contains(k.columns, column)
}

// allowingNoData lets a rule pass on a table without rows.
func (s Suggestion) allowingNoData() Suggestion {
	spec := s.Spec()
	spec.AllowNoData = true
	s.rule = spec
	s.code += ".AllowNoData()"
	return s
}
