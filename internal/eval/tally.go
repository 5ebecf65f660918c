package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/expr"
	"github.com/assay/assay/internal/measure"
)

// tally gathers one group's rows into some of the values that answer a request.
type tally interface {
	add()
	values() []expect.Value
}

type group struct {
	key     []expect.Value
	rows    int64
	tallies []tally
}

// request compiles r into a task, and gives what collects its answer once the pass has ended.
func (p *pass) request(r measure.Request) func() measure.Result {
	var groups []*group
	t := p.add(func() func() {
		wanted := expr.And(r.Scope.Condition(), r.Filter)
		inScope, starts := p.condition(wanted), p.tallies(r)
		key, parts := p.keyOf(r.Groups), each(r.Groups, p.scalar)
		byKey := map[string]*group{}
		find := func() *group {
			k := key()
			g := byKey[string(k)]
			if g != nil {
				return g
			}
			g = &group{tallies: each(starts, func(start func() tally) tally { return start() })}
			for i, part := range parts {
				g.key = append(g.key, part().output(r.Groups[i].Type, p.Zone))
			}
			if byKey[string(k)], groups = g, append(groups, g); len(groups) > p.MaxGroups {
				p.fail(fmt.Errorf("the rule passes the limit on groups of %d; group by fewer values, or raise the limit", p.MaxGroups))
			}
			return g
		}
		var g *group
		return func() {
			if wanted != nil && inScope() != yes {
				return
			}
			if g == nil || len(parts) > 0 {
				g = find()
			}
			g.rows++
			for _, t := range g.tallies {
				t.add()
			}
		}
	})
	return func() (result measure.Result) {
		if t.err != nil {
			return measure.Result{Err: t.err}
		}
		for _, g := range groups {
			values := counts(g.rows)
			for _, t := range g.tallies {
				values = append(values, t.values()...)
			}
			result.Groups = append(result.Groups, measure.Group{Key: g.key, Values: values})
		}
		return result
	}
}

func counts(ns ...int64) []expect.Value {
	return each(ns, func(n int64) expect.Value { return expect.ValueOf(n) })
}

// tallies gives what starts each tally of a group. The number of rows, which always comes first, needs none.
func (p *pass) tallies(r measure.Request) []func() tally {
	room := &allowance{pass: p}
	switch r.Shape {
	case measure.Totals:
		return each(r.Aggregates[1:], p.aggregate)
	case measure.Frequencies:
		valid, key := p.condition(r.Valid), p.keyOf(r.Keys)
		return []func() tally{func() tally { return &frequencies{valid: valid, key: key, keys: newKeySet(room)} }}
	case measure.Ranks:
		x, output := p.scalar(r.Keys[0]), p.outputOf(r.Keys[0])
		return []func() tally{func() tally { return &ranks{x: x, output: output, room: room, at: r.Percentile} }}
	}
	p.fail(fmt.Errorf("rows in memory cannot answer a request for %s: %w", r.Shape, errors.ErrUnsupported))
	return nil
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
	if f.valid() == yes {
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
	switch v := r.x(); {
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
