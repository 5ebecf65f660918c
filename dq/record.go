package dq

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// storedDefinition is a rule as JSON for people to read, so its "<" and ">" are not escaped.
func storedDefinition(rule rules.Spec) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	// A contract's table was first stored without these quotes.
	rule.To.Table = sqltext.WithoutOptionalQuotes(rule.To.Table)
	type fields rules.Spec // Without "value_types", which would make an unchanged rule seem changed.
	_ = encoder.Encode(fields(rule))
	return strings.TrimSpace(text.String())
}

// keep notes a group's metrics for the history.
func (x *execution) keep(c *check, group string, j judgement) {
	if x.history == nil || j.noData {
		return
	}
	sample := points.Sample(c.Sample)
	for _, metric := range slices.Sorted(maps.Keys(j.Metrics)) {
		v := j.Metrics[metric]
		d, ok := v.Decimal()
		if t, isTime := v.Time(x.bound.Zone()); isTime {
			d, ok = decimal.NewFromInt(t.Unix()).Add(decimal.New(int64(t.Nanosecond()), -9)), true
		}
		if ok {
			c.points = append(c.points, history.Point{Rule: c.Name, Group: group, Sample: sample, Metric: metric, Value: d, Type: string(v.Type())})
		}
	}
}

// recordZone notes the suite's zone beside its runs, which a store keeps in UTC, unless it is noted already.
func (x *execution) recordZone(ctx context.Context) error {
	zone := period.ZoneName(x.bound.Start)
	if zone == "UTC" {
		return nil
	}
	key := period.ZoneNoteKey(x.key.Suite, x.key.Series, x.key.Period)
	notes, err := x.history.Notes(ctx, history.NoteQuery{Topic: period.ZoneTopic, Key: key, Latest: true})
	if err != nil || (len(notes) > 0 && notes[0].Body == zone) {
		return err
	}
	return x.history.AddNote(ctx, history.Note{Topic: period.ZoneTopic, Key: key, Time: x.report.Finished, Body: zone})
}

// record gives the run as the history keeps it.
func (x *execution) record() history.Run {
	r := x.report
	run := history.Run{
		ID: r.ID, Key: x.key, BusinessTime: r.BusinessTime, Started: r.Started, Finished: r.Finished,
		Trigger: string(r.Trigger), Backfill: r.Backfill, RolledBack: r.RolledBack,
		Status: string(r.Status), Score: r.Score, Table: r.Table, Tags: r.Tags, Author: x.author,
	}
	for _, c := range x.checks {
		run.Results = append(run.Results, history.Result{
			Rule: c.Name, Status: string(c.result.Status), Strength: string(c.Strength), Dimension: string(c.Dimension),
			Weight: c.result.Weight, Score: c.result.Score, Message: c.result.Message, Definition: storedDefinition(*c.written),
		})
		run.Points = append(run.Points, c.points...)
	}
	return run
}
