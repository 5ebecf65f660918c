package period

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// Variable is the value of a time variable.
type Variable struct {
	Text   string
	Form   Form // zero for an integer or text
	IsText bool // its layout produces more than digits
}

// VariableNames lists the time variables.
func VariableNames() []string {
	return []string{
		"DATE", "date", "bizdate", "year", "month", "day", "HOUR", "hour", "MINUTE", "minute", "timestamp",
		"last_DATE", "last_date", "last_day", "start", "end", "planTime", "start_tz", "end_tz",
	}
}

// Reference is a time variable as it is written, such as "month-1:yyyyMM".
type Reference struct {
	Name   string
	Offset int    // in the variable's own unit, which for start and end is the period
	Layout string // empty for the variable's default layout
}

var referenceText = regexp.MustCompile(`^(\w+)\s*(?:([+-])\s*(\d{1,6}))?(?:\s*:\s*(.+))?$`)

// ParseReference reports whether text names a time variable. It does not check the layout.
func ParseReference(text string) (Reference, bool) {
	parts := referenceText.FindStringSubmatch(text)
	if parts == nil || !slices.Contains(VariableNames(), parts[1]) {
		return Reference{}, false
	}
	offset, _ := strconv.Atoi(parts[2] + parts[3])
	return Reference{Name: parts[1], Offset: offset, Layout: parts[4]}, true
}

var (
	layoutText = regexp.MustCompile(`^(?:yyyy|yy|MM|dd|HH|mm|ss|[-_.: T])+$`)
	layoutPart = regexp.MustCompile(`yyyy|yy|MM|dd|HH|mm|ss`)
	// swappedCase finds minutes where a month belongs, and the reverse.
	swappedCase = regexp.MustCompile(`[yd][-_.: ]*mm|mm[-_.: ]*[yd]|HH[-_.: ]*MM`)
	goLayouts   = map[string]string{
		"yyyy": "2006", "yy": "06", "MM": "01", "dd": "02", "HH": "15", "mm": "04", "ss": "05",
	}
)

// CheckLayout returns an error if r has a layout that is not valid.
func (r Reference) CheckLayout() error {
	switch {
	case r.Layout == "":
		return nil
	case !layoutText.MatchString(r.Layout) || !layoutPart.MatchString(r.Layout):
		return phrase.Errorf("a layout is made of yyyy, yy, MM, dd, HH, mm and ss, " +
			"with - _ . : T or a space between them")
	case swappedCase.MatchString(r.Layout):
		return phrase.Errorf("in a layout MM is the month and mm is the minute; check their case")
	}
	return nil
}

// Variable returns the value of a reference such as "DATE-1" for the period starting at start.
func (l Length) Variable(start time.Time, reference string) (Variable, bool) {
	r, ok := ParseReference(reference)
	if !ok || r.CheckLayout() != nil {
		return Variable{}, false
	}
	at := l.timeOf(start, r)
	if r.Layout == "" {
		return ownValue(r.Name, at), true
	}
	v := Variable{Text: layoutPart.ReplaceAllStringFunc(r.Layout, func(part string) string {
		return at.Format(goLayouts[part])
	})}
	v.IsText = strings.ContainsAny(r.Layout, "-_.: T")
	return v, true
}

// timeOf returns the time from which a variable's value is formatted.
func (l Length) timeOf(start time.Time, r Reference) time.Time {
	wall := Wall(start)
	n := r.Offset
	switch r.Name {
	case "year":
		return addMonths(wall, 12*n, wall.Day())
	case "month":
		return addMonths(wall, n, wall.Day())
	case "last_DATE", "last_date", "last_day":
		return addMonths(wall, n, 31)
	case "HOUR", "hour":
		return start.Add(time.Duration(n) * time.Hour)
	case "MINUTE", "minute":
		return start.Add(time.Duration(n) * time.Minute)
	case "timestamp":
		return start.Add(time.Duration(n) * time.Second)
	case "start":
		return wallEdge(l.Add(start, n))
	case "end":
		return wallEdge(l.Add(start, n+1))
	case "start_tz":
		return l.Add(start, n)
	case "planTime", "end_tz":
		return l.Add(start, n+1)
	}
	return wall.AddDate(0, 0, n)
}

// wallEdge returns the edge of a period as a clock time. If an hour occurs twice, its rows belong to the
// periods of the first occurrence, so that no row is checked twice.
func wallEdge(t time.Time) time.Time {
	if wall, repeated := RepeatedUntil(t); repeated {
		return wall
	}
	return t
}

// addMonths returns the given day of the month n months after t, or the last day of that month if it is shorter.
func addMonths(t time.Time, n, day int) time.Time {
	first := t.AddDate(0, 0, 1-t.Day()).AddDate(0, n, 0)
	return first.AddDate(0, 0, min(day, first.AddDate(0, 1, -1).Day())-1)
}

// ownValue formats a time in the default layout of the named variable.
func ownValue(name string, t time.Time) Variable {
	switch name {
	case "DATE", "last_DATE":
		return Variable{Text: t.Format(DateLayout), Form: DateForm}
	case "year":
		return Variable{Text: strconv.Itoa(t.Year())}
	case "month":
		return Variable{Text: t.Format("01")}
	case "day", "last_day":
		return Variable{Text: t.Format("02")}
	case "HOUR":
		return Variable{Text: strconv.Itoa(t.Hour())}
	case "hour":
		return Variable{Text: t.Format("15")}
	case "MINUTE":
		return Variable{Text: strconv.Itoa(t.Minute())}
	case "minute":
		return Variable{Text: t.Format("04")}
	case "timestamp":
		return Variable{Text: strconv.FormatInt(t.Unix(), 10)}
	case "start", "end", "planTime":
		return Variable{Text: t.Format(time.DateTime), Form: WallForm}
	case "start_tz", "end_tz":
		return Variable{Text: t.Format(time.DateTime + "-07:00"), Form: InstantForm}
	}
	return Variable{Text: t.Format("20060102")}
}
