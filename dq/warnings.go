package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/lists"
)

// Warning is advice about a setting that is valid, but probably not what its author meant.
type Warning struct {
	Index   int    // of the rule in [Suite.Rules], or -1 for the suite's own settings
	Rule    string // the rule's ID
	Field   string // the setting's key in a suite file, such as warn_if or to.where
	Message string // the doubt, and what to write
}

// String gives the message, after the rule that it is about.
func (w Warning) String() string {
	return Mistake{Index: w.Index, Rule: w.Rule, Message: w.Message}.String()
}

// Warnings gives advice about the suite, such as a warn_if that can never warn. A warning refuses nothing
// and changes no verdict; a run repeats those of a rule among its notes.
// Rules that [Suite.Validate] refuses are left out. Of the options only [WithLimits] matters.
func (s Suite) Warnings(options ...Option) (warnings []Warning) {
	add := func(index int, rule string, found []kinds.Warning) {
		for _, w := range lists.Distinct(found) {
			warnings = append(warnings, Warning{Index: index, Rule: rule, Field: w.Field, Message: w.Message})
		}
	}
	add(ofSuite, "", slices.Concat(
		kinds.TextWarnings("table", s.Table),
		kinds.TextWarnings("query", s.Query),
		kinds.TextWarnings("where", s.Where),
	))
	expanded, _ := s.expand(s.checker(defaults().with(options).limits))
	for _, rule := range expanded {
		add(rule.index, rule.Name, kinds.Warnings(*rule.Spec))
	}
	return warnings
}
