package kinds

import (
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// metricWords name the metrics for people. In English, that is the metric's own name.
var metricWords = map[string]phrase.Format{
	"value": "metric|value", "rows": "metric|rows", "share": "metric|share", "rate": "metric|rate",
	"failed": "metric|failed", "passed": "metric|passed", "skipped": "metric|skipped",
	"pass_rate": "metric|pass_rate", "fail_rate": "metric|fail_rate",
	"distinct": "metric|distinct", "distinct_rate": "metric|distinct_rate",
	"duplicated": "metric|duplicated", "duplicated_rate": "metric|duplicated_rate",
	"surplus": "metric|surplus", "surplus_rate": "metric|surplus_rate",
	"unique_share": "metric|unique_share", "duplicated_share": "metric|duplicated_share",
	"gaps": "metric|gaps", "missing": "metric|missing", "distance": "metric|distance", "surprise": "metric|surprise",
	"new_categories": "metric|new_categories", "gone_categories": "metric|gone_categories",
	"changed": "metric|changed", "added": "metric|added", "removed": "metric|removed",
	"narrowed": "metric|narrowed", "retyped": "metric|retyped",
	"other": "metric|other", "difference": "metric|difference", "difference_rate": "metric|difference_rate",
	"only_here": "metric|only_here", "only_there": "metric|only_there",
	"failed_weak": "metric|failed_weak", "moved": "metric|moved",
}

type kindMetric struct {
	kind   rules.Kind
	metric string
}

// ownMetricWords are for the metrics that have a more exact name in one kind.
var ownMetricWords = map[kindMetric]phrase.Format{
	{rules.KindRowCount, "value"}:      "row_count|value",
	{rules.KindCount, "value"}:         "count|value",
	{rules.KindDistinctCount, "value"}: "distinct_count|value",
	{rules.KindSum, "value"}:           "sum|value",
	{rules.KindAvg, "value"}:           "avg|value",
	{rules.KindAvgAllRows, "value"}:    "avg|value",
	{rules.KindMin, "value"}:           "min|value",
	{rules.KindMax, "value"}:           "max|value",
	{rules.KindStddev, "value"}:        "stddev|value",
	{rules.KindMedian, "value"}:        "median|value",
	{rules.KindPercentile, "value"}:    "percentile|value",
	{rules.KindMinLength, "value"}:     "min_length|value",
	{rules.KindMaxLength, "value"}:     "max_length|value",
	{rules.KindFreshness, "value"}:     "freshness|value",
	{rules.KindSameAggregate, "value"}: "same_aggregate|value",
	{rules.KindNotNull, "fail_rate"}:   "not_null|fail_rate",
	{rules.KindZero, "pass_rate"}:      "zero|pass_rate",
	{rules.KindNegative, "pass_rate"}:  "negative|pass_rate",
	{rules.KindComplete, "pass_rate"}:  "complete|pass_rate",
	{rules.KindSameRows, "changed"}:    "same_rows|changed",
	{rules.KindSchema, "failed"}:       "schema|failed",
	{"", "failed"}:                     "schema|failed", // Such as the rule that stands for a recheck.
}

// Named returns the kind that a result names. If there is none, as for a rule that a run has added, it returns a
// kind that knows only its name and the metrics that most kinds have.
func Named(name rules.Kind) *Kind {
	if k, err := Find(name); err == nil {
		return k
	}
	return &Kind{Name: name, Metrics: rowMetrics}
}

// MetricText names a metric. One that is named after a user's column keeps that name.
func (k *Kind) MetricText(name string) phrase.Text {
	if format, ok := ownMetricWords[kindMetric{k.Name, name}]; ok {
		return phrase.Word(format)
	}
	if format, ok := metricWords[name]; ok && (k.hasMetric(name) || !k.OwnMetrics) {
		return phrase.Word(format)
	}
	return phrase.Plain(name)
}

// ConditionText puts a condition on the kind's metrics into words. In English, that is its text form.
func (k *Kind) ConditionText(c expect.Condition) phrase.Text {
	return hidden.Get(c).Condition(c, func(name, spelled string) phrase.Text {
		if name != spelled {
			return phrase.Plain(spelled)
		}
		return k.MetricText(name)
	})
}

// Expected shows a result's expectation with its warn_if, if it has one. It takes their text forms.
func (k *Kind) Expected(expectation, warnIf string, l phrase.Language) string {
	inWords := k.formText
	if l.IsEnglish() { // That is the text form, so it need not be parsed.
		inWords = phrase.Plain
	}
	text := inWords(expectation)
	if warnIf != "" {
		text = phrase.Sentences(text, phrase.New("warn if %s", inWords(warnIf)))
	}
	return text.In(l)
}

func (k *Kind) formText(form string) phrase.Text {
	if c, err := expect.Parse(form); err == nil && c.String() == form {
		return k.ConditionText(c)
	}
	return phrase.Plain(form)
}
