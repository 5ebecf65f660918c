package past

import (
	"iter"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/drift"
	"github.com/assay/assay/internal/packed"
	"github.com/assay/assay/internal/phrase"
)

// archive contains one rule's stored values. There may be millions, so each is packed into a few bytes until its
// group is judged.
type archive struct {
	values  []byte
	origins packed.Labels[origin]
	metrics map[string]*archivedMetric
}

// origin is the data that the archived values of one run and type share.
type origin struct {
	businessTime time.Time
	order        int // of the run in the history
	typ          string
}

type archivedMetric struct {
	groups map[string][]archivedValue // oldest first, once the archive is sealed
	latest map[int64]int              // the order of the last run that measured it, by business time
}

// archivedValue is an offset into the values of an archive.
type archivedValue uint32

func newArchive() *archive { return &archive{metrics: map[string]*archivedMetric{}} }

func (a *archive) full() bool { return uint64(len(a.values)) > math.MaxUint32 }

func (a *archive) add(r history.Reading, order int) {
	if a.full() {
		return
	}
	m := a.metrics[r.Metric]
	if m == nil {
		m = &archivedMetric{groups: map[string][]archivedValue{}, latest: map[int64]int{}}
		a.metrics[r.Metric] = m
	}
	at := r.BusinessTime.Unix()
	m.latest[at] = max(m.latest[at], order)
	m.groups[r.Group] = append(m.groups[r.Group], archivedValue(len(a.values)))
	a.values = packed.Append(a.values, a.origins.Number(origin{r.BusinessTime.UTC(), order, r.Type}), r.Value)
}

func (a *archive) originOf(v archivedValue) *origin {
	entry, _ := packed.Next(a.values[v:])
	return &a.origins.Values()[entry.Label]
}

// seal keeps only each period's values from the latest run that measured them, and sorts them.
func (a *archive) seal() error {
	if a.full() {
		return phrase.Errorf("the baselines of one rule exceed 4 GiB; use fewer groups, or a shorter baseline")
	}
	for _, m := range a.metrics {
		for group, values := range m.groups {
			values = slices.DeleteFunc(values, func(v archivedValue) bool {
				o := a.originOf(v)
				return m.latest[o.businessTime.Unix()] != o.order
			})
			slices.SortFunc(values, func(v, w archivedValue) int { return a.originOf(v).order - a.originOf(w).order })
			m.groups[group] = slices.Clone(values) // drops the unused capacity
		}
	}
	return nil
}

// Past is the part of an archive that a rule reads in one period. The zero value is empty.
type Past struct {
	archive  *archive
	lookback *lookback
	state    accepted.State
}

// within yields those of a group's values that are in the lookback, oldest first.
func (p Past) within(values []archivedValue) iter.Seq[archivedValue] {
	return func(yield func(archivedValue) bool) {
		timeOf := func(v archivedValue) time.Time { return p.archive.originOf(v).businessTime }
		first := sort.Search(len(values), func(i int) bool { return !timeOf(values[i]).Before(p.lookback.from) })
		for _, v := range values[first:] {
			if t := timeOf(v); !t.Before(p.lookback.start) || (p.lookback.has(t) && !yield(v)) {
				return
			}
		}
	}
}

// Of returns the earlier values of a group's metrics, keyed by the current names of the metrics.
func (p Past) Of(group string, metrics kinds.Metrics) map[string][]expect.Point {
	if p.archive == nil {
		return nil
	}
	stored := map[string][]archivedValue{}
	for name, m := range p.archive.metrics {
		if values := slices.Collect(p.within(m.groups[group])); len(values) > 0 {
			stored[name] = values
		}
	}
	named := make(map[string][]expect.Point, len(stored))
	for name := range metrics {
		if spelling, ok := kinds.Spelling(stored, name); ok {
			named[name] = p.unpack(stored[spelling])
		}
	}
	return named
}

func (p Past) unpack(values []archivedValue) []expect.Point {
	unpacked := make([]expect.Point, len(values))
	for i, v := range values {
		entry, _ := packed.Next(p.archive.values[v:])
		o := p.archive.originOf(v)
		point := history.Point{Value: entry.Value(), Type: o.typ}
		unpacked[i] = expect.Point{Time: o.businessTime, Value: points.Value(point, p.lookback.start.Location())}
	}
	return unpacked
}

// Distributions returns the earlier distributions of a drift rule, oldest first, with the starts of their periods.
func (p Past) Distributions() (all []drift.Distribution, starts []time.Time) {
	if p.archive == nil || p.archive.metrics[kinds.DistributionMetric] == nil {
		return nil, nil
	}
	texts := map[time.Time]string{}
	for text, values := range p.archive.metrics[kinds.DistributionMetric].groups {
		for v := range p.within(values) {
			texts[p.archive.originOf(v).businessTime] = text
		}
	}
	for _, start := range slices.SortedFunc(maps.Keys(texts), time.Time.Compare) {
		if d, err := drift.Parse(texts[start]); err == nil {
			all = append(all, d)
			starts = append(starts, start.In(p.lookback.start.Location()))
		}
	}
	return all, starts
}

// Since returns the first period in which a group has a value, or the zero time.
func (p Past) Since(group string) (first time.Time) {
	for _, m := range p.archive.metrics {
		for v := range p.within(m.groups[group]) {
			if t := p.archive.originOf(v).businessTime; first.IsZero() || t.Before(first) {
				first = t
			}
			break
		}
	}
	return first
}

// Groups yields each stored key that has the given columns, in sorted order, with its decoded values.
func (p Past) Groups(columns []string) iter.Seq2[string, map[string]expect.Value] {
	found := map[string]bool{}
	if p.archive == nil {
		return groupKeys(found, columns)
	}
	for _, m := range p.archive.metrics {
		for group, values := range m.groups {
			for range p.within(values) {
				found[group] = true
				break
			}
		}
	}
	return groupKeys(found, columns)
}

func groupKeys[V any](groups map[string]V, columns []string) iter.Seq2[string, map[string]expect.Value] {
	return func(yield func(string, map[string]expect.Value) bool) {
		wanted := slices.Sorted(slices.Values(columns))
		for _, stored := range slices.Sorted(maps.Keys(groups)) {
			if key := points.Key(stored); slices.Equal(slices.Sorted(maps.Keys(key)), wanted) && !yield(stored, key) {
				return
			}
		}
	}
}
