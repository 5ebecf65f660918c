package dq

import (
	"time"

	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// When picks a period. Create one with [On], [At] or [Before].
//
// It is an [Option], and the default is the last complete period. It applies to every method of a [Runner] except
// Backfill and Backtest, which take their range as arguments.
type When struct {
	text  string
	at    time.Time
	given bool
	ended bool // at is after the period, not within it
}

// On picks the period that contains a date, or a date and time. The text is read in the suite's time zone. RFC 3339
// is also accepted.
func On(text string) When { return When{text: text, given: true} }

// At picks the period that contains t. If the suite has no Timezone, the zone of t is used.
func At(t time.Time) When { return When{at: t, given: true} }

// Before picks the last period that is complete at t. For example, t can be the time for which a scheduler planned
// the run. If the suite has no Timezone, the zone of t is used.
func Before(t time.Time) When { return When{at: t, given: true, ended: true} }

func (w When) apply(s *settings) { s.when = w }

// start returns the first instant of the suite's period, in the suite's zone.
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
		err = phrase.Errorf("the time to check is empty; " +
			"set one, or omit the option to check the last complete period")
	case w.ended:
		return length.Previous(w.at.In(zone)), nil
	}
	return length.Floor(w.at.In(zone)), err
}
