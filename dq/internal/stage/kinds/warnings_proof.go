package kinds

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// Above these limits a condition is assumed to be possible, so that the check stays fast.
const maxProofTerms, maxProofCases = 16, 2000

// CannotFail reports whether all data meets an expectation.
func (k *Kind) CannotFail(c expect.Condition) bool {
	return k.isNeverTrue(expect.Not(expect.Metric(k.Main(), c)))
}

// isNeverTrue reports whether no data can meet c. A test can change its outcome only at a bound, so it is
// enough to try each bound and the values around it. With a parameter, a time or a baseline, it reports false.
func (k *Kind) isNeverTrue(c expect.Condition) bool {
	terms := c.Terms()
	if len(terms) > maxProofTerms {
		return false
	}
	bounds := map[string][]*big.Rat{}
	durations := map[string]bool{}
	for _, t := range terms {
		metric := strings.ToLower(t.Metric)
		for _, bound := range t.Bounds {
			if bound.Rat() == nil {
				return false
			}
			bounds[metric] = append(bounds[metric], bound.Rat())
			durations[metric] = durations[metric] || bound.Type() == expect.TypeDuration
		}
		if t.Function != "" {
			return false
		}
	}
	cases := []Metrics{{}}
	for metric, own := range bounds {
		if metric == "pass_rate" || metric == "fail_rate" { // each limits the other
			own = withComplements(slices.Concat(bounds["pass_rate"], bounds["fail_rate"]))
		}
		values := k.valuesToTry(metric, own, durations[metric])
		if len(cases)*len(values) > maxProofCases {
			return false
		}
		cases = combine(cases, metric, values)
	}
	return !slices.ContainsFunc(cases, func(m Metrics) bool { return k.canMeasure(m) && !isFalse(c, m) })
}

func isFalse(c expect.Condition, m Metrics) bool {
	verdict, err := c.Judge(expect.Facts{Metrics: m})
	return err == nil && verdict.Outcome == expect.OutcomeFalse
}

func withComplements(rates []*big.Rat) []*big.Rat {
	complement := func(r *big.Rat) *big.Rat { return new(big.Rat).Sub(big.NewRat(1, 1), r) }
	return append(rates, lists.Map(rates, complement)...)
}

// valuesToTry returns a value of the metric at each bound, and in each interval between or beyond the bounds.
func (k *Kind) valuesToTry(metric string, bounds []*big.Rat, isDuration bool) (values []expect.Value) {
	zero, one := new(big.Rat), big.NewRat(1, 1)
	isCount := k.unitOf(metric) == Count
	isShare := k.JudgesRows() && k.unitOf(metric) == Rate
	bounds = append([]*big.Rat{zero, one}, bounds...)
	slices.SortFunc(bounds, (*big.Rat).Cmp)
	var points []*big.Rat
	for i, bound := range bounds {
		if isCount {
			bound = new(big.Rat).SetInt(new(big.Int).Div(bound.Num(), bound.Denom()))
		} else if i > 0 {
			sum := new(big.Rat).Add(bounds[i-1], bound)
			points = append(points, sum.Quo(sum, big.NewRat(2, 1)))
		}
		points = append(points, new(big.Rat).Sub(bound, one), bound, new(big.Rat).Add(bound, one))
	}
	for _, point := range points {
		if ((isCount || isShare) && point.Sign() < 0) || (isShare && point.Cmp(one) > 0) {
			continue
		}
		v := expect.ValueOf(point)
		if isDuration {
			v, _ = expect.TypeDuration.Parse(point.FloatString(9)) // if it is out of range, NULL proves nothing
		}
		if !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

func combine(cases []Metrics, metric string, values []expect.Value) (combined []Metrics) {
	for _, base := range cases {
		for _, v := range values {
			m := maps.Clone(base)
			m[metric] = v
			combined = append(combined, m)
		}
	}
	return combined
}

// canMeasure reports whether the counts and rates of rows agree with each other. Skipped rows are in neither rate.
func (k *Kind) canMeasure(m Metrics) bool {
	failed, failRate, passRate := m["failed"].Rat(), m["fail_rate"].Rat(), m["pass_rate"].Rat()
	one := big.NewRat(1, 1)
	switch {
	case !k.JudgesRows():
		return true
	case failed != nil && failRate != nil && failed.Sign() != failRate.Sign():
		return false
	case failed != nil && passRate != nil && failed.Sign() > 0 && passRate.Cmp(one) == 0:
		return false
	}
	return failRate == nil || passRate == nil || new(big.Rat).Add(failRate, passRate).Cmp(one) <= 0
}
