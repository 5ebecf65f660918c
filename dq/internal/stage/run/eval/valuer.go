package eval

import (
	"database/sql/driver"
	"math/big"
	"reflect"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// valuerField reads an unrecognised driver.Valuer. Its Go type helps to interpret the values.
func valuerField(t reflect.Type) field {
	ofText, ofTime := maybeNumeral, instant
	if holdsNumber(t, 0) {
		ofText = numeral
	}
	switch name := strings.TrimPrefix(t.Name(), "Null"); {
	case name == "Date":
		ofTime = day
	case name == "Timestamp" && strings.Contains(t.PkgPath(), "/pgtype"):
		ofTime = wall
	}
	isCompound := (t.Kind() == reflect.Slice && !isBytes(t)) || t.Kind() == reflect.Map || isNullablePgtype(t)
	return plain(dialect.Type{Kind: dialect.Dynamic}, func(from reflect.Value, into *value) error {
		if err := readValuer(from, into); err != nil {
			return err
		}
		switch {
		case into.kind == text && isCompound && !isNumeral(into.s):
			into.origin, into.raw = compound, from
		case into.kind == text:
			into.origin, into.raw = ofText, from
		case into.kind == instant && (ofTime != day || isMidnight(into.t)):
			into.setTimeAs(ofTime, into.t)
		}
		return nil
	})
}

func isMidnight(t time.Time) bool {
	clock := period.Wall(t)
	return clock.Equal(clock.Truncate(24 * time.Hour))
}

// holdsNumber reports whether t is a Go number, has the methods of one, or wraps one with at most a flag.
func holdsNumber(t reflect.Type, depth int) bool {
	t, _ = dereferenced(t, nil)
	methods := reflect.PointerTo(t)
	_, hasSign := methods.MethodByName("Sign")
	_, hasCmp := methods.MethodByName("Cmp")
	switch {
	case t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64, hasSign && hasCmp, t.ConvertibleTo(decimalType),
		t.ConvertibleTo(reflect.TypeFor[big.Int]()):
		return true
	case t.Kind() != reflect.Struct || t.NumField() == 0 || depth == maxDepth:
		return false
	case t.Name() == "Numeric" && strings.HasSuffix(t.PkgPath(), "/pgtype"):
		return true
	}
	isWrapper := t.NumField() == 1 || (t.NumField() == 2 && t.Field(1).Type.Kind() == reflect.Bool)
	return isWrapper && holdsNumber(t.Field(0).Type, depth+1)
}

// readValuer reads the value that a driver would receive. To a driver, bytes and a string are the same text.
func readValuer(from reflect.Value, into *value) error {
	valuer, _ := reflect.TypeAssert[driver.Valuer](from.Addr())
	x, err := valuer.Value()
	switch {
	case err != nil:
		return phrase.Errorf("%s.Value: %w", from.Type(), err)
	case !driver.IsValue(x):
		return phrase.Errorf("%s.Value returned a %T, which is not a driver.Value", from.Type(), x)
	}
	if b, ok := x.([]byte); ok && b != nil && utf8.Valid(b) {
		x = string(b)
	}
	return into.setAny(x)
}

var numeralText = regexp.MustCompile(`^[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?$`)

// isNumeral reports whether a numeric type could have written s. No such type writes a code like 007.
func isNumeral(s string) bool { return numeralText.MatchString(s) }

// errAmbiguous is for two texts of a driver.Valuer that compare in one way as text, and in another as numbers.
func errAmbiguous(t reflect.Type) error {
	return phrase.Errorf("the Value method of %s returns text that may be a number, and the result depends on "+
		"whether it is; use an unambiguous type for the field, such as decimal.Decimal or string", t)
}

// errUnordered is for a driver.Valuer whose text would put {9} after {10}.
func errUnordered(t reflect.Type) error {
	return phrase.Errorf("a %s contains several values, so it has no order; compare it with = or !=", t)
}
