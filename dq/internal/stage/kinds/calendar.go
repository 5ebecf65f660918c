package kinds

import (
	"sync"
	"time"

	host "github.com/assay/assay/dq/internal/base/guard"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// Calendar remembers the days of an expect.Calendar, because every group of every rule asks for the same ones.
// It is safe for concurrent use. A nil Calendar has no closed days.
type Calendar struct {
	given expect.Calendar

	mu   sync.Mutex
	days map[int64]expect.Day
	err  error
}

// NewCalendar returns nil for nil.
func NewCalendar(given *expect.Calendar) *Calendar {
	if given == nil {
		return nil
	}
	return &Calendar{given: *given, days: map[int64]expect.Day{}}
}

// DayOf returns the function for expect.Facts.
func (c *Calendar) DayOf() func(time.Time) expect.Day {
	if c == nil {
		return nil
	}
	return c.day
}

func (c *Calendar) day(t time.Time) expect.Day {
	c.mu.Lock()
	defer c.mu.Unlock()
	year, month, day := t.Date()
	key := int64(year)*10000 + int64(month)*100 + int64(day)
	if c.days[key] == "" {
		found := expect.DayWorking
		err := host.Safely(func() error {
			found = c.given.Day(t)
			return nearest.OneOf(phrase.Word("day"), found, expect.DayWorking, expect.DayWeekend, expect.DayHoliday,
				expect.DayClosed, expect.DayWorkedWeekend, expect.DayMonthEnd)
		})
		if err != nil && c.err == nil {
			c.err = phrase.Errorf("the calendar's function, for %s: %w", t.Format(time.DateOnly), err)
		}
		c.days[key] = found
	}
	return c.days[key]
}

// Err returns an error if the host's function has panicked, or has returned something that is no kind of day.
func (c *Calendar) Err() error {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// closedBetween returns how much of the time between two instants, and in the last year, is on closed days.
func (c *Calendar) closedBetween(from, to time.Time) (closed time.Duration) {
	if yearBefore := to.AddDate(-1, 0, 0).In(from.Location()); from.Before(yearBefore) {
		from = yearBefore
	}
	for c != nil && from.Before(to) {
		next := period.Daily.Next(period.Daily.Floor(from))
		if c.day(from) == expect.DayClosed {
			closed += min(next.Sub(from), to.Sub(from))
		}
		from = next
	}
	return closed
}

// IsClosed reports whether the suite may have no rows, because they are those of a period in which none are due.
func (s *Suite) IsClosed() bool { return !s.SpansPeriods && s.IsOnClosedDays() }

// IsOnClosedDays reports whether no new data is due on any day of the period.
func (s *Suite) IsOnClosedDays() bool {
	if s.Calendar == nil {
		return false
	}
	for t, end := s.Start, s.End(); t.Before(end); t = period.Daily.Next(t) {
		if s.Calendar.day(t) != expect.DayClosed {
			return false
		}
	}
	return true
}
