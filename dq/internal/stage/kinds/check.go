package kinds

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/rules"
)

// Checker finds what is wrong with rules on their face.
type Checker struct {
	Limits   Limits
	Period   string // the suite's
	Filtered bool   // the suite has a filter or a time column
	Patterns *Patterns
}

// Check reports every fault of an expanded rule. It passes over what a parameter has yet to fill in.
func (c Checker) Check(s rules.Spec) error {
	k, err := Find(s.Kind)
	if err != nil {
		return err
	}
	shape := errors.Join(k.checkColumns(s), k.checkArgs(s.Args), c.checkSizes(s))
	if shape == nil && k.check != nil {
		shape = k.check(s)
	}
	if shape == nil {
		shape = c.checkPattern(s)
	}
	if shape == nil && k.Family == Cross && c.Filtered && s.Scope != rules.ScopeTable && strings.TrimSpace(s.To.Where) == "" {
		shape = errors.New("the suite's filter does not apply to the other table; give to.where, as 1=1 for all of it")
	}
	return errors.Join(shape, k.checkOptions(s), c.checkCondition(k, s.Expect), c.checkCondition(k, s.WarnIf))
}

func (k *Kind) checkColumns(s rules.Spec) error {
	switch {
	case k.Columns == NoColumns && len(s.Columns) > 0:
		return fmt.Errorf("%s takes no column; remove it", k.Name)
	case k.Columns != NoColumns && !k.OptionalColumns && len(s.Columns) == 0:
		return fmt.Errorf("%s needs a column", k.Name)
	}
	return errors.Join(CheckNames("columns", s.Columns), CheckNames("group_by", s.GroupBy), CheckNames("key", s.Key))
}

// CheckNames refuses a list of columns with an empty or repeated name.
func CheckNames(what string, names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if name == "" {
			return fmt.Errorf("%s holds an empty name", what)
		} else if seen[name] {
			return fmt.Errorf("%s names %q twice", what, name)
		}
		seen[name] = true
	}
	return nil
}

// argNames are the JSON names of the fields of rules.Args.
var argNames = mapped(reflect.VisibleFields(reflect.TypeFor[rules.Args]()), func(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
})

func (k *Kind) checkArgs(args rules.Args) error {
	var errs []error
	fields := reflect.ValueOf(args)
	for i, name := range argNames {
		v := fields.Field(i)
		blank := isUnset(v) || (name == "sql" && strings.TrimSpace(v.String()) == "")
		switch {
		case blank && slices.Contains(k.Required, name):
			errs = append(errs, fmt.Errorf("%s needs %s", k.Name, name))
		case blank || slices.Contains(k.Args, name):
		case len(k.Args) == 0:
			errs = append(errs, fmt.Errorf("%s takes no %s; remove it", k.Name, name))
		default:
			errs = append(errs, fmt.Errorf("%s takes no %s, only %s", k.Name, name, strings.Join(k.Args, ", ")))
		}
	}
	for _, values := range [][]expect.Value{args.Values, args.Missing, {args.Min, args.Max, args.P, args.Tolerance}} {
		if i := slices.IndexFunc(values, func(v expect.Value) bool { return v.Type() == expect.TypeInvalid }); i >= 0 {
			errs = append(errs, errors.New(values[i].String()))
		}
	}
	return errors.Join(errs...)
}

func (c Checker) checkSizes(s rules.Spec) error {
	switch {
	case max(len(s.Values), len(s.Missing)) > c.Limits.ListValues:
		return fmt.Errorf("the list passes the limit of %d values; put them in a table and use references", c.Limits.ListValues)
	case len(s.Pattern) > c.Limits.PatternBytes:
		return fmt.Errorf("the pattern passes the limit of %d bytes", c.Limits.PatternBytes)
	}
	return c.CheckSQLSize(slices.Concat(s.Where, []string{s.SQL, s.FailedRowsSQL, s.To.Where})...)
}

// CheckSQLSize refuses a fragment past the limit.
func (c Checker) CheckSQLSize(fragments ...string) error {
	if slices.ContainsFunc(fragments, func(sql string) bool { return len(sql) > c.Limits.SQLBytes }) {
		return fmt.Errorf("the SQL passes the limit of %d bytes for a fragment", c.Limits.SQLBytes)
	}
	return nil
}

func (k *Kind) checkOptions(s rules.Spec) error {
	errs := []error{
		nearest.OneOf("scope", s.Scope, rules.ScopeSuite, rules.ScopeTable),
		nearest.OneOf("nulls", s.Nulls, rules.NullsSkip, rules.NullsPass, rules.NullsFail),
		nearest.OneOf("strength", s.Strength, rules.Strong, rules.Weak),
		nearest.OneOf("dimension", s.Dimension,
			rules.Completeness, rules.Uniqueness, rules.Validity, rules.Accuracy, rules.Consistency, rules.Timeliness),
		s.Baseline.Validate(),
	}
	for _, option := range []struct {
		name string
		set  bool
	}{{"where", len(s.Where) > 0}, {"scope", s.Scope != ""}, {"group_by", len(s.GroupBy) > 0}, {"nulls", s.Nulls != ""}} {
		if option.set && !k.takes(option.name) {
			errs = append(errs, fmt.Errorf("%s takes no %s; remove it", k.Name, option.name))
		}
	}
	if w, known := literal(s.Weight); known && !isNumberIn(w, 0, 1e9) {
		errs = append(errs, fmt.Errorf("the weight must be a number from 0 to 1000000000, not %s", s.Weight))
	}
	return errors.Join(errs...)
}

// literal gives an argument as the number or time that its text stands for, and reports false if it
// is absent or waits for a parameter.
func literal(v expect.Value) (expect.Value, bool) {
	if v.Type() == expect.TypeText {
		if parsed, err := expect.ParseValue(v.String()); err == nil {
			v = parsed
		}
	}
	return v, !v.IsNull() && v.Type() != expect.TypeParam
}

func isNumberIn(v expect.Value, low, high float64) bool {
	if v.Type() != expect.TypeNumber {
		return false
	}
	f, _ := v.Rat().Float64()
	return f >= low && f <= high
}

func mismatch(here string, n int, there string, m int) error {
	return fmt.Errorf("%s has %d names and %s has %d; they are paired by position", here, n, there, m)
}
