package verdict

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/status"
)

// grouping judges the groups of one rule.
type grouping struct {
	*judge
	all      kinds.Measurement
	periods  map[string][]expect.Point // for each metric, the periods in which a group without a value counts 0
	usualAll float64                   // the usual number of rows in all groups
	vanished vanishings

	poolKey  map[string]expect.Value
	poolName string
	pool     *kinds.Measurement // as the history has it, in a backtest
	small    []kinds.Measurement
	weights  map[*Group]float64
	judged   []*Group
}

// member is one group, whether or not it has rows now.
type member struct {
	kinds.Measurement
	key      map[string]expect.Value
	name     string // in the history
	isAbsent bool
	past     map[string][]expect.Point
}

func (j *judge) judgeGroups(m kinds.Measured) error {
	g := &grouping{judge: j, all: m.All, vanished: j.vanishings(), weights: map[*Group]float64{}}
	g.AddShare(&g.all, g.all)
	g.poolKey = j.keyOf(slices.Repeat([]expect.Value{expect.ValueOf(display.Pooled)}, len(j.GroupBy)))
	g.poolName = points.Group(g.poolKey)
	earlier := maps.Collect(j.past.Groups(j.GroupBy))
	g.readTotals(earlier)

	j.record("", outcome{Verdict: Verdict{Metrics: g.all.Metrics}})
	absent := g.vanished.with(earlier, j.GroupBy)
	delete(absent, g.poolName)
	for _, present := range m.Groups {
		key := j.keyOf(present.Key)
		name := points.Group(key)
		delete(absent, name)
		if err := g.add(member{Measurement: present, key: key, name: name}); err != nil {
			return err
		}
	}
	if err := cmp.Or(g.addAbsent(absent), g.addPool(m.Pool)); err != nil {
		return err
	}
	if j.WatchesGroups() && !j.Suite.IsClosed() {
		j.keep(g.vanished.State)
	}
	return g.conclude(len(m.Groups) == 0 || len(g.judged) == 0)
}

func (j *judge) keyOf(values []expect.Value) map[string]expect.Value {
	key := make(map[string]expect.Value, len(values))
	for i, v := range values {
		key[j.GroupBy[i]] = v
	}
	return key
}

// masked returns a key as a report may show it. The history needs the key itself.
func (j *judge) masked(key map[string]expect.Value) map[string]expect.Value {
	shown := key
	for column, v := range key {
		if j.Suite.IsMasked != nil && j.Suite.IsMasked(column) && !v.IsNull() && v != expect.ValueOf(display.Pooled) {
			shown = maps.Clone(shown)
			shown[column] = display.Masked
		}
	}
	return shown
}

// readTotals reads the past of all rows. It leaves out the periods before the rule had these groups.
func (g *grouping) readTotals(earlier map[string]map[string]expect.Value) {
	totals := g.past.Of("", g.all.Metrics)
	g.usualAll = mean(totals[g.SizeMetric()])
	if !g.Info.CountsRows {
		return
	}
	first := g.Suite.Start
	for name := range earlier {
		if since := g.past.Since(name); since.Before(first) {
			first = since
		}
	}
	hadNoGroups := func(p expect.Point) bool { return p.Time.Before(first) && p.Value != zero }
	for metric, all := range totals {
		totals[metric] = slices.DeleteFunc(all, hadNoGroups)
	}
	g.periods = totals
}

// pastOf returns the earlier values of a group. A count of rows is 0 in each period in which the group had none.
func (g *grouping) pastOf(m member) map[string][]expect.Point {
	past := g.past.Of(m.name, m.Metrics)
	for metric, periods := range g.periods {
		own := past[metric]
		if len(own) >= len(periods) {
			continue
		}
		past[metric] = lists.Map(periods, func(p expect.Point) expect.Point {
			byTime := func(p expect.Point, t time.Time) int { return p.Time.Compare(t) }
			if i, found := slices.BinarySearchFunc(own, p.Time, byTime); found {
				return own[i]
			}
			return expect.Point{Time: p.Time, Value: zero}
		})
	}
	return past
}

