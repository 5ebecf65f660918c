package dq

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// partialReport makes a report from the results and the points of a run.
func partialReport(ctx context.Context, store history.Store, run history.Run) (*Report, error) {
	asSaved := history.WithRenames(store)
	zone, err := zoneOf(ctx, asSaved, run)
	if err != nil {
		return nil, err
	}
	readings, err := store.Points(ctx, history.PointQuery{Key: run.Key, Times: []time.Time{run.BusinessTime}})
	if err != nil {
		return nil, err
	}
	byRule := map[string][]history.Point{}
	for _, r := range readings {
		if r.RunID == run.ID {
			byRule[r.Rule] = append(byRule[r.Rule], r.Point)
		}
	}
	report := &Report{
		ID: run.ID, Suite: run.Suite, Series: run.Series, Owner: run.Owner, Tags: run.Tags,
		Source: run.Source, Table: run.Table, Period: run.Period,
		BusinessTime: run.BusinessTime.In(zone), Started: run.Started.In(zone), Finished: run.Finished.In(zone),
		Trigger: Trigger(run.Trigger), Backfill: run.Backfill, RolledBack: run.RolledBack, Batch: run.Batch,
		Partial: true, Status: Status(run.Status), Score: run.Score,
	}
	for _, stored := range run.Results {
		result := partialResult(stored)
		result.addPoints(byRule[stored.Rule], zone)
		report.Results = append(report.Results, result)
	}
	_, report.Scores = scores(report.Results)
	return report, nil
}

// zoneOf returns the zone in which the queries of package history show a run.
func zoneOf(ctx context.Context, store history.Store, run history.Run) (*time.Location, error) {
	runs, err := history.Runs(ctx, store, history.RunQuery{
		Suite: run.Suite, Series: &run.Series, Period: run.Period,
		From: run.BusinessTime, To: run.BusinessTime, OmitResults: true,
	})
	if i := slices.IndexFunc(runs, func(r history.Run) bool { return r.ID == run.ID }); i >= 0 {
		return runs[i].BusinessTime.Location(), nil
	}
	return nil, cmp.Or(err, history.ErrNoRun)
}

func partialResult(stored history.Result) Result {
	var rule rules.Spec
	_ = json.Unmarshal([]byte(stored.Definition), &rule) // What cannot be read is left empty.
	r := Result{
		ID: stored.Rule, Kind: rule.Kind, Columns: rule.Columns, Where: rule.Where, Scope: rule.Scope,
		Description: rule.Description, Strength: rules.Strength(stored.Strength),
		Dimension: rules.Dimension(stored.Dimension), Weight: stored.Weight, Tags: rule.Tags,
		Owner: rule.Owner, Runbook: rule.Runbook, Metadata: rule.Metadata,
		Verdict: Verdict{Status: Status(stored.Status), Message: stored.Message},
		Score:   stored.Score, GroupBy: rule.GroupBy,
	}
	if kind, err := kinds.Find(rule.Kind); err == nil {
		if rule.Quarantine != rules.QuarantineDivert { // In a load, such a rule has no default.
			rule.Expect = kind.OrDefault(rule.Expect)
		}
		if r.Description == "" {
			described := kind.Describe(&rule)
			r.Description, r.phrases = described.String(), hidden.Of(phrase.Book{described})
		}
		r.Expectation = expect.Metric(kind.Main(), rule.Expect).String()
		r.WarnIf = expect.Metric(kind.Main(), rule.WarnIf).String()
	}
	if r.Status == StatusError {
		r.Err = errors.New(stored.Message)
	}
	return r
}

// addPoints sets the metrics and the groups. The status of a group is known only if its rule passed.
func (r *Result) addPoints(stored []history.Point, zone *time.Location) {
	places := map[string]int{}
	for _, p := range stored {
		if p.Sample != "" {
			r.Sample, _ = expect.TypePercent.Parse(p.Sample + "%")
		}
		if p.Group == "" {
			put(&r.Metrics, p.Metric, points.Value(p, zone))
			continue
		}
		if r.Kind == rules.KindDrift { // This point has a distribution in place of a group.
			continue
		}
		if _, known := places[p.Group]; !known {
			places[p.Group] = len(r.Groups)
			r.Groups = append(r.Groups, Group{Key: points.Key(p.Group)})
		}
		g := &r.Groups[places[p.Group]]
		put(&g.Metrics, p.Metric, points.Value(p, zone))
		if r.Status == StatusPassed {
			g.Status = StatusPassed
		}
	}
	for i, g := range r.Groups {
		names := slices.Sorted(maps.Keys(g.Metrics))
		r.Groups[i].Message = strings.Join(lists.Map(names, func(name string) string {
			return name + " " + display.Metric(name, g.Metrics[name])
		}), ", ")
	}
	if len(r.GroupBy) == 0 && len(r.Groups) > 0 { // The groups were those of the suite.
		r.GroupBy = slices.Sorted(maps.Keys(r.Groups[0].Key))
	}
}
