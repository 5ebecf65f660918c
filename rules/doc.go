// Package rules declares what to check.
//
// A builder such as [NotNull], [Unique] or [Sum] gives an immutable value whose methods each return
// a changed copy, so a rule can be shared and varied freely:
//
//	rules.Matches("email", rules.Email).FailRate(expect.AtMost(expect.Percent(0.5))).Weak()
//
// There is one builder type for each family of metrics, so an expectation on a metric that a rule
// lacks does not compile. Builders never fail; mistakes are reported when the suite is validated or
// run. Underneath, every rule is a [Spec]: plain data that can be stored and compared.
package rules

import (
	"slices"

	"github.com/assay/assay/expect"
)

// joined appends without writing into a slice that another copy of the rule may share.
func joined(list, more []string) []string { return cloned(slices.Concat(list, more)) }

// expecting adds conditions on a metric to what s expects.
func (s Spec) expecting(metric string, conditions ...expect.Condition) Spec {
	s.Expect = expect.And(s.Expect, expect.Metric(metric, conditions...))
	return s
}
