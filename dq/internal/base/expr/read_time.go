package expr

import (
	"fmt"
	"strconv"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/internal/period"
)

// capture is the part of a text that the one group of a regular expression matches. The whole text must match.
func capture(e *Expr, before, group string) *Expr {
	return Text(New(dialect.OpCapture, text, "", e, String("^"+before+"("+group+").*")))
}

// parseTime converts text in the forms of dialect.OpParse. offset may be nil.
func (t *Table) parseTime(kind dialect.Kind, clock, offset *Expr) *Expr {
	if offset != nil {
		return New(dialect.OpParse, t.timeType(kind), "", clock, offset)
	}
	if kind == dialect.Date {
		return New(dialect.OpParse, t.timeType(kind), "", clock)
	}
	wallType := dialect.Type{Kind: dialect.Timestamp, Precision: t.timeType(kind).Precision}
	wall := New(dialect.OpParse, wallType, "", clock)
	return Convert(t.timeType(kind).Kind, wall)
}

// parseISO converts a text that matches layout.ISOPattern.
func (t *Table) parseISO(written *Expr) *Expr {
	const toMinutes = ".{16}"
	// Defaults are appended, so that each part has a match.
	clock := If(Compare(Length(written), "=", Int(len(period.DateLayout))), Text(String("00:00:00")),
		If(Compare(Substring(written, Int(17), 1), "=", String(":")),
			capture(written, ".{11}", "[0-9:]{8}(?:[.][0-9]{1,6})?"),
			Text(concat(Substring(written, Int(12), 5), String(":00")))))
	wall := concat(Substring(written, Int(1), 10), String(" "), clock)
	withOffset := Text(concat(written, String("+00:00")))
	offset := concat(
		capture(withOffset, toMinutes+"[^+-]*", "[+-][0-9]{2}"), String(":"),
		capture(withOffset, toMinutes+"[^+-]*[+-][0-9]{2}[:+]?", "[0-9]{2}"))
	return If(matches(written, toMinutes+".*[-+ZC].*"),
		t.parseTime(dialect.Instant, wall, offset), t.parseTime(dialect.Instant, wall, nil))
}

// laidOut is a text that matches the pattern of a layout.
type laidOut struct {
	layout.Layout
	text *Expr
}

// parseLayout rewrites a text in the order of ISO 8601, and converts that.
func (t *Table) parseLayout(written *Expr, r layout.Reading) *Expr {
	l := laidOut{r.Layout, written}
	parts := []*Expr{l.year(), String("-"), l.month(), String("-"), l.twoDigits(layout.Day, "01")}
	if r.Kind != dialect.Date {
		parts = append(parts, String(" "), l.hour(), String(":"), l.twoDigits(layout.Minute, "00"),
			String(":"), l.twoDigits(layout.Second, "00"))
	}
	if fraction, ok := l.Find(layout.Fraction); ok {
		parts = append(parts, String("."), Substring(l.field(layout.Fraction), Int(1), min(fraction.Width(), 6)))
	}
	return t.parseTime(r.Kind, concat(parts...), l.offset())
}

// field returns the digits of a field that the layout has.
func (l laidOut) field(f layout.Field) *Expr {
	before, position, isFixed := "", 1, true
	for _, p := range l.Layout {
		own := ".{" + strconv.Itoa(p.Width()) + "}"
		if p.Width() == 0 {
			own = map[bool]string{true: "[0-9]+", false: "[A-Za-z]+"}[p.IsDigits()]
			isFixed = false
		}
		switch {
		case p.Field == f && isFixed:
			return Substring(l.text, Int(position), p.Width())
		case p.Field == f:
			return capture(l.text, before, own)
		}
		before += own
		position += p.Width()
	}
	return nil
}

func (l laidOut) twoDigits(f layout.Field, otherwise string) *Expr {
	p, ok := l.Find(f)
	switch {
	case !ok:
		return String(otherwise)
	case p.Width() == 0:
		return Substring(concat(String("0"), l.field(f)), Length(l.field(f)), 2)
	}
	return l.field(f)
}

func (l laidOut) year() *Expr {
	if p, _ := l.Find(layout.Year); p.Width() == 2 {
		return concat(String("20"), l.field(layout.Year))
	}
	return l.field(layout.Year)
}

func (l laidOut) month() *Expr {
	p, ok := l.Find(layout.Month)
	if !ok || p.IsDigits() {
		return l.twoDigits(layout.Month, "01")
	}
	digits := String("12")
	for month := 11; month >= 1; month-- {
		digits = If(Contains(l.text, p.MonthName(month)), String(fmt.Sprintf("%02d", month)), digits)
	}
	return digits
}

func (l laidOut) hour() *Expr {
	digits := l.twoDigits(layout.Hour, "00")
	if !l.Has(layout.HalfOfDay) {
		return digits
	}
	// Each hour from 1 to 12 picks its two digits on the 24-hour clock.
	const morning, afternoon = "010203040506070809101100", "131415161718192021222312"
	hours := If(Contains(l.text, "PM"), String(afternoon), String(morning))
	twice := Arithmetic("+", Arithmetic("*", CodeAt(digits, 1), Int(20)), Arithmetic("*", CodeAt(digits, 2), Int(2)))
	return Substring(hours, Arithmetic("-", twice, Int(22*'0'+1)), 2)
}

// offset returns nil if the layout has none.
func (l laidOut) offset() *Expr {
	fromEnd := func(back, length int) *Expr {
		return Substring(l.text, Arithmetic("-", Length(l.text), Int(back-1)), length)
	}
	switch p, _ := l.Find(layout.Offset); p.Text {
	case "Z":
		return concat(fromEnd(5, 3), String(":"), fromEnd(2, 2))
	case "XXX":
		return If(Compare(fromEnd(1, 1), "=", String("Z")), String("+00:00"), fromEnd(6, 6))
	}
	return nil
}
