package kinds

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/base/scope"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// Suite is what rules need to know about their suite in one period. It is not safe for concurrent use.
type Suite struct {
	Checker
	scope.Definition
	GroupBy     []string
	Sample      expect.Value // a percent below 100, or NULL
	AllowNoData bool
	TrustsTypes bool      // a rule that a Go type can never break passes with a note
	Clock       time.Time // the time at which freshness is measured
	Load        load.Policy
	IsLatest    bool // no later period is complete yet
	// SpansPeriods is set on a closed day if the rows are not only those of the period, so that some are still due.
	SpansPeriods bool
	Language     phrase.Language // of the descriptions that go with single rows
	Drifts       int             // how many rules look for drift
	// IsMasked reports whether the values of a column must stay hidden.
	IsMasked func(column string) bool
	// CheckMasks returns an error if a mask seems to be misspelt.
	CheckMasks func() error
}

// Rule is a checked rule with its defaults and its parameters filled in, except for the parameters in its SQL.
type Rule struct {
	rules.Spec
	Written *rules.Spec // the rule before anything was filled in
	Info    *Kind
	Suite   *Suite
	Sample  expect.Value // the percent of rows that it reads; NULL for all
	Pack    int          // it shares statements only with rules of the same pack
	// SharesScan is true if other rules already scan its rows, so that counting them there costs no statement.
	SharesScan bool
	Diverts    bool    // its failing rows are taken out of the load
	Monitor    Monitor // set if the suite's monitor setting added it

	described phrase.Text // set if the description is generated
	params    params.Set
	by        []Attribute                    // if set, what its groups stand for in a diagnosis
	view      func(*expr.Staged) *expr.Table // if set, the staged rows that it reads in place of the remaining ones
}

// Bind fills in the defaults and parameters of a rule that Check has accepted. A disabled rule gets only defaults.
func (s *Suite) Bind(spec *rules.Spec) (*Rule, error) { return s.BindMonitor(spec, "") }

// BindMonitor is Bind for a rule that may be a monitor, which does not take the suite's groups.
func (s *Suite) BindMonitor(spec *rules.Spec, monitor Monitor) (*Rule, error) {
	k, err := Find(spec.Kind)
	if err != nil {
		return nil, err
	}
	r := &Rule{Spec: *spec, Written: spec, Info: k, Suite: s, Monitor: monitor}
	r.AllowNoData = r.AllowNoData || s.AllowNoData
	if len(r.GroupBy) == 0 && k.takes("group_by") && monitor == "" {
		r.GroupBy = s.GroupBy
	}
	if k.Sampled {
		r.Sample = s.Sample
	}
	if s.Load.Diverts() && r.Quarantine == rules.QuarantineDivert {
		r.divert()
	} else {
		r.Expect = k.OrDefault(r.Expect)
	}
	r.Expect = expect.Metric(k.Main(), r.Expect)
	r.WarnIf = expect.Metric(k.Main(), r.WarnIf)
	r.Strength = cmp.Or(r.Strength, rules.Strong)
	r.Dimension = cmp.Or(r.Dimension, k.Dimension)
	r.Weight = cmp.Or(r.Weight, expect.ValueOf(1))
	if !r.Disabled {
		if err := r.fill(); err != nil {
			return nil, err
		}
	}
	if r.Description == "" {
		r.described = k.Describe(&r.Spec)
		r.Description = r.described.String()
	}
	return r, nil
}

func (r *Rule) fill() (err error) {
	r.params, err = params.With(r.Suite.Params, r.Params)
	if err != nil {
		return cause.InField("params", err)
	}
	var errs []error
	isAsChecked := len(r.GroupBy) == len(r.Written.GroupBy) // The suite's groups may have been added.
	for a, field := range withContents.Given(&r.Spec) {
		if isFinal(field) {
			continue
		}
		isAsChecked = false
		if err := r.fillArgument(a.Holds, field); err != nil {
			errs = append(errs, cause.InField(a.Name, err))
		}
	}
	errs = append(errs, r.fillPattern())
	if err := errors.Join(errs...); err != nil || isAsChecked {
		return err
	}
	return r.Suite.Check(&r.Spec)
}

// isFinal reports whether it is certain that filling in would leave a field as it is.
func isFinal(field any) bool {
	switch field := field.(type) {
	case *string, *[]string:
		mayRefer := func(text string) bool { return strings.Contains(text, "$") }
		return !slices.ContainsFunc(argument.Texts(field), mayRefer)
	case *expect.Value:
		return field.Type() == expect.TypeNumber
	case *[]expect.Value:
		return !slices.ContainsFunc(*field, func(v expect.Value) bool { return v.Type() == expect.TypeParam })
	case *expect.Condition:
		hasParams := false
		field.Bind(func(param expect.Value) expect.Value {
			hasParams = true
			return param
		})
		return !hasParams
	}
	return false
}

// fillArgument fills in the parameters of one field. It copies lists and maps, because the caller shares them.
func (r *Rule) fillArgument(holds argument.Content, field any) (err error) {
	isText := holds == argument.Column || holds == argument.Text
	var errs []error
	switch field := field.(type) {
	case *string:
		if isText {
			*field, err = r.params.Text(*field)
		}
	case *[]string:
		if isText {
			*field = lists.Map(*field, func(text string) string {
				filled, err := r.params.Text(text)
				errs = append(errs, err)
				return filled
			})
		}
	case *expect.Value:
		*field, err = r.params.Bound(*field)
	case *[]expect.Value:
		*field, err = r.params.Values(*field)
		if err == nil && len(*field) == 0 {
			err = phrase.Errorf("the list is empty once its parameters are filled in")
		}
	case *map[string]expect.Value:
		if field == &r.Params { // These are the parameters for the other fields.
			return nil
		}
		filled := maps.Clone(*field)
		for _, key := range slices.Sorted(maps.Keys(filled)) {
			bound, err := r.params.Bound(filled[key])
			filled[key] = bound
			errs = append(errs, err)
		}
		*field = filled
	case *expect.Condition:
		*field, err = r.params.Condition(*field)
	}
	return cmp.Or(err, errors.Join(errs...))
}

// fillPattern treats a parameter as a pattern if it is the whole pattern, and otherwise as plain text.
func (r *Rule) fillPattern() (err error) {
	_, whole := sqltext.WholeReference(r.Pattern)
	r.Pattern, err = sqltext.Expand(r.Pattern, func(name string) (string, error) {
		text, err := r.params.TextOf(name)
		if !whole {
			text = regexp.QuoteMeta(text)
		}
		return text, err
	})
	return cause.Under("pattern", err)
}

// Terms lists the tests of the rule's expectation and its warning.
func (r *Rule) Terms() []expect.Term { return append(r.Expect.Terms(), r.WarnIf.Terms()...) }

// UsesScope reports whether the suite's filter and period choose the rule's rows.
func (r *Rule) UsesScope() bool { return r.Scope != rules.ScopeTable && r.Info.Family != Schema }

// CapsPasses reports whether the expectation wants few rows to meet the rule's test, as "negative" with
// "pass_rate = 0" does. The rows that meet the test are then the failing rows.
func (r *Rule) CapsPasses() bool { return r.Info.Main() == "failed" && capsPasses(r.Expect) }

func capsPasses(expectation expect.Condition) bool {
	caps := expectation.Caps
	return (caps("passed") || caps("pass_rate")) && !caps("failed") && !caps("fail_rate")
}
