package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// tally gathers one group's rows into some of the values that answer a request.
type tally interface {
	add()
	values() []expect.Value
}

// group is what has been gathered of some rows.
type group struct {
	key     []expect.Value
	counts  []int64
	tallies []tally
}

// gatherer answers one request.
type gatherer struct {
	*pass
	measure.Request
	wanted   condition
	filtered bool           // some rows may not be wanted
	counted  []condition    // of the rows that each count takes; the first is all
	starts   []func() tally // of the other values
	isCount  []bool         // of each count and tally, in the order of the answer
	key      func() []byte
	keyParts []scalar

	groups []*group
	byKey  map[string]*group
}

// request compiles r into a task, and gives what collects its answer once the pass has ended.
func (p *pass) request(r measure.Request) func() measure.Result {
	g := &gatherer{pass: p, Request: r, byKey: map[string]*group{}}
	t := p.add(func() func() {
		g.compile()
		return g.gather
	})
	return func() measure.Result {
		if t.err != nil {
			return measure.Result{Err: t.err}
		}
		return measure.Result{Groups: lists.Map(g.groups, g.answer)}
	}
}

func (g *gatherer) compile() {
	wanted := expr.And(g.Scope.Condition(), g.Filter)
	g.wanted, g.filtered = g.condition(wanted), wanted != nil
	g.key, g.keyParts = g.keyOf(g.Groups), lists.Map(g.Groups, g.scalar)
	g.counted, g.isCount = []condition{always(yes)}, []bool{true}
	other := func(start func() tally) { g.starts, g.isCount = append(g.starts, start), append(g.isCount, false) }
	room := &allowance{pass: g.pass}
	switch g.Shape {
	case measure.Totals:
		for _, e := range g.Aggregates[1:] {
			if c, ok := counted(e); ok {
				g.counted, g.isCount = append(g.counted, g.condition(c)), append(g.isCount, true)
			} else {
				other(g.aggregate(e))
			}
		}
	case measure.Frequencies:
		valid, key := g.condition(g.Valid), g.countedKeyOf(g.Keys)
		other(func() tally { return &frequencies{valid: valid, key: key, keys: newKeySet(room)} })
	case measure.Ranks:
		x, output := g.scalar(g.Keys[0]), g.outputOf(g.Keys[0])
		other(func() tally { return &ranks{x: x, output: output, room: room, at: g.Percentile} })
	default:
		g.fail(fmt.Errorf("rows in memory cannot answer a request for %s: %w", g.Shape, errors.ErrUnsupported))
	}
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
		if (c.present == nil || c.present.kind != null) && (c.rest == nil || c.rest() == yes) { // c.get, which is not inlined
			into.counts[i]++
		}
	}
	for _, t := range into.tallies {
		t.add()
	}
}

func (g *gatherer) findGroup() *group {
	key := g.key()
	found := g.byKey[string(key)]
	if found != nil {
		return found
	}
	found = &group{counts: make([]int64, len(g.counted)), tallies: lists.Map(g.starts, func(start func() tally) tally { return start() })}
	for i, part := range g.keyParts {
		v := part.get()
		shown := v.output(g.Groups[i].Type, g.Zone)
		if v.kind == other { // or two groups could have one key
			shown = expect.ValueOf(g.printed(v))
		}
		found.key = append(found.key, shown)
	}
	if g.byKey[string(key)], g.groups = found, append(g.groups, found); len(g.groups) > g.MaxGroups {
		g.fail(measure.TooManyGroups(g.MaxGroups))
	}
	return found
}

func (g *gatherer) answer(of *group) measure.Group {
	answer, ns, tallies := measure.Group{Key: of.key}, of.counts, of.tallies
	for _, isCount := range g.isCount {
		if isCount {
			answer.Values, ns = append(answer.Values, expect.ValueOf(ns[0])), ns[1:]
		} else {
			answer.Values, tallies = append(answer.Values, tallies[0].values()...), tallies[1:]
		}
	}
	return answer
}

func counts(ns ...int64) []expect.Value {
	return lists.Map(ns, func(n int64) expect.Value { return expect.ValueOf(n) })
}

func (p *pass) outputOf(e *expr.Expr) func(*value) expect.Value {
	return func(v *value) expect.Value { return v.output(e.Type, p.Zone) }
}

// keySet knows which keys have been seen, and which of those more than once.
type keySet struct {
	room     *allowance
	repeated map[string]bool
	repeats  int64 // how many keys are
}

func newKeySet(room *allowance) *keySet { return &keySet{room: room, repeated: map[string]bool{}} }

// add reports whether the key had been seen before.
func (s *keySet) add(key []byte) bool {
	repeated, seen := s.repeated[string(key)]
	if seen && !repeated {
		s.repeated[string(key)] = true
		s.repeats++
	} else if !seen && s.room.take() {
		s.repeated[string(key)] = false
	}
	return seen
}

type frequencies struct {
	valid condition
	key   func() []byte
	keys  *keySet
	n     int64
}

func (f *frequencies) add() {
	if f.valid.get() == yes {
		f.keys.add(f.key())
		f.n++
	}
}

func (f *frequencies) values() []expect.Value {
	distinct := int64(len(f.keys.repeated))
	return counts(f.n, distinct, distinct-f.keys.repeats)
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
