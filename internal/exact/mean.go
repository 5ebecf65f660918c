package exact

import (
	"math"
	"math/big"
)

// Mean is a weighted mean that is computed exactly, so that rules which all score 100 have a mean of 100.
type Mean struct{ sum, weight big.Rat }

// Add adds a value to the mean. It skips the value if the value or its weight is not finite.
func (m *Mean) Add(value, weight float64) {
	if v, w := new(big.Rat).SetFloat64(value), new(big.Rat).SetFloat64(weight); v != nil && w != nil {
		m.sum.Add(&m.sum, v.Mul(v, w))
		m.weight.Add(&m.weight, w)
	}
}

// Value returns the mean, or NaN if the total weight is 0.
func (m *Mean) Value() float64 {
	if m.weight.Sign() == 0 {
		return math.NaN()
	}
	mean, _ := new(big.Rat).Quo(&m.sum, &m.weight).Float64()
	return mean
}
