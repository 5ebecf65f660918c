package dq

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// RecheckID is the ID of the result that [Suite.Recheck] adds to a report. It fails if a strong rule does not pass in
// an earlier period, and warns if a weak rule does not. A failure that the history already has counts only if it has
// changed, other than by having fewer failing rows.
//
// Its metrics failed and failed_weak count those rules in each period. The metric moved counts the periods whose
// numbers differ from the history. Its notes say which rules, and by how much.
const RecheckID = "(recheck)"

const maxRecheck = 366

func (s Suite) checkRecheck() error {
	switch {
	case s.Recheck < 0 || s.Recheck > maxRecheck:
		return phrase.Errorf("recheck must be from 0 to %d periods, not %d", maxRecheck, s.Recheck)
	case s.Recheck > 0 && s.TimeColumn == "":
		return phrase.Errorf("recheck needs a time_column, which tells the periods apart")
	}
	return nil
}

func (s Suite) recheckedText() phrase.Text {
	return phrase.Count(s.Recheck, "%d earlier period", "%d earlier periods")
}

// addRecheck prepares the earlier periods, and adds the rule that sums them up.
func (x *execution) addRecheck() error {
	if x.suite.Recheck == 0 || x.suite.Disabled || x.unmeasurable != nil {
		return nil
	}
	s := x.settings
	s.load, s.observers = nil, nil
	s.rows.Limit = 0
	s.slots = x.work.Session.Slots
	s.backfill = true
	var found mistakes
	expanded, _ := x.suite.expand(x.work.Checker) // The run's own period has shown that it has no mistakes.
	for back := x.suite.Recheck; back > 0; back-- {
		s.when = At(x.work.Length.Add(x.work.Start, -back))
		p := bind(x.suite, s, x.work.Checker, expanded, &found)
		if p != nil {
			p.checkSQL(&found)
		}
		if len(found) > 0 {
			return x.suite.invalid(found)
		}
		p.work.Clock = p.work.End()
		p.work.Session.Trace = x.journal.trace
		p.work.Rules = slices.DeleteFunc(p.work.Active(), func(r *run.Rule) bool {
			return !r.UsesScope() || r.Monitor != ""
		})
		x.earlier = append(x.earlier, &execution{prepared: p})
	}
	spec := rules.Spec{
		Name: RecheckID, Dimension: rules.Timeliness, WarnIf: expect.Metric("failed_weak", expect.Above(0)),
	}
	described := phrase.New("the rules still pass in %s", x.suite.recheckedText())
	x.work.Add(x.work.Finding(spec, described, x.rechecked.Measurement))
	return nil
}

// readEarlierPeriods reads the baselines of the earlier periods, and what the history has about each of them.
func (x *execution) readEarlierPeriods(ctx context.Context) {
	replays := map[history.Key]*past.Replay{}
	for _, e := range x.earlier {
		e.pasts = make([]past.Past, len(e.work.Rules))
		if x.history == nil || len(e.work.Rules) == 0 {
			continue
		}
		if replays[e.key] == nil {
			replay, err := e.past().Replay(ctx, e.work.Suite, e.work.Bound(), x.work.Length.Previous(x.work.Start))
			if err != nil {
				x.rechecked.Err = err
				x.earlier = nil
				return
			}
			replays[e.key] = replay
		}
		e.stored = replays[e.key]
		e.pasts = lists.Map(e.work.Bound(), e.stored.Past)
	}
}

// recheck measures and judges the earlier periods. Their scans also answer the requests of the run's own period.
func (x *execution) recheck(ctx context.Context) {
	if len(x.earlier) == 0 {
		return
	}
	periods := lists.Map(x.earlier, func(e *execution) *run.Suite { return e.work })
	sharesOwn := !x.policy().IsStaged
	if sharesOwn {
		periods = append(periods, x.work)
	}
	shared := run.ShareScans(ctx, periods)
	for i, e := range x.earlier {
		e.begin()
		shared.Answer(ctx, i)
		_ = e.measureAndJudge(ctx) // Its results have the errors.
		x.rechecked.Err = cmp.Or(x.rechecked.Err, e.work.Session.LostTransaction())
		x.rechecked.Add(e.outcomes())
		report := e.journal.snapshot()
		report.Backfill = false
		x.journal.amend(func(r *Report) { r.Rechecked = append(r.Rechecked, report) })
	}
	if sharesOwn {
		shared.Answer(ctx, len(x.earlier))
	}
}

// outcomes pairs each result of an earlier period with what the history has.
func (x *execution) outcomes() (all []verdict.Rechecked) {
	for i, rule := range x.work.Bound() {
		r := x.results[i]
		o := verdict.Rechecked{Rule: rule, Status: string(r.Status), Measured: r.finding()}
		o.Err = r.Err
		o.Now = r.Metrics
		if x.stored != nil {
			before, _ := x.stored.Measured(rule)
			result, _ := x.stored.Results.Of(x.key.Series, rule)
			o.Before, o.StatusBefore = before.All.Metrics, result.Status
		}
		all = append(all, o)
	}
	return all
}
