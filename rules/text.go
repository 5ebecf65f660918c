package rules

import (
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/pattern"
	"github.com/assay/assay/internal/phrase"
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
	CNID         Format = "cn_id"          // a resident identity number, checked only for its form
	CNIDStrict   Format = "cn_id_strict"   // CNID with a valid birth date and a correct check character
	CNPostalCode Format = "cn_postal_code" // six digits
)

// Match reports whether the whole text matches the format.
// It returns an error if f is not a built-in format.
func (f Format) Match(text string) (bool, error) {
	format, names := pattern.FindFormat(string(f))
	if names != nil {
		return false, phrase.Errorf("there is no format %q; %s", f, nearest.Hint(string(f), names))
	}
	matched, err := CustomFormat{Pattern: format.Pattern}.Match(text)
	return matched && format.ChecksOut(text), err
}

// CustomFormat is a named pattern that your program defines.
type CustomFormat struct{ Name, Pattern string }

// Match reports whether the whole text matches the format.
// It returns an error if the pattern is invalid or if matching times out.
func (f CustomFormat) Match(text string) (bool, error) {
	p, err := pattern.Compile(f.Pattern, true, pattern.DefaultTimeout)
	if err != nil {
		return false, err
	}
	return p.Match(text)
}

// Shape is a regular expression or a format. A regular expression has Go's syntax and meaning on every engine. It
// can also use \uXXXX, lookaround and backreferences.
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

// Matches checks that the whole value matches a regular expression or format. An integer is matched as its digits.
func Matches[S Shape](column string, shape S) RowRule {
	return row(KindMatches, shapeArgs(shape), column)
}

// NotMatches is the opposite of [Matches]: a row fails if its whole value matches.
func NotMatches[S Shape](column string, shape S) RowRule {
	return row(KindNotMatches, shapeArgs(shape), column)
}

// Contains checks that a value contains the keyword. In the keyword, % and _ are ordinary characters.
func Contains(column, keyword string) RowRule {
	return row(KindContains, Args{Keyword: keyword}, column)
}

// NotContains checks that a value does not contain the keyword.
func NotContains(column, keyword string) RowRule {
	return row(KindNotContains, Args{Keyword: keyword}, column)
}

// ContainsMatch checks that some part of a value matches a regular expression.
func ContainsMatch(column, pattern string) RowRule {
	return row(KindContains, Args{Pattern: pattern}, column)
}

// NotContainsMatch checks that no part of a value matches a regular expression.
func NotContainsMatch(column, pattern string) RowRule {
	return row(KindNotContains, Args{Pattern: pattern}, column)
}

// Length checks that text has from low to high Unicode characters, inclusive. To omit a bound, give the zero
// [expect.Value].
func Length[L, H int | expect.Value](column string, low L, high H) RowRule {
	return row(KindLength, Args{Min: expect.ValueOf(low), Max: expect.ValueOf(high)}, column)
}

// NoWhitespace checks that text contains no Unicode white space. With several columns, it creates one rule for
// each.
func NoWhitespace(columns ...string) RowRule { return row(KindNoWhitespace, Args{}, columns...) }

// DateFormat checks that text is a valid date in one of the given layouts. A layout is yyyy-MM-dd, yyyy/MM/dd,
// yyyy.MM.dd or yyyyMMdd, optionally followed by " HH:mm:ss". If no layouts are given, all eight are accepted.
func DateFormat(column string, layouts ...string) RowRule {
	return row(KindDateFormat, Args{Layouts: layouts}, column)
}
