package workbook

import (
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/phrase"
)

// WithWarnings makes reading call warn for each cell that is valid but probably unintended. These are the warnings
// of [dq.Suite.Warnings], any single value that looks like several values, and any header that was probably meant to
// be read, such as monitor for suite.monitor.
//
// The function is called only if reading succeeds, in cell order, and at most 1,000 times. By default, warnings are
// not reported. Writing ignores this option.
func WithWarnings(warn func(Mistake)) Option { return Option{func(s *settings) { s.warn = warn }} }

func (r *reader) addWarning(at place, message phrase.Text) {
	if r.warn != nil && !r.warnings.isFull() {
		r.warnings.addText(at, message)
	}
}

// addSuiteWarnings records each warning of a suite at its cell, or at its row if the setting comes from a template.
func (r *reader) addSuiteWarnings(suite dq.Suite, settings origin, ofRules []origin) {
	if r.warn == nil || len(r.list) > 0 {
		return
	}
	for _, w := range suite.Warnings(dq.WithLimits(r.limits.Suite), dq.WithLanguage(dq.Language(r.language))) {
		from := originOf(w.Index, settings, ofRules)
		at, _ := from.place(w.Field)
		r.addWarning(at, from.typed.Retell(w.Field, phrase.Plain(w.Message)))
	}
}
