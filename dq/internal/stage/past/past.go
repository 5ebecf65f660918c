// Package past is the stage that reads the history: the baselines of a run, the periods that a backfill can skip,
// and the metrics that a backtest judges again.
//
// A stored run is used only if it was published (see status.Published). If a period has several such runs,
// each metric comes from the latest run that measured it.
package past

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/rename"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/internal/status"
)

// History is the history of one suite.
type History struct {
	Store   history.PointScanner // under the current names
	Key     history.Key
	Timeout time.Duration // of each read
}

// fetch reads from the history. It reports any failure as an outage, unless ctx has ended.
func fetch[T any](ctx context.Context, h History, read func(context.Context) (T, error)) (result T, err error) {
	results := make(chan T, 1)
	err = guard.Bounded(ctx, h.Timeout, func(ctx context.Context) error {
		result, err := read(ctx)
		results <- result
		return err
	})
	switch {
	case err == nil:
		return <-results, nil
	case ctx.Err() != nil:
		return result, cause.Ended(ctx)
	}
	return result, cause.Outage(err)
}

func readFailure(err error) error {
	if err == nil {
		return nil
	}
	return phrase.Errorf("reading the history: %w", err)
}

func (h History) runs(ctx context.Context, q history.RunQuery) ([]history.Run, error) {
	return fetch(ctx, h, func(ctx context.Context) ([]history.Run, error) { return h.Store.Runs(ctx, q) })
}

// NameOfTable returns the name under which the history of a table is kept. A name such as 订单 can also be written
// as "订单". If only the other spelling has runs, that spelling is used, so that the table keeps one history.
func (h History) NameOfTable(ctx context.Context, table string) (string, error) {
	other, ok := sqltext.OtherSpelling(table)
	if !ok {
		return table, nil
	}
	for _, name := range []string{table, other} {
		runs, err := h.runs(ctx, history.RunQuery{Suite: name, Limit: 1, OmitResults: true})
		if err != nil {
			return table, phrase.Errorf("looking for the history of %s: %w", name, err)
		}
		if len(runs) > 0 {
			return name, nil
		}
	}
	return table, nil
}

// NoteZone stores the time zone of a period in a note, because a store keeps the suite's runs in UTC. It does
// nothing if the latest note already has that zone.
func (h History) NoteZone(ctx context.Context, start, now time.Time) error {
	zone := period.ZoneName(start)
	if zone == "UTC" {
		return nil
	}
	key := period.ZoneNoteKey(h.Key.Suite, h.Key.Series, h.Key.Period)
	notes, err := h.Store.Notes(ctx, history.NoteQuery{Topic: period.ZoneTopic, Key: key, Latest: true})
	if err != nil || (len(notes) > 0 && notes[0].Body == zone) {
		return err
	}
	return h.Store.AddNote(ctx, history.Note{Topic: period.ZoneTopic, Key: key, Time: now, Body: zone})
}

// Results contains the latest stored result that measured each rule in each period.
type Results map[slot]history.Result

type slot struct {
	series, rule string
	start        int64
}

// Of returns the result of a rule in its period, for a series.
func (rs Results) Of(series string, r *kinds.Rule) (history.Result, bool) {
	result, ok := rs[slot{series, r.Name, r.Suite.Start.Unix()}]
	return result, ok
}

// Results reads the results of the periods from first to last, in the history's own series or in all series.
func (h History) Results(ctx context.Context, first, last time.Time, allSeries bool) (Results, error) {
	q := history.RunQuery{Suite: h.Key.Suite, Period: h.Key.Period, From: first, To: last}
	if !allSeries {
		q.Series = &h.Key.Series
	}
	runs, err := h.runs(ctx, q)
	results := Results{}
	for _, run := range slices.Backward(runs) {
		for _, r := range run.Results {
			wasMeasured := r.Status != status.Error && r.Status != status.Disabled
			if wasMeasured && status.Published(run.Trigger, run.RolledBack) {
				results[slot{run.Series, r.Rule, run.BusinessTime.Unix()}] = r
			}
		}
	}
	return results, readFailure(err)
}

// HasRun reports whether the period that starts at a time has a run that counts, and that was not disabled.
func (h History) HasRun(ctx context.Context, start time.Time) (bool, error) {
	runs, err := h.runs(ctx, history.RunQuery{
		Suite: h.Key.Suite, Series: &h.Key.Series, Period: h.Key.Period, From: start, To: start, OmitResults: true,
	})
	return slices.ContainsFunc(runs, func(r history.Run) bool {
		return r.Status != status.Disabled && status.Counted(r.Trigger, r.RolledBack, r.Status)
	}), readFailure(err)
}

// Limited returns the renames, each with the time at which it was last recorded, if it has been.
func (h History) Limited(ctx context.Context, renames []history.Rename) ([]history.Rename, error) {
	recorded, err := fetch(ctx, h, func(ctx context.Context) ([]history.Rename, error) {
		return history.Renames(ctx, h.Store)
	})
	limited := slices.Clone(renames)
	for i, r := range renames {
		if known, ok := rename.Find(recorded, r); ok {
			limited[i] = known
		}
	}
	return limited, readFailure(err)
}
