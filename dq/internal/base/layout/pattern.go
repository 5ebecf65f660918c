package layout

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/lists"
)

const (
	byFour     = `(?:0[48]|[2468][048]|[13579][26])`
	anyYear    = `(?:[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])`
	leapYear   = `(?:\d\d` + byFour + `|` + byFour + `00)`
	hours      = `(?:[01]\d|2[0-3])`
	sixty      = `[0-5]\d`
	zoneHours  = `[+-](?:0\d|1[0-4])`
	isoMinutes = hours + `:` + sixty
)

// Pattern returns a regular expression for the real dates and times in a layout, which may be RFC3339.
func Pattern(text string) (string, error) {
	if text == RFC3339 {
		return isoDate() + `[Tt]` + isoMinutes + `:` + sixty + `(?:\.\d+)?(?:[Zz]|[+-]` + isoMinutes + `)`, nil
	}
	l, err := Parse(text)
	if err != nil {
		return "", err
	}
	return l.Pattern(), nil
}

// ISOPattern matches a date in ISO 8601, with an optional time, which has an optional offset.
func ISOPattern() string {
	const seconds = `(?::` + sixty + `(?:\.\d{1,9})?)?`
	const offset = `(?: ?(?:Z|UTC|` + zoneHours + `(?::?` + sixty + `)?))?`
	return isoDate() + `(?:[T ]` + isoMinutes + seconds + offset + `)?`
}

func isoDate() string {
	l, _ := Parse("yyyy-MM-dd")
	return l.Pattern()
}

// days is some days that each of some months has.
type days struct {
	months   []int
	pattern  string // the first digit may be missing where it has 0?
	leapOnly bool
}

// Pattern returns a regular expression for the real dates and times in the layout.
func (l Layout) Pattern() string {
	all := []days{{months: []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, pattern: `(?:0?[1-9]|1\d|2[0-8])`}}
	if l.Has(Day) {
		all = append(all,
			days{months: []int{1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, pattern: `(?:29|30)`},
			days{months: []int{1, 3, 5, 7, 8, 10, 12}, pattern: `31`},
			days{months: []int{2}, pattern: `29`, leapOnly: true})
	}
	dateEnd := 0
	for i, p := range l {
		if p.Field >= Year && p.Field <= Day {
			dateEnd = i + 1
		}
	}
	dates := lists.Map(all, l[:dateEnd].pattern)
	return `(?:` + strings.Join(dates, "|") + `)` + l[dateEnd:].pattern(days{})
}

func (l Layout) pattern(d days) string {
	return strings.Join(lists.Map(l, func(p Part) string {
		if p.IsDigits() && p.Width() > 0 {
			return strings.ReplaceAll(p.pattern(d), "0?", "0")
		}
		return p.pattern(d)
	}), "")
}

func (p Part) pattern(d days) string {
	switch {
	case p.Field == Literal:
		return regexp.QuoteMeta(p.Text)
	case p.Field == Month:
		return `(?:` + strings.Join(lists.Map(d.months, p.monthPattern), "|") + `)`
	case p.Field == Day:
		return d.pattern
	case p.Field == Fraction:
		return `\d{` + strconv.Itoa(p.Width()) + `}`
	case p.Text == "yyyy" && d.leapOnly:
		return leapYear
	case p.Text == "yy" && d.leapOnly:
		return `(?:00|` + byFour + `)`
	}
	const ofDay, ofHalfDay = `(?:0?\d|1\d|2[0-3])`, `(?:0?[1-9]|1[0-2])`
	return map[string]string{
		"yyyy": anyYear, "yy": `\d\d`, "HH": ofDay, "H": ofDay, "hh": ofHalfDay, "h": ofHalfDay,
		"mm": sixty, "ss": sixty,
		"a": `[AP]M`, "XXX": `(?:Z|` + zoneHours + `:` + sixty + `)`, "Z": zoneHours + sixty,
	}[p.Text]
}

func (p Part) monthPattern(month int) string {
	switch {
	case !p.IsDigits():
		return p.MonthName(month)
	case month < 10:
		return "0?" + strconv.Itoa(month)
	}
	return strconv.Itoa(month)
}
