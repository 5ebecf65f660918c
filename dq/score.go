package dq

import (
	"math/big"

	"github.com/assay/assay/rules"
)

// score is 100 less the percent of rows that failed, where the rule has one, and else all or nothing.
func (c *check) score() *float64 {
	r := c.result
	switch rate := r.Metrics["fail_rate"].Rat(); {
	case r.Status == StatusDisabled || r.Status == StatusNoData:
		return nil
	case r.Status == StatusError:
		return new(0.0)
	case rate != nil && c.Info.Main() == "failed":
		score, _ := rate.Sub(big.NewRat(1, 1), rate).Mul(rate, big.NewRat(100, 1)).Float64()
		return &score
	case r.Status == StatusFailed:
		return new(0.0)
	case c.Expect.IsZero():
		return nil
	}
	return new(100.0)
}

// weightedMean adds up exactly, so that rules which all score 100 have a mean of 100.
type weightedMean struct{ sum, weight big.Rat }

func (m *weightedMean) add(score, weight float64) {
	s, w := new(big.Rat).SetFloat64(score), new(big.Rat).SetFloat64(weight)
	m.sum.Add(&m.sum, s.Mul(s, w))
	m.weight.Add(&m.weight, w)
}

func (m *weightedMean) value() float64 {
	mean, _ := new(big.Rat).Quo(&m.sum, &m.weight).Float64()
	return mean
}

func scores(results []Result) (overall *float64, byDimension map[rules.Dimension]float64) {
	all, means := new(weightedMean), map[rules.Dimension]*weightedMean{}
	for _, r := range results {
		if r.Score == nil || r.Weight == 0 {
			continue
		}
		if means[r.Dimension] == nil {
			means[r.Dimension] = new(weightedMean)
		}
		all.add(*r.Score, r.Weight)
		means[r.Dimension].add(*r.Score, r.Weight)
	}
	if len(means) == 0 {
		return nil, nil
	}
	byDimension = map[rules.Dimension]float64{}
	for dimension, mean := range means {
		byDimension[dimension] = mean.value()
	}
	return new(all.value()), byDimension
}
