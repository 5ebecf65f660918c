package dq

import (
	"errors"
	"time"

	"github.com/assay/assay/internal/period"
)

// When picks a period by a time within it. It is an [Option]; without one, a run checks the last
// complete period.
type When struct {
	text  string
	at    time.Time
	given bool
	ended bool // at is after the period, not within it
}

// On picks the period that holds a date, or a date and time, read in the suite's zone.
// RFC 3339 is accepted too.
func On(text string) When { return When{text: text, given: true} }

// At picks the period that holds an instant. Its zone serves for a suite that has none.
func At(t time.Time) When { return When{at: t, given: true} }

// Before picks the last period that is complete at an instant, such as the time for which a
// scheduler planned the run. Its zone serves for a suite that has none.
func Before(t time.Time) When { return When{at: t, given: true, ended: true} }

func (w When) apply(s *settings) { s.when = w }

// start gives the first instant of the suite's period, in the suite's zone.
func (w When) start(s Suite, now time.Time) (start time.Time, length period.Length, err error) {
	if length, err = period.Parse(s.Period); err != nil {
		return start, length, err
	}
	zone := time.Local
	if s.Timezone != "" {
		if zone, err = period.LoadZone(s.Timezone); err != nil {
			return start, length, err
		}
	} else if !w.at.IsZero() {
		zone = w.at.Location()
	}
	start, err = w.startIn(zone, length, now)
	return start, length, err
}

func (w When) startIn(zone *time.Location, length period.Length, now time.Time) (start time.Time, err error) {
	switch {
	case !w.given:
		return length.Previous(now.In(zone)), nil
	case w.text != "":
		w.at, err = period.ParseIn(w.text, zone)
	case w.at.IsZero():
		err = errors.New("the time to check is empty; give one, or leave the option out for the last complete period")
	case w.ended:
		return length.Previous(w.at.In(zone)), nil
	}
	return length.Floor(w.at.In(zone)), err
}
