package dq

import (
	"time"

	"github.com/assay/assay/internal/pattern"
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

// WithLimits raises or lowers the limits.
func WithLimits(l Limits) Option { return option(func(s *settings) { s.limits = l.orDefaults() }) }

func (l Limits) orDefaults() Limits {
	return Limits{
		Rules:        positiveOr(l.Rules, 10_000),
		ListValues:   positiveOr(l.ListValues, 100_000),
		Groups:       min(positiveOr(l.Groups, 100_000), 1<<31-2), // one more is asked for in a LIMIT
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
