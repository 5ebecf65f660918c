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

// Rank returns a lower number for a worse status. An unknown status is the worst.
func Rank(status string) int {
	return slices.Index([]string{Blocked, Error, Failed, NoData, Warned, Passed, Disabled}, status)
}

// Published reports whether a stored run describes data that was published. Only such a run supplies baselines,
// charts and scores, or lets a backfill skip its period.
func Published(trigger string, rolledBack bool) bool { return trigger != Trial && !rolledBack }
