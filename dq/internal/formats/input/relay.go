package input

import (
	"context"
	"runtime"
	"sync"

	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/internal/phrase"
)

// relay gives the rows of a file to several consumers, on several cores. Each worker reads a batch, and carries it
// from one consumer to the next. So the rows stay in one core's cache, which is much faster than sending them to a
// goroutine for each consumer. Workers never overtake each other, so each consumer gets the rows in order.
type relay struct {
	rows      *Queue
	consumers []record.Consumer
	turns     []sync.Mutex // the first is for reading, and then there is one for each consumer
	stop      context.CancelCauseFunc
	running   sync.WaitGroup
}

// Deliver runs read, and gives the rows that it adds to the consumers. It returns when the reader has ended.
func Deliver(ctx context.Context, width int, read func(*Queue) error, consumers ...record.Consumer) error {
	ctx, stop := context.WithCancelCause(ctx)
	turns := make([]sync.Mutex, 1+len(consumers))
	r := &relay{rows: newQueue(ctx, width), consumers: consumers, turns: turns, stop: stop}
	defer r.running.Wait()
	defer stop(nil)
	r.start(func() {
		if err := r.rows.fill(read); err != nil {
			stop(err)
		}
	})
	for range min(len(consumers), runtime.GOMAXPROCS(0)) - 1 {
		r.start(r.work)
	}
	r.work()
	r.running.Wait()
	return context.Cause(ctx)
}

// start calls f on a new goroutine. If f does not return, as after a panic, the relay stops with an error.
func (r *relay) start(f func()) {
	r.running.Go(func() {
		err := phrase.Errorf("its goroutine was ended")
		defer func() {
			if err != nil {
				r.stop(phrase.Errorf("the file could not be read: %w", err))
			}
		}()
		err = guard.Safely(func() error {
			f()
			return nil
		})
	})
}

func (r *relay) work() {
	for batch := r.carry(nil); batch != nil; {
		batch = r.carry(batch)
	}
}

// carry reads a batch into the memory of a used one, and gives it to all consumers. It returns nil if there is no
// more work.
func (r *relay) carry(used []record.Row) []record.Row {
	turn := &r.turns[0]
	turn.Lock()
	defer func() { turn.Unlock() }()
	batch := r.rows.next(used)
	for i, consume := range r.consumers {
		r.turns[i+1].Lock() // It is taken before the last turn is given up, so that no worker can overtake this one.
		turn.Unlock()
		turn = &r.turns[i+1]
		if r.rows.ctx.Err() != nil {
			return nil
		}
		for n := range batch {
			if err := consume(&batch[n]); err != nil {
				r.stop(err)
				return nil
			}
		}
	}
	return batch
}
