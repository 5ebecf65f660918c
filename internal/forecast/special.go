package forecast

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/phrase"
)

const (
	// enoughPeers is the number of separate occasions from which a kind of day is forecast by its peers alone.
	enoughPeers = 3
	// fringe replaces calm around the highest and lowest peers, which are unusual already.
	fringe = 4.0
	// holidayShare is how much of a working day a holiday may keep, even if no earlier one was so quiet. It is
	// just over a half, so that a working day's value that is halved still fails.
	holidayShare = 0.52
)

// specialBand is the band of a holiday, a closed day, a worked weekend or a month end.
func (f forecaster) specialBand(ordinary series, d *days, peers series) Band {
	kind := d.kind(0)
	like := working
	if !kind.worked() && d.usualKind(0) == weekendDay {
		like = weekendDay
	}
	usual, _ := f.bandAs(like, ordinary, d)

	var band Band
	switch year := slices.IndexFunc(peers, func(p sample) bool { return p.age == d.anniversary() }); {
	case year >= 0:
		once := usual
		once.noise *= math.Sqrt2 // Last year's value had noise of its own.
		band = f.around(once, peers[year].value, calm)
	case occasions(peers) < enoughPeers:
		band = f.guess(usual, ordinary, d)
		band = f.withPeers(band, usual, kind, peers.values())
		if len(peers) > 0 {
			band.Expected = median(peers.values())
		}
	default:
		band = f.learnt(usual, kind, peers)
	}
	if kind == closedDay && (len(peers) == 0 || !usual.holds(median(peers.values()))) {
		band = band.including(0)
	}
	band.Reason = phrase.New("%s, from %d earlier and %s", phrase.Word(dayWords[kind]), len(peers), usual.Reason)
	return band
}

// occasions counts the runs of consecutive days, because one long holiday says little about the next.
func occasions(peers series) int {
	count := 0
	for i, p := range peers {
		if i == 0 || peers[i-1].age > p.age+1 {
			count++
		}
	}
	return count
}

// guess is the band of a kind of day about which little is known.
func (f forecaster) guess(usual estimate, ordinary series, d *days) Band {
	if d.kind(0) == monthEnd {
		return usual.Band
	}
	off, ok := f.bandAs(weekendDay, ordinary, d)
	switch {
	case d.kind(0) == workedWeekend:
		// It may be like any other weekend, but the loss of most of a working day must not pass.
		if usual.Lower > 0 {
			off.Lower = max(off.Lower, usual.Lower/2)
		}
		return usual.join(off.Band)
	case !ok && usual.moving: // Nothing shows how quiet a day off is.
		return usual.including(usual.Expected / 4)
	}
	return off.join(usual.Band)
}

// learnt is the band of a kind of day that has enough peers.
func (f forecaster) learnt(usual estimate, kind Day, peers series) Band {
	values := f.withoutFaults(usual, kind, peers.values())
	middle := median(values)
	isUsual := usual.Lower+usual.Expected <= 2*middle && 2*middle <= usual.Upper+usual.Expected
	if kind == monthEnd && isUsual { // Most series do not notice a month end.
		return usual.Band
	}
	if kind.worked() { // Such days are few, so their size is less certain than that of an ordinary day.
		f.material = material
	}
	return f.withPeers(f.around(usual, middle, calm), usual, kind, values)
}

// withPeers widens a band to include values like those of the peers.
func (f forecaster) withPeers(band Band, usual estimate, kind Day, values []float64) Band {
	// Holidays differ from each other. If one has been quiet, another may be quieter still.
	floor := holidayShare * usual.Expected
	hasFloor := kind == holiday && floor > 0 && len(values) > 0 && slices.Min(values) < usual.Lower
	if hasFloor {
		band.Lower = min(band.Lower, floor)
	}
	for _, v := range values {
		near := f.around(usual, v, fringe)
		if hasFloor { // The floor is a margin already. A peer gets its own only as far as it is below the floor.
			near.Lower = clamp(v-(floor-v), near.Lower, v)
		}
		band = band.join(near)
	}
	return band
}

// withoutFaults sorts at least three values, and drops the lowest or highest if it is far from all others. One
// fault among the peers must not make the same fault look normal.
func (f forecaster) withoutFaults(usual estimate, kind Day, values []float64) []float64 {
	slices.Sort(values)
	f.stretch = 2
	isFault := func(v, nearest float64) bool {
		isIgnoredHoliday := kind == holiday && usual.holds(v)
		return !isIgnoredHoliday && !f.around(usual, nearest, calm).holds(v)
	}
	first, last := 0, len(values)-1
	if isFault(values[first], values[first+1]) {
		first++
	}
	if isFault(values[last], values[last-1]) {
		last--
	}
	return values[first : last+1]
}
