package kinds

import (
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// added returns a strong rule that a run adds to those of the suite. It has no kind, and no weight in the score.
func (s *Suite) added(spec rules.Spec, described phrase.Text, info Kind) *Rule {
	spec.Description = described.String()
	spec.Strength = rules.Strong
	spec.Weight = zero
	spec.AllowNoData = true
	return &Rule{Spec: spec, Written: &spec, Info: &info, Suite: s, params: s.Params, described: described}
}

var noneFailed = expect.Metric("failed", expect.Equal(0))

// Finding returns an added rule that reads no rows. Its first metric is failed, and find gives them all when the
// rule is measured.
func (s *Suite) Finding(spec rules.Spec, described phrase.Text, find func() (Measurement, error)) *Rule {
	spec.Expect = noneFailed
	lower := func(*lowering) (*Lowered, error) {
		return &Lowered{metrics: func([]measure.Group) (Measurement, error) { return find() }}, nil
	}
	return s.added(spec, described, Kind{Family: Schema, Metrics: counters("failed"), lower: lower})
}
