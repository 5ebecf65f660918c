package eval

import (
	"errors"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// tally gathers one group's rows into some of the values that answer a request.
type tally interface {
	add()
	values() []expect.Value
}

// group is the counts and tallies of the rows that share a key.
type group struct {
	key     []expect.Value
	counts  []int64
	tallies []tally
}

// gatherer answers one request.
type gatherer struct {
	*scan
	measure.Request
	wanted   condition
	filtered bool           // some rows may not be wanted
	counted  []condition    // which rows each count includes; the first includes all that are judged
	starts   []func() tally // constructors for the tallies of the other values
	isCount  []bool         // of each count and tally, in the order of the answer
	key      func() []byte
	keyParts []scalar

	groups []*group
	byKey  map[string]*group
}

// request compiles r into a task. It returns a function that collects the answer after the scan has ended.
func (sc *scan) request(r measure.Request) func() measure.Result {
	if isPlain(r) {
		return sc.plainRequest(r)
	}
	g := &gatherer{scan: sc, Request: r, byKey: map[string]*group{}}
	t := sc.add(func() func() {
		g.compile()
		return g.gather
	})
	return func() measure.Result {
		if t.err != nil {
			return measure.Result{Err: t.err}
		}
		judged := slices.DeleteFunc(slices.Clone(g.groups), func(of *group) bool { return of.counts[0] == 0 })
		groups := lists.Map(judged, g.answer)
		sc.settle(t) // The last keys may exceed the limit.
		if t.err != nil {
			return measure.Result{Err: t.err}
		}
		return measure.Result{Groups: groups}
	}
}

func (g *gatherer) compile() {
	wanted := expr.And(g.Scope.Condition(), g.Filter)
	g.wanted = g.condition(wanted)
	g.filtered = wanted != nil
	g.key = g.keyOf(g.Groups)
	g.keyParts = lists.Map(g.Groups, g.scalar)
	judged := always(yes)
	if g.Judged != nil {
		judged = g.condition(g.Judged)
	}
	g.addCount(judged)
	room := &allowance{scan: g.scan}
	switch {
	case g.Sequence != nil:
		g.addTally(g.sequenceTally(g.Request))
	case g.Shape == measure.Totals:
		for _, e := range g.Aggregates[1:] {
			if c, ok := counted(e); ok {
				g.addCount(g.condition(c))
			} else {
				g.addTally(g.aggregate(e))
			}
		}
	case g.Shape == measure.Frequencies:
		valid, key := g.condition(g.Valid), g.countedKeyOf(g.Keys)
		g.addTally(func() tally {
			f := &frequencies{valid: valid, key: key, keys: newKeySet(room)}
			if g.Judged == nil {
				return f
			}
			return &judgedFrequencies{frequencies: f, judged: judged, others: newKeySet(room)}
		})
	case g.Shape == measure.Histogram:
		x := g.scalar(g.Keys[0])
		g.addTally(func() tally {
			return &histogram{Request: &g.Request, x: x, room: room, counts: map[bucket]*int64{}}
		})
		g.isCount = g.isCount[1:] // The answer does not start with the number of rows.
	case g.Shape == measure.Ranks:
		x, output := g.scalar(g.Keys[0]), g.outputOf(g.Keys[0])
		g.addTally(func() tally { return &ranks{x: x, output: output, room: room, at: g.Percentile} })
	default:
		g.fail(phrase.Errorf("rows in memory cannot answer a request for %s: %w", g.Shape, errors.ErrUnsupported))
	}
}

func (g *gatherer) addCount(c condition) {
	g.counted = append(g.counted, c)
	g.isCount = append(g.isCount, true)
}

func (g *gatherer) addTally(start func() tally) {
	g.starts = append(g.starts, start)
	g.isCount = append(g.isCount, false)
}

func (g *gatherer) gather() {
	if g.filtered && g.wanted.get() != yes {
		return
	}
	var into *group
	if len(g.keyParts) == 0 && len(g.groups) == 1 {
		into = g.groups[0]
	} else {
		into = g.findGroup()
	}
	for i, c := range g.counted {
		if c.isTrue() {
			into.counts[i]++
		}
	}
	for _, t := range into.tallies {
		t.add()
	}
}

func (g *gatherer) newGroup() *group {
	tallies := lists.Map(g.starts, func(start func() tally) tally { return start() })
	return &group{counts: make([]int64, len(g.counted)), tallies: tallies}
}

func (g *gatherer) findGroup() *group {
	key := g.key()
	found := g.byKey[string(key)]
	if found != nil {
		return found
	}
	found = g.newGroup()
	for i, part := range g.keyParts {
		v := part.get()
		shown := v.output(g.Groups[i].Type, g.Zone)
		if v.kind == other { // otherwise two groups could have the same key
			shown = expect.ValueOf(g.printed(v))
		}
		found.key = append(found.key, shown)
	}
	g.byKey[string(key)] = found
	g.groups = append(g.groups, found)
	if len(g.groups) > g.MaxGroups {
		g.fail(measure.TooManyGroups(g.MaxGroups))
	}
	return found
}

func (g *gatherer) answer(of *group) measure.Group {
	answer := measure.Group{Key: of.key}
	ns, tallies := of.counts, of.tallies
	for _, isCount := range g.isCount {
		if isCount {
			answer.Values = append(answer.Values, expect.ValueOf(ns[0]))
			ns = ns[1:]
		} else {
			answer.Values = append(answer.Values, tallies[0].values()...)
			tallies = tallies[1:]
		}
	}
	return answer
}

func counts(ns ...int64) []expect.Value {
	return lists.Map(ns, func(n int64) expect.Value { return expect.ValueOf(n) })
}

func (sc *scan) outputOf(e *expr.Expr) func(*value) expect.Value {
	return func(v *value) expect.Value { return v.output(e.Type, sc.Zone) }
}

type ranks struct {
	x       scalar
	output  func(*value) expect.Value
	room    *allowance
	at      measure.Fraction
	numbers []number
	nans    int64
}

func (r *ranks) add() {
	switch v := r.x.get(); {
	case v.isNaN():
		r.nans++
	case v.kind != null && r.room.take():
		r.numbers = append(r.numbers, v.number)
	}
}

func (r *ranks) values() []expect.Value {
	n := int64(len(r.numbers))
	values := counts(n+r.nans, r.nans)
	if n == 0 {
		return append(values, expect.Value{}, expect.Value{})
	}
	slices.SortFunc(r.numbers, func(a, b number) int { return a.compare(&b) })
	place, whole := (n-1)*int64(r.at.Numerator), int64(r.at.Denominator)
	below, above := r.numbers[place/whole], r.numbers[(place+whole-1)/whole]
	return append(values, r.output(&value{number: below}), r.output(&value{number: above}))
}
