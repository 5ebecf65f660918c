package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
)

// lookup is the keys of another table, which are read before the pass starts.
type lookup struct {
	table *expr.Table
	where *expr.Expr
	parts []*expr.Expr // of a key
	forms []form       // in which each part is compared
	keys  map[string]struct{}
	err   error
}

func (p *pass) lookup(e *expr.Expr) condition {
	l := &lookup{table: e.Lookup.Table, where: e.Lookup.Where, parts: e.Lookup.Keys, keys: map[string]struct{}{}}
	for i, part := range l.parts {
		l.forms = append(l.forms, formOf(e.Args[i].Type, part.Type, l.table.InMemory))
	}
	if l.table.OnePass && p.Other(l.table.Source) == measure.Engine(p.Engine) {
		p.fail(errors.New("an iterator cannot refer to itself, since it is read only once; give dq.Slice the rows"))
		return always(unknown)
	}
	same := func(m *lookup) bool {
		return l.sameRows(m) && expr.Key(l.parts...) == expr.Key(m.parts...) && slices.Equal(l.forms, m.forms)
	}
	if i := slices.IndexFunc(p.lookups, same); i >= 0 {
		l = p.lookups[i]
	} else {
		p.lookups = append(p.lookups, l)
	}
	key := p.keyIn(l.forms, e.Args)
	return when(func() truth {
		p.fail(l.err)
		_, found := l.keys[string(key())]
		return truthOf(found)
	})
}

func (l *lookup) sameRows(m *lookup) bool {
	return l.table.Key() == m.table.Key() && expr.Key(l.where) == expr.Key(m.where)
}

// fillLookups reads each other table once, since it may be an iterator too.
func (p *pass) fillLookups() {
	for rest := slices.Clone(p.lookups); len(rest) > 0; {
		first := rest[0]
		together := slices.DeleteFunc(slices.Clone(rest), func(l *lookup) bool { return !l.sameRows(first) })
		rest = slices.DeleteFunc(rest, first.sameRows)
		if err := p.fill(together); err != nil {
			for _, l := range together {
				l.err = cmp.Or(l.err, fmt.Errorf("reading %s: %w", l.table.Name, err))
			}
		}
	}
}

func (p *pass) fill(lookups []*lookup) error {
	engine := p.Other(lookups[0].table.Source)
	if values, ok := engine.(*Engine); ok {
		return values.newPass(p.ctx).fillFromValues(lookups)
	}
	return p.newPass(p.ctx).fillFromDatabase(engine, lookups)
}

// collect adds the task of keeping each lookup's key, for the rows that meet a condition.
func (p *pass) collect(lookups []*lookup, where *expr.Expr) *task {
	return p.add(func() func() {
		wanted := p.condition(where)
		keys := lists.Map(lookups, func(l *lookup) func() []byte { return p.keyIn(l.forms, l.parts) })
		return func() {
			if wanted.get() != yes {
				return
			}
			for i, l := range lookups {
				l.keys[string(keys[i]())] = struct{}{}
				if len(l.keys) > p.MaxHeld {
					p.fail(p.tooManyHeld())
				}
			}
		}
	})
}

func (p *pass) fillFromValues(lookups []*lookup) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading the rows panicked: %v", cause)
		}
	}()
	t := p.collect(lookups, lookups[0].where)
	err = p.run(func() error { return t.err })
	return cmp.Or(err, t.err)
}

// fillFromDatabase puts each row's cells in the slots, so that its keys are made as those of Go values are.
func (p *pass) fillFromDatabase(engine measure.Engine, lookups []*lookup) error {
	q := measure.RowQuery{Scope: measure.Scope{Table: lookups[0].table}, Filter: lookups[0].where}
	for _, l := range lookups {
		for _, part := range l.parts {
			name := part.Find(func(e *expr.Expr) bool { return e.Op == dialect.OpName }).Text
			if !slices.Contains(q.Columns, name) {
				q.Columns = append(q.Columns, name)
				p.slots = append(p.slots, &slot{name: name})
			}
		}
	}
	t := p.collect(lookups, nil)
	for row, err := range engine.Rows(p.ctx, q) {
		if err != nil {
			return err
		}
		for i, s := range p.slots {
			s.value.set(row.Values[i], p.Zone)
		}
		p.step()
		if t.err != nil {
			break
		}
	}
	return t.err
}
