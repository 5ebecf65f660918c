package kinds

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
)

// unit says which bounds make sense for a metric. With none, only the data can tell.
type unit string

const (
	counted unit = "a plain number"
	numeric unit = "a number"
	timed   unit = "a duration, such as 2h"
)

func (u unit) accepts(bound expect.Value) bool {
	_, isTime := bound.Time(time.UTC)
	switch typ := bound.Type(); {
	case u == "" || typ == expect.TypeParam || bound == expect.ValueOf(0):
		return true
	case u == timed || typ == expect.TypeDuration:
		return u == timed && typ == expect.TypeDuration
	case typ == expect.TypePercent:
		return u == numeric
	}
	return !isTime
}

func (k *Kind) unitOf(metric string) unit {
	switch {
	case metric == "value" || metric == "other" || metric == "difference":
		return k.unit
	case expect.IsRate(metric) || (k.Family == Custom && k.OwnMetrics):
		return ""
	}
	return counted
}

func (c Checker) checkCondition(k *Kind, condition expect.Condition) error {
	condition = expect.Metric(k.Main(), condition)
	if err := condition.Validate(); err != nil {
		return err
	}
	var errs []error
	for _, t := range condition.Terms() {
		errs = append(errs, k.checkTerm(t))
		if t.Baseline.Days(c.Period) > c.Limits.BaselineDays {
			errs = append(errs, fmt.Errorf("the baseline %s passes the limit of %d days", t.Baseline, c.Limits.BaselineDays))
		}
	}
	return errors.Join(errs...)
}

func (k *Kind) checkTerm(t expect.Term) error {
	metric := strings.ToLower(t.Metric)
	own := k.OwnMetrics && (k.Family == Custom || strings.HasPrefix(metric, "changed."))
	switch {
	case !own && !slices.Contains(k.Metrics, metric):
		return fmt.Errorf("%s has no metric %q; %s", k.Name, t.Metric, nearest.Hint(t.Metric, k.Metrics))
	case t.Function == expect.FuncChange:
		return nil
	}
	u := k.unitOf(metric)
	for _, bound := range t.Bounds {
		if u.accepts(bound) {
			continue
		}
		fix := ""
		if bound.Type() == expect.TypePercent {
			fix = "; for a percent, test a change"
			if slices.Contains(k.Metrics, "fail_rate") {
				fix += " or a rate such as fail_rate"
			}
		}
		return fmt.Errorf("the bound of %s must be %s, not %s%s", metric, u, bound, fix)
	}
	return nil
}
