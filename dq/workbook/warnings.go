package workbook

import (
	"github.com/assay/assay/dq"
)

// WithWarnings has reading call warn with each cell that is valid, but probably not what its author meant:
// those of [dq.Suite.Warnings], and a value that looks like several. It is called only if reading succeeds,
// in the order of the cells, and at most a thousand times.
func WithWarnings(warn func(Mistake)) Option { return Option{func(s *settings) { s.warn = warn }} }

func (r *reader) addWarning(at place, message string) {
	if r.warn != nil && !r.warnings.isFull() {
		r.warnings.addf(at, "%s", message)
	}
}

// warnOfSuite places each warning of a suite at its cell or, if the setting is a template's, at its row.
func (r *reader) warnOfSuite(suite dq.Suite, settings origin, ofRules []origin) {
	if r.warn == nil || len(r.list) > 0 {
		return
	}
	for _, w := range suite.Warnings(dq.WithLimits(r.limits.Suite)) {
		at, _ := originOf(w.Index, settings, ofRules).place(w.Field)
		r.addWarning(at, w.Message)
	}
}
