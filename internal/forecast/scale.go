package forecast

import "math"

// scale is the axis on which a series' noise is about the same size at every level.
type scale struct {
	kind scaleKind
	unit float64 // the largest magnitude; dividing by it rules out overflow
}

type scaleKind int

const (
	linear      scaleKind = iota // values of either sign
	squareRoot                   // small counts, and amounts that are often zero
	logarithmic                  // amounts that vary by a share of their size
)

func scaleFor(past series, counts bool) scale {
	var unit float64
	for _, p := range past {
		unit = max(unit, math.Abs(p.value))
	}
	if past.signed() {
		return scale{linear, unit}
	}
	positive := past.where(func(p sample) bool { return p.value > 0 }).values()
	smallest, zeros := quantile(positive, 0), past.zeroShare()
	nearsZero := zeros > 0 && 3*smallest <= median(positive)
	if counts {
		nearsZero = quantile(positive, 0.05) <= 5
	}
	if nearsZero || zeros > 0.2 {
		return scale{squareRoot, unit}
	}
	return scale{logarithmic, unit}
}

// apply moves a series onto the scale. The logarithmic one is chosen only where
// zeros are outages, and drops them.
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
		return math.Sqrt(v / sc.unit)
	default:
		return v / sc.unit
	}
}

func (sc scale) from(v float64) float64 {
	switch sc.kind {
	case logarithmic:
		return math.Exp(v)
	case squareRoot:
		v = max(v, 0)
		return v * v * sc.unit
	default:
		return v * sc.unit
	}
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
