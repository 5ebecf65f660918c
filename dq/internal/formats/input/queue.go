package input

import (
	"context"

	"github.com/assay/assay/dq/internal/base/record"
)

// A batch of these sizes stays in the cache of the core that read it.
const (
	batchCells = 4096
	batchBytes = 1 << 20
)

// Queue carries rows, in batches, from the goroutine that reads a file to those that measure them. The reader works
// only while one of them waits for it, so that Go runs both on the same core.
type Queue struct {
	ctx         context.Context
	width       int
	empty, full chan []record.Row
	batch       []record.Row
	bytes       int // that the rows of the batch were read from
}

func newQueue(ctx context.Context, width int) *Queue {
	return &Queue{ctx: ctx, width: width, empty: make(chan []record.Row, 1), full: make(chan []record.Row, 1)}
}

// Add returns the next row for the reader to fill. Its cells may have the values of an earlier row. The size is
// roughly the number of bytes that the row keeps in memory. An error means that the reader must stop.
func (q *Queue) Add(line int64, size int) (*record.Row, error) {
	if len(q.batch) == cap(q.batch) || q.bytes > batchBytes {
		q.flush()
		select {
		case q.batch = <-q.empty:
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
	row.Problem = nil
	return row, nil
}

// flush never waits, because only one batch is asked for at a time.
func (q *Queue) flush() {
	if len(q.batch) > 0 {
		q.full <- q.batch
	}
	q.batch = nil
	q.bytes = 0
}

// fill runs the reader. After an error the last row may be half filled, so its batch is not sent.
func (q *Queue) fill(read func(*Queue) error) error {
	if err := read(q); err != nil {
		return err
	}
	q.flush()
	close(q.full)
	return nil
}

// next has the reader fill a batch again. It returns nil at the end of the rows, and when the context has ended.
// It is not safe for concurrent use.
func (q *Queue) next(used []record.Row) []record.Row {
	select {
	case q.empty <- used[:0]:
	default: // The reader has ended, and has not taken the last batch that it was offered.
	}
	select {
	case batch := <-q.full:
		return batch
	case <-q.ctx.Done():
		return nil
	}
}
