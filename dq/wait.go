package dq

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Wait says when the data of a period is ready to be checked. Without Until and Ready, that is when the suite's scope
// has a row. It applies to the runs of package schedule, and to a batch whose [Attempt] has a Due time. A period that
// the suite's calendar has as closed is not waited for.
//
// The suites that depend on a waiting suite wait too, and the rest of the batch runs. An error while looking, such as
// a missing table, counts as not ready. At the deadline the suite is blocked without being measured.
type Wait struct {
	// Deadline is how long after its batch became due the suite may wait. It is required.
	Deadline time.Duration
	// Every is the time between two looks. The default is a minute.
	Every time.Duration
	// Until is an SQL condition, such as EXISTS (SELECT 1 FROM loads WHERE day = ${DATE}).
	Until string
	// Ready reports whether the period that starts at a time is ready. It cannot be written to a file.
	Ready func(ctx context.Context, suite Suite, start time.Time) (bool, error)
}

func (w *Wait) check(checker kinds.Checker) error {
	switch {
	case w == nil:
		return nil
	case w.Deadline <= 0:
		return cause.Mistakef("wait.deadline", "wait needs a deadline, such as 2h, or missing data would never be told")
	case w.Every < 0:
		return cause.Mistakef("wait.every", "the time between two looks cannot be negative")
	case w.Until != "" && w.Ready != nil:
		return cause.Mistakef("wait.until", "give either a condition or a function to wait for, not both")
	}
	return cause.InField("wait.until", checker.CheckSQLSize(w.Until))
}

func (p *prepared) mayWait() bool {
	return p.suite.Wait != nil && !p.attempt.Due.IsZero() && !p.work.IsOnClosedDays()
}

// checkReady returns nil if the period is ready, and otherwise says why it is not.
func (p *prepared) checkReady(ctx context.Context) error {
	w := p.suite.Wait
	if w.Ready != nil {
		return guard.Bounded(ctx, p.deliveryTimeout, func(ctx context.Context) error {
			isReady, err := w.Ready(ctx, p.suite, p.work.Start)
			if err == nil && !isReady {
				err = phrase.Errorf("its function says that it is not ready")
			}
			return err
		})
	}
	if p.sources[p.suite.Source].each != nil {
		return p.suite.invalidSetting("",
			"a stream can be read only once, so waiting for it needs a Ready function")
	}
	probe, lack := p.probe()
	s := p.settings
	s.history, s.observers, s.when = nil, nil, At(p.work.Start)
	look, err := prepare(probe, s)
	if err != nil {
		return err
	}
	x := &execution{prepared: look}
	x.begin()
	x.readBaselines(ctx)
	_ = x.measureAndJudge(ctx) // Its result has the error.
	if result := x.results[0]; result.Status != StatusPassed {
		return cmp.Or(result.Err, phrase.Word(lack).Err())
	}
	return nil
}

// probe returns a suite whose one rule passes if the period is ready, and what it means if it does not.
func (p *prepared) probe() (probe Suite, lack phrase.Format) {
	s := p.suite
	probe = Suite{
		Name: s.name(), Source: s.Source, Table: s.Table, Query: s.Query, Period: s.Period, Timezone: s.Timezone,
		Params: s.Params, Session: s.Session, ReadAs: s.ReadAs, Calendar: s.Calendar,
	}
	const name = "wait"
	if until := strings.TrimRight(strings.TrimSpace(s.Wait.Until), ";"); until != "" {
		query := "SELECT CASE WHEN (" + until + "\n) THEN 1 ELSE 0 END" // The line break ends any comment.
		probe.Rules = []rules.Rule{rules.SQLValue(query).Expect(expect.Equal(1)).Named(name)}
		return probe, "its condition is not true"
	}
	probe.Where, probe.TimeColumn = s.Where, s.TimeColumn
	probe.Rules = []rules.Rule{rules.RowCount().Expect(expect.Above(0)).Named(name)}
	return probe, "the period has no rows"
}

// waitOrGiveUp returns when to look again, with an error that matches ErrNotReady. After the deadline it returns the
// zero time, and the error that blocks the suite.
func (p *prepared) waitOrGiveUp(why error) (next time.Time, err error) {
	w, now := p.suite.Wait, p.now()
	deadline := p.attempt.Due.Add(w.Deadline).In(p.work.Zone())
	details := cause.Details{"deadline": deadline}
	switch {
	case now.Before(deadline):
		next = now.Add(min(cmp.Or(w.Every, time.Minute), deadline.Sub(now)))
		return next, cause.Errorf(reason.NotReady, details, "suite %q is %w: %s",
			p.key.Suite, ErrNotReady, phrase.Of(why))
	case errors.Is(why, ErrUnavailable), cause.Of(why).Reason == reason.HeldUp: // Neither says that the data is late.
		return next, why
	}
	late := phrase.Errorf("the data was not ready by %s: %w", deadline.Format("2006-01-02 15:04 MST"), why)
	return next, cause.Mark(cause.New(reason.DeadlineMissed, details), late)
}
