package field

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

func calendar() []Field[dq.Suite] {
	s := section[expect.Calendar]{
		name: "calendar", example: "{holidays: [2026-10-01]}",
		at: func(s *dq.Suite) **expect.Calendar { return &s.Calendar },
	}
	write := func(c *expect.Calendar) (*Node, error) {
		if c.Func != nil {
			return nil, phrase.Errorf(
				"a calendar with a Go function cannot be written to a file; list its dates instead")
		}
		return &Node{Form: Map}, nil
	}
	dates := listOf(Dates, date())
	return []Field[dq.Suite]{
		s.toggle(write, "Makes forecasts and drift compare each day with days of its own kind, such as working days."),
		s.part(define("holidays", dates, func(c *expect.Calendar) *[]string { return &c.Holidays },
			"The days off, as dates such as 2026-10-01.")),
		s.part(define("workdays", dates, func(c *expect.Calendar) *[]string { return &c.Workdays },
			"The dates of the weekend days that are worked.")),
		s.part(define("closed", dates, func(c *expect.Calendar) *[]string { return &c.Closed },
			"The dates on which no data is due.")),
		s.part(weekend()),
	}
}

// dateLayouts leave no doubt about which number is the month. A spreadsheet may add midnight to a date.
var dateLayouts = []string{
	time.DateOnly, "20060102", "2006-01-02 15:04", time.DateTime, "2006-01-02T15:04:05",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006",
}

// date returns the codec of a day, which it reads into the form 2026-10-01.
func date() codec[string] {
	read := func(n *Node) (string, error) {
		if n.Form == Map {
			v, err := readWithType(n)
			if err != nil || v.Type() == expect.TypeDate {
				return v.String(), err
			}
		}
		parts := strings.Fields(strings.ReplaceAll(width.Fold.String(n.Text), ",", " "))
		text := words.ISODate(strings.Join(parts, " "))
		for _, layout := range dateLayouts {
			if t, err := time.Parse(layout, text); err == nil && t.Equal(t.Truncate(24*time.Hour)) {
				return t.Format(time.DateOnly), nil
			}
		}
		return "", n.Wanted("a date that starts with its year, such as 2026-10-01,")
	}
	return codec[string]{read: read, write: writeText[string]}
}

// NoDays is the word for an empty weekend, where a blank would mean that none is given.
const NoDays = "none"

// weekend returns the one field in which an empty list differs from none.
func weekend() Field[expect.Calendar] {
	days := listOf(Names, weekday())
	isNone := func(n *Node) bool {
		return n.Spells(NoDays) || n.Spells("无") || (n.Form == List && len(n.Items) == 0)
	}
	return Field[expect.Calendar]{
		Name: "weekend", Shape: Names, Choices: append(days.choices, NoDays),
		Doc: "The days off in each week, or none; by default, sat and sun.",
		Set: func(c *expect.Calendar, n *Node) (err error) {
			if isNone(n) || (len(n.Items) == 1 && isNone(n.Items[0])) {
				c.Weekend = []time.Weekday{}
				return nil
			}
			c.Weekend, err = days.read(n)
			return err
		},
		Get: func(c *expect.Calendar) (*Node, error) {
			if c.Weekend == nil {
				return nil, nil
			}
			return days.write(c.Weekend)
		},
	}
}

// weekdayNames has the spellings of each day, Sunday first. The first one is written.
var weekdayNames = [...][]string{
	{"sun", "sunday", "周日", "周天"},
	{"mon", "monday", "周一"},
	{"tue", "tuesday", "tues", "周二"},
	{"wed", "wednesday", "周三"},
	{"thu", "thursday", "thur", "thurs", "周四"},
	{"fri", "friday", "周五"},
	{"sat", "saturday", "周六"},
}

func weekday() codec[time.Weekday] {
	var c codec[time.Weekday]
	for _, names := range weekdayNames {
		c.choices = append(c.choices, names[0])
	}
	variants := strings.NewReplacer("星期", "周", "礼拜", "周", "禮拜", "周", "週", "周", ".", "")
	c.read = func(n *Node) (time.Weekday, error) {
		word := variants.Replace(fold(width.Fold.String(n.Text)))
		for day, names := range weekdayNames {
			if slices.Contains(names, word) {
				return time.Weekday(day), nil
			}
		}
		return 0, n.Wanted("a day of the week, such as sat, Saturday or 周六,")
	}
	c.write = func(day time.Weekday) (*Node, error) {
		if err := (expect.Calendar{Weekend: []time.Weekday{day}}).Validate(); err != nil {
			return nil, err
		}
		return Word(weekdayNames[day][0]), nil
	}
	return c
}
