package kinds

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Checker finds the mistakes in rules that can be detected without a database.
type Checker struct {
	Limits      limit.Limits
	Period      string // the suite's period
	Filtered    bool   // the suite has a filter or a time column
	Patterns    *Patterns
	SuiteGroups []string
	Calendar    *Calendar // nil if the suite has none
}

// Check reports every mistake in an expanded rule, each with its field. It skips a value that a parameter
// has not filled in yet.
func (c Checker) Check(s *rules.Spec) error {
	k, err := Find(s.Kind)
	if err != nil {
		return err
	}
	return errors.Join(
		c.checkMeasurement(k, s),
		k.checkOptions(s),
		k.checkQuarantine(s),
		checkAttachments(s),
		k.checkSmallGroups(s),
		k.checkGroups(s, c.SuiteGroups),
		cause.InField("expect", c.checkCondition(k, s.Expect)),
		cause.InField("warn_if", c.checkCondition(k, s.WarnIf)),
	)
}

// checkMeasurement checks the columns and arguments. Each step relies on the steps before it.
func (c Checker) checkMeasurement(k *Kind, s *rules.Spec) error {
	if err := errors.Join(k.checkColumns(s), k.checkArgs(&s.Args), c.checkContents(s)); err != nil {
		return err
	}
	if k.check != nil {
		if err := k.check(*s); err != nil {
			return err
		}
	}
	if err := c.checkPattern(*s); err != nil {
		return cause.InField("pattern", err)
	}
	comparesTables := k.Family == Cross || (k.Family == Drift && s.To.Table != "")
	if comparesTables && c.Filtered && s.Scope != rules.ScopeTable && strings.TrimSpace(s.To.Where) == "" {
		return cause.Mistakef("to.where",
			"the suite's filter does not apply to the other table; set to.where, or set it to 1=1 for all rows")
	}
	return nil
}

func (k *Kind) checkColumns(s *rules.Spec) error {
	switch {
	case !s.Matching.IsZero():
		return cause.Mistakef("matching", "a template or an element takes its columns from the rule that uses it; "+
			"move matching there")
	case k.Columns == NoColumns && len(s.Columns) > 0:
		return cause.Mistakef("columns", "%s takes no column; remove it", k.Name)
	case k.Columns != NoColumns && !k.OptionalColumns && len(s.Columns) == 0:
		return cause.Mistakef("columns", "%s needs a column", k.Name)
	}
	return nil
}

// checkArgs rejects arguments that the kind does not take, and reports required arguments that are missing.
func (k *Kind) checkArgs(args *rules.Args) error {
	var errs []error
	var given []string
	for a := range kindArguments.Given(args) {
		name := a.Key()
		if slices.Contains(given, name) || (name == "sql" && strings.TrimSpace(args.SQL) == "") {
			continue
		}
		given = append(given, name)
		switch {
		case slices.Contains(k.Args, name):
		case len(k.Args) == 0:
			errs = append(errs, cause.Mistakef(a.Name, "%s takes no %s; remove it", k.Name, name))
		default:
			allowed := phrase.List(k.Args)
			errs = append(errs, cause.Mistakef(a.Name, "%s takes no %s, only %s", k.Name, name, allowed))
		}
	}
	for _, name := range k.Required {
		if !slices.Contains(given, name) {
			errs = append(errs, cause.Mistakef(name, "%s needs %s", k.Name, name))
		}
	}
	return errors.Join(errs...)
}

// checkContents checks each argument according to its content, whatever the kind.
func (c Checker) checkContents(s *rules.Spec) error {
	var errs []error
	for a, field := range withContents.Given(s) {
		var err error
		switch field := field.(type) {
		case *[]expect.Value:
			err = c.checkList(*field)
		case *expect.Value:
			if a.Name != "weight" { // checkOptions has a better message for it.
				err = checkValue(*field)
			}
		}
		switch {
		case a.Holds == argument.SQL:
			err = c.CheckSQLSize(argument.Texts(field)...)
		case a.Holds == argument.Column && a.Key() != "to": // Two columns may refer to the same one there.
			err = CheckNames(a.Name, argument.Texts(field))
		case a.Name == "pattern" && len(s.Pattern) > c.Limits.PatternBytes:
			err = phrase.Errorf("the pattern exceeds the limit of %d bytes", c.Limits.PatternBytes)
		}
		if err != nil {
			errs = append(errs, cause.InField(a.Name, err))
		}
	}
	return errors.Join(errs...)
}

