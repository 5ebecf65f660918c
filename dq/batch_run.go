package dq

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
)

// batchRun is one call of RunAll.
type batchRun struct {
	*Batch
	settings settings
	graph    graph
	isKept   []bool     // the suite keeps its report from the earlier attempt
	barriers []*barrier // what each suite means for those below it; nil if they may run

	mu sync.Mutex // guards WaitUntil

	reading sync.Mutex                    // guards recent
	recent  map[[2]time.Time]recentSuites // by the start and the end of a period
}

// barrier is why the suites that depend on a suite cannot be measured.
type barrier struct {
	root    history.Key // the suite that causes it
	isFinal bool        // it is blocked, and not just waiting
}

func newBatchRun(ctx context.Context, b *Batch, suites []Suite, s settings) *batchRun {
	r := &batchRun{Batch: b, settings: s, recent: map[[2]time.Time]recentSuites{}}
	if earlier := s.attempt.Earlier; earlier != nil && s.load == nil {
		r.continueFrom(ctx, earlier)
	} else {
		matcher := newBatchMatcher(suites, s)
		for _, suite := range suites {
			r.add(matcher.match(ctx, suite))
		}
	}
	r.graph = newGraph(b.Suites, s)
	r.barriers = make([]*barrier, len(b.Suites))
	cycles := r.graph.breakCycles()
	for i := range b.Suites {
		if err := errors.Join(cycles[i], r.graph.checkFormerNames(i)); err != nil && !r.isKept[i] {
			b.Errors[i] = errors.Join(b.Errors[i], err)
		}
	}
	if slices.Contains(r.isKept, true) {
		r.releaseHeldUp()
	}
	return r
}

// releaseHeldUp drops the kept report of each suite that was held up below one that runs again.
func (r *batchRun) releaseHeldUp() {
	for i := range r.Suites {
		if r.isKept[i] {
			continue
		}
		for _, below := range r.graph.below(i) {
			if r.isKept[below] && r.Reports[below].hasReason(reason.HeldUp) {
				r.isKept[below], r.Errors[below] = false, nil
			}
		}
	}
}

func (r *batchRun) add(suites []Suite, errs []error) {
	for i, suite := range suites {
		r.Suites = append(r.Suites, suite)
		r.Errors = append(r.Errors, errs[i])
		r.Reports = append(r.Reports, nil)
		r.isKept = append(r.isKept, false)
	}
}

// continueFrom keeps each suite in its place. If a pattern now matches several tables, the others come last.
func (r *batchRun) continueFrom(ctx context.Context, earlier *Batch) {
	r.add(earlier.Suites, make([]error, len(earlier.Suites)))
	matcher := newBatchMatcher(earlier.Suites, r.settings)
	r.Problems = slices.Clone(earlier.Problems)
	for i, suite := range earlier.Suites {
		if !errors.Is(earlier.Errors[i], ErrNotReady) && (!r.settings.attempt.Retry || !earlier.canRetry(i)) {
			r.isKept[i], r.Reports[i], r.Errors[i] = true, earlier.Reports[i], earlier.Errors[i]
			continue
		}
		matched, errs := matcher.match(ctx, suite)
		r.Suites[i], r.Errors[i] = matched[0], errs[0]
		r.add(matched[1:], errs[1:])
	}
}

func (r *Report) hasReason(code reason.Code) bool {
	return slices.ContainsFunc(r.Results, func(result Result) bool { return result.Reason == code })
}

// inOrder starts each suite when those that it depends on have their verdicts.
func (r *batchRun) inOrder(ctx context.Context) {
	// A suite that is waiting for its turn has not started, so the wait does not count against its run timeout.
	turns := make(chan struct{}, max(r.settings.concurrency, 1))
	decided := make(chan int, len(r.Suites))
	var running sync.WaitGroup
	order := r.graph.newOrder()
	for range r.Suites {
		for _, i := range order.takeReady() {
			turns <- struct{}{}
			var once sync.Once
			// It is called before the notifiers, so that a slow notifier does not delay the next suite.
			decide := func(b *barrier) {
				once.Do(func() {
					r.barriers[i] = b
					decided <- i
					<-turns
				})
			}
			running.Go(func() { r.runSuite(ctx, i, decide) })
		}
		order.finish(<-decided)
	}
	running.Wait()
}

// above returns the worst barrier among the suites of the batch that a suite depends on, or nil.
func (r *batchRun) above(i int) (worst *barrier) {
	for _, upstream := range r.graph.needs[i] {
		if b := r.barriers[upstream]; b != nil && (worst == nil || (b.isFinal && !worst.isFinal)) {
			worst = b
		}
	}
	return worst
}

