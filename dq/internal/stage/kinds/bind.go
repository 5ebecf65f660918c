package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// Rule is a checked rule with its parameters filled in, but for those in its SQL. Its defaults,
// and the suite's groups, are spelt out.
type Rule struct {
	rules.Spec
	Info   *Kind
	Sample expect.Value // the percent of rows that it reads; NULL for all

	suite  *Suite
	params params.Set
}

// Bind fills in a rule that has passed Check. A disabled one only gets its defaults.
func (s *Suite) Bind(spec rules.Spec) (*Rule, error) {
	k, err := Find(spec.Kind)
	if err != nil {
		return nil, err
	}
	r := &Rule{Spec: spec, Info: k, suite: s}
	if len(r.GroupBy) == 0 && k.takes("group_by") {
		r.GroupBy = s.GroupBy
	}
	if k.Sampled {
		r.Sample = s.Sample
	}
	if r.Expect.IsZero() && k.Main() != "value" {
		r.Expect = expect.Equal(0)
	}
	r.Expect, r.WarnIf = expect.Metric(k.Main(), r.Expect), expect.Metric(k.Main(), r.WarnIf)
	r.Strength, r.Dimension = cmp.Or(r.Strength, rules.Strong), cmp.Or(r.Dimension, k.Dimension)
	r.Weight = cmp.Or(r.Weight, expect.ValueOf(1))
	if !r.Disabled {
		if err := r.fill(); err != nil {
			return nil, err
		}
	}
	r.Description = cmp.Or(r.Description, k.describe(r.Spec))
	return r, nil
}

func (r *Rule) fill() (err error) {
	if r.params, err = params.With(r.suite.Params, r.Params); err != nil {
		return err
	}
	var errs []error
	text := func(text *string) {
		*text, err = r.params.Text(*text)
		errs = append(errs, err)
	}
	for _, one := range []*string{&r.Description, &r.Keyword, &r.Other} {
		text(one)
	}
	for _, list := range []*[]string{&r.Columns, &r.GroupBy, &r.Key, &r.To.Key, &r.To.Columns} {
		*list = slices.Clone(*list)
		for i := range *list {
			text(&(*list)[i])
		}
	}
	for _, bound := range []*expect.Value{&r.Min, &r.Max, &r.P, &r.Tolerance, &r.Weight} {
		*bound, err = r.params.Bound(*bound)
		errs = append(errs, err)
	}
	r.Tolerances = maps.Clone(r.Tolerances)
	for _, column := range slices.Sorted(maps.Keys(r.Tolerances)) {
		r.Tolerances[column], err = r.params.Bound(r.Tolerances[column])
		errs = append(errs, err)
	}
	for _, list := range []*[]expect.Value{&r.Values, &r.Missing} {
		given := len(*list)
		if *list, err = r.params.Values(*list); err == nil && given > 0 && len(*list) == 0 {
			err = errors.New("the list is empty once its parameters are filled in")
		}
		errs = append(errs, err)
	}
	for _, condition := range []*expect.Condition{&r.Expect, &r.WarnIf} {
		*condition, err = r.params.Condition(*condition)
		errs = append(errs, err)
	}
	if err := errors.Join(append(errs, r.fillPattern())...); err != nil {
		return err
	}
	return r.suite.Check(r.Spec)
}

// fillPattern takes a parameter that is the whole pattern as one, and any other as plain text.
func (r *Rule) fillPattern() (err error) {
	_, whole := sqltext.WholeReference(r.Pattern)
	r.Pattern, err = sqltext.Expand(r.Pattern, func(name string) (string, error) {
		text, err := r.params.TextOf(name)
		if !whole {
			text = regexp.QuoteMeta(text)
		}
		return text, err
	})
	if err != nil {
		return fmt.Errorf("pattern: %w", err)
	}
	return nil
}

// Terms lists the tests of the rule's expectation and its warning.
func (r *Rule) Terms() []expect.Term { return append(r.Expect.Terms(), r.WarnIf.Terms()...) }

// UsesHistory reports whether the rule is judged against earlier periods.
func (r *Rule) UsesHistory() bool {
	return slices.ContainsFunc(r.Terms(), func(t expect.Term) bool { return t.Function != "" })
}

// CapsPasses reports whether the expectation wants few rows to meet the rule's test, as "negative" with
// "pass_rate = 0" does. The rows that meet the test are then the offenders.
func (r *Rule) CapsPasses() bool {
	caps := r.Expect.Caps
	return r.Info.Main() == "failed" && (caps("passed") || caps("pass_rate")) && !caps("failed") && !caps("fail_rate")
}
