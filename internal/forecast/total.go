package forecast

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/phrase"
)

// isRunningTotal reports whether the series only grows, as the row count of a whole table does. A quiet day adds
// less to such a series, and the days after it stay lower for good.
func isRunningTotal(past series, d *days) bool {
	var rises, falls int
	for i, p := range past[1:] {
		switch before := past[i]; {
		case p.value > before.value:
			rises++
		case p.value == before.value:
		case !d.kindAt(p.age).ordinary() || !d.kindAt(before.age).ordinary():
			return false
		default:
			falls++
		}
	}
	return 5*rises >= len(past) && 20*falls <= rises
}

// onlyGrows reports whether the series has risen often, and has never fallen.
func onlyGrows(past series) bool {
	values := past.values()
	return slices.IsSorted(values) && len(slices.Compact(values)) > minSamples
}

// totalBand is the band that a running total has without a calendar, widened to include the last value plus
// what a day of the target's kind adds.
func (f forecaster) totalBand(past series, d *days) Band {
	band := f.band(past).Band
	var growth series
	isOrdinary := d.kind(0).ordinary()
	for i, p := range past[1:] {
		isOrdinary = isOrdinary && d.kindAt(p.age).ordinary() && d.kindAt(p.age+1).ordinary()
		added := p.value - past[i].value
		if d.openBetween(past[i].age, p.age) == 0 && added >= 0 && !math.IsInf(added, 0) {
			growth = append(growth, sample{p.age, added})
		}
	}
	if isOrdinary && d.kindAt(1).ordinary() || len(growth) < minSamples {
		return band
	}
	added, ok := f.dayBand(growth, d, func() []float64 { return d.sameClock(d.points(growth), false) })
	if !ok {
		return band
	}
	last := past[len(past)-1]
	periods := float64(1 + d.openBetween(last.age, 0))
	grown := Band{
		Lower:    last.value + max(0, added.Lower),
		Expected: last.value + periods*added.Expected,
		Upper:    last.value + periods*added.Upper,
		Reason:   phrase.New("running total that grows by: %s", added.Reason),
	}
	return grown.join(band)
}

// ageBand widens the band of a day off if the series is an age in seconds, as freshness is. If an age grows with
// the clock at weekends, it does so on a holiday too, however long that is.
func (f forecaster) ageBand(band Band, past series, d *days) Band {
	if d.kind(0).worked() {
		return band
	}
	var changes []float64
	for i, p := range past[1:] {
		if past[i].age == p.age+1 && d.kindAt(p.age) == weekendDay {
			changes = append(changes, p.value-past[i].value)
		}
	}
	const slack = 0.1
	step := f.step.Seconds()
	if math.Abs(quantile(changes, 0.25)-step) > slack*step || math.Abs(quantile(changes, 0.75)-step) > slack*step {
		return band
	}
	last := past[len(past)-1]
	band.Upper = max(band.Upper, last.value+(float64(last.age)+slack)*step)
	return band
}
