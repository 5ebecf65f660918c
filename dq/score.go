package dq

import (
	"math/big"

	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/rules"
)

// score is 100 less the percent of offending rows, where the rule has one, and else all or nothing.
func (c *check) score() *float64 {
	r := c.result
	rate := r.Metrics["fail_rate"].Rat()
	if c.CapsPasses() {
		rate = r.Metrics["pass_rate"].Rat()
	}
	switch {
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

func scores(results []Result) (overall *float64, byDimension map[rules.Dimension]float64) {
	all, means := new(exact.Mean), map[rules.Dimension]*exact.Mean{}
	for _, r := range results {
		if r.Score == nil || r.Weight == 0 {
			continue
		}
		if means[r.Dimension] == nil {
			means[r.Dimension] = new(exact.Mean)
		}
		all.Add(*r.Score, r.Weight)
		means[r.Dimension].Add(*r.Score, r.Weight)
	}
	if len(means) == 0 {
		return nil, nil
	}
	byDimension = map[rules.Dimension]float64{}
	for dimension, mean := range means {
		byDimension[dimension] = mean.Value()
	}
	return new(all.Value()), byDimension
}
