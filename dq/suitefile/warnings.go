package suitefile

import (
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/phrase"
)

// WithWarnings makes reading call warn for each setting that is valid but probably unintended. These are the
// warnings of [dq.Suite.Warnings], any single value that looks like several values, and any forbidden pattern that
// seems to be in another syntax.
//
// The function is called only if reading succeeds, in line order, and at most 1,000 times. By default, warnings are
// not reported.
func WithWarnings(warn func(Mistake)) Option { return Option{func(s *settings) { s.warn = warn }} }

func (r *reader) addWarning(at *field.Node, message phrase.Text) {
	if r.warn != nil && len(r.warnings.found) < maxMistakes {
		r.warnings.add(at.Mistakef("%s", message))
	}
}

// addSuiteWarnings records each warning of a suite at its key, or at its rule if the setting comes from a template.
func (r *reader) addSuiteWarnings(suite dq.Suite, settings origin, ofRules []origin) {
	if r.warn == nil || r.count > 0 {
		return
	}
	for _, w := range suite.Warnings(dq.WithLimits(r.limits.Suite), dq.WithLanguage(dq.Language(r.language))) {
		from := originOf(w.Index, settings, ofRules)
		at, _ := from.place(w.Field)
		r.addWarning(at, from.typed.Retell(w.Field, phrase.Plain(w.Message)))
	}
}
