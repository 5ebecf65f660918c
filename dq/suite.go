package dq

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

// Suite is the rules for one table or query. Its SQL, its table's name and its series may hold
// ${name} for a parameter or a time variable, such as ${DATE}.
type Suite struct {
	Name        string // under which its history is kept; the Table if empty
	Description string
	Owner       string
	Tags        []string

	Source string // a name given to [WithSource]; empty for the runner's own
	Table  string // a table or view, read as SQL reads it: dots separate, quotes keep case; Go values need none
	Query  string // in place of a Table

	Where      string // an SQL condition that picks the rows to check
	TimeColumn string // a date or time column, which keeps the suite to the rows of its period
	Period     string // the length of time that one run checks: Nm, Nh, 1d (the default), 1w or 1mo
	Timezone   string // an IANA name; by default that of [At], or else the process's

	Params  map[string]any // defaults, which those of [WithParams] beat; a slice is a list
	Series  string         // keeps apart the histories of tenants, as in "${region}"
	GroupBy []string       // for each rule that takes groups and has none of its own
	Sample  expect.Value   // an [expect.Percent] of the rows, for the rules that a sample does not falsify
	Session []string       // SET statements that apply to this suite's queries alone

	AllowNoData bool // every rule passes when there is nothing to measure
	Rules       []rules.Rule
}

func (s Suite) name() string { return cmp.Or(s.Name, s.Table) }

// Validate reports, as an [InvalidError], whatever is wrong with the suite whichever engine and
// parameters it runs with. Of the options only [WithLimits] matters. [Runner.Validate] checks more.
func (s Suite) Validate(options ...Option) error {
	_, err := s.Expand(options...)
	return err
}

// Expand gives the plain rules that the suite runs, with templates and elements applied and one
// for each column. Each has its ID as its Name. The error is that of [Suite.Validate].
func (s Suite) Expand(options ...Option) ([]rules.Spec, error) {
	expanded, found := s.expand(s.checker(defaults().with(options).limits))
	if err := s.invalid(found); err != nil {
		return nil, err
	}
	specs := make([]rules.Spec, len(expanded))
	for i, e := range expanded {
		specs[i] = e.Spec.Spec()
	}
	return specs, nil
}

// expandedRule is a plain rule, with the place in Suite.Rules of the one that it came from.
type expandedRule struct {
	*rules.Spec
	index int
}

func (s Suite) checker(limits limit.Limits) kinds.Checker {
	return kinds.Checker{
		Limits: limits, Period: s.Period, Patterns: kinds.NewPatterns(limits.MatchTime),
		Filtered: strings.TrimSpace(s.Where) != "" || s.TimeColumn != "",
	}
}

// expand gives the rules that are sound, and the mistakes of the suite and of the others.
func (s Suite) expand(checker kinds.Checker) (sound []expandedRule, found mistakes) {
	found.add(ofSuite, "", s.checkSettings(checker))
	seen, room := make(map[string]bool, min(len(s.Rules), checker.Limits.Rules)), checker.Limits.Rules
	for i, rule := range s.Rules {
		if v := reflect.ValueOf(rule); rule == nil || (v.Kind() == reflect.Pointer && v.IsNil()) {
			found.add(i, "", errors.New("the rule is nil"))
			continue
		}
		written := rule.Spec()
		specs, err := kinds.Expand(written, room)
		if room -= max(len(specs), 1); errors.Is(err, kinds.ErrTooManyRules) {
			found.add(ofSuite, "", fmt.Errorf("%w of %d; split it, or raise the limit", err, checker.Limits.Rules))
			return nil, found
		} else if err != nil {
			found.add(i, written.ID(), err)
			continue
		}
		for n := range specs {
			spec := &specs[n]
			err := checker.Check(*spec)
			if err == nil && seen[spec.Name] {
				err = errors.New("an earlier rule has the same ID; put both expectations on one rule, or give one a name")
			}
			if seen[spec.Name] = true; err != nil {
				found.add(i, spec.Name, err)
			} else {
				sound = append(sound, expandedRule{spec, i})
			}
		}
	}
	return sound, found
}

func (s Suite) checkSettings(checker kinds.Checker) error {
	_, err := period.Parse(s.Period)
	errs := []error{
		cause.InField("period", err),
		kinds.CheckNames("group_by", s.GroupBy),
		cause.InField("query", checker.CheckSQLSize(s.Query)),
		cause.InField("where", checker.CheckSQLSize(s.Where)),
		cause.InField("session", checker.CheckSQLSize(s.Session...)),
	}
	switch {
	case s.Table != "" && s.Query != "", s.name() == "" && s.Query == "": // For Go values, a name is enough.
		errs = append(errs, cause.Mistakef("query", "give either a table or a query"))
	case s.name() == "":
		errs = append(errs, cause.Mistakef("query", "a suite on a query needs a name"))
	}
	if len(s.Rules) == 0 {
		errs = append(errs, cause.Mistakef("rules", "the suite has no rules, so it could never fail; add one"))
	}
	if s.Timezone != "" {
		_, err := period.LoadZone(s.Timezone)
		errs = append(errs, cause.InField("timezone", err))
	}
	if s.Sample.Type() != expect.TypeParam {
		errs = append(errs, checkSample(s.Sample))
	}
	return errors.Join(errs...)
}

func checkSample(v expect.Value) error {
	if v.IsNull() || (v.Type() == expect.TypePercent && v.Rat().Sign() > 0 && v.Rat().Cmp(big.NewRat(1, 1)) <= 0) {
		return nil
	}
	return cause.Mistakef("sample",
		"the sample must be a percent above 0%% and up to 100%% (in Go, an expect.Percent), not %s", v)
}