func number(v expect.Value) float64 {
	if f, ok := v.Float64(); ok && !math.IsNaN(f) {
		return f
	}
	return 0
}

func mean(past []expect.Point) (sum float64) {
	for _, p := range past {
		sum += number(p.Value) / float64(len(past))
	}
	return sum
}

// add judges a group, unless it is small.
func (g *grouping) add(m member) error {
	g.AddShare(&m.Measurement, g.all)
	m.past = g.pastOf(m)
	switch {
	case m.name == g.poolName && !g.PoolBelow.IsNull():
		g.pool = &m.Measurement
	case g.isSmall(m):
		g.small = append(g.small, m.Measurement)
		g.record(m.name, outcome{Verdict: Verdict{Metrics: m.Metrics}, noData: m.isAbsent})
	default:
		return g.judgeOne(m)
	}
	return nil
}

// isSmall reports whether a group is small both now and usually, so that a large group cannot hide by shrinking.
func (g *grouping) isSmall(m member) bool {
	limit := g.SmallGroup()
	if limit.IsNull() || g.vanished.Seen[m.name] != "" {
		return false
	}
	now, usual := number(m.Metrics["rows"]), mean(m.past[g.SizeMetric()])
	if limit.Type() == expect.TypePercent {
		now /= max(number(g.all.Metrics["rows"]), 1)
		usual /= max(g.usualAll, 1)
	}
	return max(now, usual) < number(limit)
}

func (g *grouping) judgeOne(m member) error {
	if g.isIrregular(m) {
		m.past = nil
		m.Notes = append(slices.Clip(m.Notes), cause.New(reason.GroupIrregular, nil))
	}
	o, err := g.verdict(m.Measurement, m.past)
	if err != nil {
		return err
	}
	weight := g.weight(o.Verdict)
	if m.name != g.poolName {
		weight = max(weight, g.followVanishing(m, &o))
	}
	group := &Group{g.masked(m.key), o.Verdict}
	g.judged = append(g.judged, group)
	if o.Status != status.Passed {
		g.weights[group] = weight
	}
	o.noData = o.noData || m.isAbsent
	g.record(m.name, o)
	return nil
}

// isIrregular reports whether only a forecast would judge a minor group that often has no rows. The sizes of its
// rare visits say nothing about the next one.
func (g *grouping) isIrregular(m member) bool {
	const minor = 0.05
	isOther := func(t expect.Term) bool { return t.Function != expect.FuncForecast }
	if !g.WatchesGroups() || m.name == g.poolName || slices.ContainsFunc(g.PastTerms(), isOther) {
		return false
	}
	size := max(number(m.Metrics["value"]), mean(m.past["value"]))
	return g.presence(m, anyTime) < 0.75 && size < minor*max(g.usualAll, number(g.all.Metrics["value"]))
}

// presence returns the share of some earlier periods with any rows in which a group had some.
func (g *grouping) presence(m member, counts func(time.Time) bool) float64 {
	withRows := func(past []expect.Point) (n float64) {
		for _, p := range past {
			if p.Value != zero && counts(p.Time) {
				n++
			}
		}
		return n
	}
	return (withRows(m.past["value"]) + 1e-9) / (withRows(g.periods["value"]) + 1e-9)
}

func anyTime(time.Time) bool { return true }

// weight says how much a group that did not pass matters: how far a total is off, or else how many rows are affected.
func (g *grouping) weight(v Verdict) float64 {
	if _, isTotal := g.Info.Metric("share"); !isTotal {
		return number(cmp.Or(v.Metrics["failed"], v.Metrics["rows"]))
	}
	switch {
	case v.Forecast != nil:
		return math.Abs(number(v.Metrics[v.Forecast.Metric]) - number(v.Forecast.Expected))
	case len(v.Comparisons) > 0:
		return math.Abs(number(v.Comparisons[0].Delta))
	}
	return math.Abs(number(v.Metrics["value"]))
}

func noRows() kinds.Measurement {
	return kinds.Measurement{Metrics: kinds.Metrics{"value": zero, "rows": zero}}
}

