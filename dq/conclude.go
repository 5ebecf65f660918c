package dq

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/verdict"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/drift"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// resultOf combines a rule and its verdict.
func resultOf(rule *kinds.Rule, judged verdict.Judgement) Result {
	r := Result{
		ID: rule.Name, Kind: rule.Kind, Columns: slices.Clone(rule.Columns), Where: slices.Clone(rule.Written.Where),
		Scope: rule.Scope, GroupBy: slices.Clone(rule.GroupBy), Sample: rule.Sample,
		Strength: rule.Strength, Dimension: rule.Dimension, Tags: slices.Clone(rule.Tags),
		Owner: rule.Owner, Runbook: rule.Runbook, Metadata: maps.Clone(rule.Metadata),
		Expectation: rule.Expect.String(), WarnIf: rule.WarnIf.String(), Terms: rule.Terms(),
		Verdict: verdictOf(judged.Verdict), Err: judged.Err, Score: judged.Score,
		Description: judged.Description.String(),
		phrases:     hidden.Of(judged.Phrases.With(judged.Description, phrase.Of(judged.Err))),
	}
	if weight := rule.Weight.Rat(); weight != nil {
		r.Weight, _ = weight.Float64()
	}
	if d := judged.Drift; d != nil {
		r.Drift = &Drift{rules.Aspect(d.Aspect), lists.Map(d.Buckets, func(b drift.Bucket) Bucket { return Bucket(b) })}
	}
	if len(judged.Groups) > 0 {
		r.Groups = lists.Map(judged.Groups, func(g verdict.Group) Group { return Group{g.Key, verdictOf(g.Verdict)} })
	}
	return r.fromEnglish(Language(rule.Suite.Language))
}

// fromEnglish translates a result that has just been made.
func (r Result) fromEnglish(l Language) Result {
	if l.inReport() == "" {
		return r
	}
	return r.in(l)
}

// judged is the reverse of verdictOf, without the text.
func (v Verdict) judged() verdict.Verdict {
	return verdict.Verdict{
		Status: string(v.Status), Reason: v.Reason, Details: v.Details, NoteCauses: v.NoteCauses,
		Metrics: v.Metrics, Comparisons: v.Comparisons, Forecast: v.Forecast,
	}
}

func verdictOf(v verdict.Verdict) Verdict {
	return Verdict{
		Status: Status(v.Status), Reason: v.Reason, Details: v.Details, Message: v.Message, Measured: v.Measured,
		Notes: v.Notes, NoteCauses: v.NoteCauses, Metrics: v.Metrics, Comparisons: v.Comparisons, Forecast: v.Forecast,
	}
}

func statementOf(s measure.Statement) Statement {
	return Statement{Source: s.Source, SQL: s.SQL, Rules: s.Rules}
}

// conclude puts the results of the rules into the report, with the status and the scores that follow from them.
func (r *Report) conclude(results []Result, now time.Time) {
	r.Results = results
	r.Finished = now
	r.Score, r.Scores = scores(results)
	switch {
	case slices.ContainsFunc(results, Result.blocks):
		r.Status = StatusBlocked
	case slices.ContainsFunc(results, func(r Result) bool { return r.Status.rank() < StatusPassed.rank() }):
		r.Status = StatusWarned
	default:
		r.Status = StatusPassed
	}
}

func scores(results []Result) (overall *float64, byDimension map[rules.Dimension]float64) {
	all, means := new(exact.Mean), map[rules.Dimension]*exact.Mean{}
	for _, r := range results {
		if r.Score == nil || r.Weight == 0 {
			continue
		}
		if means[r.Dimension] == nil {
			means[r.Dimension] = new(exact.Mean)
		}
		all.Add(*r.Score, r.Weight)
		means[r.Dimension].Add(*r.Score, r.Weight)
	}
	if len(means) == 0 {
		return nil, nil
	}
	byDimension = map[rules.Dimension]float64{}
	for dimension, mean := range means {
		byDimension[dimension] = mean.Value()
	}
	return new(all.Value()), byDimension
}

// markIfStopped gives an error the reason stopped, if that is why the context of its run has ended.
func (r *Result) markIfStopped(ctx context.Context) {
	if r.Status == StatusError && errors.Is(context.Cause(ctx), ErrStopped) {
		r.Reason, r.Details = reason.Stopped, nil
	}
}
