package input

import (
	"context"
	"fmt"

	"github.com/assay/assay/dq/internal/base/record"
)

// These sizes limit the memory of the rows that have been read but not yet measured.
const (
	batches    = 4
	batchCells = 4096
	batchBytes = 1 << 20
)

// Queue carries rows, in batches, from the goroutine that reads a file to the one that measures them.
type Queue struct {
	ctx        context.Context
	width      int
	full, free chan []record.Row
	batch      []record.Row
	bytes      int // that the rows of the batch were read from
}

// Add returns the next row for the reader to fill. Its cells may have the values of an earlier row. The size is
// roughly the number of bytes that the row keeps in memory. An error means that the reader must stop.
func (q *Queue) Add(line int64, size int) (*record.Row, error) {
	if len(q.batch) == cap(q.batch) || q.bytes > batchBytes {
		q.flush()
		select {
		case q.batch = <-q.free:
		case <-q.ctx.Done():
			return nil, context.Cause(q.ctx)
		}
		if q.batch == nil {
			q.batch = make([]record.Row, 0, batchCells/(q.width+1)+1)
		}
	}
	q.bytes += size
	q.batch = q.batch[:len(q.batch)+1]
	row := &q.batch[len(q.batch)-1]
	if row.Cells == nil {
		row.Cells = make([]record.Cell, q.width)
	}
	row.Line = line
	row.Problem = ""
	return row, nil
}

// flush never waits, because the channel has room for every batch.
func (q *Queue) flush() {
	if len(q.batch) > 0 {
		q.full <- q.batch
	}
	q.batch = nil
	q.bytes = 0
}

// readAhead runs read on another goroutine, and calls each for the rows that it adds.
func readAhead(ctx context.Context, width int, each func(*record.Row) error, read func(*Queue) error) error {
	ctx, cancel := context.WithCancel(ctx)
	q := &Queue{ctx: ctx, width: width, full: make(chan []record.Row, batches), free: make(chan []record.Row, batches)}
	for range batches {
		q.free <- nil
	}
	var readErr error
	go func() {
		defer close(q.full)
		readErr = q.fill(read)
	}()
	defer func() {
		cancel()
		for range q.full { // This waits until the reader has closed its file.
		}
	}()
	for batch := range q.full {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for i := range batch {
			if err := each(&batch[i]); err != nil {
				return err
			}
		}
		q.free <- batch[:0]
	}
	return readErr
}

// fill turns a panic into an error, because the host cannot recover from a panic on this goroutine.
func (q *Queue) fill(read func(*Queue) error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("reading the file panicked: %v", p)
		}
	}()
	if err := read(q); err != nil {
		return err // The last row may be half filled, so its batch is not sent.
	}
	q.flush()
	return nil
}
