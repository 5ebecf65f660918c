package verdict

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/status"
)

// vanishings is the state of a rule with groups. For each sizeable group that has vanished, Seen has the Unix time of
// its first period without rows, and its usual number of rows.
type vanishings struct {
	accepted.State
	start time.Time // of the period that is judged
}

func (j *judge) vanishings() vanishings {
	v := vanishings{accepted.State{Accepted: map[string]string{}, Seen: map[string]string{}}, j.Suite.Start}
	if j.WatchesGroups() {
		maps.Copy(v.Accepted, j.past.State().Accepted)
		maps.Copy(v.Seen, j.past.State().Seen)
	}
	return v
}

// of reports whether a group had vanished by the period that is judged.
func (v vanishings) of(group string) (since time.Time, rows float64, ok bool) {
	var seconds int64
	_, err := fmt.Sscan(v.Seen[group], &seconds, &rows)
	since = time.Unix(seconds, 0).In(v.start.Location())
	return since, rows, err == nil && !since.After(v.start)
}

func (v vanishings) isAccepted(group string) bool {
	_, _, ok := v.of(group)
	return ok && v.Accepted[group] != ""
}

// with adds the vanished groups that have the given columns to some keys, by their names in the history.
func (v vanishings) with(keys map[string]map[string]expect.Value, columns []string) map[string]map[string]expect.Value {
	for group := range v.Seen {
		key := points.Key(group)
		hasColumns := slices.Equal(slices.Sorted(maps.Keys(key)), slices.Sorted(slices.Values(columns)))
		if _, _, ok := v.of(group); ok && hasColumns {
			keys[group] = key
		}
	}
	return keys
}

// followVanishing keeps a sizeable group failed for as long as it has no rows, even when its baseline has become 0.
// It returns the usual number of rows of such a group.
func (g *grouping) followVanishing(m member, o *outcome) float64 {
	if !g.WatchesGroups() || g.Suite.IsClosed() {
		return 0
	}
	since, rows, hasVanished := g.vanished.of(m.name)
	switch {
	case hasVanished && !m.isAbsent:
		delete(g.vanished.Seen, m.name)
		delete(g.vanished.Accepted, m.name)
	case hasVanished:
		why := cause.New(reason.GroupVanished, cause.Details{"since": display.Period(since, g.Suite.Length.String())})
		o.decide(status.Failed, why)
		g.word(&o.Verdict)
		o.note(why)
		return rows
	case m.isAbsent && o.Reason == reason.NotMet && g.isSizeable(m) && g.vanished.Seen[m.name] == "":
		g.vanished.Seen[m.name] = fmt.Sprintf("%d %.0f", g.Suite.Start.Unix(), mean(m.past["value"]))
	}
	return 0
}

// isSizeable reports whether a group nearly always has rows, and enough of them that it is not absent by chance.
func (g *grouping) isSizeable(m member) bool {
	const fewestRows, regular, longPast = 10, 0.9, 14
	share := 0.05
	presence := g.presence(m, anyTime)
	if len(m.past["value"]) >= longPast {
		share = 0.01
		isAlike := func(t time.Time) bool { return g.place(t.In(g.Suite.Zone())).Slot == g.place(g.Suite.Start).Slot }
		presence = max(presence, g.presence(m, isAlike)) // A group may have rows only on working days.
	}
	return presence >= regular && mean(m.past["value"]) >= max(fewestRows, share*g.usualAll)
}
