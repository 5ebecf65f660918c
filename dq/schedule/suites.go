package schedule

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/hidden"
)

// Suites returns a function for [Job.Work] that runs suites as one batch. Each suite checks its last
// period that is complete at the planned time. The runner's notifiers are called for every suite,
// even one that could not start.
//
// A retry reruns only the suites that could not be measured. A suite with bad data is not retried. Catching up skips
// the suites that had finished. While a suite waits for its data (see dq.Wait), the scheduler frees the slot, and calls
// Work again when it is time to look.
//
// Once the function has been called, the Err of the run's [Outcome] is in the language of dq.WithLanguage.
func Suites(runner *dq.Runner, suites []dq.Suite, options ...dq.Option) func(context.Context, Run) error {
	w := &suiteWork{runner, slices.Clone(suites), slices.Clone(options)}
	return w.run
}

type suiteWork struct {
	runner  *dq.Runner
	suites  []dq.Suite
	options []dq.Option
}

// runResults holds the results of the attempts of one run.
type runResults struct {
	mu      sync.Mutex
	works   []*suiteWork // a job's Work may call several functions from Suites
	batches []*dq.Batch  // one for each of the works
	latest  *dq.Batch
}

// of returns the place of a work among those of the run, and its last batch.
func (f *runResults) of(w *suiteWork) (int, *dq.Batch) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Contains(f.works, w) {
		f.works, f.batches = append(f.works, w), append(f.batches, nil)
	}
	place := slices.Index(f.works, w)
	return place, f.batches[place]
}

func (f *runResults) keep(place int, b *dq.Batch) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.batches[place] = b
	f.latest = b
}

// translate puts an error into the language of the run's first suites, if it got as far as running any.
func (f *runResults) translate(err error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.works) == 0 {
		return err
	}
	return hidden.Get(dq.Runner{}).For(f.works[0].runner, f.works[0].options)(err)
}

func (f *runResults) last() *dq.Batch {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest
}

func (f *runResults) all() []*dq.Batch {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.batches), func(b *dq.Batch) bool { return b == nil })
}

// waitUntil returns when to look for data again, or zero if no suite is waiting.
func (f *runResults) waitUntil() (first time.Time) {
	for _, b := range f.all() {
		if !b.WaitUntil.IsZero() && (first.IsZero() || b.WaitUntil.Before(first)) {
			first = b.WaitUntil
		}
	}
	return first
}

func (w *suiteWork) run(ctx context.Context, run Run) error {
	found := cmp.Or(run.found, &runResults{})
	place, earlier := found.of(w)
	attempt := dq.Attempt{
		Earlier: earlier, Retry: !run.isPoll, Resume: run.resumes && earlier == nil, Backfill: run.Backfill,
	}
	trigger := dq.TriggerScheduled
	switch {
	case earlier != nil:
		attempt.ID = earlier.ID
	case !run.Manual && !run.Backfill && run.found != nil:
		attempt.ID = batchID(run, place)
	}
	if run.Manual {
		trigger = dq.TriggerManual
	} else if !run.Backfill && run.found != nil { // Only a scheduler calls Work again.
		attempt.Due = run.waitsFrom
	}
	options := slices.Concat([]dq.Option{dq.Before(run.Planned), dq.WithTrigger(trigger), attempt}, w.options)
	batch, err := w.runner.RunAll(ctx, w.suites, options...)
	if batch == nil {
		return err
	}
	found.keep(place, batch)
	if err == nil {
		return nil
	}
	return retryDecision{err, batch.CanRetry()}
}

// batchID is the same in every process, so that the next one can find what this one has finished.
func batchID(run Run, place int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %d", run.Job, run.Planned.Unix(), place))
	return base32.StdEncoding.EncodeToString(sum[:15])
}

// retryDecision is an error that states whether a retry could succeed, regardless of the errors that it wraps.
type retryDecision struct {
	error
	retry bool
}

func (e retryDecision) Unwrap() error { return e.error }
