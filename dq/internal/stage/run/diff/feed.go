package diff

import (
	"context"
	"encoding/binary"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/internal/phrase"
)

const (
	batchBytes   = 64 << 10
	batchesAhead = 64 // enough that a pause on one side seldom stalls the other
	progressRows = 50_000
	// patience is how long one side keeps its connection idle while it waits for the other side to start. The other
	// side may be waiting for that same connection, and MySQL disconnects a reader that pauses for a minute.
	patience = 15 * time.Second
)

// progress counts the rows that have been read from both sides.
type progress struct {
	report         func(rows int64) // may be nil
	mu             sync.Mutex
	rows, reported int64
}

func (p *progress) add(rows int64, last bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rows += rows
	if p.report != nil && (p.rows >= p.reported+progressRows || (last && p.rows > p.reported)) {
		p.reported = p.rows
		p.report(p.rows)
	}
}

// feed carries one side's records from the goroutine that reads them to the merge.
type feed struct {
	ctx     context.Context // ends with the merge, or when either side fails
	batches chan []byte     // closed only after the last record
	spent   chan []byte     // batches that can be filled again
	started chan struct{}   // closed once there is something to merge
	other   *feed

	// Only the reader uses these fields.
	filling  []byte
	start    func()
	patience time.Duration

	// Only the merge uses these fields.
	batch, unread []byte
	current       record // nil at the end
}

// merge reads two streams concurrently. When it calls work, each feed is at its first record.
func (t Tables) merge(parent context.Context, streams [2]stream, p *progress, work func(a, b *feed) error) error {
	ctx, stop := context.WithCancelCause(parent)
	var feeds [2]*feed
	for i := range feeds {
		f := &feed{ctx: ctx, started: make(chan struct{}), patience: t.patience()}
		f.batches = make(chan []byte, batchesAhead)
		f.spent = make(chan []byte, batchesAhead)
		f.start = sync.OnceFunc(func() { close(f.started) })
		feeds[i] = f
	}
	var running sync.WaitGroup
	defer running.Wait()
	defer stop(database.ErrEnough)
	for i, f := range feeds {
		f.other = feeds[1-i]
		reading := ctx
		if db := streams[i].side.Conn; db != nil && !db.Host().IsPool() {
			reading = parent // Cancelling would close the host's connection or transaction.
		}
		running.Go(func() {
			// Reading Go values runs the host's code, which may panic or end the goroutine.
			err := phrase.Errorf("the goroutine that read the rows was ended")
			defer func() {
				if cause := recover(); cause != nil {
					err = phrase.Errorf("reading %s panicked: %v", streams[i].side.Scope.Table.Title(), cause)
				}
				if err != nil {
					stop(err)
				}
			}()
			err = f.fill(reading, t.Rule, streams[i], p)
		})
	}
	for _, f := range feeds {
		if err := f.advance(); err != nil {
			return err
		}
	}
	if err := work(feeds[here], feeds[there]); err != nil {
		return err
	}
	p.add(0, true)
	return nil
}

// patience returns 0 if the two sides are known to share a single connection.
func (t Tables) patience() time.Duration {
	a, b := t.Sides[here].Conn, t.Sides[there].Conn
	if a == nil || b == nil {
		return patience
	}
	if a.Host() == b.Host() && a.Host().HasOneConnection() {
		return 0
	}
	return patience
}

func (f *feed) fill(ctx context.Context, rule string, s stream, p *progress) error {
	const step = 1000
	var aside sorter // the rest of the rows, if the other side does not start
	defer aside.close()
	var rows int64
	seen := func() error {
		rows++
		if rows%step != 0 {
			return nil
		}
		p.add(step, false)
		return context.Cause(f.ctx)
	}
	var asked, alone bool
	err := s.read(ctx, rule, seen, func(r record) error {
		if !asked && len(f.batches) == batchesAhead {
			asked = true
			alone = !f.otherStarts()
		}
		if !alone {
			return f.put(r)
		}
		aside.add(r)
		return aside.err
	})
	if err != nil {
		return err
	}
	p.add(rows%step, false)
	if err := aside.drain(f.put); err != nil {
		return err
	}
	if err := f.send(); err != nil {
		return err
	}
	close(f.batches)
	return nil
}

func (f *feed) otherStarts() bool {
	select {
	case <-f.other.started:
	case <-f.ctx.Done():
	case <-time.After(f.patience):
		return false
	}
	return true
}

func (f *feed) put(r record) error {
	if len(f.filling)+len(r)+binary.MaxVarintLen64 > cap(f.filling) {
		if len(f.filling) > 0 {
			if err := f.send(); err != nil {
				return err
			}
		}
		select {
		case f.filling = <-f.spent:
		default:
			f.filling = make([]byte, 0, batchBytes)
		}
	}
	f.filling = appendFramed(f.filling, r)
	return nil
}

func (f *feed) send() error {
	f.start()
	select {
	case f.batches <- f.filling:
		return nil
	case <-f.ctx.Done():
		return context.Cause(f.ctx)
	}
}

// advance moves to the next record. The previous record is then no longer valid.
func (f *feed) advance() error {
	for len(f.unread) == 0 {
		select {
		case f.spent <- f.batch[:0]:
		default:
		}
		more := false
		select {
		case f.batch, more = <-f.batches:
		case <-f.ctx.Done():
			return context.Cause(f.ctx)
		}
		f.unread = f.batch
		if !more {
			f.current = nil
			return nil
		}
	}
	n, width := binary.Uvarint(f.unread)
	f.current = f.unread[width:][:n]
	f.unread = f.unread[width+int(n):]
	return nil
}
