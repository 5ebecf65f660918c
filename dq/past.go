package dq

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/kinds"
	"github.com/assay/assay/internal/packed"
	"github.com/assay/assay/internal/points"
)

// archive is one rule's stored values. There may be millions, so each takes only a few bytes until
// its group is judged.
type archive struct {
	runs    []archivedRun
	places  map[int]int // in runs, by the order of the run in the history
	types   packed.Labels[string]
	metrics map[string]*archivedMetric
}

type archivedRun struct {
	businessTime time.Time
	order        int
	values       []byte
}

type archivedMetric struct {
	groups map[string][]archivedValue // oldest first, once the archive is sealed
	latest map[int64]int              // the order of the last run that measured it, by business time
}

// archivedValue is a place in the values of a run.
type archivedValue struct{ run, offset uint32 }

func newArchive() *archive {
	return &archive{places: map[int]int{}, metrics: map[string]*archivedMetric{}}
}

func (a *archive) add(r history.Reading, order int) {
	place, known := a.places[order]
	if !known {
		place = len(a.runs)
		a.places[order] = place
		a.runs = append(a.runs, archivedRun{businessTime: r.BusinessTime, order: order})
	}
	m := a.metrics[r.Metric]
	if m == nil {
		m = &archivedMetric{groups: map[string][]archivedValue{}, latest: map[int64]int{}}
		a.metrics[r.Metric] = m
	}
	run, at := &a.runs[place], r.BusinessTime.Unix()
	m.latest[at] = max(m.latest[at], order)
	m.groups[r.Group] = append(m.groups[r.Group], archivedValue{uint32(place), uint32(len(run.values))})
	run.values = packed.Append(run.values, a.types.Number(r.Type), r.Value)
}

// seal keeps each period's values from the latest run that measured them, and puts them in order.
func (a *archive) seal() {
	for _, m := range a.metrics {
		for group, values := range m.groups {
			values = slices.DeleteFunc(values, func(v archivedValue) bool {
				run := &a.runs[v.run]
				return m.latest[run.businessTime.Unix()] != run.order
			})
			slices.SortFunc(values, func(v, w archivedValue) int { return a.runs[v.run].order - a.runs[w.run].order })
			m.groups[group] = values
		}
	}
}

// past is the part of an archive that a rule reads in one period. The zero value is empty.
type past struct {
	archive  *archive
	lookback *lookback
}

// within gives those of a group's values that the lookback takes in, oldest first.
func (p past) within(values []archivedValue) iter.Seq[archivedValue] {
	return func(yield func(archivedValue) bool) {
		timeOf := func(v archivedValue) time.Time { return p.archive.runs[v.run].businessTime }
		first := sort.Search(len(values), func(i int) bool { return !timeOf(values[i]).Before(p.lookback.from) })
		for _, v := range values[first:] {
			if !timeOf(v).Before(p.lookback.start) || (p.lookback.has(timeOf(v)) && !yield(v)) {
				return
			}
		}
	}
}

// of gives a group's past under the names that its metrics have now.
func (p past) of(group string, metrics kinds.Metrics) map[string][]expect.Point {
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
		if spelling, ok := spelt(stored, name); ok {
			named[name] = p.unpack(stored[spelling])
		}
	}
	return named
}

func (p past) unpack(values []archivedValue) []expect.Point {
	unpacked := make([]expect.Point, len(values))
	for i, v := range values {
		run := &p.archive.runs[v.run]
		entry, _ := packed.Next(run.values[v.offset:])
		point := history.Point{Value: entry.Value(), Type: p.archive.types.Values()[entry.Label]}
		unpacked[i] = expect.Point{Time: run.businessTime, Value: points.Value(point, p.lookback.start.Location())}
	}
	return unpacked
}

// groups gives each stored key that has the given columns, in order, and the key read back.
func (p past) groups(columns []string) iter.Seq2[string, map[string]expect.Value] {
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
			if key := readKey(stored); slices.Equal(slices.Sorted(maps.Keys(key)), wanted) && !yield(stored, key) {
				return
			}
		}
	}
}

func readKey(stored string) map[string]expect.Value {
	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(stored))
	if decoder.UseNumber(); decoder.Decode(&fields) != nil {
		return nil
	}
	key := make(map[string]expect.Value, len(fields))
	for column, field := range fields {
		switch field := field.(type) {
		case json.Number:
			key[column], _ = expect.TypeNumber.Parse(field.String())
		case map[string]any:
			text, _ := hex.DecodeString(fmt.Sprint(field["hex"]))
			key[column] = expect.ValueOf(string(text))
		default:
			key[column] = expect.ValueOf(field)
		}
	}
	return key
}
