package diagnose

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/segment"
	"github.com/assay/assay/rules"
)

// These limits bound the memory, whatever the number of rows.
const (
	mostAttributes = 10
	mostCells      = 100_000
)

var (
	errNotFinite = phrase.Errorf("a value is NaN, infinite or unreadable, so the segments cannot be added up")
	errUnpaired  = phrase.Errorf("the two tables differ in the columns of the segments, or have changed since the run")
)

// measureAll measures the attributes together. If they have too many combinations, it measures each alone first, and
// keeps those that explain the most.
func (i *inquiry) measureAll(by []attribute, q segment.Question, earlier []*run.Suite) (*cube, error) {
	rows, isKnown := i.result.Metrics["rows"].Float64()
	if !isKnown {
		rows = math.Inf(1)
	}
	limit := float64(min(mostCells, i.Suite.Limits.Groups))
	fits := func(by []attribute) bool {
		combinations := 1.0
		for _, a := range by {
			combinations *= float64(max(a.values, 1))
		}
		return len(by) <= mostAttributes && min(combinations, rows*float64(1+len(earlier))) <= limit
	}
	if fits(by) {
		if c, err := i.measure(by, earlier); !needsFewer(err) {
			return c, err
		}
	}
	evidence := map[string]float64{}
	var usable []attribute
	for _, a := range by {
		c, err := i.measure([]attribute{a}, earlier)
		if err != nil && !needsFewer(err) {
			return nil, err
		}
		if err == nil && len(c.by) == 1 {
			a.values = len(c.values[0])
			evidence[a.Name()] = segment.Evidence(q, c.cells, len(earlier))
			usable = append(usable, a)
		}
	}
	slices.SortStableFunc(usable, func(a, b attribute) int {
		return cmp.Compare(evidence[b.Name()], evidence[a.Name()])
	})
	var kept []attribute
	for _, a := range usable {
		if fits(append(kept, a)) {
			kept = append(kept, a)
		}
	}
	return i.measure(kept, earlier)
}

// needsFewer reports whether fewer attributes may avoid an error.
func needsFewer(err error) bool {
	return errors.Is(err, errUnpaired) || (err != nil && cause.Of(err).Reason == reason.LimitExceeded)
}

// measure fills a cube from the run's period and the earlier ones. It then drops the attributes that are of no use.
func (i *inquiry) measure(by []attribute, earlier []*run.Suite) (*cube, error) {
	c := newCube(by)
	if len(by) == 0 {
		return c, nil
	}
	attributes := lists.Map(by, func(a attribute) kinds.Attribute { return a.Attribute })
	periods := lists.Map(earlier, func(s *run.Suite) *run.Suite { return s.With(s.Rules[0].Breakdown(attributes)) })
	var shared *run.SharedScans
	if len(periods) > 1 && i.Suite.TimeColumn != "" {
		shared = run.ShareScans(i.ctx, periods)
	}
	originals := append(lists.Map(earlier, func(s *run.Suite) *run.Rule { return s.Rules[0] }), i.Rule)
	for n, s := range append(periods, i.Suite.With(i.Rule.Breakdown(attributes))) {
		if err := i.checkTime(); err != nil {
			return nil, err
		}
		isNow := n == len(earlier)
		if shared != nil && !isNow {
			shared.Answer(i.ctx, n)
		}
		groups, err := i.measurePeriod(s, originals[n], attributes)
		if err == nil {
			err = c.add(s.Zone(), groups, isNow)
		}
		if err != nil {
			return nil, err
		}
	}
	failed, _ := i.result.Metrics["failed"].Float64()
	if i.Rule.Kind == rules.KindSameRows && len(i.Rule.GroupBy) == 0 && c.now.Amount != failed {
		return nil, errUnpaired // A row whose groups differ is counted on each side.
	}
	return c.withoutUseless(len(earlier) > 0), nil
}

// measurePeriod measures a suite whose one rule is the breakdown of another.
func (i *inquiry) measurePeriod(s *run.Suite, original *run.Rule, by []kinds.Attribute) ([]kinds.Measurement, error) {
	var m kinds.Measured
	_ = s.Measure(i.ctx, func(_ int, measured kinds.Measured) { m = measured }) // The rule gets the same error.
	if m.Err != nil || original.Amount() != kinds.Listed {
		return m.Groups, m.Err
	}
	if _, err := s.Lowered(i.ctx, original); err != nil {
		return nil, err
	}
	columns := lists.Map(by, func(a kinds.Attribute) string { return a.Column })
	failing, err := s.CountFailing(i.ctx, original, measure.RowQuery{Columns: columns, Limit: mostCells})
	counts := map[string]int64{}
	for _, f := range failing {
		counts[expr.Identity(s.Zone(), f.Values...)] = f.Rows
	}
	for _, g := range m.Groups {
		rows, _ := g.Metrics["rows"].Int64() // Rows may have arrived between the statements.
		g.Metrics["amount"] = expect.ValueOf(min(counts[expr.Identity(s.Zone(), g.Key...)], rows))
	}
	return m.Groups, err
}
