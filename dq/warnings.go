package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/lists"
)

// Warnings returns advice about the suite, such as a warn_if that can never warn. A warning has the form of a
// mistake, but does not make the suite invalid, and changes no verdict. A run repeats a rule's warnings in its Notes.
//
// Warnings skips the rules that fail [Suite.Validate]. It ignores all options except [WithLimits] and
// [WithLanguage].
func (s Suite) Warnings(options ...Option) (warnings []Mistake) {
	settings := defaults().with(options)
	add := func(index int, rule string, found []kinds.Warning) {
		for _, w := range found {
			message := w.Message.In(settings.language.tag())
			warnings = append(warnings, Mistake{Index: index, Rule: rule, Field: w.Field, Message: message})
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