// runSuite sets the report and the error of one suite.
func (r *batchRun) runSuite(ctx context.Context, i int, decide func(*barrier)) {
	suite, above := r.Suites[i], r.above(i)
	conclude := func(err error) {
		switch {
		case above != nil || err == nil: // Even a disabled suite stands between a blocked one and those below.
			decide(above)
		case cause.Of(err).Reason == reason.HeldUp:
			decide(&barrier{past.RootOf(cause.Of(err).Details), true})
		default:
			decide(&barrier{r.graph.keys[i], !errors.Is(err, ErrNotReady)})
		}
	}
	err := r.Errors[i]
	if r.isKept[i] {
		conclude(ifBlocked(r.Reports[i], err))
		return
	}
	var report *Report
	if err == nil {
		panicked := guard.Safely(func() error {
			report, err = r.check(ctx, i, above, conclude)
			return nil
		})
		if panicked != nil {
			err = suite.couldNotRun(panicked)
		}
	}
	conclude(err)
	if report == nil && above != nil && above.isFinal && ctx.Err() != nil && !errors.Is(err, ErrInvalid) {
		err = cause.Mark(cause.Of(heldUp(above.root)), err) // It would not have run in any case.
	}
	switch {
	case errors.Is(err, ErrNotReady):
		report = notStarted(suite, r.settings, err)
	case report == nil:
		report = r.settings.reportNotStarted(ctx, suite, err, r.graph.namesBelow(i)...)
	}
	r.Reports[i], r.Errors[i] = report, err
}

// ifBlocked drops the error of a run that only warned, as one with weak rules does in an outage.
func ifBlocked(report *Report, err error) error {
	if report.Status != StatusBlocked {
		return nil
	}
	return err
}

// check runs a suite, unless it has finished or must wait. It calls conclude before it calls the notifiers.
func (r *batchRun) check(ctx context.Context, i int, above *barrier, conclude func(error)) (*Report, error) {
	p, err := prepare(r.Suites[i], r.settings)
	if err == nil && p.attempt.Backfill {
		err = p.prepareForBackfill()
	}
	if err != nil {
		return nil, err
	}
	if report := r.resume(ctx, i, p, conclude); report != nil {
		return report, report.blocked()
	}
	x := &execution{prepared: p, dependents: r.graph.namesBelow(i)}
	x.recorded = func() { conclude(ifBlocked(x.journal.snapshot(), x.err)) }
	if len(p.work.Active()) > 0 && ctx.Err() == nil {
		x.unmeasurable = r.obstacle(ctx, p, above)
	}
	if errors.Is(x.unmeasurable, ErrNotReady) || errors.Is(x.unmeasurable, ErrInvalid) {
		return nil, x.unmeasurable
	}
	return x.runAlone(ctx)
}

// resume returns the stored report of a suite that need not run again, or nil.
func (r *batchRun) resume(ctx context.Context, i int, p *prepared, conclude func(error)) *Report {
	if !p.attempt.Resume || p.history == nil || r.graph.sharesHistory(i) || continueHistory(ctx, p) != nil {
		return nil
	}
	p.journal.report = p.finishedReport(ctx)
	if p.journal.report == nil {
		return nil
	}
	conclude(p.journal.report.blocked())
	p.notify(ctx, p.journal, p.renames()...)
	return p.journal.snapshot()
}

// obstacle returns why a suite cannot be measured now, or nil.
func (r *batchRun) obstacle(ctx context.Context, p *prepared, above *barrier) error {
	switch {
	case above != nil && above.isFinal:
		return heldUp(above.root)
	case above != nil:
		const format = "suite %q is %w: it waits for %s"
		return cause.Errorf(reason.NotReady, nil, format, p.key.Suite, ErrNotReady, above.root.Suite)
	}
	err := r.checkUpstream(ctx, p)
	if !p.mayWait() || errors.Is(err, ErrInvalid) {
		return err
	}
	if err == nil {
		err = p.checkReady(ctx)
	}
	if err == nil || errors.Is(err, ErrInvalid) {
		return err
	}
	next, err := p.waitOrGiveUp(err)
	r.wakeAt(next)
	return err
}

func (r *batchRun) wakeAt(t time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !t.IsZero() && (r.WaitUntil.IsZero() || t.Before(r.WaitUntil)) {
		r.WaitUntil = t
	}
}

// whatRan returns the part of the batch that the notifiers were called for.
func (r *batchRun) whatRan() Batch {
	ran := Batch{ID: r.ID, WaitUntil: r.WaitUntil}
	for i, suite := range r.Suites {
		if !r.isKept[i] && !errors.Is(r.Errors[i], ErrNotReady) {
			ran.Suites = append(ran.Suites, suite)
			ran.Reports = append(ran.Reports, r.Reports[i])
			ran.Errors = append(ran.Errors, r.Errors[i])
		}
	}
	ran.conclude()
	return ran
}
