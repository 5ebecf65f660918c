package dq

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/kinds"
	"github.com/assay/assay/internal/points"
)

// past is a rule's earlier values, by group and then by metric, oldest first.
type past map[string]map[string][]expect.Point

// of gives a group's past under the names that its metrics have now.
func (p past) of(group string, metrics kinds.Metrics) map[string][]expect.Point {
	if len(p[group]) == 0 {
		return nil
	}
	named := make(map[string][]expect.Point, len(p[group]))
	for name := range metrics {
		if stored, ok := spelt(p[group], name); ok {
			named[name] = p[group][stored]
		}
	}
	return named
}

// groups gives each stored key that has the given columns, in order, and the key read back.
func (p past) groups(columns []string) iter.Seq2[string, map[string]expect.Value] {
	return func(yield func(string, map[string]expect.Value) bool) {
		wanted := slices.Sorted(slices.Values(columns))
		for _, stored := range slices.Sorted(maps.Keys(p)) {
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

// lookback is the earlier periods that a rule reads, by their Unix time.
type lookback map[int64]bool

// lookbacks works out each distinct lookback once, since many rules have the same.
type lookbacks map[string]lookback

func (ls lookbacks) of(x *execution, c *check) lookback {
	var key strings.Builder
	for _, t := range c.Terms() {
		fmt.Fprint(&key, t.Function, t.Baseline, ",")
	}
	if ls[key.String()] == nil {
		times, _ := expect.And(c.Expect, c.WarnIf).Lookback(x.bound.Start, x.key.Period)
		l := lookback{}
		for _, t := range times {
			l[t.Unix()] = true
		}
		ls[key.String()] = l
	}
	return ls[key.String()]
}

// readBaselines gives each rule its past in at most three queries: the incidents, the rules that
// look back a little, and those that look back a long way.
func (x *execution) readBaselines(ctx context.Context) {
	const little = 8
	all, ls := slices.DeleteFunc(x.active(), func(c *check) bool { return !c.UsesHistory() }), lookbacks{}
	if len(all) == 0 {
		return
	}
	var byReach [2][]*check
	for _, c := range all {
		reach := min(len(ls.of(x, c))/little, 1)
		byReach[reach] = append(byReach[reach], c)
	}
	incidents, err := x.incidents(ctx)
	for _, checks := range byReach {
		if err == nil && len(checks) > 0 {
			err = x.readPast(ctx, checks, ls, incidents)
		}
	}
	if err != nil {
		for _, c := range all {
			c.err = fmt.Errorf("reading the history: %w", err)
		}
	}
}

// fetch reads from the history under the delivery timeout.
func fetch[T any](ctx context.Context, s settings, read func(context.Context) (T, error)) (result T, err error) {
	results := make(chan T, 1)
	err = s.bounded(ctx, func(ctx context.Context) error {
		result, err := read(ctx)
		results <- result
		return err
	})
	if err != nil {
		return result, err
	}
	return <-results, nil
}

func (x *execution) incidents(ctx context.Context) (lookback, error) {
	marks, err := fetch(ctx, x.settings, func(ctx context.Context) ([]history.Mark, error) { return history.Marks(ctx, x.history, x.key) })
	marked := lookback{}
	for _, m := range marks {
		marked[x.length.Floor(m.BusinessTime.In(x.bound.Zone())).Unix()] = true
	}
	return marked, err
}

func (x *execution) readPast(ctx context.Context, checks []*check, ls lookbacks, incidents lookback) error {
	q, times, open := history.PointQuery{Key: x.key}, lookback{}, false
	for _, c := range checks {
		q.Rules, open = append(q.Rules, c.Name), open || c.Info.OwnMetrics
		maps.Copy(times, ls.of(x, c))
		for _, t := range c.Terms() {
			if t.Function != "" {
				q.Metrics = append(q.Metrics, strings.ToLower(t.Metric))
			}
		}
	}
	if q.Metrics = distinct(q.Metrics); open { // a query's aliases may be stored in any letter case
		q.Metrics = nil
	}
	for _, t := range slices.Sorted(maps.Keys(times)) {
		q.Times = append(q.Times, time.Unix(t, 0).UTC())
	}
	if len(q.Times) == 0 {
		return nil
	}
	q.From, q.To = q.Times[0], q.Times[len(q.Times)-1]
	byRule, err := x.readings(ctx, q)
	for _, c := range checks {
		c.past = x.pastOf(c, byRule[c.Name], ls.of(x, c), incidents)
	}
	return err
}

// readings gives, by rule, the points of the runs that count: neither trials nor rolled back.
func (x *execution) readings(ctx context.Context, q history.PointQuery) (map[string][]history.Reading, error) {
	readings, err := fetch(ctx, x.settings, func(ctx context.Context) ([]history.Reading, error) { return x.history.Points(ctx, q) })
	byRule := map[string][]history.Reading{}
	for _, r := range readings {
		if r.Trigger != string(TriggerTrial) && !r.RolledBack {
			byRule[r.Rule] = append(byRule[r.Rule], r)
		}
	}
	return byRule, err
}

// pastOf takes each period's values from the latest run that measured them.
func (x *execution) pastOf(c *check, readings []history.Reading, wanted, incidents lookback) past {
	type slot struct {
		time   int64
		metric string
	}
	sample := points.Sample(c.Sample)
	counts := func(r history.Reading) bool {
		at := r.BusinessTime.Unix()
		return wanted[at] && !incidents[at] && r.Sample == sample &&
			(c.Baseline.Runs != expect.RunsPassed || (r.Trigger == string(TriggerScheduled) && r.Status == string(StatusPassed)))
	}
	latest := map[slot]string{}
	for _, r := range readings {
		if counts(r) {
			latest[slot{r.BusinessTime.Unix(), r.Metric}] = r.RunID
		}
	}
	p := past{}
	for _, r := range readings {
		if !counts(r) || latest[slot{r.BusinessTime.Unix(), r.Metric}] != r.RunID {
			continue
		}
		if p[r.Group] == nil {
			p[r.Group] = map[string][]expect.Point{}
		}
		p[r.Group][r.Metric] = append(p[r.Group][r.Metric], expect.Point{Time: r.BusinessTime, Value: points.Value(r.Point, x.bound.Zone())})
	}
	return p
}
