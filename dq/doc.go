// Package dq checks the quality of data where it lives.
//
// A [Suite] names a table and its rules. A [Runner] compiles the rules to a few SQL statements, runs them on
// your own connection, judges the numbers, and returns a [Report]:
//
//	runner := dq.NewRunner(dq.SQL(db, postgres.Dialect()), dq.WithHistory(store))
//	report, err := runner.Run(ctx, suite, dq.On("2026-01-05"))
//	fmt.Println(report)
//	if err != nil {
//		return err // a strong rule did not pass, or the suite could not run
//	}
//
// A [Source] is where the data lives: a database ([SQL]) or Go values ([Slice], [Seq] and [Stream]).
// A rule has the same meaning on every source.
//
// # Rules, metrics and expectations
//
// A rule, built with package rules, measures a few numbers. These are its metrics. For example, not_null
// measures failed, the number of rows that are NULL, and fail_rate, their share of all rows. The rule's
// expectation is a condition on its metrics, such as fail_rate <= 1%. Most rules expect failed = 0 by default.
//
// Each rule gets a [Result] with a [Status]. The rule passes if its expectation is true. It does not pass if
// the expectation is false, if there is no data to measure, or if it could not be measured.
//
// A rule is strong or weak. If a strong rule does not pass, the run is blocked and Run returns an error.
// If a weak rule does not pass, the run only warns. Rules are strong by default.
//
// # Periods and scope
//
// A run checks one period of a suite. By default a period is one day, and a run checks the last complete one.
// [On], [At] and [Before] choose another. The first instant of the period is the run's business time.
//
// The scope is the rows that the rules read. It is the rows of the table that meet the suite's Where and, if the
// suite has a TimeColumn, whose time is in the period. A rule can narrow the scope with its own Where, or ignore
// it with WholeTable. With GroupBy, a rule judges each group of rows separately.
//
// # History, baselines and series
//
// With [WithHistory], each run is stored. An expectation can then compare a metric with its baseline, which is
// its value in earlier periods, or with a forecast. [Runner.Backfill] fills the history for past periods, and
// [Runner.Backtest] shows how an expectation would have judged them.
//
// A rule's history is kept under the suite's name and the rule's ID. If one suite runs for several tenants or
// regions, set its Series, and each of them has a separate history. [FindReport] returns the report of a past run.
//
// # Errors
//
// Testing err against nil is the safe gate: what could not be measured is never reported as fine.
// [ErrBlocked] marks a run in which a strong rule did not pass, [ErrUnavailable] an outage, and
// [ErrInvalid] a suite that fails validation. A problem that only the database can reveal, such as a missing
// column, gives that one rule [StatusError], and the other rules still run. A run that only warns returns nil.
//
// Each [Result] says why it has its status: for people in its Message, and for programs in its Reason.
//
// # Options
//
// You can give any [Option] to [NewRunner], for every call, or to one call. An option of a call replaces the
// runner's, except that notifiers, observers, row sinks, sources and parameters are added to the runner's.
// Each option says where it applies. Other calls only check that its value is valid. An option that applies
// to runs applies to [Runner.Run], [Runner.Start], [Runner.RunAll] and each period of [Runner.Backfill].
//
// # What your program is responsible for
//
// Your program, the host, owns the connection, the credentials and the schedule. A run never writes to a source,
// and prints nothing. Its goroutines end before it returns, unless a notifier, a history store or a row sink's
// store function ignores its context. The run then stops waiting for that call, which continues in the background.
// A suite can contain SQL, so trust it only as much as you would trust code.
package dq
