package dq

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Backfill runs each period in a range, including the first and the last. It runs them in order, so that each is
// judged against the earlier ones, and yields what [Runner.Run] would return for each.
//
// It continues after a blocked period, and stops at any other error. It also stops if a period cannot be recorded,
// because the later periods would then pass only because they have no baseline. Freshness is measured at the end of
// each period. The notifiers are not called, unless you use [NotifyAlways].
//
// If nothing in the suite depends on the period, the error matches [ErrInvalid], because the table's current data
// would be recorded for every past period. For a suite with a TimeColumn, each statement scans the table once for up
// to a thousand periods.
func (r *Runner) Backfill(
	ctx context.Context, suite Suite, from, to When, options ...Option,
) iter.Seq2[*Report, error] {
	s := r.settings(options)
	return translated(s, func(yield func(*Report, error) bool) {
		for chunk, err := range periods(suite, s, from, to, true) {
			if err == nil {
				matchColumns(ctx, chunk...)
				err = continueHistory(ctx, chunk...)
			}
			if err == nil && chunk[0].resume {
				chunk, err = unfinished(ctx, chunk)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !backfill(ctx, chunk, yield) {
				return
			}
		}
	})
}

// backfill runs a chunk of periods, and reports whether to continue.
func backfill(ctx context.Context, chunk []*prepared, yield func(*Report, error) bool) bool {
	var shared *run.SharedScans
	if len(chunk) > 1 && chunk[0].suite.TimeColumn != "" {
		chunk[0].begin() // Its report lists the statements that describe the tables.
		shared = run.ShareScans(ctx, lists.Map(chunk, func(p *prepared) *run.Suite { return p.work }))
	}
	for i, p := range chunk {
		chunk[i] = nil // The period can be freed once it has run.
		if shared != nil {
			p.begin() // Its report lists the scans that start with it.
			shared.Answer(ctx, i)
		}
		if ctx.Err() != nil {
			yield(nil, p.suite.interrupted(ctx))
			return false
		}
		x := &execution{prepared: p}
		report, err := x.run(ctx)
		if x.unsaved != nil {
			stopped := phrase.Errorf("the backfill stopped, because the period was not recorded: %w", x.unsaved)
			yield(report, errors.Join(err, stopped))
			return false
		}
		isOnlyBlocked := errors.Is(err, ErrBlocked) && !errors.Is(err, ErrUnavailable) && ctx.Err() == nil
		if !yield(report, err) || (err != nil && !isOnlyBlocked) {
			return false
		}
	}
	return true
}

// Resume makes [Runner.Backfill] skip the periods that already have a result for every rule. A result with the status
// error does not count. By default every period is run. It needs a history, and applies only to Backfill.
func Resume() Option { return option(func(s *settings) { s.resume = true }) }

// unfinished removes the periods that an earlier backfill or run has measured.
func unfinished(ctx context.Context, chunk []*prepared) ([]*prepared, error) {
	first, last := chunk[0], chunk[len(chunk)-1]
	if first.history == nil {
		return nil, first.suite.invalidSetting("",
			"there is no history to resume from; add a store with dq.WithHistory")
	}
	severalSeries := slices.ContainsFunc(chunk, func(p *prepared) bool { return p.key != first.key })
	results, err := first.past().Results(ctx, first.work.Start, last.work.Start, severalSeries)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(chunk, func(p *prepared) bool {
		for _, rule := range p.work.Bound() {
			if _, measured := results.Of(p.key.Series, rule); !measured {
				return false
			}
		}
		return true
	}), nil
}
