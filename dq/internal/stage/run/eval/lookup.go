package eval

import (
	"cmp"
	"slices"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// lookup is the keys of another table, which are read before the scan starts.
type lookup struct {
	table *expr.Table
	where *expr.Expr
	parts []*expr.Expr // of a key
	forms []form       // in which each part is compared
	keys  *keySet
	err   error
}

func (sc *scan) lookup(e *expr.Expr) condition {
	l := &lookup{table: e.Lookup.Table, where: e.Lookup.Where, parts: e.Lookup.Keys, keys: newKeySet(nil)}
	for i, part := range l.parts {
		l.forms = append(l.forms, formOf(e.Args[i].Type, part.Type, l.table.InMemory))
	}
	if l.table.OnePass && sc.Other(l.table.Source) == measure.Engine(sc.Engine) {
		sc.fail(phrase.Errorf("an iterator cannot refer to itself, because it is read only once; use dq.Slice"))
		return always(unknown)
	}
	same := func(m *lookup) bool {
		return l.sameRows(m) && expr.Key(l.parts...) == expr.Key(m.parts...) && slices.Equal(l.forms, m.forms)
	}
	if i := slices.IndexFunc(sc.lookups, same); i >= 0 {
		l = sc.lookups[i]
	} else {
		sc.lookups = append(sc.lookups, l)
	}
	key := sc.keyIn(l.forms, e.Args)
	return when(func() truth {
		sc.fail(l.err)
		return truthOf(l.keys.has(key()))
	})
}

func (l *lookup) sameRows(m *lookup) bool {
	return l.table.Key() == m.table.Key() && expr.Key(l.where) == expr.Key(m.where)
}

// fillLookups reads each other table once, since it may be an iterator too.
func (sc *scan) fillLookups() {
	for rest := slices.Clone(sc.lookups); len(rest) > 0; {
		first := rest[0]
		together := slices.DeleteFunc(slices.Clone(rest), func(l *lookup) bool { return !l.sameRows(first) })
		rest = slices.DeleteFunc(rest, first.sameRows)
		if err := sc.fill(together); err != nil {
			for _, l := range together {
				l.err = cmp.Or(l.err, phrase.Errorf("reading %s: %w", l.table.Title(), err))
			}
		}
	}
}

func (sc *scan) fill(lookups []*lookup) error {
	engine := sc.Other(lookups[0].table.Source)
	if values, ok := engine.(*Engine); ok {
		return values.newScan(sc.ctx).fillFromValues(lookups)
	}
	return sc.newScan(sc.ctx).fillFromDatabase(engine, lookups)
}

// collect adds a task that stores each lookup's key for the rows that meet a condition.
func (sc *scan) collect(lookups []*lookup, where *expr.Expr) *task {
	for _, l := range lookups {
		l.keys = newKeySet(&allowance{scan: sc})
	}
	return sc.add(func() func() {
		wanted, undecided := sc.condition(where), sc.condition(expr.Or(expr.Truth(false), expr.Undecided(where)))
		keys := lists.Map(lookups, func(l *lookup) func() []byte { return sc.keyIn(l.forms, l.parts) })
		return func() {
			if sc.problem != nil || wanted.get() != yes || undecided.get() == yes {
				return
			}
			for i, l := range lookups {
				l.keys.add(keys[i]())
			}
		}
	})
}

func (sc *scan) fillFromValues(lookups []*lookup) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = phrase.Errorf("reading the rows panicked: %v", cause)
		}
	}()
	t := sc.collect(lookups, lookups[0].where)
	err = sc.run(func() error { return t.err })
	return cmp.Or(err, t.err)
}

// fillFromDatabase puts each row's cells in the slots, so that its keys are made as those of Go values are.
func (sc *scan) fillFromDatabase(engine measure.Engine, lookups []*lookup) error {
	q := measure.RowQuery{Scope: measure.Scope{Table: lookups[0].table}, Filter: lookups[0].where}
	for _, l := range lookups {
		for _, part := range l.parts {
			name := part.Find((*expr.Expr).IsColumn).Text
			if !slices.Contains(q.Columns, name) {
				q.Columns = append(q.Columns, name)
				sc.slots = append(sc.slots, &slot{name: name})
			}
		}
	}
	sc.areGiven = true
	t := sc.collect(lookups, nil)
	for row, err := range engine.Rows(sc.ctx, q) {
		if err != nil {
			return err
		}
		for i, s := range sc.slots {
			s.value.set(row.Values[i], sc.Zone)
		}
		sc.step()
		if t.err != nil {
			break
		}
	}
	return t.err
}
