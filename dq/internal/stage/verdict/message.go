package verdict

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/drift"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// Wording makes the text of a rule's verdicts from their causes and numbers. It needs only what a report has, so a
// stored report can be shown in another language.
type Wording struct {
	kind           *kinds.Kind
	expect, warnIf expect.Condition
	groupBy        []string
	terms          []expect.Term
	expected       phrase.Text
	alarm          phrase.Text // set if the expectation only negates a condition, as that of alert_if does
}

// NewWording returns the wording for a rule. Its conditions must name their metrics.
func NewWording(kind *kinds.Kind, expectation, warnIf expect.Condition, groupBy []string) *Wording {
	terms := slices.Concat(expectation.Terms(), warnIf.Terms())
	w := &Wording{kind: kind, expect: expectation, warnIf: warnIf, groupBy: groupBy, terms: terms}
	w.expected = kind.ConditionText(expectation)
	if inner, ok := strings.CutPrefix(expectation.String(), "not "); ok {
		if alarm, err := expect.Parse(inner); err == nil && expect.Not(alarm).String() == expectation.String() {
			w.alarm = kind.ConditionText(alarm)
		}
	}
	return w
}

// tested returns the metrics that the rule tests, or its main metric if it tests none. It also returns the bounds
// on each metric and on its changes.
func (w *Wording) tested(metrics kinds.Metrics) (names []string, bounds, changes map[string][]expect.Value) {
	bounds, changes = map[string][]expect.Value{}, map[string][]expect.Value{}
	for _, t := range w.terms {
		name, _ := kinds.Spelling(metrics, t.Metric)
		names = append(names, name)
		if t.Function == "" {
			bounds[name] = append(bounds[name], t.Bounds...)
		} else {
			changes[name] = append(changes[name], t.Bounds...)
		}
	}
	if len(names) == 0 {
		names = []string{w.kind.Main()}
	}
	return lists.Distinct(names), bounds, changes
}

// Measured describes the values that a rule or a group has tested, as in "value 120, -40% on 7d (200)".
func (w *Wording) Measured(v Verdict) phrase.Text {
	names, bounds, changes := w.tested(v.Metrics)
	var parts []phrase.Text
	if moved, ok := v.findNote(reason.ShareMoved); ok {
		parts = append(parts, w.Note(moved))
	}
	for _, name := range names {
		parts = append(parts, w.metric(name, v.Metrics, bounds[name]))
		for _, comparison := range v.Comparisons {
			if comparison.Metric == name && !comparison.Value.IsNull() {
				parts = append(parts, w.comparison(comparison, changes[name]))
			}
		}
		if band := v.Forecast; band != nil && band.Metric == name {
			parts = append(parts, w.band(*band, v.Metrics[name]))
		}
	}
	return phrase.Clauses(parts...)
}

// band shows a forecast. For a count, its ends are the first and the last whole number in it.
func (w *Wording) band(b expect.Band, now expect.Value) phrase.Text {
	first, last := math.Ceil(number(b.Lower)), math.Floor(number(b.Upper))
	if metric, _ := w.kind.Metric(b.Metric); metric.Unit == kinds.Count && first <= last {
		b.Lower, b.Upper = expect.ValueOf(first), expect.ValueOf(last)
	}
	return phrase.New("forecast %s to %s", w.show(b.Metric, b.Lower, now), w.show(b.Metric, b.Upper, now))
}

// metric shows a metric with the related numbers that help a reader to understand it.
func (w *Wording) metric(name string, metrics kinds.Metrics, bounds []expect.Value) phrase.Text {
	metric, _ := w.kind.Metric(name)
	shown := w.show(name, metrics[name], bounds...)
	_, hasRows := metrics["rows"]
	if metric.Wording == "" || metrics[name].IsNull() || (w.kind.Name == "" && !hasRows) {
		return phrase.New("metric|%s %s", w.kind.MetricText(name), shown)
	}
	return phrase.Fill(metric.Wording, func(other string) phrase.Text {
		switch other {
		case "metric":
			return w.kind.MetricText(name)
		case "shown":
			return shown
		case "percent":
			if rate := metrics["fail_rate"]; number(rate) > 0 {
				return phrase.Aside(phrase.New("(%s)", display.Percent(rate)))
			}
			return phrase.Text{}
		}
		return display.MetricText(other, metrics[other])
	})
}

func (w *Wording) comparison(c expect.Comparison, bounds []expect.Value) phrase.Text {
	move := w.show(c.Metric, c.Delta, bounds...)
	if !c.Change.IsNull() && c.Value.Rat().Sign() != 0 { // A percentage of 0 is undefined.
		move = phrase.Plain(display.Percent(c.Change, bounds...))
	}
	if !strings.HasPrefix(move.String(), "-") {
		move = phrase.Concat(phrase.Plain("+"), move)
	}
	return phrase.New("%s on %s (%s)", move, display.Baseline(c.Baseline), w.show(c.Metric, c.Value))
}

