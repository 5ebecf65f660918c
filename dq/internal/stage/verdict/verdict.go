package verdict

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// Verdict has the same fields as dq.Verdict, which documents them.
type Verdict struct {
	Status      string
	Reason      reason.Code
	Details     map[string]expect.Value
	Message     string
	Measured    string
	Notes       []string
	NoteCauses  []expect.Cause
	Metrics     kinds.Metrics
	Comparisons []expect.Comparison
	Forecast    *expect.Band
}

// outcome is the verdict on one group. If it is not based on any data, it is not recorded.
type outcome struct {
	Verdict
	noData bool
}

var zero = expect.ValueOf(0)

// OfError returns the verdict on a rule that could not be measured.
func OfError(err error) Verdict {
	c := cause.Of(err)
	return Verdict{Status: status.Error, Reason: c.Reason, Details: c.Details, Message: phrase.Of(err).String()}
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

// findNote returns the first note that has one of the codes.
func (v Verdict) findNote(codes ...reason.Code) (expect.Cause, bool) {
	for _, c := range v.NoteCauses {
		if slices.Contains(codes, c.Reason) {
			return c, true
		}
	}
	return expect.Cause{}, false
}

// passedUntested reports whether v passed only because it had no baseline or no data.
func (v Verdict) passedUntested() bool {
	return v.Reason == reason.Untested || v.Reason == reason.NoDataAllowed
}

func (v *Verdict) decide(status string, why expect.Cause) {
	v.Status, v.Reason, v.Details = status, why.Reason, why.Details
}

// verdict judges one group against its earlier values.
func (j *judge) verdict(m kinds.Measurement, past map[string][]expect.Point) (outcome, error) {
	facts := expect.Facts{
		Metrics: m.Metrics, BusinessTime: j.Suite.Start, Period: j.Suite.Length.String(),
		Past: j.beforeOutage(m.Metrics, past), Options: j.Baseline, DayOf: j.Suite.Calendar.DayOf(),
	}
	expected, err := j.Expect.Judge(facts)
	if err != nil {
		return outcome{}, err
	}
	warning := expect.Verdict{Outcome: expect.OutcomeFalse}
	if !j.WarnIf.IsZero() {
		warning, err = j.WarnIf.Judge(facts)
		if err != nil {
			return outcome{}, phrase.Errorf("warn_if: %w", err)
		}
	}
	o := outcome{Verdict: Verdict{Metrics: m.Metrics, Forecast: cmp.Or(expected.Forecast, warning.Forecast)}}
	o.note(slices.Concat(m.Notes, expected.NoteCauses, warning.NoteCauses)...)
	j.result.Phrases = j.result.Phrases.With(slices.Concat(hidden.Get(expected), hidden.Get(warning))...)
	o.Comparisons = lists.Distinct(expected.Comparisons, warning.Comparisons)
	if expected.Outcome == expect.OutcomeTrue && j.isLongOutage(m.Metrics, past) {
		expected.Outcome = expect.OutcomeUnknown
	}
	j.decide(&o, m, j.orUntested(&o, expected.Outcome), j.orUntested(&o, warning.Outcome))
	if o.Status == status.Passed && warning.Outcome == expect.OutcomeTrue {
		o.Status, o.Reason = status.Warned, reason.WarnIf
	}
	j.word(&o.Verdict)
	return o, nil
}

// word sets the text of a verdict that has been decided.
func (j *judge) word(v *Verdict) {
	measured := j.wording.Measured(*v)
	v.Measured, v.Message = measured.String(), j.wording.Message(*v, measured).String()
}

// orUntested treats a metric that needs more history in the same way as a missing baseline.
func (j *judge) orUntested(o *outcome, found expect.Outcome) expect.Outcome {
	if found != expect.OutcomeUndefined || !j.lacksPast {
		return found
	}
	metric := phrase.Word("the columns")
	if j.Info.Family == kinds.Drift {
		metric = phrase.Word("the distribution")
	}
	details := cause.Details{
		"baseline": phrase.Word("baseline|usable"), "metric": metric, "option": expect.MissingUnknown,
	}
	found = expect.OutcomeUnknown
	if j.Baseline.Missing == expect.MissingFail {
		details["option"] = expect.MissingFail
		found = expect.OutcomeUnusable
	}
	o.note(cause.New(reason.NoBaseline, details))
	return found
}

// decide sets the status of a group from the outcomes of the expectation and of the warning.
func (j *judge) decide(o *outcome, m kinds.Measurement, expected, warning expect.Outcome) {
	sawNoRows := m.Metrics["rows"] == zero
	value := m.Metrics["value"]
	isUndefined := expected == expect.OutcomeUndefined || warning == expect.OutcomeUndefined
	switch {
	case sawNoRows && j.emptyScope && j.Suite.IsClosed() && j.Info.Family != kinds.Custom:
		j.lackData(o, j.whyEmpty())
	case sawNoRows && j.Monitor == kinds.OfVolume && expected == expect.OutcomeUnknown:
		j.lackData(o, j.whyEmpty()) // Only a forecast can show that an empty period is normal.
		o.noData = false
	case j.Info.JudgesRows() && sawNoRows && j.emptyScope:
		j.lackData(o, j.whyEmpty())
	case j.Info.JudgesRows() && sawNoRows && !j.Sample.IsNull():
		j.lackData(o, cause.New(reason.EmptySample, nil))
	case value.Type() == expect.TypeFloat && value.Rat() == nil:
		o.decide(status.Failed, cause.New(reason.NotFinite, cause.Details{"metric": "value", "value": value}))
	case expected == expect.OutcomeFalse:
		o.decide(status.Failed, cause.New(reason.NotMet, nil))
	case expected == expect.OutcomeUnusable:
		o.decide(status.Failed, o.whyUnusable("expect"))
	case warning == expect.OutcomeUnusable:
		o.decide(status.Failed, o.whyUnusable("warn_if"))
	case j.Info.JudgesRows() && j.emptyScope: // It read the whole table, so its metrics are still recorded.
		j.lackData(o, j.whyEmpty())
		o.noData = false
	case expected == expect.OutcomeUndefined && m.Suspect != "":
		o.decide(status.NoData, cause.New(m.Suspect, nil))
		o.noData = true
	case isUndefined && j.emptyScope && sawNoRows:
		j.lackData(o, j.whyEmpty())
	case isUndefined:
		j.lackData(o, j.whyUndefined(m.Metrics))
	default:
		o.decide(status.Passed, cause.New(j.whyPassed(o.Verdict), nil))
		if sawNoRows && j.Info.Family != kinds.Value {
			o.note(cause.New(reason.NoRows, nil))
		}
	}
}

// whyUnusable returns why a condition could not be evaluated. The condition is "expect" or "warn_if".
func (v Verdict) whyUnusable(condition string) expect.Cause {
	why := cause.New(reason.BaselineRequired, cause.Details{"condition": condition})
	if note, ok := v.findNote(reason.NotFinite); ok {
		why.Reason = note.Reason
		maps.Copy(why.Details, note.Details)
	}
	return why
}

func (j *judge) whyPassed(v Verdict) reason.Code {
	if _, lacking := v.findNote(reason.NoBaseline, reason.NoForecast); lacking {
		return reason.Untested
	}
	if j.Expect.IsZero() {
		return reason.Recorded
	}
	return reason.Met
}

func (j *judge) whyUndefined(metrics kinds.Metrics) expect.Cause {
	names, _, _ := j.wording.tested(metrics)
	names = slices.DeleteFunc(names, func(name string) bool { return !metrics[name].IsNull() })
	details := cause.Details{"undefined": strings.Join(names, " and ")}
	switch {
	case j.Info.Family == kinds.Custom && j.Info.OwnMetrics && metrics["value"].IsNull():
		return cause.New(reason.NoValue, details)
	case metrics["rows"] == zero:
		return cause.New(reason.NoRows, details)
	}
	return cause.New(reason.TooFewValues, details)
}

func (j *judge) whyEmpty() expect.Cause {
	if j.Suite.IsClosed() {
		return cause.New(reason.ClosedDay, nil)
	}
	return cause.New(reason.EmptyScope, cause.Details{"table": j.Suite.Relation.Title(), "filtered": j.Suite.Filtered})
}

// lackData sets a group's status to no_data, or to passed with a note if the rule allows missing data.
func (j *judge) lackData(o *outcome, why expect.Cause) {
	o.noData = true
	if !j.AllowNoData && why.Reason != reason.ClosedDay {
		o.decide(status.NoData, why)
		return
	}
	allowed := cause.New(reason.NoDataAllowed, cause.Details{"because": why.Reason})
	maps.Copy(allowed.Details, why.Details)
	o.decide(status.Passed, allowed)
	o.note(allowed)
}
