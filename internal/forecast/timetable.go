package forecast

import (
	"math"
	"slices"

	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// timetable returns the rhythm of a series that follows a fixed timetable: it
// repeats the last cycle far more often than the last period.
func (f forecaster) timetable(past series) (rhythm, bool) {
	changeShare := func(lag int) float64 {
		var changes, all float64
		past.pairs(lag, func(earlier, later float64) {
			all++
			if earlier != later {
				changes++
			}
		})
		if all == 0 {
			return 1
		}
		return changes / all
	}
	var best rhythm
	least := min(changeShare(1)/2, 1-steadyShare)
	for _, r := range past.shown(f.rhythms) {
		if share := changeShare(r.length); share < least {
			best = r
			least = share / 2
		}
	}
	return best, best.length > 0 && f.steady(past.inTargetSlot(best))
}

// timetableBand is the steady band of the target's slot. If all slots have moved, it moves with them. Otherwise
// each slot would need three cycles to learn the new level.
func (f forecaster) timetableBand(past series, r rhythm) Band {
	own := past.inTargetSlot(r)
	band := f.steadyBand(own)
	moves := latestMoves(past, r)
	if len(moves) == 0 || band.Expected <= 0 {
		return band
	}
	ratio := median(lists.Map(moves, func(m move) float64 { return m.value / m.held }))
	difference := median(lists.Map(moves, func(m move) float64 { return m.value - m.held }))
	scaled := band.Expected * ratio
	guesses := []float64{scaled, max(band.Expected+difference, scaled/2)} // A small slot cannot lose as much as others.
	last := own[len(own)-1]
	if slices.ContainsFunc(moves, func(m move) bool { return m.age == last.age }) {
		guesses = []float64{last.value}
	}
	moved := Band{
		Lower:    slices.Min(guesses) * band.Lower / band.Expected,
		Expected: guesses[0],
		Upper:    slices.Max(guesses) * band.Upper / band.Expected,
		Reason:   phrase.New("new level and %s over %d periods", phrase.Word(r.name), len(past)),
	}
	mayBeTemporary := len(moves) < 2*shiftRun+1
	hasStayed := last.age < moves[len(moves)-1].age && last.value == band.Expected
	if mayBeTemporary || hasStayed {
		return moved.join(band)
	}
	return moved
}

// move is a sample that differs from the value that its slot held before it.
type move struct {
	sample
	held float64
}

// latestMoves lists the moves of the current change of level, latest first. A change begins with shiftRun moves in a
// row in one direction, and ends with as many other samples. A zero is an outage, and no move.
func latestMoves(past series, r rhythm) []move {
	for _, direction := range []float64{1, -1} {
		var moves []move
		var run, others int
		hasBegun := false
		for i := len(past) - 1; i >= 0 && others < shiftRun; i-- {
			p := past[i]
			held, _ := heldLevel(past[:i].where(func(q sample) bool { return (q.age-p.age)%r.length == 0 }), false)
			if held > 0 && p.value > 0 && (p.value-held)*direction > 0 && !math.IsInf(p.value/held, 0) {
				moves = append(moves, move{p, held})
				run, others = run+1, 0
			} else {
				run, others = 0, others+1
			}
			hasBegun = hasBegun || run == shiftRun
		}
		if hasBegun {
			return moves
		}
	}
	return nil
}
