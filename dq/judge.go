package dq

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/display"
	"github.com/assay/assay/internal/kinds"
	"github.com/assay/assay/internal/points"
)

// judgement is a verdict with whether it rests on any data, without which it is not recorded.
type judgement struct {
	Verdict
	noData bool
}

// finish gives a rule its result. empty says that the suite's own scope has no rows.
func (x *execution) finish(ctx context.Context, c *check, empty bool) {
	c.result = c.blank()
	switch {
	case c.Disabled:
		c.result.Status, c.result.Message = StatusDisabled, "switched off"
	case c.err == nil:
		c.err = x.judge(c, empty)
	}
	if c.err != nil {
		c.result, c.points = c.blank(), nil
		c.result.Status, c.result.Message = StatusError, c.err.Error()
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
		c.result.Metrics, c.result.Notes = c.all.Metrics, c.all.Notes
		x.keep(c, "", judgement{Verdict: c.result.Verdict})
	}
	if len(c.GroupBy) > 0 {
		if err := x.judgeGroups(c, empty); err != nil {
			return err
		}
	}
	if !c.Sample.IsNull() {
		c.result.Notes = append(c.result.Notes, "measured on a sample of "+c.Sample.String()+" of the rows")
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
			gone := kinds.Measurement{Metrics: kinds.Metrics{"value": none, "rows": none}, Notes: []string{"the group has gone, so it counts 0"}}
			j, err := x.verdict(c, gone, stored, empty)
			if err != nil {
				return err
			}
			c.result.Groups = append(c.result.Groups, Group{key, j.Verdict})
		}
	}
	if len(unjudged) > 0 {
		c.result.Notes = append(c.result.Notes, fmt.Sprintf("the baseline has %s with no rows now, such as %s; only row_count judges those",
			display.Count(len(unjudged), "group"), unjudged[0]))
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
	worst, all := r.Groups[0], display.Count(len(r.Groups), "group")
	r.Status, r.Measured = worst.Status, all
	if worst.Status == StatusPassed {
		r.Message = all + " passed"
		if slices.ContainsFunc(r.Groups, func(g Group) bool { return len(g.Notes) > 0 }) {
			r.Notes = append(r.Notes, "some groups have notes of their own")
		}
		return
	}
	n := slices.IndexFunc(r.Groups, func(g Group) bool { return g.Status != worst.Status })
	if n < 0 {
		n = len(r.Groups)
	}
	r.Measured = fmt.Sprintf("%d of %s", n, all)
	r.Message = fmt.Sprintf("%s, such as %s: %s", r.Measured, display.Key(r.GroupBy, worst.Key), worst.Message)
}

// verdict judges one group, whose history is kept under the given key.
func (x *execution) verdict(c *check, m kinds.Measurement, group string, empty bool) (judgement, error) {
	facts := expect.Facts{
		Metrics: m.Metrics, BusinessTime: x.bound.Start, Period: x.key.Period, Past: c.past.of(group, m.Metrics), Options: c.Baseline,
	}
	expected, err := c.Expect.Judge(facts)
	if err != nil {
		return judgement{}, err
	}
	warning := expect.Verdict{Outcome: expect.OutcomeFalse}
	if !c.WarnIf.IsZero() {
		if warning, err = c.WarnIf.Judge(facts); err != nil {
			return judgement{}, fmt.Errorf("warn_if: %w", err)
		}
	}
	j := judgement{Verdict: Verdict{Metrics: m.Metrics, Forecast: cmp.Or(expected.Forecast, warning.Forecast)}}
	j.Notes = distinct(m.Notes, expected.Notes, warning.Notes)
	j.Comparisons = distinct(expected.Comparisons, warning.Comparisons)
	j.Measured = c.measured(j.Verdict)

	sawNone, value := m.Metrics["rows"] == expect.ValueOf(0), m.Metrics["value"]
	switch undefined := expect.OutcomeUndefined; {
	case c.Info.JudgesRows() && sawNone && (empty || !c.Sample.IsNull()):
		x.noData(c, &j, empty, "the sample drew no rows")
	case value.Type() == expect.TypeFloat && value.Rat() == nil:
		j.Status, j.Message = StatusFailed, "the value is "+value.String()+", because the column holds something that is not a finite number"
	case expected.Outcome == expect.OutcomeFalse || expected.Outcome == expect.OutcomeUnusable:
		j.Status, j.Message = StatusFailed, j.Measured+"; expected "+c.Expect.String()
	case warning.Outcome == expect.OutcomeUnusable:
		j.Status, j.Message = StatusFailed, j.Measured+"; cannot tell whether "+c.WarnIf.String()
	case c.Info.JudgesRows() && empty: // it read the whole table, and what it found there stands
		x.noData(c, &j, empty, "")
		j.noData = false
	case expected.Outcome == undefined && m.Suspect != "":
		j.Status, j.Message, j.noData = StatusNoData, j.Measured+": "+m.Suspect, true
	case expected.Outcome == undefined || warning.Outcome == undefined:
		x.noData(c, &j, empty && sawNone, c.whyUndefined(m.Metrics))
	default:
		j.Status, j.Message = StatusPassed, j.Measured
		if sawNone && c.Info.Family != kinds.Value {
			j.Notes = append(j.Notes, "there are no rows in the rule's scope")
		}
	}
	if j.Status == StatusPassed && warning.Outcome == expect.OutcomeTrue {
		j.Status, j.Message = StatusWarned, j.Message+"; warned because "+c.WarnIf.String()
	}
	return j, nil
}

func (x *execution) noData(c *check, j *judgement, empty bool, why string) {
	if empty {
		why = x.bound.Relation.Name + " has no rows"
		if x.bound.Filtered {
			why += " in the suite's scope"
		}
	}
	j.Status, j.Message, j.noData = StatusNoData, why, true
	if c.AllowNoData || x.suite.AllowNoData {
		j.Status, j.Notes = StatusPassed, append(j.Notes, "passed without data, as allowed: "+why)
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
