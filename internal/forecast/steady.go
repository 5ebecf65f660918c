package forecast

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/phrase"
)

// steadyShare is the share of repeats above which a series has no everyday noise to measure.
const steadyShare = 0.6

// lately returns the samples that show what kind of series this is now. It returns many,
// so that a short outage is not mistaken for a series that is usually zero.
func (c calendar) lately(s series) series { return s.last(c.window / 3) }

// steady reports whether the series mostly holds one value.
func (c calendar) steady(s series) bool {
	s = c.lately(s)
	repeats := 0
	for i := 1; i < len(s); i++ {
		if s[i].value == s[i-1].value {
			repeats++
		}
	}
	return float64(repeats) >= steadyShare*float64(len(s)-1) || s.zeroShare() >= steadyShare
}

// sinceStart drops the constant values from before a metric started to vary.
func (c calendar) sinceStart(s series) series {
	flat := 1
	for flat < len(s) && s[flat].value == s[0].value {
		flat++
	}
	if live := s[flat:]; flat >= minSamples && len(live) >= minSamples && !c.steady(live) {
		return live
	}
	return s
}

// likeTarget handles a series that is apart from its usual values on a schedule, such as a shop that is closed on
// Sundays. Those slots do not predict the others, or the reverse, so it keeps only the kind that is being forecast.
func (f forecaster) likeTarget(past series, isApart func(sample) bool) series {
	share := float64(len(past.where(isApart))) / float64(len(past))
	if share == 0 || share == 1 {
		return past
	}
	// A schedule must explain half of the variance in which periods are apart.
	kept := past
	least := share * (1 - share) / 2
	for _, r := range past.shown(f.rhythms) {
		apart, all := make([]float64, r.length), make([]float64, r.length)
		for _, p := range past {
			all[p.age%r.length]++
			if isApart(p) {
				apart[p.age%r.length]++
			}
		}
		var squares, freedom float64
		for slot, n := range all {
			if n > 0 {
				squares += apart[slot] * (1 - apart[slot]/n)
				freedom += n - 1
			}
		}
		if unexplained := squares / freedom; unexplained < least {
			isMostlyApart := func(slot int) bool { return 2*apart[slot] > all[slot] }
			kept = past.where(func(p sample) bool { return isMostlyApart(p.age%r.length) == isMostlyApart(0) })
			least = unexplained / 2
		}
	}
	return kept
}

func isZero(p sample) bool { return p.value == 0 }

// departsClearly returns a test for the samples that differ clearly from the value that s held at their time.
func (f forecaster) departsClearly(s series) func(sample) bool {
	level, departures := heldLevel(s, f.lately(s).zeroShare() >= steadyShare)
	isClear := map[int]bool{}
	for _, d := range departures {
		isClear[d.age] = d.value > material/2*math.Abs(level)
	}
	return func(p sample) bool { return isClear[p.age] }
}

// steadyBand is the band of a series that mostly holds one value. Its width
// comes from the departures from that value, if there were enough of them to be normal.
func (f forecaster) steadyBand(past series) Band {
	const habit = 3
	level, left := heldLevel(past, f.lately(past).zeroShare() >= steadyShare)
	departures := left.values()
	band := Band{Expected: level, Reason: phrase.New("constant over %d periods", len(past))}

	var width float64
	if len(departures) >= habit {
		width = 3 * median(departures)
		if len(departures) >= 10 {
			width = max(width, 1.5*quantile(departures, 0.9))
		}
	}
	// A few outages must not make it look normal to lose most of the value.
	if level != 0 && 5*len(departures) < len(past) {
		width = min(width, material*math.Abs(level))
	}
	width *= f.stretch
	if len(departures) > 0 {
		band.Reason = phrase.New("steady in %d of %d periods", len(past)-len(departures), len(past))
		if f.counts && (level == 0 || median(departures) == 1) {
			width = max(width, 1)
		}
	}
	band.Lower, band.Upper = level-width, level+width
	// Large rises, or a few changes of level, must not make it look normal to fall far below every earlier value.
	if lowest := slices.Min(past.values()); lowest > smallCount || (lowest > 0 && !f.counts) {
		band.Lower = max(band.Lower, lowest*(1-f.stretch*material))
	}
	return band
}

// heldLevel returns the value that the series holds now, and the size of each
// departure from the value that it held at the time. If resting is true, the level is
// always 0, however long the series has other values.
func heldLevel(past series, resting bool) (level float64, departures series) {
	if !resting {
		level = median(past[:min(len(past), 5)].values())
	}
	run := 0
	for i, p := range past {
		if i > 0 && p.value == past[i-1].value {
			run++
		} else {
			run = 1
		}
		if p.value == level {
			continue
		}
		// A repeated value counts as one departure, however long it lasts.
		if run == 1 || resting {
			departures = append(departures, sample{p.age, min(math.Abs(p.value-level), math.MaxFloat64)})
		}
		isOutage := p.value == 0 && level > smallCount
		if run >= shiftRun && !resting && !isOutage {
			level = p.value
		}
	}
	return level, departures
}
