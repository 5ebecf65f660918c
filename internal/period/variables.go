package period

import (
	"regexp"
	"strconv"
	"time"
)

// Variable is the value of a time variable.
type Variable struct {
	Text string
	Form Form // zero for an integer
}

// VariableNames lists the time variables.
func VariableNames() []string {
	return []string{
		"DATE", "date", "bizdate", "year", "month", "day", "HOUR", "hour", "MINUTE", "minute", "timestamp",
		"last_DATE", "last_date", "last_day", "start", "end", "planTime", "start_tz", "end_tz",
	}
}

var variableText = regexp.MustCompile(`^(\w+)\s*(?:([+-])\s*(\d{1,6}))?$`)

// Variable gives the value of a reference such as "DATE-1" for the period starting at start.
// An offset counts in the variable's own unit, which for start and end is the period.
func (l Length) Variable(start time.Time, reference string) (Variable, bool) {
	parts := variableText.FindStringSubmatch(reference)
	if parts == nil {
		return Variable{}, false
	}
	n, _ := strconv.Atoi(parts[2] + parts[3])
	wall := Wall(start)
	days := wall.AddDate(0, 0, n)
	months := wall.AddDate(0, 0, 1-wall.Day()).AddDate(0, n, 0)
	last := months.AddDate(0, 1, -1)
	hours := start.Add(time.Duration(n) * time.Hour)
	minutes := start.Add(time.Duration(n) * time.Minute)

	switch parts[1] {
	case "DATE":
		return Variable{days.Format(DateLayout), DateForm}, true
	case "date", "bizdate":
		return Variable{Text: days.Format("20060102")}, true
	case "year":
		return Variable{Text: strconv.Itoa(wall.Year() + n)}, true
	case "month":
		return Variable{Text: months.Format("01")}, true
	case "day":
		return Variable{Text: days.Format("02")}, true
	case "HOUR":
		return Variable{Text: strconv.Itoa(hours.Hour())}, true
	case "hour":
		return Variable{Text: hours.Format("15")}, true
	case "MINUTE":
		return Variable{Text: strconv.Itoa(minutes.Minute())}, true
	case "minute":
		return Variable{Text: minutes.Format("04")}, true
	case "timestamp":
		return Variable{Text: strconv.FormatInt(start.Unix()+int64(n), 10)}, true
	case "last_DATE":
		return Variable{last.Format(DateLayout), DateForm}, true
	case "last_date":
		return Variable{Text: last.Format("20060102")}, true
	case "last_day":
		return Variable{Text: last.Format("02")}, true
	case "start":
		return Variable{l.Add(start, n).Format(time.DateTime), WallForm}, true
	case "end", "planTime":
		return Variable{l.Add(start, n+1).Format(time.DateTime), WallForm}, true
	case "start_tz":
		return Variable{l.Add(start, n).Format(time.DateTime + "-07:00"), InstantForm}, true
	case "end_tz":
		return Variable{l.Add(start, n+1).Format(time.DateTime + "-07:00"), InstantForm}, true
	}
	return Variable{}, false
}
