package historytest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/history"
)

// longStart is shared by two names, because some engines compare only the start of a text when they group by it.
var longStart = strings.Repeat("é", 600)

// dice make a history and queries from so few names that most of them meet.
type dice struct {
	*rand.Rand
	names []string
}

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) name() string { return d.pick(d.names...) }

func (d dice) some() (names []string) {
	for range d.IntN(3) {
		names = append(names, d.name())
	}
	return names
}

// sometimes returns the value one time in five, and otherwise the zero value.
func sometimes[T any](d dice, value T) (zero T) {
	if d.IntN(5) == 0 {
		return value
	}
	return zero
}

func (d dice) status() string {
	return d.pick("passed", "passed", "passed", "warned", "failed", "no_data", "error", "disabled")
}

func (d dice) run(id int) history.Run {
	r := history.Run{
		ID: strconv.Itoa(id), Key: history.Key{Suite: d.name(), Series: sometimes(d, "eu"), Period: "1d"},
		BusinessTime: day(1 + d.IntN(4)), Started: day(5).Add(time.Duration(id) * time.Second), Zone: "UTC",
		Trigger: d.pick("manual", "manual", "scheduled", "trial"), RolledBack: sometimes(d, true),
		Status: d.pick("passed", "warned", "blocked"), Table: d.name(), Tags: d.some(),
		Owner: d.name(), Source: sometimes(d, "lake"), Batch: sometimes(d, "nightly"),
	}
	if r.Series != "" {
		r.BusinessTime, r.Zone = r.BusinessTime.Add(-13*time.Hour), "+13:00"
	}
	for _, i := range d.Perm(len(d.names))[:d.IntN(len(d.names))] {
		labels := history.Labels{Owner: sometimes(d, d.name()), Columns: d.some(), Tags: sometimes(d, d.some())}
		definition, _ := json.Marshal(labels)
		r.Results = append(r.Results, history.Result{
			Rule: d.names[i], Status: d.status(), Strength: d.pick("strong", "weak"),
			Dimension: d.pick("validity", "accuracy"), Message: r.ID, Definition: string(definition),
		})
	}
	return r
}

func (d dice) filter() history.Filter {
	all := []history.Filter{
		{Suites: d.some()}, {Series: new("eu")}, {Period: "1d"}, {Table: d.name()}, {Source: new("")},
		{Batch: "nightly"}, {Triggers: []string{"manual"}}, {Owner: d.name()}, {Tag: d.name()}, {Rule: d.name()},
		{Column: d.name()}, {Dimension: "validity"}, {Statuses: []string{"passed", "blocked", "failed"}},
		{Alerted: true}, {Owner: d.name(), Tag: d.name()}, {Tag: d.name(), Statuses: []string{"warned"}},
	}
	f := all[d.IntN(len(all))]
	f.From, f.ToDay = sometimes(d, day(2)), sometimes(d, "2026-01-03")
	f.LatestPerPeriod, f.LatestPerKey = sometimes(d, true), sometimes(d, true)
	return f
}

func (d dice) groupings() (list []history.Grouping) {
	for range d.IntN(4) {
		by := d.pick("day", "suite", "table", "owner", "tag", "dimension", "column", "rule")
		list = append(list, history.Grouping(by))
	}
	return list
}

func texts[T any](items []T) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = strings.ReplaceAll(fmt.Sprintf("%+v", item), longStart, "…")
	}
	return all
}

func checkAnyQuery(t *trial) {
	if _, ok := t.store.(history.QueryStore); !ok {
		return // Its lists and totals are made as those of the store in memory are.
	}
	d := dice{rand.New(rand.NewPCG(1, 2)), []string{"a", "A ", longStart + "x", longStart + "y"}}
	reference := &trial{t.TB, history.NewMemory(), t.promise}
	const runs = 48
	for id := range runs {
		run := d.run(id)
		alert := history.Alert{RunID: run.ID, Rule: d.name(), MessageID: "m", Time: run.Started}
		for _, each := range []*trial{t, reference} {
			each.saveWhole(run)
			each.ok("RecordAlerts", history.RecordAlerts(t.Context(), each.store, alert))
		}
	}
	compare := func(times int) {
		for i := 0; i < times && !t.Failed(); i++ {
			f, by, size := d.filter(), d.groupings(), 9+d.IntN(40)
			query := fmt.Sprint(texts([]any{f, by}))
			same(t, "ListRuns"+query, texts(t.listRuns(f, size)), texts(reference.listRuns(f, runs)))
			same(t, "ListResults"+query, texts(t.listResults(f, size)), texts(reference.listResults(f, 4*runs)))
			same(t, "Totals"+query, texts(t.totals(f, by...)), texts(reference.totals(f, by...)))
		}
	}
	compare(30)
	at := day(5).Add(runs * time.Second * 3 / 4)
	for _, each := range []*trial{t, reference} {
		each.ok("RecordRenames", history.RecordRenames(t.Context(), each.store,
			history.Rename{Suite: "a", Rule: "b", Former: "a", Time: at},
			history.Rename{Suite: "A ", Former: "a", Time: at},
			history.Rename{Suite: "A ", Rule: "c", Former: "b", Time: at}))
	}
	d.names = append(d.names, "c")
	compare(15)
}
