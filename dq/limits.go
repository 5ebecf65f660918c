package dq

import (
	"time"

	"github.com/assay/assay/dq/internal/base/limit"
)

// Limits bound what a suite may ask for. Past one, the answer is a quick error that names it.
// A field that is not above zero has its default.
type Limits struct {
	Rules        int           // in a suite, once expanded; 10,000
	ListValues   int           // in a list; 100,000
	Groups       int           // of a rule; 100,000
	PatternBytes int           // 64 KiB
	MatchTime    time.Duration // of one match in Go; a second
	SQLBytes     int           // of a fragment; 1 MiB
	BaselineDays int           // how far back a baseline reaches; 3,660
	HeldValues   int           // keys or values that one rule on Go values keeps in memory; 5,000,000
}

// WithLimits raises or lowers the limits. It applies wherever a suite is validated or run.
func WithLimits(l Limits) Option {
	return option(func(s *settings) { s.limits = limit.Limits(l).OrDefaults() })
}
