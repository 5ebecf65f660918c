package notify

import (
	"context"
	"sync"
	"time"
)

// rate is the most messages that a service accepts in any window of time.
type rate struct {
	messages int
	per      time.Duration
}

// pacer keeps a channel within its rate limits. A token bucket is not enough, because it allows a burst
// and a refill in one window. A request is counted at the time of its reply, the latest that it can have arrived.
type pacer struct {
	rates []rate
	turns chan struct{}

	mu      sync.Mutex
	replies []time.Time // the times of the latest replies, oldest first
	resume  time.Time   // the service asked for no requests before this time
}

const (
	// maxConcurrent is how many requests a channel without a rate limit can have in progress.
	maxConcurrent = 8
	// longestHold stops one extreme Retry-After from blocking a channel until the process restarts.
	longestHold = time.Hour
)

func newPacer(rates []rate) *pacer {
	if len(rates) > 0 {
		return &pacer{rates: rates, turns: make(chan struct{}, 1)}
	}
	return &pacer{turns: make(chan struct{}, maxConcurrent)}
}

// wait returns when a request may be sent, and not before earliest. After the reply, call done with
// how long the service asked all requests to wait.
func (p *pacer) wait(ctx context.Context, earliest time.Time) (done func(hold time.Duration), err error) {
	if err := sleepUntil(ctx, earliest); err != nil {
		return nil, err
	}
	select {
	case p.turns <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := sleepUntil(ctx, p.next()); err != nil {
		<-p.turns
		return nil, err
	}
	return p.done, nil
}

func (p *pacer) next() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	next := p.resume
	for _, r := range p.rates {
		if i := len(p.replies) - r.messages; i >= 0 && p.replies[i].Add(r.per).After(next) {
			next = p.replies[i].Add(r.per)
		}
	}
	return next
}

func (p *pacer) done(hold time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if resume := now.Add(min(hold, longestHold)); resume.After(p.resume) {
		p.resume = resume
	}
	kept := 0
	for _, r := range p.rates {
		kept = max(kept, r.messages)
	}
	p.replies = append(p.replies, now)
	p.replies = p.replies[max(len(p.replies)-kept, 0):]
	<-p.turns
}

// sleepUntil returns an error at once if the deadline of ctx is before t.
func sleepUntil(ctx context.Context, t time.Time) error {
	if deadline, ok := ctx.Deadline(); ok && t.After(deadline) {
		return context.DeadlineExceeded
	}
	select {
	case <-time.After(time.Until(t)):
	case <-ctx.Done():
	}
	return ctx.Err()
}
