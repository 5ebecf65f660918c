package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/lists"
)

// Warning is advice about a setting that is valid, but probably not what its author meant.
type Warning struct {
	Index   int    // the rule's index in [Suite.Rules], or -1 for the suite's own settings
	Rule    string // the rule's ID
	Field   string // the setting's key in a suite file, such as warn_if or to.where
	Message string // what may be wrong, and what to write instead
}

// String returns the message. If the warning is about a rule, the rule's ID comes first.
func (w Warning) String() string {
	return Mistake{Index: w.Index, Rule: w.Rule, Message: w.Message}.String()
}

// Warnings returns advice about the suite, such as a warn_if that can never warn. A warning does not make the suite
// invalid, and does not change any verdict. A run repeats a rule's warnings in the rule's Notes.
//
// Warnings skips the rules that fail [Suite.Validate]. It ignores all options except [WithLimits] and
// [WithLanguage].
func (s Suite) Warnings(options ...Option) (warnings []Warning) {
	settings := defaults().with(options)
	add := func(index int, rule string, found []kinds.Warning) {
		for _, w := range found {
			warnings = append(warnings, Warning{index, rule, w.Field, w.Message.In(settings.language.tag())})
		}
	}
	add(ofSuite, "", slices.Concat(
		kinds.TextWarnings("table", s.Table),
		kinds.TextWarnings("query", s.Query),
		kinds.TextWarnings("where", s.Where),
	))
	expanded, _ := s.expand(s.checker(settings.limits))
	for _, rule := range expanded {
		add(rule.index, rule.Name, kinds.Warnings(rule.Spec))
	}
	return lists.Distinct(warnings)
}
