package notify

import (
	"context"
	"sync"
	"time"
)

// rate is the most that a service takes in any window of time.
type rate struct {
	messages int
	per      time.Duration
}

// pacer keeps a channel within its rates. A token bucket would not do: it lets a burst and a refill
// fall within one window. A request counts from its reply, the latest that it can have arrived.
type pacer struct {
	rates []rate
	turns chan struct{}

	mu      sync.Mutex
	replies []time.Time // the latest, oldest first
	resume  time.Time   // as the service last asked
}

const (
	// sideBySide is how many requests a channel without a rate has under way.
	sideBySide = 8
	// longestHold keeps one wild Retry-After from silencing a channel until the process restarts.
	longestHold = time.Hour
)

func newPacer(rates []rate) *pacer {
	if len(rates) > 0 {
		return &pacer{rates: rates, turns: make(chan struct{}, 1)}
	}
	return &pacer{turns: make(chan struct{}, sideBySide)}
}

// wait returns when a request may go, and not before earliest. Call done after the reply, with how
// long that asked all requests to hold off.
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
	now, kept := time.Now(), 0
	if resume := now.Add(min(hold, longestHold)); resume.After(p.resume) {
		p.resume = resume
	}
	for _, r := range p.rates {
		kept = max(kept, r.messages)
	}
	p.replies = append(p.replies, now)
	p.replies = p.replies[max(len(p.replies)-kept, 0):]
	<-p.turns
}

// sleepUntil gives up at once if ctx would end first.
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
