package forecast

import (
	"math"
	"slices"
	"time"

	"github.com/assay/assay/internal/phrase"
)

// makeup counts the days of a week or a month.
type makeup struct{ worked, off, monthEnds float64 }

// weights say what a day off is worth, and what a month end adds, in working days.
type weights struct{ off, monthEnd float64 }

// of returns the size of a period. It is never 0, so that values can be divided by it.
func (w weights) of(m makeup) float64 {
	return max(m.worked+w.off*m.off+w.monthEnd*m.monthEnds, 0.1)
}

func makeupOf(in Input, age int) makeup {
	year, mon, date := in.At.Date()
	length := int(in.Step / day)
	if in.Step == month {
		mon -= time.Month(age)
		length = time.Date(year, mon+1, 0, 0, 0, 0, 0, time.UTC).Day()
	} else {
		date -= age * length
	}
	var m makeup
	for i := range length {
		kind := in.DayOf(time.Date(year, mon, date+i, 12, 0, 0, 0, in.At.Location()))
		if kind.worked() {
			m.worked++
		} else {
			m.off++
		}
		if kind == monthEnd {
			m.monthEnds++
		}
	}
	return m
}

// weightedBand is the band of a week or a month. If the series follows the number of worked days, it forecasts
// the value for one such day.
func (f forecaster) weightedBand(in Input, past series) Band {
	if in.Rate || past.signed() {
		return f.band(past).Band
	}
	target := makeupOf(in, 0)
	makeups := make([]makeup, len(past))
	for i, p := range past {
		makeups[i] = makeupOf(in, p.age)
	}
	w, ok := bestWeights(past, makeups)
	var band Band
	if ok {
		resized := slices.Clone(past)
		for i := range resized {
			resized[i].value = min(resized[i].value*(w.of(target)/w.of(makeups[i])), math.MaxFloat64)
		}
		band = f.band(resized).Band
		band.Reason = phrase.New("%.0f worked days, from %s", target.worked, band.Reason)
	} else {
		band = f.band(past).Band
	}
	if target.worked == 0 && ok {
		band.Lower = 0
	}

	// The first holiday may or may not matter.
	seen := makeups[0].worked
	hasVaried := slices.ContainsFunc(makeups, func(m makeup) bool { return m.worked != seen })
	if seen > 0 && seen != target.worked && !hasVaried {
		share := target.worked / seen
		band = band.join(Band{Lower: share * band.Lower, Upper: share * band.Upper})
	}
	return band
}

// bestWeights returns the weights that make the series smoothest. It reports false if they do not clearly help.
func bestWeights(past series, makeups []makeup) (best weights, ok bool) {
	roughness := func(size func(makeup) float64) float64 {
		var sum float64
		for i := 1; i < len(past); i++ {
			before, after := past[i-1].value/size(makeups[i-1]), past[i].value/size(makeups[i])
			if before != after {
				sum += math.Abs(after-before) / max(after, before)
			}
		}
		return sum
	}
	const clearly = 0.8
	least := clearly * roughness(func(makeup) float64 { return 1 })
	for _, off := range [...]float64{0, 0.1, 0.2, 0.35, 0.5, 0.7, 1, 1.5, 2.5} {
		for _, extra := range [...]float64{0, 0.5, 1, 2, 4} {
			w := weights{off, extra}
			if r := roughness(w.of); r < least {
				best, least, ok = w, r, true
			}
		}
	}
	return best, ok
}
