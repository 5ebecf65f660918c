package dq

import (
	"context"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

// finish gives a rule its result. empty says that the suite's own scope has no rows.
func (x *execution) finish(ctx context.Context, c *check, empty bool) {
	c.result = c.blank()
	switch {
	case c.Disabled:
		c.result.Verdict = Verdict{Status: StatusDisabled, Reason: reason.Disabled, Message: "switched off"}
	case c.err == nil:
		c.err = x.judge(c, empty)
	}
	if c.err != nil {
		c.result, c.points = c.blank(), nil
		c.result.Verdict, c.result.Err = errorVerdict(c.err), c.err
	}
	c.result.Description = c.describe(c.result.Metrics)
	c.result.Score = c.score()
	c.groups, c.past = nil, past{}
	x.observe(ctx, Event{Kind: EventRuleFinished, Rule: c.Name, Result: new(c.result)})
}

// blank gives what a result says of its rule, whatever was measured.
func (c *check) blank() Result {
	r := Result{
		ID: c.Name, Kind: c.Kind, Columns: slices.Clone(c.Columns), GroupBy: slices.Clone(c.GroupBy), Tags: slices.Clone(c.Tags),
		Where: slices.Clone(c.written.Where), Scope: c.Scope,
		Strength: c.Strength, Dimension: c.Dimension, Sample: c.Sample, Expectation: c.Expect.String(), WarnIf: c.WarnIf.String(),
		Terms: c.Terms(),
	}
	if weight := c.Weight.Rat(); weight != nil {
		r.Weight, _ = weight.Float64()
	}
	return r
}

func (x *execution) judge(c *check, empty bool) error {
	if len(c.groups) == 0 { // no groups at all are one empty group
		j, err := x.verdict(c, c.all, "", empty)
		if err != nil {
			return err
		}
		c.result.Verdict = j.Verdict
		x.keep(c, "", j)
	} else {
		c.result.Metrics = c.all.Metrics
		c.result.note(c.all.Notes...)
		x.keep(c, "", judgement{Verdict: c.result.Verdict})
	}
	if len(c.GroupBy) > 0 {
		if err := x.judgeGroups(c, empty); err != nil {
			return err
		}
	}
	for _, w := range kinds.Warnings(*c.written) {
		c.result.note(cause.New(reason.Advice, cause.Details{"text": w.Message}))
	}
	if !c.Sample.IsNull() {
		c.result.note(cause.New(reason.Sampled, cause.Details{"sample": c.Sample}))
	}
	return nil
}

func (x *execution) judgeGroups(c *check, empty bool) error {
	present := make(map[string]bool, len(c.groups))
	for _, m := range c.groups {
		key := make(map[string]expect.Value, len(m.Key))
		for i, v := range m.Key {
			key[c.GroupBy[i]] = v
		}
		stored := points.Group(key)
		j, err := x.verdict(c, m, stored, empty)
		if err != nil {
			return err
		}
		present[stored], c.result.Groups = true, append(c.result.Groups, Group{key, j.Verdict})
		x.keep(c, stored, j)
	}
	var unjudged []string
	for stored, key := range c.past.groups(c.GroupBy) {
		switch {
		case present[stored]:
		case !c.Info.CountsRows:
			unjudged = append(unjudged, display.Key(c.GroupBy, key))
		default:
			none := expect.ValueOf(0)
			gone := kinds.Measurement{
				Metrics: kinds.Metrics{"value": none, "rows": none},
				Notes:   []expect.Cause{{Reason: reason.GroupGone}},
			}
			j, err := x.verdict(c, gone, stored, empty)
			if err != nil {
				return err
			}
			c.result.Groups = append(c.result.Groups, Group{key, j.Verdict})
		}
	}
	if len(unjudged) > 0 {
		c.result.note(cause.New(reason.GroupsUnjudged, cause.Details{"groups": len(unjudged), "example": unjudged[0]}))
	}
	c.result.takeWorstGroup()
	return nil
}

// takeWorstGroup puts the groups in order, worst first, and has the rule speak for the first.
func (r *Result) takeWorstGroup() {
	slices.SortStableFunc(r.Groups, func(a, b Group) int { return a.Status.rank() - b.Status.rank() })
	if len(r.Groups) == 0 || (r.Status != "" && r.Status.rank() < r.Groups[0].Status.rank()) {
		return
	}
	worst := r.Groups[0]
	alike := slices.IndexFunc(r.Groups, func(g Group) bool { return g.Status != worst.Status })
	if alike < 0 {
		alike = len(r.Groups)
	}
	// A rule is fully tested only if each of its groups is.
	if i := slices.IndexFunc(r.Groups, Group.wasExcused); worst.Status == StatusPassed && i >= 0 {
		worst = r.Groups[i]
	}
	r.Status, r.Reason = worst.Status, worst.Reason
	r.Details = map[string]expect.Value{"groups": expect.ValueOf(len(r.Groups)), "worst_groups": expect.ValueOf(alike)}
	r.Measured, r.Message = groupsMessage(r, alike)
	if r.Status == StatusPassed && slices.ContainsFunc(r.Groups, func(g Group) bool { return len(g.Notes) > 0 }) {
		r.note(cause.New(reason.GroupsNoted, nil))
	}
}

func distinct[T comparable](lists ...[]T) (all []T) {
	seen := map[T]bool{}
	for _, item := range slices.Concat(lists...) {
		if !seen[item] {
			seen[item], all = true, append(all, item)
		}
	}
	return all
}
