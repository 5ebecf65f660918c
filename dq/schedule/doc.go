// Package schedule runs jobs at planned times, inside the host's process.
//
// A [Timetable] says when, a [Job] what, and [Suites] makes a job's work out of suites. A [Scheduler]
// starts each run when its queue has a slot, and hands the host one [Outcome] for every run that fell
// due, whether it succeeded, failed or never began.
//
// Schedulers do not coordinate with each other: run one, on one replica.
package schedule
