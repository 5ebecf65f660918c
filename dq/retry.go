package dq

import (
	"context"
	"errors"
	"hash/maphash"
	"iter"
	"maps"
	"time"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run"
)

// A statement is retried where it runs. A stream of rows has been used in part by the time that it
// fails, so it is retried here, where it is known what became of those rows.

// measureJob runs a comparison of two tables, from its start again if its rows were cut off.
func (x *execution) measureJob(ctx context.Context, c *check) measure.Result {
	progress := func(rows int64) { x.observe(ctx, Event{Kind: EventProgress, Rule: c.Name, RowsRead: rows}) }
	for attempt := 0; ; attempt++ {
		result := c.lowered.Job.Measure(ctx, progress)
		if attempt >= x.retries || !errors.Is(result.Err, measure.ErrCutOff) {
			return result
		}
		run.Pause(ctx, attempt)
	}
}

// maxResumedRows is how many different rows are remembered, so that a stream can be resumed.
const maxResumedRows = 1_000_000

// resumed reads rows again if they were cut off, and leaves out those that it has already yielded.
// They need not come in the same order.
func (x *execution) resumed(ctx context.Context, rows iter.Seq2[measure.Row, error]) iter.Seq2[measure.Row, error] {
	if x.retries == 0 {
		return rows
	}
	return func(yield func(measure.Row, error) bool) {
		seed := maphash.MakeSeed()
		yielded := map[uint64]int{} // how many times, by the hash of the row
		for attempt := 0; ; attempt++ {
			skip := maps.Clone(yielded)
			var failure error
			for row, err := range rows {
				if err != nil {
					failure = err
					break
				}
				hash := maphash.String(seed, expr.Identity(time.UTC, row.Values...))
				if skip[hash] > 0 {
					skip[hash]--
					continue
				}
				if len(yielded) <= maxResumedRows {
					yielded[hash]++
				}
				if !yield(row, nil) {
					return
				}
			}
			if failure == nil {
				return
			}
			if attempt >= x.retries || len(yielded) > maxResumedRows || !errors.Is(failure, measure.ErrCutOff) {
				yield(measure.Row{}, failure)
				return
			}
			run.Pause(ctx, attempt)
		}
	}
}
