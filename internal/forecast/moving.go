package forecast

import (
	"math"

	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

const (
	// deviations is the minimum half-width of a band, in standard deviations.
	deviations = 3.0
	// logDeviations replaces deviations on the logarithmic scale. There it matters only for
	// noisy series, in which a wider band would let a halved value pass.
	logDeviations = 2.4
	// material is the relative change below which an alarm is rarely wanted. Real series have
	// rare changes, such as holidays, that their daily noise does not predict.
	material = 0.25
	// materialWithHolidays replaces material if a calendar explains the holidays.
	materialWithHolidays = 0.2
	// calm is the half-width, in standard deviations, beyond which a change raises an alarm
	// even if it is smaller than material.
	calm = 12.0
)

// estimate is a band, and the noise from which its width was made.
type estimate struct {
	Band
	moving bool // false if the series has no everyday noise
	scale  scale
	noise  float64
}

// movingBand is the band of a series that changes from one period to the next.
func (f forecaster) movingBand(past series) estimate {
	sc := f.scaleFor(past)
	scaled := sc.apply(past)
	model := bestFit(scaled, f.rhythms)
	model.expected -= model.slope * float64(f.lead)
	model.usual -= model.slope * float64(f.lead)
	e := estimate{moving: true, scale: sc, noise: f.noise(model)}
	width := f.width(e, model.expected, calm)

	// A return to the usual level after a temporary change must not raise an alarm.
	e.Band = Band{
		Lower:    sc.from(min(model.expected-width, model.usual-width/2)),
		Expected: sc.from(model.expected),
		Upper:    sc.from(max(model.expected+width, model.usual+width/2)),
		Reason:   model.describe(len(scaled), width),
	}
	return e
}

// width returns the half-width of a band at a level on the scale. To tolerate a material change,
// it grows to at most the given number of standard deviations.
func (f forecaster) width(e estimate, level, most float64) float64 {
	tolerated := e.scale.span(level, f.material)
	if f.counts {
		tolerated = max(tolerated, e.scale.countingSpan(level))
	}
	least := deviations
	if e.scale.kind == logarithmic {
		least = logDeviations
	}
	return f.stretch * max(least*e.noise, min(tolerated, most*e.noise))
}

// around returns the band that the series of e would have if it were expected at another value.
func (f forecaster) around(e estimate, value, most float64) Band {
	band := Band{Lower: value, Expected: value, Upper: value}
	if !e.moving {
		reach := e.Upper - e.Expected
		return band.join(Band{Lower: value - reach, Upper: value + reach})
	}
	if value > 0 || e.scale.kind == linear {
		level := e.scale.to(value)
		width := f.width(e, level, most)
		band = band.join(Band{Lower: e.scale.from(level - width), Upper: e.scale.from(level + width)})
	}
	if f.counts && value >= 0 && value <= 4*smallCount { // The scale may have been chosen for larger counts.
		small := scale{kind: squareRoot, lift: 3.0 / 8, unit: 1}
		level := small.to(value)
		width := f.stretch * small.countingSpan(level)
		band = band.join(Band{Lower: small.from(level - width), Upper: small.from(level + width)})
	}
	return band
}

// noise returns the expected standard deviation of the next error.
func (f forecaster) noise(model fit) float64 {
	errors := model.errors
	noise := (deviation(errors) + deviation(errors.last(recent))) / 2

	// Some slots, such as nights or weekends, are noisier than the rest. A slot
	// has few errors, so its own noise is used only if it is too high to be due to chance.
	if len(f.rhythms) > 0 {
		if slot := errors.inTargetSlot(f.rhythms[0]); len(slot) >= 4 {
			chance := 1 + 2/math.Sqrt(float64(len(slot)))
			if own := deviation(slot); own > chance*noise {
				noise = (noise + own) / 2
			}
		}
	}

	// Few errors give an uncertain estimate, and the level can drift during a gap in the data.
	unsure := 1 + 3/float64(len(errors))
	gap := float64(errors[len(errors)-1].age - 1 - f.lead - f.skipped)
	return noise * unsure * math.Sqrt(1+gap*model.gain*model.gain)
}

func (m fit) describe(periods int, width float64) phrase.Text {
	words := []phrase.Format{"forecast|level"}
	if m.shift.age <= recent && math.Abs(m.shift.value) > width {
		words[0] = "new level"
	}
	if m.slope > 0 {
		words = append(words, "rising trend")
	} else if m.slope < 0 {
		words = append(words, "falling trend")
	}
	if m.rhythm.length > 1 {
		words = append(words, m.rhythm.name)
	}
	parts := lists.Map(words, phrase.Word)
	last := len(parts) - 1
	parts = []phrase.Text{phrase.Join(parts[:last], phrase.Word("list|, ")), parts[last]}
	return phrase.New("%s over %d periods", phrase.Join(parts, phrase.Word(" and ")), periods)
}
