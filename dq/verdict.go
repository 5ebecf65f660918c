package dq

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
)

// judgement is a verdict with whether it rests on any data, without which it is not recorded.
type judgement struct {
	Verdict
	noData bool
}

// errorVerdict is the verdict on a rule that could not be measured.
func errorVerdict(err error) Verdict {
	c := cause.Of(err)
	return Verdict{Status: StatusError, Reason: c.Reason, Details: c.Details, Message: err.Error()}
}

// note adds the notes that v does not have yet.
func (v *Verdict) note(causes ...expect.Cause) {
	for _, c := range causes {
		if text := c.String(); !slices.Contains(v.Notes, text) {
			v.Notes = append(v.Notes, text)
			v.NoteCauses = append(v.NoteCauses, c)
		}
	}
}

// findNote gives the first note that has one of the codes.
func (v Verdict) findNote(codes ...reason.Code) (expect.Cause, bool) {
	for _, c := range v.NoteCauses {
		if slices.Contains(codes, c.Reason) {
			return c, true
		}
	}
	return expect.Cause{}, false
}

// wasExcused reports whether v passed only because it had no baseline or no data.
func (v Verdict) wasExcused() bool {
	return v.Reason == reason.Untested || v.Reason == reason.NoDataAllowed
}

func (v *Verdict) decide(status Status, why expect.Cause) {
	v.Status, v.Reason, v.Details = status, why.Reason, why.Details
}

// verdict judges one group, whose history is kept under the given key.
func (x *execution) verdict(c *check, m kinds.Measurement, group string, empty bool) (judgement, error) {
	facts := expect.Facts{
		Metrics: m.Metrics, BusinessTime: x.bound.Start, Period: x.key.Period,
		Past: c.past.of(group, m.Metrics), Options: c.Baseline,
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
	j.note(slices.Concat(m.Notes, expected.NoteCauses, warning.NoteCauses)...)
	j.Comparisons = distinct(expected.Comparisons, warning.Comparisons)
	j.Measured = c.measured(j.Verdict)

	sawNone, value := m.Metrics["rows"] == expect.ValueOf(0), m.Metrics["value"]
	switch undefined := expect.OutcomeUndefined; {
	case c.Info.JudgesRows() && sawNone && empty:
		x.noData(c, &j, x.emptyScope())
	case c.Info.JudgesRows() && sawNone && !c.Sample.IsNull():
		x.noData(c, &j, cause.New(reason.EmptySample, nil))
	case value.Type() == expect.TypeFloat && value.Rat() == nil:
		j.decide(StatusFailed, cause.New(reason.NotFinite, cause.Details{"metric": "value", "value": value}))
	case expected.Outcome == expect.OutcomeFalse:
		j.decide(StatusFailed, cause.New(reason.NotMet, nil))
	case expected.Outcome == expect.OutcomeUnusable:
		j.decide(StatusFailed, j.unusable("expect"))
	case warning.Outcome == expect.OutcomeUnusable:
		j.decide(StatusFailed, j.unusable("warn_if"))
	case c.Info.JudgesRows() && empty: // it read the whole table, and what it found there stands
		x.noData(c, &j, x.emptyScope())
		j.noData = false
	case expected.Outcome == undefined && m.Suspect != "":
		j.decide(StatusNoData, cause.New(m.Suspect, nil))
		j.noData = true
	case (expected.Outcome == undefined || warning.Outcome == undefined) && empty && sawNone:
		x.noData(c, &j, x.emptyScope())
	case expected.Outcome == undefined || warning.Outcome == undefined:
		x.noData(c, &j, c.whyUndefined(m.Metrics))
	default:
		j.decide(StatusPassed, cause.New(c.whyPassed(j.Verdict), nil))
		if sawNone && c.Info.Family != kinds.Value {
			j.note(cause.New(reason.NoRows, nil))
		}
	}
	if j.Status == StatusPassed && warning.Outcome == expect.OutcomeTrue {
		j.Status, j.Reason = StatusWarned, reason.WarnIf
	}
	j.Message = c.message(j.Verdict)
	return j, nil
}

// unusable says why a condition, which is "expect" or "warn_if", could be neither true nor false.
func (v Verdict) unusable(condition string) expect.Cause {
	why := cause.New(reason.BaselineRequired, cause.Details{"condition": condition})
	if note, ok := v.findNote(reason.NotFinite); ok {
		why.Reason = note.Reason
		maps.Copy(why.Details, note.Details)
	}
	return why
}

func (c *check) whyPassed(v Verdict) reason.Code {
	if _, lacking := v.findNote(reason.NoBaseline, reason.NoForecast); lacking {
		return reason.Untested
	}
	if c.Expect.IsZero() {
		return reason.Recorded
	}
	return reason.Met
}

func (c *check) whyUndefined(metrics kinds.Metrics) expect.Cause {
	names, _, _ := c.tested(metrics)
	names = slices.DeleteFunc(names, func(name string) bool { return !metrics[name].IsNull() })
	details := cause.Details{"undefined": strings.Join(names, " and ")}
	switch {
	case c.Info.Family == kinds.Custom && c.Info.OwnMetrics && metrics["value"].IsNull():
		return cause.New(reason.NoValue, details)
	case metrics["rows"] == expect.ValueOf(0):
		return cause.New(reason.NoRows, details)
	}
	return cause.New(reason.TooFewValues, details)
}

func (x *execution) emptyScope() expect.Cause {
	return cause.New(reason.EmptyScope, cause.Details{"table": x.bound.Relation.Name, "filtered": x.bound.Filtered})
}

func (x *execution) noData(c *check, j *judgement, why expect.Cause) {
	j.noData = true
	if !c.AllowNoData && !x.suite.AllowNoData {
		j.decide(StatusNoData, why)
		return
	}
	put(&why.Details, "because", expect.ValueOf(why.Reason))
	why.Reason = reason.NoDataAllowed
	j.decide(StatusPassed, why)
	j.note(why)
}
