package rules

import (
	"fmt"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/pattern"
)

// Format names a built-in pattern.
type Format string

// The built-in formats.
const (
	Email        Format = "email"
	IPv4         Format = "ipv4"
	UUID         Format = "uuid"
	CNMobile     Format = "cn_mobile"      // a mobile number in mainland China
	CNLandline   Format = "cn_landline"    // a landline with its area code
	CNID         Format = "cn_id"          // the shape of a resident identity number
	CNIDStrict   Format = "cn_id_strict"   // CNID with a real birth date and a right check character
	CNPostalCode Format = "cn_postal_code" // six digits
)

// Match tries the format on a whole string.
func (f Format) Match(text string) (bool, error) {
	format, names := pattern.FindFormat(string(f))
	if names != nil {
		return false, fmt.Errorf("there is no format %q; %s", f, nearest.Hint(string(f), names))
	}
	matched, err := CustomFormat{Pattern: format.Pattern}.Match(text)
	return matched && format.ChecksOut(text), err
}

// CustomFormat is a host's own named pattern.
type CustomFormat struct{ Name, Pattern string }

// Match tries the format on a whole string.
func (f CustomFormat) Match(text string) (bool, error) {
	p, err := pattern.Compile(f.Pattern, true, pattern.DefaultTimeout)
	if err != nil {
		return false, err
	}
	return p.Match(text)
}

// Shape is a regular expression or a format. Expressions have Go's syntax and meaning on every
// engine, and may also use \uXXXX, lookaround and backreferences.
type Shape interface{ string | Format | CustomFormat }

func shapeArgs(shape any) (args Args) {
	switch shape := shape.(type) {
	case string:
		args.Pattern = shape
	case Format:
		args.Format = shape
	case CustomFormat:
		args.Format, args.Pattern = Format(shape.Name), shape.Pattern
	}
	return args
}

// Matches passes the values that match as a whole. Integers match as their digits.
func Matches[S Shape](column string, shape S) RowRule {
	return row(KindMatches, shapeArgs(shape), column)
}

// NotMatches fails the values that match as a whole.
func NotMatches[S Shape](column string, shape S) RowRule {
	return row(KindNotMatches, shapeArgs(shape), column)
}

// Contains passes the values that hold the keyword, in which % and _ are ordinary characters.
func Contains(column, keyword string) RowRule {
	return row(KindContains, Args{Keyword: keyword}, column)
}

// NotContains fails the values that hold the keyword.
func NotContains(column, keyword string) RowRule {
	return row(KindNotContains, Args{Keyword: keyword}, column)
}

// ContainsMatch passes the values of which some part matches a regular expression.
func ContainsMatch(column, pattern string) RowRule {
	return row(KindContains, Args{Pattern: pattern}, column)
}

// NotContainsMatch fails the values of which some part matches a regular expression.
func NotContainsMatch(column, pattern string) RowRule {
	return row(KindNotContains, Args{Pattern: pattern}, column)
}

// Length passes text of low to high Unicode characters, both included.
// The zero [expect.Value] leaves an end open.
func Length[L, H int | expect.Value](column string, low L, high H) RowRule {
	return row(KindLength, Args{Min: expect.ValueOf(low), Max: expect.ValueOf(high)}, column)
}

// NoWhitespace fails text with any Unicode white space. Several columns make a rule for each.
func NoWhitespace(columns ...string) RowRule { return row(KindNoWhitespace, Args{}, columns...) }

// DateFormat passes text that is a real date in one of the layouts: yyyy-MM-dd, yyyy/MM/dd,
// yyyy.MM.dd or yyyyMMdd, each alone or followed by " HH:mm:ss". With none given, all eight pass.
func DateFormat(column string, layouts ...string) RowRule {
	return row(KindDateFormat, Args{Layouts: layouts}, column)
}
