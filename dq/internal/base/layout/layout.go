// Package layout reads the layouts of dates and times, such as dd/MM/yyyy HH:mm, and the text that is written in them.
package layout

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/phrase"
)

// Field is a part of a time. The fields of a date and a clock are in the order of their significance.
type Field int

// The fields. A Literal is text that stands for itself.
const (
	Literal Field = iota
	Year
	Month
	Day
	Hour
	Minute
	Second
	Fraction
	HalfOfDay // AM or PM
	Offset
)

// Part is a field or a literal in a layout.
type Part struct {
	Field Field
	Text  string // the field's letters, or the literal
}

// Layout is the parts of a layout, in their order.
type Layout []Part

// RFC3339 is the name of a layout that letters cannot express, because its fraction is optional.
const RFC3339 = "rfc3339"

// Defaults lists the layouts that date_format accepts if a rule names none.
func Defaults() []string {
	return []string{
		"yyyy-MM-dd", "yyyy/MM/dd", "yyyy.MM.dd", "yyyyMMdd",
		"yyyy-MM-dd HH:mm:ss", "yyyy/MM/dd HH:mm:ss", "yyyy.MM.dd HH:mm:ss", "yyyyMMdd HH:mm:ss",
	}
}

const maxBytes = 100

const advice phrase.Format = "use yyyy, yy, MM, M, MMM, MMMM, dd, d, HH, H, hh, h, a, mm, ss, SSS, XXX and Z, " +
	"and put other letters in single quotes"

func fieldOf(letters string) Field {
	if len(letters) <= 9 && letters[0] == 'S' {
		return Fraction
	}
	return map[string]Field{
		"yyyy": Year, "yy": Year, "MMMM": Month, "MMM": Month, "MM": Month, "M": Month, "dd": Day, "d": Day,
		"HH": Hour, "H": Hour, "hh": Hour, "h": Hour, "mm": Minute, "ss": Second, "a": HalfOfDay,
		"XXX": Offset, "Z": Offset,
	}[letters]
}

func isLetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }

// Parse reads a layout.
func Parse(text string) (Layout, error) {
	if len(text) > maxBytes {
		return nil, phrase.Errorf("a layout exceeds the limit of %d bytes", maxBytes)
	}
	l, err := split(text)
	if err == nil {
		err = l.check()
	}
	if err != nil {
		return nil, phrase.Errorf("the layout %q %w", text, err)
	}
	return l, nil
}

func split(text string) (l Layout, err error) {
	for text != "" {
		switch r, size := utf8.DecodeRuneInString(text); {
		case r == '\'':
			quoted, rest, closed := strings.Cut(text[1:], "'")
			if !closed {
				return nil, phrase.Errorf("has a quote that is never closed")
			}
			l = append(l, Part{Literal, cmp.Or(quoted, "'")})
			text = rest
		case isLetter(r) && r != 'T': // The T of ISO 8601 needs no quotes.
			rest := strings.TrimLeft(text, text[:1])
			letters := text[:len(text)-len(rest)]
			if fieldOf(letters) == Literal {
				return nil, phrase.Errorf("has the unknown field %s; %s", letters, phrase.Word(advice))
			}
			l = append(l, Part{fieldOf(letters), letters})
			text = rest
		default:
			l = append(l, Part{Literal, text[:size]})
			text = text[size:]
		}
	}
	return l, nil
}

func (l Layout) check() error {
	for i, p := range l {
		switch {
		case p.Field == Literal && strings.ContainsFunc(p.Text, unicode.IsControl):
			return phrase.Errorf("has a control character")
		case p.Field == Literal:
		case l[:i].Has(p.Field):
			return phrase.Errorf("has the field %s twice; MM is the month, and mm is the minute", p.Text)
		case p.Field == Offset && i < len(l)-1:
			return phrase.Errorf("must end with its offset %s", p.Text)
		case p.Width() == 0 && i+1 < len(l) && p.runsInto(l[i+1]), p.Width() == 0 && i > 0 && p.runsInto(l[i-1]):
			return phrase.Errorf("does not show where %s ends; add a separator, or use a field of fixed width", p.Text)
		}
	}
	hour, _ := l.Find(Hour)
	switch {
	case !l.Has(Year) && !l.Has(Month) && !l.Has(Hour):
		return phrase.Errorf("has no year, month or hour; %s", phrase.Word(advice))
	case l.Has(Minute) && !l.Has(Hour):
		return phrase.Errorf("has a minute but no hour; MM is the month, and mm is the minute")
	case strings.HasPrefix(hour.Text, "h") != l.Has(HalfOfDay):
		return phrase.Errorf("needs both h and a for a 12-hour clock; HH is the hour from 00 to 23")
	}
	return nil
}

// Find returns the part that has a field.
func (l Layout) Find(f Field) (Part, bool) {
	if i := slices.IndexFunc(l, func(p Part) bool { return p.Field == f }); i >= 0 {
		return l[i], true
	}
	return Part{}, false
}

// Has reports whether the layout has a field.
func (l Layout) Has(f Field) bool {
	_, ok := l.Find(f)
	return ok
}

// Finest returns the last field that the layout has, counting from the year without a gap. It returns Literal if
// there is no year, or if there is a gap, because the text is then not one point in time.
func (l Layout) Finest() Field {
	finest := Literal
	for f := Year; f <= Fraction; f++ {
		if l.Has(f) && finest != f-1 {
			return Literal
		}
		if l.Has(f) {
			finest = f
		}
	}
	return finest
}

// IsFixed reports whether each time has only one spelling, which Format writes.
func (l Layout) IsFixed() bool {
	return !slices.ContainsFunc(l, func(p Part) bool {
		return p.Field != Literal && (!p.IsDigits() || p.Width() == 0 || p.Text == "yy" || p.Text == "hh")
	})
}

// SortsByTime reports whether texts in the layout sort in the order of their times.
func (l Layout) SortsByTime() bool {
	fields := slices.DeleteFunc(slices.Clone(l), func(p Part) bool { return p.Field == Literal })
	return l.IsFixed() && slices.IsSortedFunc(fields, func(a, b Part) int { return cmp.Compare(a.Field, b.Field) })
}

// IsDigits reports whether the part is a field that is written as a number.
func (p Part) IsDigits() bool {
	return p.Field >= Year && p.Field <= Fraction && !strings.HasPrefix(p.Text, "MMM")
}

// Width returns the number of characters of the part, or 0 if that varies.
func (p Part) Width() int {
	switch {
	case p.Field == Literal, p.Field == Fraction:
		return utf8.RuneCountInString(p.Text)
	case p.Field == HalfOfDay:
		return len("AM")
	case p.Field == Offset, p.Text == "MMMM", len(p.Text) == 1:
		return 0
	}
	return len(p.Text)
}

// runsInto reports whether the characters of p could be mistaken for those of a neighbour.
func (p Part) runsInto(other Part) bool {
	switch {
	case p.Field == Offset:
		return false
	case p.IsDigits():
		return other.IsDigits() || (other.Field == Literal && strings.ContainsAny(other.Text, "0123456789"))
	}
	return other.Field == HalfOfDay || (other.Field == Literal && strings.ContainsFunc(other.Text, isLetter))
}

// MonthName returns the English name of a month as the part, MMM or MMMM, writes it.
func (p Part) MonthName(month int) string {
	name := time.Month(month).String()
	if p.Text == "MMM" {
		return name[:3]
	}
	return name
}
