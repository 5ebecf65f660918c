package forecast

import "math"

// scale is a transformation after which the noise of a series is about the same size at every level.
type scale struct {
	kind scaleKind
	lift float64 // added before a square root, to even out the noise of the smallest counts
	unit float64 // the largest magnitude; dividing by it prevents overflow
}

// smallCount is the size up to which a count can easily be 0 by chance.
const smallCount = 5

type scaleKind int

const (
	linear      scaleKind = iota // values of either sign
	squareRoot                   // small counts, and amounts that are often zero
	logarithmic                  // amounts that vary by a share of their size
)

func (f forecaster) scaleFor(past series) scale {
	var unit float64
	for _, p := range past {
		unit = max(unit, math.Abs(p.value))
	}
	if past.signed() {
		return scale{kind: linear, unit: unit}
	}
	positive := past.where(func(p sample) bool { return p.value > 0 })
	zeros := past.zeroShare()
	switch {
	case f.counts && quantile(positive.values(), 0.05) <= smallCount:
		return scale{kind: squareRoot, lift: 3.0 / 8, unit: unit}
	case zeros > 0.25, zeros > 0 && f.erratic(positive):
		return scale{kind: squareRoot, unit: unit}
	default:
		return scale{kind: logarithmic}
	}
}

// erratic reports whether positive values vary so much, apart from their rhythm, that a
// zero among them is due to chance and not to an outage.
func (f forecaster) erratic(positive series) bool {
	var changes []float64
	positive.pairs(longest(positive.shown(f.rhythms)), func(earlier, later float64) {
		changes = append(changes, math.Abs(math.Log(later)-math.Log(earlier)))
	})
	return median(changes) > 0.35
}

// apply transforms a series to the scale. The logarithmic scale is chosen only if zeros
// are outages, so it drops them.
func (sc scale) apply(past series) series {
	scaled := make(series, 0, len(past))
	for _, p := range past {
		if sc.kind != logarithmic || p.value > 0 {
			scaled = append(scaled, sample{p.age, sc.to(p.value)})
		}
	}
	return scaled
}

func (sc scale) to(v float64) float64 {
	switch sc.kind {
	case logarithmic:
		return math.Log(v)
	case squareRoot:
		return math.Sqrt((v + sc.lift) / sc.unit)
	default:
		return v / sc.unit
	}
}

func (sc scale) from(v float64) float64 {
	switch sc.kind {
	case logarithmic:
		v = math.Exp(v)
	case squareRoot:
		v = max(v, 0)
		v = v*v*sc.unit - sc.lift
	default:
		v *= sc.unit
	}
	return clamp(v, -math.MaxFloat64, math.MaxFloat64)
}

// span is the distance on the scale that a small relative change makes at a level.
func (sc scale) span(level, change float64) float64 {
	switch sc.kind {
	case logarithmic:
		return change
	case squareRoot:
		return change * math.Abs(level) / 2
	default:
		return change * math.Abs(level)
	}
}

// countingSpan is how far chance alone may take a count below a level on the
// scale. The root of a count has a standard deviation of a half at any size.
func (sc scale) countingSpan(level float64) float64 {
	const reach = deviations / 2
	switch sc.kind {
	case logarithmic:
		root := math.Sqrt(max(sc.from(level), smallCount))
		return -2 * math.Log(1-reach/root)
	case squareRoot:
		return reach / math.Sqrt(sc.unit)
	default:
		return 0
	}
}
