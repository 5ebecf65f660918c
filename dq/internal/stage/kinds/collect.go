package kinds

import (
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
)

// Metrics are what a rule measured, by name. An undefined one is NULL.
type Metrics = map[string]expect.Value

// Measurement is the metrics of one group, or of all the rule's rows.
type Measurement struct {
	Key     []expect.Value
	Metrics Metrics
	Notes   []expect.Cause
	// Suspect, if set, says why a metric is undefined for a reason other than missing data, which a suite may allow.
	Suspect reason.Code

	Distributions *Distributions    // of drift
	Columns       map[string]string // of schema_change: the declared type of each

	parts [][]measure.Group // the numbers of a group that may be pooled
}

// Measured is everything that was measured for one rule, or the error that prevented it.
type Measured struct {
	All        Measurement   // of all its rows
	Groups     []Measurement // in the order of their keys
	EmptyScope bool          // the suite's own scope has no rows, and the verdict depends on that
	Err        error
	// Pool combines some of the Groups. It is nil if they were read from the history.
	Pool func([]Measurement) (Measurement, error)
}

// measurement computes one Measurement. For each result, parts lists the groups to combine.
func (l *Lowered) measurement(parts [][]measure.Group) (Measurement, error) {
	numbers := make([]measure.Group, len(parts))
	for i, groups := range parts {
		numbers[i] = l.Job.Pool(i, groups...)
	}
	return l.metrics(numbers)
}

// Collect turns the results of the Job into metrics: those of all rows, and
// those of each group in the order of their keys.
func (l *Lowered) Collect(results []measure.Result) (all Measurement, groups []Measurement, err error) {
	notes := slices.Clone(l.notes)
	for _, r := range results {
		if r.Err != nil {
			return all, nil, r.Err
		}
		notes = append(notes, r.Notes...)
	}
	firstGuard := len(results) - len(l.guards)
	for i, g := range l.guards {
		found, err := g.check(results[firstGuard+i])
		if err != nil {
			return all, nil, err
		}
		notes = append(notes, found...)
	}
	if len(l.guards) > 0 && l.guards[len(l.guards)-1].refuses { // They found nothing that could change a metric.
		results = results[:firstGuard]
	}
	all, err = l.measurement(lists.Map(results, func(r measure.Result) []measure.Group { return r.Groups }))
	all.Notes = append(all.Notes, notes...)
	if len(results) > 0 && len(results[0].Groups) > 1 {
		l.rule.Info.dropOnlyPerGroup(all.Metrics)
	}
	if err != nil || len(l.rule.GroupBy) == 0 {
		return all, nil, err
	}
	l.results = len(results)
	groups, err = l.byGroup(results)
	for i := range groups {
		l.rule.AddShare(&groups[i], all)
	}
	return all, groups, err
}

// AddShare gives a group the metric share, if the kind has it. It copies the metrics only if they change.
func (r *Rule) AddShare(group *Measurement, all Measurement) {
	if !r.Info.hasMetric("share") {
		return
	}
	share := Quotient(group.Metrics["value"], all.Metrics["value"])
	if old, has := group.Metrics["share"]; !has || old != share {
		group.Metrics = maps.Clone(group.Metrics)
		group.Metrics["share"] = share
	}
}

func (l *Lowered) byGroup(results []measure.Result) ([]Measurement, error) {
	zone := l.rule.Suite.Zone()
	var keys [][]expect.Value
	var parts [][][]measure.Group
	places := map[string]int{}
	for i, r := range results {
		for _, g := range r.Groups {
			identity := expr.Identity(zone, g.Key...)
			at, known := places[identity]
			if !known {
				at = len(keys)
				places[identity] = at
				keys = append(keys, g.Key)
				parts = append(parts, make([][]measure.Group, len(results)))
			}
			parts[at][i] = append(parts[at][i], g)
		}
	}
	if limit := l.rule.Suite.Limits.Groups; len(keys) > limit {
		return nil, measure.TooManyGroups(limit)
	}
	groups := make([]Measurement, len(keys))
	for i, key := range keys {
		m, err := l.measurement(parts[i])
		if err != nil {
			return nil, err
		}
		groups[i] = m
		if !l.rule.PoolBelow.IsNull() {
			groups[i].parts = parts[i]
		}
		groups[i].Key = lists.Map(key, func(v expect.Value) expect.Value { return inZone(v, zone) })
	}
	slices.SortFunc(groups, func(a, b Measurement) int { return slices.CompareFunc(a.Key, b.Key, measure.Order) })
	return groups, nil
}

// inZone reads a zone-less time in the suite's zone, so that it is the same on every engine.
func inZone(v expect.Value, zone *time.Location) expect.Value {
	if v.Type() != expect.TypeTimestamp {
		return v
	}
	t, _ := v.Time(zone)
	return expect.ValueOf(t)
}

func number(n int64) expect.Value { return expect.ValueOf(n) }

// share returns part/whole, or NULL if whole is 0.
func share(part, whole int64) expect.Value {
	if whole == 0 {
		return expect.Value{}
	}
	return expect.ValueOf(big.NewRat(part, whole))
}

// Quotient returns a/b, or NULL if b is 0.
func Quotient(a, b expect.Value) expect.Value {
	return measure.Compute(func(x ...*big.Rat) *big.Rat {
		if x[1].Sign() == 0 {
			return nil
		}
		return x[0].Quo(x[0], x[1])
	}, a, b)
}
