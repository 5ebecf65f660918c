package quarantine

import (
	"context"
	"sync"
)

// turns makes the runs of one period store their rows one at a time, and prevents a run from overwriting
// the rows of a later run.
type turns struct {
	mu      sync.Mutex
	periods map[string]*queue // only periods with a run that has not stored its rows yet
}

type queue struct {
	storing        chan struct{} // holds a token while a run stores
	joined, left   int           // guarded by the mutex of turns
	storedByNumber int           // guarded by the token
}

// turn is one run's place among those of its period.
type turn struct {
	turns  *turns
	key    string
	queue  *queue
	number int
}

func (ts *turns) join(key string) turn {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.periods == nil {
		ts.periods = map[string]*queue{}
	}
	if ts.periods[key] == nil {
		ts.periods[key] = &queue{storing: make(chan struct{}, 1)}
	}
	q := ts.periods[key]
	q.joined++
	return turn{ts, key, q, q.joined}
}

// take waits until no other run of the period is storing, and calls store unless a later one has stored.
func (t turn) take(ctx context.Context, store func() error) error {
	defer t.leave()
	select {
	case t.queue.storing <- struct{}{}:
		defer func() { <-t.queue.storing }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if t.queue.storedByNumber > t.number {
		return nil
	}
	if err := store(); err != nil {
		return err
	}
	t.queue.storedByNumber = t.number
	return nil
}

func (t turn) leave() {
	t.turns.mu.Lock()
	defer t.turns.mu.Unlock()
	t.queue.left++
	if t.queue.left == t.queue.joined {
		delete(t.turns.periods, t.key)
	}
}
