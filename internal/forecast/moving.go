package forecast

import (
	"fmt"
	"math"
	"strings"
)

const (
	// deviations is the least half-width of a band, in standard deviations.
	deviations = 3.0
	// material is the relative change below which an alarm is seldom wanted. Real
	// series have rare moves, such as holidays, that their daily noise does not predict.
	material = 0.27
	// calm is the half-width, in standard deviations, beyond which a change counts
	// although it is not material.
	calm = 12.0
)

// movingBand is the band of a series that changes from one period to the next.
func (f forecaster) movingBand(past series) Band {
	sc := scaleFor(past, f.counts)
	scaled := sc.apply(past)
	model := bestFit(scaled, f.rhythms)
	noise := f.noise(model)

	tolerated := sc.span(model.expected, material)
	if f.counts && sc.kind != linear {
		// Counting alone makes a value of n vary by the root of n.
		n := max(sc.from(model.expected), 1)
		tolerated = max(tolerated, sc.span(sc.to(n), deviations/math.Sqrt(n)))
	}
	width := max(deviations*noise, min(tolerated, calm*noise))
	below, above := max(width, tail(model.errors, -1)), max(width, tail(model.errors, 1))

	return Band{
		Lower:    sc.from(model.expected - f.stretch*below),
		Expected: sc.from(model.expected),
		Upper:    sc.from(model.expected + f.stretch*above),
		Reason:   model.describe(len(scaled), width),
	}
}

// noise is the standard deviation to expect of the next error.
func (f forecaster) noise(model fit) float64 {
	errors := model.errors
	noise := (deviation(errors) + deviation(errors.last(recent))) / 2

	// Some slots, such as nights or weekends, are noisier than the rest.
	if len(f.rhythms) > 0 {
		const prior = 12
		slot := errors.inTargetSlot(f.rhythms[0])
		weight := float64(len(slot)) / float64(len(slot)+prior)
		noise += weight * max(0, deviation(slot)-noise)
	}

	// Few errors give an unsure estimate, and the level drifts unseen during a gap.
	unsure := 1 + 3/float64(len(errors))
	gap := float64(errors[len(errors)-1].age - 1)
	return noise * unsure * math.Sqrt(1+gap*model.gain*model.gain)
}

// tail is the reach of the errors on one side, so that a series with a habit of
// spikes gets room for them without losing its guard against drops.
func tail(errors series, side float64) float64 {
	values := errors.values()
	for i := range values {
		values[i] *= side
	}
	return 1.5 * quantile(values, 0.93)
}

func (m fit) describe(periods int, width float64) string {
	parts := []string{"level"}
	if m.shift.age <= recent && math.Abs(m.shift.value) > width {
		parts[0] = "new level"
	}
	if m.slope > 0 {
		parts = append(parts, "rising trend")
	} else if m.slope < 0 {
		parts = append(parts, "falling trend")
	}
	if m.rhythm.length > 1 {
		parts = append(parts, m.rhythm.name+" rhythm")
	}
	if last := len(parts) - 1; last > 0 {
		parts = []string{strings.Join(parts[:last], ", "), parts[last]}
	}
	return fmt.Sprintf("%s over %d periods", strings.Join(parts, " and "), periods)
}