func (c Checker) checkList(values []expect.Value) error {
	if most := c.Limits.ListValues; len(values) > most {
		return phrase.Errorf("the list exceeds the limit of %d values; put them in a table and use references", most)
	}
	for _, v := range values {
		if err := checkValue(v); err != nil {
			return err
		}
	}
	return nil
}

func checkValue(v expect.Value) error {
	if v.Type() == expect.TypeInvalid {
		return display.Worded(v).Err()
	}
	return nil
}

// CheckNames returns an error if a field's list of columns has an empty or repeated name.
func CheckNames(field string, names []string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		switch {
		case name == "":
			return cause.Mistakef(field, "%s contains an empty name", field)
		case seen[name]:
			return cause.Mistakef(field, "%s names %q twice", field, name)
		}
		seen[name] = true
	}
	return nil
}

// CheckSQLSize returns an error if a fragment of SQL exceeds the limit.
func (c Checker) CheckSQLSize(fragments ...string) error {
	if slices.ContainsFunc(fragments, func(sql string) bool { return len(sql) > c.Limits.SQLBytes }) {
		return phrase.Errorf("the SQL exceeds the limit of %d bytes for a fragment", c.Limits.SQLBytes)
	}
	return nil
}

// oneOf returns an error if a keyword is set and is not one of the choices.
func oneOf[S ~string](field string, keyword S, choices ...S) error {
	return cause.InField(field, nearest.OneOf(phrase.Plain(field), keyword, choices...))
}

func (k *Kind) checkOptions(s *rules.Spec) error {
	errs := []error{
		oneOf("scope", s.Scope, rules.ScopeSuite, rules.ScopeTable),
		oneOf("nulls", s.Nulls, rules.NullsSkip, rules.NullsPass, rules.NullsFail),
		oneOf("strength", s.Strength, rules.Strong, rules.Weak),
		oneOf("dimension", s.Dimension,
			rules.Completeness, rules.Uniqueness, rules.Validity, rules.Accuracy, rules.Consistency, rules.Timeliness),
		cause.InField("baseline", s.Baseline.Validate()),
	}
	refuseIf := func(isSet bool, option string) {
		if isSet && !k.takes(option) {
			errs = append(errs, cause.Mistakef(option, "%s takes no %s; remove it", k.Name, option))
		}
	}
	refuseIf(len(s.Where) > 0, "where")
	refuseIf(s.Scope != "", "scope")
	refuseIf(len(s.GroupBy) > 0, "group_by")
	refuseIf(s.Nulls != "", "nulls")
	if w, known := literal(s.Weight); known && !isNumberIn(w, 0, 1e9) {
		err := cause.Mistakef("weight", "the weight must be a number from 0 to 1000000000, not %s", s.Weight)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (k *Kind) checkQuarantine(s *rules.Spec) error {
	const field = "quarantine"
	diverts, hasColumns := s.Quarantine == rules.QuarantineDivert, len(s.QuarantineColumns) > 0
	switch {
	case s.Quarantine == "" && !hasColumns:
		return nil
	case !k.HasFailingRows():
		return cause.Mistakef(field, "%s has no failing rows to keep in quarantine; remove the setting", k.Name)
	case diverts && k.Family != Row:
		return cause.Mistakef(field, "only a rule that judges each row alone can divert rows, and %s does not", k.Name)
	case diverts && s.Scope == rules.ScopeTable:
		return cause.Mistakef(field, "only the rows of a load can be diverted; remove scope: table")
	case diverts && hasColumns:
		return cause.Mistakef("quarantine_columns", "diverted rows are kept whole; remove quarantine_columns")
	}
	return oneOf(field, s.Quarantine,
		rules.QuarantineAlways, rules.QuarantineNotPassed, rules.QuarantineNever, rules.QuarantineDivert)
}

// literal returns an argument, parsed as a number or time if it is text for one. It reports false if the
// argument is absent, or is a parameter that has not been filled in.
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
	return cause.Mistakef(there, "%s has %d names and %s has %d; they are paired by position", here, n, there, m)
}
