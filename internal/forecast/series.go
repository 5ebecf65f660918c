package forecast

import (
	"math"
	"slices"
)

// sample is a value from age periods before the one to forecast.
type sample struct {
	age   int
	value float64
}

// series holds samples of distinct ages, oldest first.
type series []sample

func (s series) values() []float64 {
	values := make([]float64, len(s))
	for i, p := range s {
		values[i] = p.value
	}
	return values
}

func (s series) last(n int) series { return s[max(0, len(s)-n):] }

func (s series) where(keep func(sample) bool) series {
	return slices.DeleteFunc(slices.Clone(s), func(p sample) bool { return !keep(p) })
}

// inTargetSlot returns the samples that are whole cycles before the forecast.
func (s series) inTargetSlot(r rhythm) series {
	return s.where(func(p sample) bool { return p.age%r.length == 0 })
}

// shown returns the rhythms that the series is long enough to learn.
func (s series) shown(rhythms []rhythm) []rhythm {
	return slices.DeleteFunc(slices.Clone(rhythms), func(r rhythm) bool { return len(s.inTargetSlot(r)) < 2 })
}

func (s series) whole() bool {
	return !slices.ContainsFunc(s, func(p sample) bool { return p.value != math.Trunc(p.value) })
}

func (s series) signed() bool {
	return slices.ContainsFunc(s, func(p sample) bool { return p.value < 0 })
}

func (s series) zeroShare() float64 {
	zeros := 0
	for _, p := range s {
		if p.value == 0 {
			zeros++
		}
	}
	return float64(zeros) / float64(len(s))
}

// pairs calls visit for every two samples that are lag periods apart.
func (s series) pairs(lag int, visit func(earlier, later float64)) {
	i := 0
	for _, p := range s {
		for s[i].age > p.age+lag {
			i++
		}
		if s[i].age == p.age+lag {
			visit(s[i].value, p.value)
		}
	}
}

// quantile sorts values in place and interpolates. It is 0 for no values.
func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	whole, part := math.Modf(q * float64(len(values)-1))
	i := int(whole)
	if part == 0 || values[i] == values[i+1] {
		return values[i]
	}
	return values[i]*(1-part) + values[i+1]*part
}

func median(values []float64) float64 { return quantile(values, 0.5) }

// deviation estimates the standard deviation of errors around 0 from their
// median size, which ignores outliers. Small counts have many ties, which can make the
// median 0, so the result is at least a share of the upper quartile.
func deviation(errors series) float64 {
	sizes := errors.values()
	for i, e := range sizes {
		sizes[i] = math.Abs(e)
	}
	return max(1.4826*median(sizes), 0.6*quantile(sizes, 0.75))
}

func clamp(v, lowest, highest float64) float64 { return max(lowest, min(v, highest)) }
