package profile

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// matchElements tries each element on each column. An element fits a column if all of its rules pass. In addition,
// one of its rules must describe the values, or the column's name must contain the element's name.
func (p *Profile) matchElements(ctx context.Context, source dq.Source, o Options) error {
	runner := dq.NewRunner(source)
	for _, element := range o.Elements {
		suite := dq.Suite{Table: p.Table, Where: o.Where, Timezone: o.Timezone}
		suite.Rules = []rules.Rule{element.On("column")}
		specs, err := suite.Expand()
		if err != nil {
			return phrase.Errorf("element %q: %w", element.Name, err)
		}
		suite.Rules = nil
		for i, c := range p.Columns {
			namedAfter := strings.Contains(strings.ToLower(c.Name), strings.ToLower(element.Name))
			if c.Nulls < p.Rows && (namedAfter || slices.ContainsFunc(specs, describesValues)) {
				suite.Rules = append(suite.Rules, element.On(c.Name).Named(strconv.Itoa(i)))
			}
		}
		fitting, err := passing(ctx, runner, suite)
		if err != nil {
			return phrase.Errorf("element %q: %w", element.Name, err)
		}
		for i := range p.Columns {
			if fitting[strconv.Itoa(i)] {
				p.Columns[i].Elements = append(p.Columns[i].Elements, element)
			}
		}
	}
	return nil
}

// describesValues reports whether a rule says what the values look like.
func describesValues(s rules.Spec) bool {
	return !s.Disabled && slices.Contains([]rules.Kind{rules.KindMatches, rules.KindIn, rules.KindDateFormat}, s.Kind)
}

// passing runs a suite in which each rule applies an element to a column. It reports, by rule name, which of them
// pass and have at least one passing row.
func passing(ctx context.Context, runner *dq.Runner, suite dq.Suite) (map[string]bool, error) {
	if len(suite.Rules) == 0 {
		return nil, nil
	}
	// An element that is invalid for its column's type does not match. Any other failure to measure is an error.
	err := runner.Validate(ctx, suite)
	if invalid, ok := errors.AsType[*dq.InvalidError](err); ok {
		var sound []rules.Rule
		for i, use := range suite.Rules {
			affectsUse := func(m dq.Mistake) bool { return m.Index == i || m.Index < 0 }
			if !slices.ContainsFunc(invalid.Mistakes, affectsUse) {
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
		use, _, _ := strings.Cut(r.ID, ".") // The name is a number, so it contains no dot.
		soFar, seen := passed[use]
		passed[use] = (soFar || !seen) && r.Status.OK() && r.Metrics["passed"] != expect.ValueOf(0)
	}
	return passed, nil
}
