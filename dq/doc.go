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
// [ErrBlocked] marks a run in which a strong rule did not pass, [ErrUnavailable] an outage, and
// [ErrInvalid] a suite that fails validation. What only the database can reveal, such as a missing
// column, is that one rule's [StatusError], and the others still run. Warnings give a nil error.
//
// Each [Result] says why it has its status: for people in its Message, and for programs in its Reason.
//
// # Options
//
// Any [Option] may be given to [NewRunner], for every run, or to one call. A call's option replaces
// the runner's, except that notifiers, observers, row sinks, sources and parameters add up.
//
// # What it leaves to the host
//
// The host owns the connection, the credentials and the schedule. A run never writes to a source, and
// prints nothing. Its goroutines end before it returns, unless a notifier, a history store or a row sink
// ignores its context: the run then stops waiting for that call, which goes on by itself.
// A suite can hold SQL, so trust it as you would code.
package dq
