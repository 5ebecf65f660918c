package schedule

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// Suites returns a function for [Job.Work] that runs suites as one batch. Each suite checks its last
// period that is complete at the planned time. The runner's notifiers are called for every suite,
// even one that could not start.
//
// A retry reruns only the suites that could not be measured. A suite with bad data is not retried.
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
	batches map[*suiteWork]*dq.Batch // a job's Work may call several functions from Suites
	latest  *dq.Batch
}

func (f *runResults) of(w *suiteWork) *dq.Batch {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.batches[w]
}

func (f *runResults) keep(w *suiteWork, b *dq.Batch) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.batches == nil {
		f.batches = map[*suiteWork]*dq.Batch{}
	}
	f.batches[w] = b
	f.latest = b
}

func (f *runResults) last() *dq.Batch {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest
}

func (w *suiteWork) run(ctx context.Context, run Run) error {
	trigger := dq.TriggerScheduled
	found := cmp.Or(run.found, &runResults{})
	if run.Manual {
		trigger = dq.TriggerManual
	}
	options := slices.Concat([]dq.Option{dq.Before(run.Planned), dq.WithTrigger(trigger)}, w.options)
	all, err := w.attempt(ctx, found.of(w), options)
	if all == nil {
		return err
	}
	found.keep(w, all)
	err = errors.Join(all.Errors...)
	if err == nil {
		return nil
	}
	return retryDecision{err, len(unmeasured(all)) > 0}
}

// attempt runs every suite. On a retry, it runs only those that the earlier attempt could not measure.
func (w *suiteWork) attempt(ctx context.Context, earlier *dq.Batch, options []dq.Option) (*dq.Batch, error) {
	if earlier == nil {
		return w.runner.RunAll(ctx, w.suites, options...)
	}
	places := unmeasured(earlier)
	if len(places) == 0 {
		return earlier, nil
	}
	// A pattern that could not be matched may become several suites. It goes last, so the others keep their places.
	isPattern := func(i int) bool { return len(earlier.Suites[i].Matching.Names) > 0 }
	patterns := slices.DeleteFunc(slices.Clone(places), func(i int) bool { return !isPattern(i) })
	places = append(slices.DeleteFunc(places, isPattern), patterns...)
	var again []dq.Suite
	for _, i := range places {
		again = append(again, earlier.Suites[i])
	}
	later, err := w.runner.RunAll(ctx, again, options...)
	if later == nil {
		return nil, err
	}
	all := &dq.Batch{
		ID:       later.ID,
		Status:   later.Status,
		Suites:   slices.Clone(earlier.Suites),
		Reports:  slices.Clone(earlier.Reports),
		Errors:   slices.Clone(earlier.Errors),
		Problems: slices.Concat(earlier.Problems, later.Problems),
	}
	for n, i := range places {
		all.Suites[i] = later.Suites[n]
		all.Reports[i] = later.Reports[n]
		all.Errors[i] = later.Errors[n]
	}
	all.Suites = append(all.Suites, later.Suites[len(places):]...)
	all.Reports = append(all.Reports, later.Reports[len(places):]...)
	all.Errors = append(all.Errors, later.Errors[len(places):]...)
	if errors.Join(all.Errors...) != nil {
		all.Status = dq.StatusBlocked
	} else if slices.ContainsFunc(all.Reports, func(r *dq.Report) bool { return r.Status == dq.StatusWarned }) {
		all.Status = dq.StatusWarned
	}
	return all, nil
}

// unmeasured returns the indexes of the suites for which a retry may succeed.
func unmeasured(b *dq.Batch) (places []int) {
	badData := func(r dq.Result) bool {
		return r.Strength != rules.Weak && (r.Status == dq.StatusFailed || r.Status == dq.StatusNoData)
	}
	for i, err := range b.Errors {
		if err != nil && !errors.Is(err, dq.ErrInvalid) && !slices.ContainsFunc(b.Reports[i].Results, badData) {
			places = append(places, i)
		}
	}
	return places
}

// retryDecision is an error that states whether a retry could succeed, regardless of the errors that it wraps.
type retryDecision struct {
	error
	retry bool
}

func (e retryDecision) Unwrap() error { return e.error }
