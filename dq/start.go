package dq

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/base/display"
)

// ErrPending marks a wait that ended before the run had a verdict. The run goes on.
var ErrPending = errors.New("still being checked")

// Pending is a run in the background. It is safe for concurrent use.
type Pending struct {
	suite string
	done  chan struct{}

	mu      sync.Mutex // guards what is known so far
	report  *Report
	err     error
	decided bool
}

// Start begins what [Runner.Run] does, and returns at once. The run lasts no longer than ctx, so to
// let it outlive a pipeline's step, give it a context that does. Wait for it before the process exits.
func (r *Runner) Start(ctx context.Context, suite Suite, options ...Option) *Pending {
	p := &Pending{suite: suite.name(), done: make(chan struct{})}
	ready, err := prepare(suite, r.settings(options))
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

// Wait holds until the run is recorded and its notifiers are told, and gives what [Runner.Run] would.
func (p *Pending) Wait() (*Report, error) {
	<-p.done
	return p.known()
}

// WaitFor is [Pending.Wait] with a limit. When that passes the run goes on, and WaitFor gives what
// is known: the verdict, if only its delivery is left; no report and [ErrBlocked], if a strong rule
// has already not passed; or else no report and [ErrPending].
func (p *Pending) WaitFor(limit time.Duration) (*Report, error) {
	select {
	case <-p.done:
	case <-time.After(limit):
	}
	return p.known()
}

// Done is closed once [Pending.Wait] would return.
func (p *Pending) Done() <-chan struct{} { return p.done }

func (p *Pending) known() (*Report, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.decided && p.err == nil {
		return nil, fmt.Errorf("suite %q is %w", p.suite, ErrPending)
	}
	return p.report, p.err
}

func (p *Pending) decide(report *Report, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.report, p.err, p.decided = report, err, true
}

// noteResult keeps a slow rule from releasing a load that another rule has already blocked.
func (p *Pending) noteResult(r Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !r.blocks() || p.err != nil {
		return
	}
	why := display.Line(r.ID + ": " + r.Message)
	p.err = fmt.Errorf("suite %q is %w, with other rules still running: %s", p.suite, ErrBlocked, why)
	if r.Err != nil {
		p.err = causedBy{p.err, r.Err}
	}
}
