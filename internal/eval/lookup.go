package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/expr"
	"github.com/assay/assay/internal/measure"
)

// lookup is the keys of another table, which are read before the pass starts.
type lookup struct {
	table   *expr.Table
	where   *expr.Expr
	columns []*expr.Expr
	keys    map[string]struct{}
	err     error
}

func (p *pass) lookup(e *expr.Expr) condition {
	l := &lookup{table: e.Lookup.Table, where: e.Lookup.Where, keys: map[string]struct{}{}}
	for _, key := range e.Lookup.Keys {
		l.columns = append(l.columns, key.Find(func(e *expr.Expr) bool { return e.Op == dialect.OpName }))
	}
	if l.table.OnePass && p.Other(l.table.Source) == measure.Engine(p.Engine) {
		p.fail(errors.New("an iterator cannot refer to itself, since it is read only once; give dq.Slice the rows"))
		return always(unknown)
	}
	same := func(m *lookup) bool { return l.sameRows(m) && expr.Key(l.columns...) == expr.Key(m.columns...) }
	if i := slices.IndexFunc(p.lookups, same); i >= 0 {
		l = p.lookups[i]
	} else {
		p.lookups = append(p.lookups, l)
	}
	key := p.keyOf(e.Args)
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
	q := measure.RowQuery{Scope: measure.Scope{Table: lookups[0].table}, Filter: lookups[0].where}
	for _, l := range lookups {
		q.Columns = append(q.Columns, expr.Names(l.columns)...)
	}
	var key []byte
	var v, spare value
	for row, err := range p.Other(q.Scope.Table.Source).Rows(p.ctx, q) {
		if err != nil {
			return err
		}
		cells := row.Values
		for _, l := range lookups {
			key = key[:0]
			for i, column := range l.columns {
				v.set(cells[i], p.Zone)
				key = v.readAs(column.Type.Kind, p.Zone, &spare).appendKey(key)
			}
			cells, l.keys[string(key)] = cells[len(l.columns):], struct{}{}
			if len(l.keys) > p.MaxHeld {
				return p.tooManyHeld()
			}
		}
	}
	return nil
}
