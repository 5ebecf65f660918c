// Package status defines the statuses and triggers that the history stores, and which stored runs are used.
package status

import "slices"

// The statuses, worst first. Package dq documents them.
const (
	Blocked  = "blocked"
	Error    = "error"
	Failed   = "failed"
	NoData   = "no_data"
	Warned   = "warned"
	Passed   = "passed"
	Disabled = "disabled"
)

// The triggers that change how a stored run is used.
const (
	Scheduled = "scheduled"
	Trial     = "trial"
)

// Weak is the strength of a rule that never blocks its run.
const Weak = "weak"

// Rank returns a lower number for a worse status. An unknown status is the worst.
func Rank(status string) int {
	return slices.Index([]string{Blocked, Error, Failed, NoData, Warned, Passed, Disabled}, status)
}

// Published reports whether a stored run describes data that was published. Only such a run supplies baselines,
// charts and scores, or lets a backfill skip its period.
func Published(trigger string, rolledBack bool) bool { return trigger != Trial && !rolledBack }

// Counted reports whether a stored run can stand for its period in totals. A rolled-back load does so only if
// it was blocked, because otherwise it would be a pass on rows that were never published.
func Counted(trigger string, rolledBack bool, status string) bool {
	return trigger != Trial && (!rolledBack || status == Blocked)
}

// Effect is what a result does to its run. A run has the largest effect of its results. The numbers are stored.
type Effect int

// The effects.
const (
	NoEffect Effect = iota // the rule is disabled
	Passes
	Warns
	Blocks
)

// Status returns the status of a run whose largest effect is e.
func (e Effect) Status() string {
	return [...]string{Disabled, Passed, Warned, Blocked}[min(max(e, NoEffect), Blocks)]
}

// EffectOf returns the effect of a result. An unknown status counts as a failure.
func EffectOf(status, strength string) Effect {
	switch {
	case status == Disabled:
		return NoEffect
	case status == Passed:
		return Passes
	case status == Warned || strength == Weak:
		return Warns
	}
	return Blocks
}
