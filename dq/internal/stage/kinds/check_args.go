package kinds

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

func isTime(v expect.Value) bool {
	_, ok := v.Time(time.UTC)
	return ok
}

var errNoSuchEnd = phrase.Errorf("the range does not have the end that is excluded; set it, or remove the exclusion")

func checkRange(s rules.Spec) error {
	switch {
	case s.Min.IsNull() && s.Max.IsNull():
		return cause.Mistakef("min", "%s needs a min, a max or both", s.Kind)
	case s.MinExclusive && s.Min.IsNull():
		return cause.InField("min_exclusive", errNoSuchEnd)
	case s.MaxExclusive && s.Max.IsNull():
		return cause.InField("max_exclusive", errNoSuchEnd)
	}
	low, hasLow := literal(s.Min)
	high, hasHigh := literal(s.Max)
	const notAnEnd = "the ends of a range must be finite numbers, dates, times or durations, not %s"
	if hasLow && !isEnd(low) {
		return cause.Mistakef("min", notAnEnd, rangeText(s.Args))
	}
	if hasHigh && !isEnd(high) {
		return cause.Mistakef("max", notAnEnd, rangeText(s.Args))
	}
	if !hasLow || !hasHigh {
		return nil
	}
	if isDuration(low) != isDuration(high) && low != zero && high != zero {
		return cause.Mistakef("max",
			"only one of min %s and max %s is a duration; give both a unit, or neither", low, high)
	}
	order := measure.Order(low, high)
	if isTime(low) && low.Type() != high.Type() { // the zone, or a date's whole day, may still put them in order
		a, _ := low.Time(time.UTC)
		b, _ := high.Time(time.UTC)
		order = a.Compare(b.Add(48 * time.Hour))
	}
	switch {
	case isTime(low) != isTime(high):
		return cause.Mistakef("max", "min %s and max %s must both be numbers or both be times", low, high)
	case order > 0:
		return cause.Mistakef("max", "min %s is above max %s; swap them", low, high)
	case order == 0 && (s.MinExclusive || s.MaxExclusive):
		return cause.Mistakef("max", "the range is empty, because its only value %s is excluded", low)
	}
	return nil
}

func isEnd(v expect.Value) bool { return v.Type() == expect.TypeNumber || isTime(v) || isDuration(v) }

func isDuration(v expect.Value) bool { return v.Type() == expect.TypeDuration }

func checkLength(s rules.Spec) error {
	check := func(field string, end expect.Value) error {
		if v, known := literal(end); known && (!isNumberIn(v, 0, math.MaxInt32) || !v.Rat().IsInt()) {
			return cause.Mistakef(field, "a length must be a whole number from 0 to %d, not %s", math.MaxInt32, v)
		}
		return nil
	}
	return cmp.Or(check("min", s.Min), check("max", s.Max), checkRange(s))
}

func checkShape(s rules.Spec) error {
	if s.Pattern == "" && s.Format == "" {
		return cause.Mistakef("pattern", "%s needs a pattern or a format", s.Kind)
	}
	if _, names := pattern.FindFormat(string(s.Format)); names != nil && s.Pattern == "" {
		return cause.Mistakef("format", "there is no format %q; %s", s.Format, nearest.Hint(string(s.Format), names))
	}
	return nil
}

func checkPart(s rules.Spec) error {
	if (s.Keyword == "") == (s.Pattern == "") {
		return cause.Mistakef("pattern", "%s needs either a keyword or a pattern", s.Kind)
	}
	return nil
}

func (c Checker) checkPattern(s rules.Spec) error {
	if s.Pattern == "" || sqltext.HasReference(s.Pattern) {
		return nil
	}
	whole := s.Kind == rules.KindMatches || s.Kind == rules.KindNotMatches
	switch _, others := pattern.FindFormat(s.Pattern); {
	case whole && others == nil:
		return phrase.Errorf("%s is the name of a format; use it as the format, "+
			"or write (%s) to match just that word",
			s.Pattern, s.Pattern)
	case strings.ContainsRune(s.Pattern, '\b'):
		return phrase.Errorf(`the pattern contains a backspace, which is what \b becomes in double quotes; ` +
			`double the backslash, or write \x08`)
	}
	_, err := c.Patterns.compile(s.Pattern, whole)
	return err
}

