package verdict

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// tested returns the metrics that the rule tests, or its main metric if it tests none. It also returns the bounds
// on each metric and on its changes.
func (j *judge) tested(metrics kinds.Metrics) (names []string, bounds, changes map[string][]expect.Value) {
	bounds, changes = map[string][]expect.Value{}, map[string][]expect.Value{}
	for _, t := range j.Terms() {
		name, _ := kinds.Spelling(metrics, t.Metric)
		names = append(names, name)
		if t.Function == "" {
			bounds[name] = append(bounds[name], t.Bounds...)
		} else {
			changes[name] = append(changes[name], t.Bounds...)
		}
	}
	if len(names) == 0 {
		names = []string{j.Info.Main()}
	}
	return lists.Distinct(names), bounds, changes
}

// measured describes the values that the rule tested, as in "value 120, -40% on 7d (200)".
func (j *judge) measured(v Verdict) string {
	names, bounds, changes := j.tested(v.Metrics)
	show := func(name string) string { return j.show(name, v.Metrics[name], bounds[name]...) }
	var parts []string
	for _, name := range names {
		parts = append(parts, name+" "+show(name)+j.context(name, v.Metrics))
		for _, comparison := range v.Comparisons {
			if comparison.Metric == name && !comparison.Value.IsNull() {
				move := j.show(name, comparison.Delta, changes[name]...)
				// A percentage of 0 is undefined.
				if !comparison.Change.IsNull() && comparison.Value.Rat().Sign() != 0 {
					move = display.Percent(comparison.Change, changes[name]...)
				}
				before := j.show(name, comparison.Value)
				parts = append(parts, display.Signed(move)+" on "+comparison.Baseline.String()+" ("+before+")")
			}
		}
		if band := v.Forecast; band != nil && band.Metric == name {
			now := v.Metrics[name]
			lower, upper := j.show(name, band.Lower, now), j.show(name, band.Upper, now)
			parts = append(parts, "forecast "+lower+" to "+upper)
		}
	}
	return strings.Join(parts, ", ")
}

// show formats a value of a metric.
func (j *judge) show(name string, v expect.Value, bounds ...expect.Value) string {
	if metric, _ := j.Info.Metric(name); metric.Unit == kinds.Fraction {
		return display.Percent(v, bounds...)
	}
	return display.Metric(name, v, bounds...)
}

// context returns the related numbers that help a reader to understand a metric.
func (j *judge) context(name string, metrics kinds.Metrics) string {
	if metrics[name].IsNull() {
		return ""
	}
	metric, _ := j.Info.Metric(name)
	return kinds.Fill(metric.Context, func(other string) string { return display.Metric(other, metrics[other]) })
}

// message explains why a measured rule, or one of its groups, has its status.
func (j *judge) message(v Verdict) string {
	detail := func(name string) string { return v.Details[name].String() }
	finding := v.Measured
	d := cause.Detail(expect.Cause{Details: v.Details})
	if !v.Details["because"].IsNull() { // The lack of data was allowed.
		finding = phrase.NoData(reason.Code(detail("because")), d).String()
	}
	switch {
	case v.Reason == reason.OneSideEmpty || v.Reason == reason.RowsOutsideScope:
		return finding + ": " + phrase.NoData(v.Reason, d).String()
	case v.Status == status.NoData:
		return phrase.NoData(v.Reason, d).String()
	case v.Status == status.Warned:
		return finding + "; warned because " + j.WarnIf.String()
	case v.Status == status.Passed:
		return finding
	case detail("condition") == "warn_if":
		return finding + "; cannot tell whether " + j.WarnIf.String()
	case v.Reason == reason.NotFinite && detail("metric") == "value":
		return "the value is " + detail("value") + ", because the column contains a value that is not a finite number"
	}
	return finding + "; expected " + j.Expect.String()
}

// groupsMessage summarizes a rule's groups. worst is the number of groups that have the worst status.
func (j *judge) groupsMessage(worst int) (measured, message string) {
	r := &j.result
	all := display.Count(len(r.Groups), "group")
	if r.Status == status.Passed {
		return all, all + " passed"
	}
	measured, first := fmt.Sprintf("%d of %s", worst, all), r.Groups[0]
	return measured, fmt.Sprintf("%s, such as %s: %s", measured, display.Key(j.GroupBy, first.Key), first.Message)
}

var metricReference = regexp.MustCompile(`\$\[[^\[\]]+\]`)

// describe fills the measured metrics into the rule's description.
func (j *judge) describe(metrics kinds.Metrics) string {
	if j.Written.Description == "" {
		return j.Description
	}
	return metricReference.ReplaceAllStringFunc(j.Description, func(reference string) string {
		name := reference[2 : len(reference)-1]
		if name == "default" {
			name = j.Info.Main()
		}
		name, known := kinds.Spelling(metrics, name)
		if !known && metrics != nil {
			return reference
		}
		return j.show(name, metrics[name])
	})
}
