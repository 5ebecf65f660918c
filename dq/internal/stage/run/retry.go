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

// Package database retries a failed statement. But when a stream of rows fails, some of its rows have already been
// used. So a stream is retried here, by the code that knows how those rows were used.

// finishJob runs the work that a job does after its requests are answered. It restarts that work if a stream of
// rows was interrupted.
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

// maxResumedRows is the maximum number of distinct rows that are remembered in order to resume a stream.
const maxResumedRows = 1_000_000

// resumed reads the rows again if the stream was interrupted, and skips those that it has already yielded. The rows
// may arrive in a different order each time.
func (s *Suite) resumed(ctx context.Context, rows iter.Seq2[measure.Row, error]) iter.Seq2[measure.Row, error] {
	if s.options.Retries == 0 {
		return rows
	}
	return func(yield func(measure.Row, error) bool) {
		seed := maphash.MakeSeed()
		yielded := map[uint64]int{} // how often each row was yielded, by its hash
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
