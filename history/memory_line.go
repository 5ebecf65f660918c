package history

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/assay/assay/internal/packed"
)

// line holds the runs of one [Key] in memory.
type line struct {
	runs   []*keptRun // in the order of compareRuns
	labels packed.Labels[label]
}

// label is a [Point] without its value. Runs repeat the same labels, so a line stores each label once.
type label struct{ rule, group, sample, metric, typ string }

// keptRun is a run with its points packed. It never changes.
type keptRun struct {
	Run
	saved  int    // its position in the order of saving
	points []byte // each has the XOR of its label's number and the one before, which mostly fits in a byte
}

func compareRuns(a, b *keptRun) int {
	return cmp.Or(a.BusinessTime.Compare(b.BusinessTime), a.Started.Compare(b.Started), a.saved-b.saved)
}

func (l *line) add(run Run, saved int) {
	kept := &keptRun{Run: run.withoutPoints(), saved: saved}
	kept.BusinessTime, kept.Started, kept.Finished = stored(run.BusinessTime), stored(run.Started), stored(run.Finished)
	l.labels.Reserve(len(run.Points))
	previous := 0
	for _, p := range run.Points {
		number := l.labels.Number(label{p.Rule, p.Group, p.Sample, p.Metric, p.Type})
		kept.points = packed.Append(kept.points, number^previous, p.Value)
		previous = number
	}
	kept.points = slices.Clone(kept.points) // frees the spare capacity
	at, _ := slices.BinarySearchFunc(l.runs, kept, compareRuns)
	l.runs = slices.Insert(l.runs, at, kept)
}

func firstFrom(runs []*keptRun, t time.Time) int {
	return sort.Search(len(runs), func(i int) bool { return !runs[i].BusinessTime.Before(stored(t)) })
}

func firstAfter(runs []*keptRun, t time.Time) int {
	return sort.Search(len(runs), func(i int) bool { return runs[i].BusinessTime.After(t) })
}

// during narrows runs to a range of business times. A zero time means no bound.
func during(runs []*keptRun, from, to time.Time) []*keptRun {
	if !to.IsZero() {
		runs = runs[:firstAfter(runs, to)]
	}
	return runs[firstFrom(runs, from):]
}

// latest lists the runs that a query selects, latest first and up to its limit. The line may be nil.
func (l *line) latest(q RunQuery) []*keptRun {
	if l == nil {
		return nil
	}
	var found []*keptRun
	for _, r := range slices.Backward(during(l.runs, q.From, q.To)) {
		if q.Limit > 0 && len(found) == q.Limit {
			break
		}
		tagged := q.Tag == "" || slices.Contains(r.Tags, q.Tag)
		if tagged && oneOf(q.Statuses, r.Status) && oneOf(q.Triggers, r.Trigger) {
			found = append(found, r)
		}
	}
	return found
}

func (r *keptRun) eachReading(labels []label, wanted func(label) bool, visit func(Reading)) {
	statuses := make(map[string]string, len(r.Results))
	for _, result := range r.Results {
		statuses[result.Rule] = result.Status
	}
	for rest, number := r.points, 0; len(rest) > 0; {
		var entry packed.Entry
		entry, rest = packed.Next(rest)
		number ^= entry.Label
		if l := labels[number]; wanted(l) {
			point := Point{l.rule, l.group, l.sample, l.metric, entry.Value(), l.typ}
			visit(Reading{point, r.ID, r.BusinessTime, r.Trigger, r.RolledBack, statuses[l.rule]})
		}
	}
}

// prune deletes and returns the runs before a business time. It packs the other runs again, which frees
// the labels of groups that no longer occur.
func (l *line) prune(before time.Time) (deleted []*keptRun) {
	n := firstFrom(l.runs, before)
	if n == 0 {
		return nil
	}
	old := *l
	*l = line{}
	for _, r := range old.runs[n:] {
		run := r.Run
		r.eachReading(old.labels.Values(), func(label) bool { return true }, func(reading Reading) {
			run.Points = append(run.Points, reading.Point)
		})
		l.add(run, r.saved)
	}
	return old.runs[:n]
}
