package dq

import (
	"time"

	"github.com/assay/assay/dq/internal/base/limit"
)

// Limits restrict what a suite may ask for. Exceeding a limit quickly causes an error that names it. A field that is
// zero or negative uses its default.
type Limits struct {
	Rules        int           // rules in a suite, after expansion; default 10,000
	ListValues   int           // values in a list; default 100,000
	Groups       int           // groups of one rule; default 100,000
	PatternBytes int           // size of a pattern; default 64 KiB
	MatchTime    time.Duration // time for one pattern match in Go; default one second
	SQLBytes     int           // size of an SQL fragment; default 1 MiB
	BaselineDays int           // how many days a baseline may look back; default 3,660
	HeldValues   int           // keys or values that one rule on Go values keeps in memory; default 5,000,000
}

// WithLimits raises or lowers the limits. It replaces all of them, so a field that you leave at zero returns to its
// default. It applies to every method of a [Runner], and to [Suite.Validate], [Suite.Expand] and [Suite.Warnings].
func WithLimits(l Limits) Option {
	return option(func(s *settings) { s.limits = limit.Limits(l).OrDefaults() })
}
