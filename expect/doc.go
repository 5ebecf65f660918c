// Package expect says what a rule's metrics should be.
//
// A [Condition] is built from tests such as [Above] and [Between], joined by [And], [Or] and [Not].
// A test is about the rule's main metric unless [Metric] names another. [Change] and [Delta] set
// a metric against a [Baseline] from history, and [Forecast] against a band learnt from it.
//
// Every condition has a text form, which suite files and messages use:
//
//	failed = 0
//	fail_rate <= 0.5% and failed < 100
//	value not between 10 and 20
//	value < 2h
//	change(value, mean 30d) between -5% and 10%
//
// Nothing is rounded before it is compared. The package does no I/O.
package expect
