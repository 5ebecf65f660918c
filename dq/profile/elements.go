package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// matchElements tries each element on each column. One fits if all of its rules pass, and either
// they say what the values look like or the column is named after it.
func (p *Profile) matchElements(ctx context.Context, source dq.Source, o Options) error {
	runner := dq.NewRunner(source)
	for _, element := range o.Elements {
		suite := dq.Suite{Table: p.Table, Where: o.Where, Timezone: o.Timezone, Rules: []rules.Rule{element.On("column")}}
		specs, err := suite.Expand()
		if err != nil {
			return fmt.Errorf("element %q: %w", element.Name, err)
		}
		suite.Rules = nil
		for i, c := range p.Columns {
			if c.Nulls < p.Rows && (slices.ContainsFunc(specs, isTelling) || strings.Contains(strings.ToLower(c.Name), strings.ToLower(element.Name))) {
				suite.Rules = append(suite.Rules, element.On(c.Name).Named(strconv.Itoa(i)))
			}
		}
		fitting, err := passing(ctx, runner, suite)
		if err != nil {
			return fmt.Errorf("element %q: %w", element.Name, err)
		}
		for i := range p.Columns {
			if fitting[strconv.Itoa(i)] {
				p.Columns[i].Elements = append(p.Columns[i].Elements, element)
			}
		}
	}
	return nil
}

func isTelling(s rules.Spec) bool {
	return !s.Disabled && slices.Contains([]rules.Kind{rules.KindMatches, rules.KindIn, rules.KindDateFormat}, s.Kind)
}

// passing tells, by their names, which of a suite's uses of an element pass on some rows.
func passing(ctx context.Context, runner *dq.Runner, suite dq.Suite) (map[string]bool, error) {
	if len(suite.Rules) == 0 {
		return nil, nil
	}
	// A use that does not suit its column's type is no match. Any rule that then cannot be measured is an error.
	err := runner.Validate(ctx, suite)
	if invalid, ok := errors.AsType[*dq.InvalidError](err); ok {
		var sound []rules.Rule
		for i, use := range suite.Rules {
			if !slices.ContainsFunc(invalid.Mistakes, func(m dq.Mistake) bool { return m.Index == i || m.Index < 0 }) {
				sound = append(sound, use)
			}
		}
		suite.Rules = sound
		return passing(ctx, runner, suite)
	}
	if err != nil {
		return nil, err
	}
	report, err := runner.Run(ctx, suite)
	if report == nil || ctx.Err() != nil || errors.Is(err, dq.ErrUnavailable) {
		return nil, err
	}
	passed := map[string]bool{}
	for _, r := range report.Results {
		if r.Status == dq.StatusError {
			return nil, r.Err
		}
		use, _, _ := strings.Cut(r.ID, ".") // its name is a number
		soFar, seen := passed[use]
		passed[use] = (soFar || !seen) && r.Status.OK() && r.Metrics["passed"] != expect.ValueOf(0)
	}
	return passed, nil
}
