package dq

import (
	"context"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

// ErrPending marks a wait that ended before the run had a verdict. The run continues.
var ErrPending = phrase.Errorf("still being checked")

// Pending is a run in the background. It is safe for concurrent use.
type Pending struct {
	suite    string
	language Language
	done     chan struct{}

	mu      sync.Mutex // guards the fields below
	report  *Report
	err     error
	decided bool
}

// Start is like [Runner.Run], but it runs in the background and returns at once.
//
// The run stops when ctx ends. If the run should continue after a step of your pipeline has ended, use a context that
// lasts longer than the step. Wait for the run before the process exits.
func (r *Runner) Start(ctx context.Context, suite Suite, options ...Option) *Pending {
	s := r.settings(options)
	p := &Pending{suite: suite.name(), language: s.language, done: make(chan struct{})}
	ready, err := prepare(suite, s)
	if err != nil {
		p.decide(nil, err)
		close(p.done)
		return p
	}
	x := &execution{prepared: ready, milestones: milestones{ruleJudged: p.noteResult, decided: p.decide}}
	go func() {
		defer close(p.done)
		p.decide(x.runSafely(ctx))
	}()
	return p
}

// Wait waits until the run has been recorded and its notifiers have been called. It returns what [Runner.Run] would
// return.
func (p *Pending) Wait() (*Report, error) {
	<-p.done
	return p.known()
}

// WaitFor is like [Pending.Wait] with a timeout. After the timeout the run continues, and WaitFor returns what is
// known so far:
//   - the report and the run's error, if only recording and notifying are left;
//   - no report and [ErrBlocked], if a strong rule has finished and did not pass;
//   - otherwise, no report and [ErrPending].
func (p *Pending) WaitFor(limit time.Duration) (*Report, error) {
	select {
	case <-p.done:
	case <-time.After(limit):
	}
	return p.known()
}

// Done returns a channel that is closed when [Pending.Wait] would return.
func (p *Pending) Done() <-chan struct{} { return p.done }

func (p *Pending) known() (*Report, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.decided && p.err == nil {
		return nil, p.language.translate(phrase.Errorf("suite %q is %w", p.suite, ErrPending))
	}
	return p.report, p.language.translate(p.err)
}

func (p *Pending) decide(report *Report, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report, p.err = report, err
	p.decided = true
}

// noteResult records the first result that blocks the run. Without it, WaitFor would return ErrPending while a slow
// rule runs, and the caller might release a load that another rule has already blocked.
func (p *Pending) noteResult(r Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !r.blocks() || p.err != nil {
		return
	}
	why := phrase.New("%s: %s", r.ID, r.message()).Map(display.Line)
	p.err = phrase.Errorf("suite %q is %w, with other rules still running: %s", p.suite, ErrBlocked, why)
	if r.Err != nil {
		p.err = causedBy{p.err, r.Err}
	}
}