// show formats a value of a metric.
func (w *Wording) show(name string, v expect.Value, bounds ...expect.Value) phrase.Text {
	if metric, _ := w.kind.Metric(name); metric.Unit == kinds.Fraction && !v.IsNull() {
		return phrase.Plain(display.Percent(v, bounds...))
	}
	return display.MetricText(name, v, bounds...)
}

// Message explains why a rule or a group has its status, which must not be error. It takes what was measured.
func (w *Wording) Message(v Verdict, measured phrase.Text) phrase.Text {
	why := expect.Cause{Reason: v.Reason, Details: v.Details}
	details := w.details(why)
	if because := details("because"); !because.IsZero() { // The lack of data was allowed.
		measured = phrase.NoData(reason.Code(because.String()), details)
	}
	switch {
	case v.Status == status.Disabled:
		return phrase.Word("switched off")
	case v.Reason == reason.Explained:
		return phrase.Sentences(measured, w.Note(why))
	case v.Reason == reason.GroupVanished:
		return w.Note(why)
	case v.Reason == reason.OneSideEmpty || v.Reason == reason.RowsOutsideScope:
		return phrase.New("%s: %s", measured, phrase.NoData(v.Reason, details))
	case v.Status == status.NoData && (v.Reason == "" || v.Reason == reason.NoDataRecorded):
		return phrase.Word("there was nothing to measure")
	case v.Status == status.NoData:
		return phrase.NoData(v.Reason, details)
	case v.Status == status.Warned:
		return phrase.New("%s; warned because %s", measured, w.kind.ConditionText(w.warnIf))
	case v.Status != status.Failed:
		return measured
	case v.Details["condition"] == expect.ValueOf("warn_if"):
		return phrase.New("%s; cannot tell whether %s", measured, w.kind.ConditionText(w.warnIf))
	case v.Reason == reason.NotFinite && v.Details["metric"] == expect.ValueOf("value"):
		return phrase.New("the value is %s, because the column contains a value that is not a finite number",
			v.Details["value"])
	case w.kind.Family != kinds.Schema && !v.Metrics["passed"].IsNull() && w.expect.String() == "failed = 0":
		return phrase.New("%s; expected failed = 0", measured)
	}
	if !w.alarm.IsZero() {
		return phrase.New("%s; expected not (%s)", measured, w.alarm)
	}
	return phrase.New("%s; expected %s", measured, w.expected)
}

// Groups sums up the groups of a rule, from the worst of them and the number of those that have its status.
func (w *Wording) Groups(worst Group, alike, all int) (measured, message phrase.Text) {
	groups := phrase.Count(all, "%d group", "%d groups")
	if worst.Status == status.Passed {
		return groups, phrase.New("%s passed", groups)
	}
	measured = phrase.New("%d of %s%s", alike, groups, phrase.Aside(display.Status(worst.Status)))
	key, why := display.KeyText(w.groupBy, worst.Key), w.Message(worst.Verdict, w.Measured(worst.Verdict))
	return measured, phrase.New("%s, such as %s: %s", measured, key, why)
}

// Note returns the text of a note on the rule.
func (w *Wording) Note(c expect.Cause) phrase.Text { return phrase.Note(c.Reason, w.details(c)) }

// details puts into words the details that name something of ours.
func (w *Wording) details(c expect.Cause) phrase.Details {
	asGiven := cause.Detail(c)
	return func(name string) phrase.Text {
		text := asGiven(name)
		var baseline expect.Baseline
		switch {
		case text.IsZero() || text.IsTranslatable():
		case name == "metric":
			return w.kind.MetricText(text.String())
		case name == "undefined":
			metrics := strings.Split(text.String(), " and ")
			return phrase.Join(lists.Map(metrics, w.kind.MetricText), phrase.Word(" and "))
		case name == "status":
			return display.Status(text.String())
		case name == "bucket":
			return drift.LabelText(asGiven("aspect").String(), text.String())
		case name == "baseline" && baseline.UnmarshalText([]byte(text.String())) == nil:
			return display.Baseline(baseline)
		}
		return text
	}
}

var metricReference = regexp.MustCompile(`\$\[[^\[\]]+\]`)

// describe fills the measured metrics into the rule's description.
func (j *judge) describe(metrics kinds.Metrics) phrase.Text {
	if text := j.DescriptionText(); text.IsTranslatable() {
		return text
	}
	return phrase.Plain(metricReference.ReplaceAllStringFunc(j.Description, func(reference string) string {
		name := reference[2 : len(reference)-1]
		if name == "default" {
			name = j.Info.Main()
		}
		name, known := kinds.Spelling(metrics, name)
		if !known && metrics != nil {
			return reference
		}
		return j.wording.show(name, metrics[name]).String()
	}))
}
