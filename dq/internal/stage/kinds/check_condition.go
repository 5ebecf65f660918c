package kinds

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

func (c Checker) checkCondition(k *Kind, condition expect.Condition) error {
	condition = expect.Metric(k.Main(), condition)
	if err := condition.Validate(); err != nil {
		return err
	}
	var errs []error
	for _, t := range condition.Terms() {
		errs = append(errs, k.checkTerm(t))
		if most := c.Limits.BaselineDays; t.Baseline.Days(c.Period) > most {
			errs = append(errs, phrase.Errorf("the baseline %s exceeds the limit of %d days", t.Baseline, most))
		} else if t.Function == expect.FuncChange || t.Function == expect.FuncDelta {
			errs = append(errs, c.checkBaselineExists(t.Baseline))
		}
	}
	return errors.Join(errs...)
}

// checkBaselineExists rejects a baseline that never falls on the start of a weekly or monthly period.
// A test against such a baseline would always pass.
func (c Checker) checkBaselineExists(b expect.Baseline) error {
	length, err := period.Parse(c.Period)
	if err != nil || length.Step() <= period.Daily.Step() {
		return nil
	}
	const tried = 60 // enough periods to cover the months of a leap year, and the weeks of every month
	start := length.Floor(time.Date(2023, 1, 1, 0, 0, 0, 0, time.UTC))
	for range tried {
		times, _ := expect.Delta(b, expect.Equal(0)).Lookback(start, c.Period)
		if slices.ContainsFunc(times, func(t time.Time) bool { return length.Floor(t).Equal(t) }) {
			return nil
		}
		start = length.Next(start)
	}
	return phrase.Errorf("a suite whose period is %s never has the baseline %s; use previous, or mean N periods",
		length, b)
}

func (k *Kind) checkTerm(t expect.Term) error {
	metric := strings.ToLower(t.Metric)
	own := k.OwnMetrics && (k.Family == Custom || strings.HasPrefix(metric, "changed."))
	switch {
	case !own && !k.hasMetric(metric):
		return phrase.Errorf("%s has no metric %q; %s", k.Name, t.Metric, nearest.Hint(t.Metric, k.MetricNames()))
	case t.Function == expect.FuncChange:
		return nil
	}
	u := k.unitOf(metric)
	for _, bound := range t.Bounds {
		if u.accepts(bound) {
			continue
		}
		var fix phrase.Format
		if bound.Type() == expect.TypePercent {
			fix = "for a percent, test a change"
			if k.hasMetric("fail_rate") {
				fix = "for a percent, test a change or a rate such as fail_rate"
			}
		}
		wrong := phrase.New("the bound of %s must be %s, not %s",
			k.MetricText(metric), phrase.Word(unitWords[u]), bound)
		return phrase.Sentences(wrong, phrase.Word(fix)).Err()
	}
	return nil
}
