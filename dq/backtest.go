package dq

import (
	"context"
	"time"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// Replay is the outcome of [Runner.Backtest]: how a suite's expectations would have judged its stored history.
type Replay struct {
	// Judged is the number of periods in which each rule was measured, by rule ID.
	// If it is 0, the replay tells you nothing about that rule.
	Judged map[string]int
	Fired  []Firing // oldest first
}

// Firing is a period in which a rule would not have passed.
type Firing struct {
	BusinessTime time.Time
	Result       Result
}

// Backtest applies the suite's current expectations to the stored metrics of each period in a range, including the
// first and the last. It reads no rows, and records nothing. For monitors and patterns, it reads the
// table's columns.
//
// An expectation is not part of a rule's ID. So you can change it in the suite, and see how often the rule would not
// have passed.
func (r *Runner) Backtest(
	ctx context.Context, suite Suite, from, to When, options ...Option,
) (_ *Replay, err error) {
	s := r.settings(options)
	defer s.translateIn(&err)
	if s.history == nil {
		return nil, suite.invalidSetting("",
			"there is no history to replay; add a store with dq.WithHistory")
	}
	replay := &Replay{Judged: map[string]int{}}
	for chunk, err := range periods(suite, s, from, to, false) {
		if err == nil {
			matchColumns(ctx, chunk...)
			err = continueHistory(ctx, chunk...)
		}
		for err == nil && len(chunk) > 0 {
			n := 1 // A series may be named after its period, and each series has its own history.
			for n < len(chunk) && chunk[n].key == chunk[0].key {
				n++
			}
			err = replay.add(ctx, chunk[:n])
			chunk = chunk[n:]
		}
		if err != nil {
			return nil, err
		}
	}
	for _, judged := range replay.Judged {
		if judged > 0 {
			return replay, nil
		}
	}
	return nil, phrase.Errorf("the history has no metrics for the rules of suite %q in that range; "+
		"run a backfill first", suite.name())
}

// add judges the stored metrics of some periods of one series.
func (r *Replay) add(ctx context.Context, chunk []*prepared) error {
	first, last := chunk[0], chunk[len(chunk)-1]
	stored, err := first.past().Replay(ctx, first.work.Suite, first.work.Bound(), last.work.Start)
	if err != nil {
		return err
	}
	for _, p := range chunk {
		if ctx.Err() != nil {
			return p.suite.interrupted(ctx)
		}
		var all, monitors []verdict.Finding
		for _, rule := range p.work.Bound() {
			f := verdict.Finding{Rule: rule, Judgement: new(judgeAgain(stored, p.key.Series, rule))}
			all = append(all, f)
			if rule.Monitor != "" {
				monitors = append(monitors, f)
			}
		}
		verdict.Fold(monitors)
		for _, f := range all {
			r.note(f.Rule, *f.Judgement)
		}
	}
	return nil
}

// judgeAgain returns a judgement without a status if the rule was not measured in its period.
func judgeAgain(stored *past.Replay, series string, rule *kinds.Rule) (judged verdict.Judgement) {
	if measured, ok := stored.Measured(rule); ok {
		judged = verdict.Judge(rule, measured, stored.Past(rule))
	}
	if judged.State != nil {
		stored.States[rule.Name] = *judged.State
	}
	// A run that found no data left no metrics to judge.
	if latest, _ := stored.Results.Of(series, rule); latest.Status == status.NoData && !rule.AllowNoData &&
		rule.Monitor != kinds.OfVolume && !rule.Suite.IsClosed() {
		judged.Verdict = verdict.Verdict{Status: status.NoData, Reason: reason.NoDataRecorded, Message: latest.Message}
		judged.Score = nil
	}
	return judged
}

func (r *Replay) note(rule *kinds.Rule, judged verdict.Judgement) {
	if judged.Status == "" {
		r.Judged[rule.Name] += 0 // The rule is listed even if it was never measured.
		return
	}
	r.Judged[rule.Name]++
	if judged.Status != status.Passed {
		r.Fired = append(r.Fired, Firing{rule.Suite.Start, resultOf(rule, judged)})
	}
}