func checkLayouts(s rules.Spec) error {
	_, err := datePattern(s.Layouts)
	return cause.InField("layouts", err)
}

func checkFunc(s rules.Spec) error {
	if f := reflect.ValueOf(s.Func); f.Kind() != reflect.Func || f.IsNil() {
		return cause.Mistakef("func", "the rule needs a Go function; make it with rules.Func")
	}
	return nil
}

func checkOperator(s rules.Spec) error {
	return oneOf("op", s.Op, "=", "!=", "<", "<=", ">", ">=")
}

func checkAsOf(s rules.Spec) error {
	return oneOf("as_of", s.AsOf, rules.AsOfNow, rules.AsOfEnd, rules.AsOfPeriod)
}

func checkAgainst(s rules.Spec) error {
	return oneOf("against", s.Against, rules.ScopeSuite, rules.ScopeTable)
}

const percentileSteps = 1e9

func checkPercentile(s rules.Spec) error {
	p, known := literal(s.P)
	if !known {
		return nil
	}
	r := p.Rat()
	if r == nil || p.Type() == expect.TypeDuration || r.Sign() < 0 || r.Cmp(big.NewRat(1, 1)) > 0 {
		return cause.Mistakef("p", "p must be from 0 to 1, such as 0.95, not %s", p)
	}
	if !r.Mul(r, big.NewRat(percentileSteps, 1)).IsInt() {
		return cause.Mistakef("p", "p may have at most 9 decimals; round %s", p)
	}
	return nil
}

func checkSchema(s rules.Spec) error {
	if len(s.Types)+len(s.ExactTypes)+len(s.Forbidden) == 0 {
		return cause.Mistakef("types", "schema needs types, exact_types or forbidden")
	}
	for _, name := range slices.Sorted(maps.Keys(s.ExactTypes)) {
		if strings.TrimSpace(s.ExactTypes[name]) == "" {
			return cause.Mistakef("exact_types", "the column %q needs a type, such as decimal(12,2)", name)
		}
	}
	if err := glob.Check(s.Forbidden...); err != nil {
		return cause.InField("forbidden", err)
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(s.Types)) {
		if s.Types[name] == "" {
			errs = append(errs, phrase.Errorf("the column %q needs a type, which may be any", name))
		}
		errs = append(errs, checkColumnType(phrase.New("the type of %s", name), s.Types[name]))
	}
	return cause.InField("types", errors.Join(errs...))
}

func checkColumnType(what phrase.Text, t rules.ColumnType) error {
	return nearest.OneOf(what, t, rules.TypeText, rules.TypeInteger, rules.TypeNumber,
		rules.TypeBoolean, rules.TypeDate, rules.TypeTimestamp, rules.TypeAny)
}

func checkTarget(s rules.Spec) error {
	if s.To.Table == "" {
		return cause.Mistakef("to", "to needs a table")
	}
	if n := len(s.To.Columns); n > 0 && n != len(s.Columns) {
		return mismatch("columns", len(s.Columns), "to.columns", n)
	}
	return nil
}

func checkReference(s rules.Spec) error {
	if len(s.To.Key) > 0 {
		return cause.Mistakef("to.key", "references takes no to.key; name the other table's key in to.columns")
	}
	return checkTarget(s)
}

func checkAggregate(s rules.Spec) error {
	switch {
	case aggregateOf(s.Aggregate) == nil:
		return cause.Mistakef("aggregate",
			"the aggregate cannot be %s; use row_count, count, distinct_count, sum, avg, min or max", s.Aggregate)
	case s.Aggregate == rules.KindRowCount && len(s.Columns) > 0:
		return cause.Mistakef("columns", "row_count takes no column; remove it")
	case s.Aggregate != rules.KindRowCount && len(s.Columns) == 0:
		return cause.Mistakef("columns", "%s needs a column", s.Aggregate)
	case len(s.To.Key) > 0:
		return cause.Mistakef("to.key", "same_aggregate takes no to.key; its groups have the same names on both sides")
	}
	return checkTarget(s)
}
