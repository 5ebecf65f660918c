// Package dq checks data where it lives.
//
// A [Suite] names a table and its rules. A [Runner] compiles them to a few SQL statements, runs those
// on the host's own connection, judges the numbers, and gives a [Report]:
//
//	runner := dq.NewRunner(dq.SQL(db, postgres.Dialect()), dq.WithHistory(store))
//	report, err := runner.Run(ctx, suite, dq.On("2026-01-05"))
//	fmt.Println(report)
//	if err != nil {
//		return err // a strong rule did not pass, or the suite could not run
//	}
//
// # Errors
//
// Testing err against nil is the safe gate: what could not be measured is never reported as fine.
// [ErrBlocked] marks a run in which a strong rule did not pass, and [ErrInvalid] a suite that is wrong
// on its face. What only the database can reveal, such as a missing column, is that one rule's
// [StatusError], and the others still run. Warnings give a nil error.
//
// # Options
//
// Any [Option] may be given to [NewRunner], for every run, or to one call, which then overrides it.
//
// # What it leaves to the host
//
// The host owns the connection, the credentials and the schedule. A run never writes to a source,
// prints nothing, and leaves no goroutine behind. A suite can hold SQL, so trust it as you would code.
package dq
