// Package limit holds the limits on what a suite may ask for, and their defaults.
package limit

import (
	"time"

	"github.com/assay/assay/internal/pattern"
)

// Limits has the same fields as dq.Limits, which documents them.
type Limits struct {
	Rules        int
	ListValues   int
	Groups       int
	PatternBytes int
	MatchTime    time.Duration
	SQLBytes     int
	BaselineDays int
	HeldValues   int
}

// OrDefaults returns the limits, with the default in place of each one that is zero or negative.
func (l Limits) OrDefaults() Limits {
	const maxGroups = 1<<31 - 2 // A statement asks for one more, which must fit in 32 bits.
	return Limits{
		Rules:        positiveOr(l.Rules, 10_000),
		ListValues:   positiveOr(l.ListValues, 100_000),
		Groups:       min(positiveOr(l.Groups, 100_000), maxGroups),
		PatternBytes: positiveOr(l.PatternBytes, 64<<10),
		MatchTime:    positiveOr(l.MatchTime, pattern.DefaultTimeout),
		SQLBytes:     positiveOr(l.SQLBytes, 1<<20),
		BaselineDays: positiveOr(l.BaselineDays, 3660),
		HeldValues:   positiveOr(l.HeldValues, 5_000_000),
	}
}

func positiveOr[T int | time.Duration](n, otherwise T) T {
	if n > 0 {
		return n
	}
	return otherwise
}
