package dq

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/assay/assay/history"
)

// Backfill runs each period from one time to another, both included, in order, so that each is judged
// against those before it. It gives what [Runner.Run] would for each, and goes on after a blocked one;
// any other error ends it, as does a period that cannot be recorded, since the later ones would pass
// for want of a baseline. Freshness is measured at each period's end, and notifiers are not told.
//
// A suite in which nothing depends on the period is refused with [ErrInvalid], since the table as it is
// now would be recorded as every past period. For a suite with a TimeColumn, each statement scans the
// table once for up to a thousand periods.
func (r *Runner) Backfill(ctx context.Context, suite Suite, from, to When, options ...Option) iter.Seq2[*Report, error] {
	return func(yield func(*Report, error) bool) {
		for chunk, err := range periods(suite, r.settings(options), from, to, true) {
			if err == nil {
				err = continueHistory(ctx, chunk...)
			}
			if err == nil && chunk[0].resume {
				chunk, err = unfinished(ctx, chunk)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			shared := shareScans(ctx, chunk)
			for i, x := range chunk {
				shared.answer(ctx, i)
				report, err := x.run(ctx)
				goOn := err == nil || (errors.Is(err, ErrBlocked) && !errors.Is(err, ErrUnavailable) && ctx.Err() == nil)
				if x.unsaved != nil {
					goOn, err = false, errors.Join(err, fmt.Errorf("the backfill ends here, as the period was not recorded: %w", x.unsaved))
				}
				if chunk[i] = nil; !yield(report, err) || !goOn {
					return
				}
			}
		}
	}
}

// Resume has a backfill pass over the periods in which the history shows every rule as measured.
func Resume() Option { return option(func(s *settings) { s.resume = true }) }

// periods prepares each period of a range, as many at a time as fit in memory.
func periods(suite Suite, s settings, from, to When, withSQL bool) iter.Seq2[[]*execution, error] {
	const maxPeriods, maxChecks = 1000, 100_000
	return func(yield func([]*execution, error) bool) {
		checker := suite.checker(s.limits)
		expanded, found := suite.expand(checker)
		first, last, err := span(suite, s, from, to)
		if len(found) == 0 {
			found.add(ofSuite, "", err)
		}
		var chunk []*execution
		for start := first; len(found) == 0 && !start.After(last); {
			var x *execution
			s.when = At(start)
			if x, found = bind(suite, s, checker, expanded, nil); x != nil && withSQL {
				found = x.bindSQL(found)
			}
			if len(found) == 0 && withSQL && start.Equal(first) {
				found.add(ofSuite, "", x.checkBackfill(last, expanded))
			}
			if len(found) > 0 {
				break
			}
			x.backfill, x.bound.Clock, start = true, x.bound.End, x.bound.End
			chunk = append(chunk, x)
			if len(chunk) == maxPeriods || len(chunk)*len(expanded) >= maxChecks || start.After(last) {
				if !yield(chunk, nil) {
					return
				}
				chunk = nil
			}
		}
		if len(found) > 0 {
			yield(nil, suite.invalid(found))
		}
	}
}

// span gives the starts of the first and the last period, both in the zone of the first.
func span(suite Suite, s settings, from, to When) (first, last time.Time, err error) {
	if s.load != nil {
		return first, last, errors.New("a load is checked by one run, not by a range of them")
	}
	first, length, err := from.start(suite, s.clock())
	if err != nil {
		return first, last, err
	}
	if last, err = to.startIn(first.Location(), length, s.clock()); err == nil && last.Before(first) {
		err = fmt.Errorf("the range ends at %s, before it starts at %s; swap them", last.Format(time.RFC3339), first.Format(time.RFC3339))
	}
	return first, last, err
}

// unfinished leaves out the periods that an earlier backfill or run has measured.
func unfinished(ctx context.Context, chunk []*execution) ([]*execution, error) {
	x := chunk[0]
	if x.history == nil {
		return nil, x.suite.invalid(mistakes{{Index: ofSuite, Message: "there is no history to resume from; add a store with dq.WithHistory"}})
	}
	measured, err := lastMeasured(ctx, chunk)
	if err != nil {
		return nil, fmt.Errorf("reading the history: %w", err)
	}
	return slices.DeleteFunc(chunk, func(x *execution) bool {
		return !slices.ContainsFunc(x.active(), func(c *check) bool { return measured[x.slotOf(c)].runID == "" })
	}), nil
}

// ruleSlot is one rule in one period of a suite.
type ruleSlot struct {
	series, rule string
	start        int64
}

func (x *execution) slotOf(c *check) ruleSlot {
	return ruleSlot{x.key.Series, c.Name, x.bound.Start.Unix()}
}

// recorded is a rule's result in the history.
type recorded struct {
	history.Result
	runID string
}

// lastMeasured finds the latest run that measured each rule in each period of a chunk.
func lastMeasured(ctx context.Context, chunk []*execution) (map[ruleSlot]recorded, error) {
	x := chunk[0]
	q := history.RunQuery{Suite: x.key.Suite, Period: x.key.Period, From: x.bound.Start, To: chunk[len(chunk)-1].bound.Start}
	if !slices.ContainsFunc(chunk, func(other *execution) bool { return other.key != x.key }) {
		q.Series = &x.key.Series
	}
	runs, err := fetch(ctx, x.settings, func(ctx context.Context) ([]history.Run, error) { return x.history.Runs(ctx, q) })
	measured := map[ruleSlot]recorded{}
	for _, run := range slices.Backward(runs) {
		for _, r := range run.Results {
			if status := Status(r.Status); run.Trigger != string(TriggerTrial) && !run.RolledBack && status != StatusError && status != StatusDisabled {
				measured[ruleSlot{run.Series, r.Rule, run.BusinessTime.Unix()}] = recorded{r, run.ID}
			}
		}
	}
	return measured, err
}
