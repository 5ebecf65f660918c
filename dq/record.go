package dq

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// storedDefinition returns a rule as JSON. People read it, so "<" and ">" are not escaped.
func storedDefinition(rule rules.Spec) string {
	rule.Remarks = nil // To edit one is no change of the rule.
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	// Older histories have a contract's table without these quotes.
	rule.To.Table = sqltext.WithoutOptionalQuotes(rule.To.Table)
	type fields rules.Spec // This omits "value_types", which would make an unchanged rule seem changed.
	_ = encoder.Encode(fields(rule))
	return strings.TrimSpace(text.String())
}

// pointsOf returns the metrics of a rule as the history keeps them.
func pointsOf(rule *kinds.Rule, records []verdict.Record) (all []history.Point) {
	shared := history.Point{Rule: rule.Name, Sample: points.Sample(rule.Sample)}
	if len(records) > 0 { // Growing a list of millions would leave several times its size as garbage.
		all = make([]history.Point, 0, len(records)*len(records[0].Metrics))
	}
	for _, record := range records {
		shared.Group = record.Group
		all = append(all, points.Of(shared, record.Metrics, rule.Suite.Zone())...)
	}
	return all
}

// record saves the run in the history, and then stores its failing rows.
func (x *execution) record(ctx context.Context, report *Report) {
	if x.history != nil && x.wouldHideARun(ctx, report) {
		x.omitsReports = true // There is none to amend.
	} else if x.history != nil {
		stored := x.storedRun(ctx, report)
		x.points = nil // The stored run has a copy, and there may be millions.
		if x.unsaved == nil {
			save := func(ctx context.Context) error { return history.AsReportStore(x.history).Save(ctx, stored) }
			x.unsaved = x.deliver(ctx, save)
		}
		x.journal.problem(ctx, phrase.Word("recording the run"), x.unsaved)
		if x.unsaved == nil {
			noteZone := func(ctx context.Context) error { return x.past().NoteZone(ctx, x.work.Start, stored.Finished) }
			x.journal.problem(ctx, phrase.Word("recording the suite's time zone"), x.deliver(ctx, noteZone))
			x.recordRenames(ctx, stored.Finished)
			x.recordStates(ctx, stored)
		}
	}
	for _, store := range x.stores {
		x.journal.problem(ctx, phrase.Word("storing failing rows"), x.deliver(ctx, store))
	}
}

// storedStatus keeps a run whose rules are all disabled out of the pass rates.
func storedStatus(r *Report) Status {
	isEnabled := func(result Result) bool { return result.Status != StatusDisabled }
	if r.Status == StatusPassed && len(r.Results) > 0 && !slices.ContainsFunc(r.Results, isEnabled) {
		return StatusDisabled
	}
	return r.Status
}

// wouldHideARun reports whether a run that measured nothing would take the place of an earlier run of its period.
func (x *execution) wouldHideARun(ctx context.Context, report *Report) bool {
	if storedStatus(report) != StatusDisabled {
		return false
	}
	hasRun, err := x.past().HasRun(context.WithoutCancel(ctx), report.BusinessTime)
	x.journal.problem(ctx, phrase.Word("recording the run"), err)
	return hasRun || err != nil
}

// recordRenames lets the queries of package history follow the former names too.
func (x *execution) recordRenames(ctx context.Context, now time.Time) {
	renames := x.renames()
	if len(renames) == 0 || x.trigger == TriggerTrial {
		return
	}
	for i := range renames {
		renames[i].Time = now
	}
	note := func(ctx context.Context) error { return history.RecordRenames(ctx, x.history, renames...) }
	x.journal.problem(ctx, phrase.Word("recording the former names"), x.deliver(ctx, note))
}

// amendRecord stores the report again if it has gained something since it was recorded: the part of a diagnosis
// that comes from the history, or a problem such as an alert that could not be sent.
func (x *execution) amendRecord(ctx context.Context, recorded *Report) {
	final := x.journal.snapshot()
	isDiagnosed := slices.ContainsFunc(final.Results, func(r Result) bool { return r.Diagnosis != nil })
	if x.history == nil || x.unsaved != nil || (!isDiagnosed && len(final.Problems) == len(recorded.Problems)) {
		return
	}
	if packed := x.packedReport(ctx, final); packed != nil {
		replace := func(ctx context.Context) error {
			return history.AsReportStore(x.history).ReplaceReport(ctx, final.ID, packed)
		}
		x.journal.problem(ctx, phrase.Word("recording the final report"), x.deliver(ctx, replace))
	}
}

// packedReport returns nil if the report is not to be stored, or cannot be.
func (x *execution) packedReport(ctx context.Context, report *Report) []byte {
	if x.omitsReports {
		return nil
	}
	packed, err := packReport(*report, x.rows.InHistory)
	x.journal.problem(ctx, phrase.Word("recording the report"), err)
	return packed
}

// recordStates stores what must be remembered until it is accepted. A load that was rolled back counts, because
// somebody may need to accept what blocked it.
func (x *execution) recordStates(ctx context.Context, stored history.Run) {
	for i, state := range x.states {
		if state == nil || x.trigger == TriggerTrial {
			continue
		}
		rule := x.work.Rules[i].Name
		state.Run = stored.ID
		note := func(ctx context.Context) error { return x.past().NoteState(ctx, rule, *state, stored.Finished) }
		x.journal.problem(ctx, phrase.New("recording what rule %s found", rule), x.deliver(ctx, note))
	}
}

func (x *execution) storedRun(ctx context.Context, r *Report) history.Run {
	stored := history.Run{
		ID: r.ID, Key: x.key, BusinessTime: r.BusinessTime, Started: r.Started, Finished: r.Finished,
		Trigger: string(r.Trigger), Backfill: r.Backfill, RolledBack: r.RolledBack,
		Status: string(storedStatus(r)), Score: r.Score, Table: r.Table, Tags: r.Tags, Author: x.author,
		Zone: period.ZoneName(r.BusinessTime), Owner: r.Owner, Source: r.Source, Batch: r.Batch,
		Points: slices.Concat(x.points...), Report: x.packedReport(ctx, r),
	}
	for i, result := range r.Results {
		stored.Results = append(stored.Results, history.Result{
			Rule: result.ID, Status: string(result.Status), Message: result.Message,
			Strength: string(result.Strength), Dimension: string(result.Dimension),
			Weight: result.Weight, Score: result.Score, Definition: storedDefinition(*x.work.Rules[i].Written),
		})
	}
	return stored
}
