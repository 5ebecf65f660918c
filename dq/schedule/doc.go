// Package schedule runs jobs at planned times, inside your program's process.
//
// A [Job] is a function with a [Timetable]. [Suites] returns the usual function, which runs suites.
// Each time in the timetable gives one [Run]. The run's planned time decides which data it checks.
// The run is due at its planned time plus the timetable's delay.
//
// Each job belongs to a queue, and a queue has a number of slots, which is how many runs it allows at
// once. A [Scheduler] starts a run that is due when its queue has a free slot. If an attempt fails, the
// job can retry it. The scheduler reports one [Outcome] for every run that was due, whether it
// succeeded, failed or never started.
//
// With a history store, a scheduler knows after a restart which runs it missed, and can catch up on them.
//
// Each run is also stored as a job instance, which history.JobInstances lists.
//
// Replicas that share a history store and name the same [Config.Lease] take turns: only one of them runs the jobs, and
// another takes over if it stops.
package schedule
