package run

import (
	"context"
	"errors"
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run/database"
)

// A statement is retried where it runs. A stream of rows has been used in part by the time that it
// fails, so it is retried here, where it is known what became of those rows.

// finishJob does a job's own part. It starts that again if its rows were cut off.
func (s *Suite) finishJob(ctx context.Context, r *Rule, answers []measure.Result) []measure.Result {
	progress := func(rows int64) { s.options.Progress(ctx, r.Name, rows) }
	wasCutOff := func(result measure.Result) bool { return errors.Is(result.Err, measure.ErrCutOff) }
	for attempt := 0; ; attempt++ {
		results := r.job().Measure(ctx, answers, progress)
		if attempt >= s.options.Retries || !slices.ContainsFunc(results, wasCutOff) {
			return results
		}
		database.Pause(ctx, attempt)
	}
}

// maxResumedRows is how many different rows are remembered, so that a stream can be resumed.
const maxResumedRows = 1_000_000

// resumed reads rows again if they were cut off, and leaves out those that it has already yielded.
// They need not come in the same order.
func (s *Suite) resumed(ctx context.Context, rows iter.Seq2[measure.Row, error]) iter.Seq2[measure.Row, error] {
	if s.options.Retries == 0 {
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
			if attempt >= s.options.Retries || len(yielded) > maxResumedRows || !errors.Is(failure, measure.ErrCutOff) {
				yield(measure.Row{}, failure)
				return
			}
			database.Pause(ctx, attempt)
		}
	}
}
