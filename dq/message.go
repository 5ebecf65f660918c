package dq

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// spelt gives the name under which metrics has one that may be written in another letter case.
func spelt[V any](metrics map[string]V, name string) (string, bool) {
	if _, ok := metrics[name]; ok {
		return name, true
	}
	for _, known := range slices.Sorted(maps.Keys(metrics)) {
		if strings.EqualFold(known, name) {
			return known, true
		}
	}
	return name, false
}

// tested lists the metrics that the rule tests, or its main one, with the bounds on each
// and on its changes.
func (c *check) tested(metrics kinds.Metrics) (names []string, bounds, changes map[string][]expect.Value) {
	bounds, changes = map[string][]expect.Value{}, map[string][]expect.Value{}
	for _, t := range c.Terms() {
		name, _ := spelt(metrics, t.Metric)
		if names = append(names, name); t.Function == "" {
			bounds[name] = append(bounds[name], t.Bounds...)
		} else {
			changes[name] = append(changes[name], t.Bounds...)
		}
	}
	if len(names) == 0 {
		names = []string{c.Info.Main()}
	}
	return distinct(names), bounds, changes
}

// measured says what the rule's tests saw, as in "value 120, -40% on 7d (200)".
func (c *check) measured(v Verdict) string {
	names, bounds, changes := c.tested(v.Metrics)
	show := func(name string) string { return display.Metric(name, v.Metrics[name], bounds[name]...) }
	var parts []string
	for _, name := range names {
		parts = append(parts, name+" "+show(name)+c.context(name, v.Metrics))
		for _, comparison := range v.Comparisons {
			if comparison.Metric == name && !comparison.Value.IsNull() {
				move := display.Metric(name, comparison.Delta, changes[name]...)
				if !comparison.Change.IsNull() && comparison.Value.Rat().Sign() != 0 { // there is no percent of 0
					move = display.Percent(comparison.Change, changes[name]...)
				}
				parts = append(parts, display.Signed(move)+" on "+comparison.Baseline.String()+" ("+display.Metric(name, comparison.Value)+")")
			}
		}
		if band := v.Forecast; band != nil && band.Metric == name {
			now := v.Metrics[name]
			parts = append(parts, "forecast "+display.Metric(name, band.Lower, now)+" to "+display.Metric(name, band.Upper, now))
		}
	}
	return strings.Join(parts, ", ")
}

// context gives the numbers that a reader needs beside a metric.
func (c *check) context(name string, metrics kinds.Metrics) string {
	if metrics[name].IsNull() {
		return ""
	}
	metric, _ := c.Info.Metric(name)
	return kinds.Fill(metric.Context, func(other string) string { return display.Metric(other, metrics[other]) })
}

// message says for people why a measured rule, or one of its groups, has its status.
func (c *check) message(v Verdict) string {
	detail := func(name string) string { return v.Details[name].String() }
	finding := v.Measured
	if !v.Details["because"].IsNull() { // The lack of data was allowed.
		finding = phrase.NoData(reason.Code(detail("because")), detail)
	}
	switch {
	case v.Reason == reason.OneSideEmpty || v.Reason == reason.RowsOutsideScope:
		return finding + ": " + phrase.NoData(v.Reason, detail)
	case v.Status == StatusNoData:
		return phrase.NoData(v.Reason, detail)
	case v.Status == StatusWarned:
		return finding + "; warned because " + c.WarnIf.String()
	case v.Status == StatusPassed:
		return finding
	case detail("condition") == "warn_if":
		return finding + "; cannot tell whether " + c.WarnIf.String()
	case v.Reason == reason.NotFinite && detail("metric") == "value":
		return "the value is " + detail("value") + ", because the column holds something that is not a finite number"
	}
	return finding + "; expected " + c.Expect.String()
}

// groupsMessage speaks for a rule's groups, so many of which have the worst status.
func groupsMessage(r *Result, worst int) (measured, message string) {
	all := display.Count(len(r.Groups), "group")
	if r.Status == StatusPassed {
		return all, all + " passed"
	}
	measured, first := fmt.Sprintf("%d of %s", worst, all), r.Groups[0]
	return measured, fmt.Sprintf("%s, such as %s: %s", measured, display.Key(r.GroupBy, first.Key), first.Message)
}

var metricReference = regexp.MustCompile(`\$\[[^\[\]]+\]`)

// describe fills the measured metrics into the rule's description.
func (c *check) describe(metrics kinds.Metrics) string {
	if c.written.Description == "" {
		return c.Description
	}
	return metricReference.ReplaceAllStringFunc(c.Description, func(reference string) string {
		name := reference[2 : len(reference)-1]
		if name == "default" {
			name = c.Info.Main()
		}
		name, known := spelt(metrics, name)
		if !known && metrics != nil {
			return reference
		}
		return display.Metric(name, metrics[name])
	})
}