// addAbsent judges the groups that had rows in the past and have none now. If the rule's metric is undefined
// without rows, it only adds a note.
func (g *grouping) addAbsent(absent map[string]map[string]expect.Value) error {
	names := slices.Sorted(maps.Keys(absent))
	if !g.Info.CountsRows && len(names) > 0 {
		example := display.KeyText(g.GroupBy, g.masked(absent[names[0]]))
		g.all.Notes = append(slices.Clip(g.all.Notes),
			cause.New(reason.GroupsUnjudged, cause.Details{"groups": len(names), "example": example}))
		return nil
	}
	for _, name := range names {
		if g.vanished.isAccepted(name) {
			continue
		}
		gone := member{Measurement: noRows(), key: absent[name], name: name, isAbsent: true}
		gone.Notes = []expect.Cause{{Reason: reason.GroupGone}}
		if err := g.add(gone); err != nil {
			return err
		}
	}
	return nil
}

// addPool judges the small groups together, if the rule pools them.
func (g *grouping) addPool(combine func([]kinds.Measurement) (kinds.Measurement, error)) (err error) {
	if len(g.small) == 0 {
		return nil
	}
	pool := member{Measurement: noRows(), key: g.poolKey, name: g.poolName}
	if g.pool != nil {
		pool.Measurement = *g.pool
	}
	if combine != nil && !g.PoolBelow.IsNull() {
		if pool.Measurement, err = combine(g.small); err != nil {
			return err
		}
	}
	details := cause.Details{"groups": len(g.small), "size": g.SmallGroup()}
	if g.PoolBelow.IsNull() || (combine == nil && g.pool == nil) {
		g.all.Notes = append(slices.Clip(g.all.Notes), cause.New(reason.GroupsSkipped, details))
		return nil
	}
	g.all.Notes = append(slices.Clip(g.all.Notes), cause.New(reason.GroupsPooled, details))
	g.AddShare(&pool.Measurement, g.all)
	pool.past = g.past.Of(pool.name, pool.Metrics) // A gap is not 0, because the rule may not have pooled then.
	return g.judgeOne(pool)
}

// conclude gives the rule the status of its worst group. If asWhole is true, no group shows anything about the rows,
// so they are also judged as one.
func (g *grouping) conclude(asWhole bool) error {
	r := &g.result
	r.Metrics = g.all.Metrics
	r.note(g.all.Notes...)
	if asWhole {
		o, err := g.verdict(g.all, g.past.Of("", g.all.Metrics))
		if err != nil {
			return err
		}
		r.Verdict = o.Verdict
		if o.noData {
			r.Records = r.Records[1:]
		}
	}
	slices.SortStableFunc(g.judged, func(a, b *Group) int {
		return cmp.Or(status.Rank(a.Status)-status.Rank(b.Status), cmp.Compare(g.weights[b], g.weights[a]))
	})
	r.Groups = lists.Map(g.judged, func(group *Group) Group { return *group })
	g.takeWorstGroup()
	return nil
}

// takeWorstGroup sets the rule's status to that of its first group.
func (j *judge) takeWorstGroup() {
	r := &j.result
	if len(r.Groups) == 0 || (r.Status != "" && status.Rank(r.Status) < status.Rank(r.Groups[0].Status)) {
		return
	}
	worst := r.Groups[0]
	alike := slices.IndexFunc(r.Groups, func(g Group) bool { return g.Status != worst.Status })
	if alike < 0 {
		alike = len(r.Groups)
	}
	// A rule is fully tested only if each of its groups is.
	if i := slices.IndexFunc(r.Groups, Group.passedUntested); worst.Status == status.Passed && i >= 0 {
		worst = r.Groups[i]
	}
	r.decide(worst.Status, cause.New(worst.Reason, cause.Details{"groups": len(r.Groups), "worst_groups": alike}))
	measured, message := j.wording.Groups(r.Groups[0], alike, len(r.Groups))
	r.Measured, r.Message = measured.String(), message.String()
	if r.Status == status.Passed && slices.ContainsFunc(r.Groups, func(g Group) bool { return len(g.Notes) > 0 }) {
		r.note(cause.New(reason.GroupsNoted, nil))
	}
}
