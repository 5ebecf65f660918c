package past

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/forecast"
	"github.com/assay/assay/internal/period"
)

// lookback is the earlier periods that some rules read. The latest ones, which may be millions, are not listed.
type lookback struct {
	length period.Length
	start  time.Time // of the period that is judged, in the suite's zone
	from   time.Time // the start of the earliest period that is read

	latest int            // so many periods just before start are all read
	since  time.Time      // the start of the first of them
	times  map[int64]bool // the periods that go by the calendar, by their Unix time
}

func newLookback(suite *kinds.Suite, terms []expect.Term) *lookback {
	l := &lookback{length: suite.Length, start: suite.Start, times: map[int64]bool{}}
	seen := map[expect.Baseline]bool{}
	for _, t := range terms {
		switch {
		case t.Function == expect.FuncForecast:
			l.latest = max(l.latest, forecast.Window(suite.Length.Step()))
		case t.Baseline.Periods() > 0:
			l.latest = max(l.latest, t.Baseline.Periods())
		case t.Function != "" && !seen[t.Baseline]:
			seen[t.Baseline] = true
			times, _ := expect.Delta(t.Baseline, expect.Equal(0)).Lookback(l.start, suite.Length.String()) // the period is valid
			for _, at := range times {
				l.times[at.Unix()] = true
			}
		}
	}
	l.since = suite.Length.Add(l.start, -l.latest)
	l.from = l.since
	for at := range l.times {
		if at < l.from.Unix() {
			l.from = time.Unix(at, 0)
		}
	}
	return l
}

func (l *lookback) has(t time.Time) bool {
	if l.times[t.Unix()] {
		return true
	}
	return !t.Before(l.since) && t.Before(l.start) && l.length.Floor(t.In(l.start.Location())).Equal(t)
}

func (l *lookback) size() int { return l.latest + len(l.times) }

// list gives the periods oldest first, or nil if asking for their whole range is as good or is cheaper.
func (l *lookback) list() []time.Time {
	const mostListed = 20_000
	if l.from.Equal(l.since) || l.latest > mostListed {
		return nil
	}
	all := maps.Clone(l.times)
	for t := l.since; t.Before(l.start); t = l.length.Next(t) {
		all[t.Unix()] = true
	}
	var times []time.Time
	for _, t := range slices.Sorted(maps.Keys(all)) {
		times = append(times, time.Unix(t, 0).UTC())
	}
	return times
}

// lookbacks works out each distinct lookback of a period once, since many rules have the same.
type lookbacks map[string]*lookback

func (ls lookbacks) of(r *kinds.Rule) *lookback {
	var key strings.Builder
	fmt.Fprint(&key, r.Suite.Start.Unix(), ",")
	for _, t := range r.Terms() {
		fmt.Fprint(&key, t.Function, t.Baseline, ",")
	}
	if ls[key.String()] == nil {
		ls[key.String()] = newLookback(r.Suite, r.Terms())
	}
	return ls[key.String()]
}
