package layout

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/internal/lists"
)

// Time reads a text that matches the layout's Pattern. Without an offset, the result is the clock time as if in UTC.
// It keeps whole microseconds.
func (l Layout) Time(text string) time.Time {
	numbers := [Offset + 1]int{Month: 1, Day: 1}
	for _, p := range l {
		var own string
		own, text = p.cut(text)
		numbers[p.Field] = p.number(own)
	}
	n := &numbers
	clock := time.Date(n[Year], time.Month(n[Month]), n[Day], n[Hour]+n[HalfOfDay], n[Minute], n[Second], 0, time.UTC)
	return clock.Add(time.Duration(n[Fraction])*time.Microsecond - time.Duration(n[Offset])*time.Minute)
}

// cut splits a text after the part.
func (p Part) cut(text string) (own, rest string) {
	size := p.Width()
	switch {
	case p.Field == Literal:
		size = len(p.Text)
	case p.Field == Offset:
		size = len(text)
	case size == 0 && p.IsDigits():
		size = len(text) - len(strings.TrimLeft(text, "0123456789"))
	case size == 0:
		size = len(text) - len(strings.TrimLeftFunc(text, isLetter))
	}
	return text[:size], text[size:]
}

// number returns the value of the part's text. A Fraction is in microseconds, a HalfOfDay in hours, and an Offset
// in minutes.
func (p Part) number(text string) int {
	switch {
	case p.Field == Literal, text == "AM", text == "Z":
		return 0
	case text == "PM":
		return 12
	case p.Field == Offset:
		minutes := digits(text[1:3])*60 + digits(text[len(text)-2:])
		if text[0] == '-' {
			return -minutes
		}
		return minutes
	case p.Field == Fraction:
		return digits(text) * 1_000_000 / int(math.Pow10(len(text)))
	case p.Text == "yy":
		return 2000 + digits(text)
	case p.Text[0] == 'h':
		return digits(text) % 12
	case p.IsDigits():
		return digits(text)
	}
	month := 1
	for p.MonthName(month) != text {
		month++
	}
	return month
}

func digits(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// Format writes the clock time of t in a layout that IsFixed. It drops what the layout has no field for.
func (l Layout) Format(t time.Time) string {
	return strings.Join(lists.Map(l, func(p Part) string {
		switch p.Field {
		case Literal:
			return p.Text
		case Fraction:
			return fmt.Sprintf("%09d", t.Nanosecond())[:p.Width()]
		}
		inGo := [...]string{Year: "2006", Month: "01", Day: "02", Hour: "15", Minute: "04", Second: "05"}
		return t.Format(inGo[p.Field])
	}), "")
}
