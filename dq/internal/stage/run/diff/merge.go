package diff

import (
	"bytes"
	"cmp"
	"context"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
)

// remainder selects the rows that must still be read, and contains the counts of the other rows.
type remainder struct {
	where [2]*expr.Expr // nil for all
	tally *tally
	notes []expect.Cause
}

func (d *SameRows) everything(notes ...expect.Cause) remainder {
	return remainder{tally: d.tables.newTally(fieldsOf(here, d.groups), d.width()), notes: notes}
}

func (d *SameRows) streams(rest remainder) (streams [2]stream) {
	for s, side := range d.tables.Sides {
		streams[s] = stream{side: side, where: rest.where[s], fields: fieldsOf(s, d.all()), keys: len(d.key)}
	}
	return streams
}

// difference is a pair of rows that differ, or one row with nil for the other.
type difference struct {
	rows    [2]record
	changed []int // among the compared columns
}

// pairing collects the unmatched rows of one key and group, until all of them have been read.
type pairing struct {
	*SameRows
	tally *tally
	visit func(difference) error
	held  record // their key and group; nil if there are none
	left  [2]sorter
}

// walk counts the remaining rows, and calls visit with each difference.
func (d *SameRows) walk(ctx context.Context, rest remainder, read *progress, visit func(difference) error) error {
	if rest.where[here].Is(false) {
		return nil
	}
	p := &pairing{SameRows: d, tally: rest.tally, visit: visit}
	defer p.left[here].close()
	defer p.left[there].close()
	return d.tables.merge(ctx, d.streams(rest), read, func(a, b *feed) error {
		for a.current != nil || b.current != nil {
			if err := p.step(a, b); err != nil {
				return err
			}
		}
		return p.settle()
	})
}

// ahead compares the current records of two feeds. A feed that has ended sorts last.
func ahead(a, b *feed) int {
	switch {
	case a.current == nil:
		return 1
	case b.current == nil:
		return -1
	}
	return bytes.Compare(a.current, b.current)
}

// step consumes the smaller of the two current records, or both if they are equal.
func (p *pairing) step(a, b *feed) error {
	order, side, least := ahead(a, b), here, a
	if order > 0 {
		side, least = there, b
	}
	r := least.current
	if p.held != nil && !bytes.HasPrefix(r, p.held) {
		if err := p.settle(); err != nil {
			return err
		}
	}
	if order != 0 {
		p.held = append(p.held[:0], head(r, len(p.key)+len(p.groups))...)
		p.left[side].add(r)
		return cmp.Or(p.left[side].err, least.advance())
	}
	counts, err := p.tally.of(r, len(p.key))
	counts[measure.Passed]++
	return cmp.Or(err, a.advance(), b.advance())
}

// settle pairs up the collected rows.
func (p *pairing) settle() error {
	if p.held == nil {
		return nil
	}
	counts, err := p.tally.of(p.held, len(p.key))
	for err == nil {
		found := difference{rows: [2]record{p.left[here].next(), p.left[there].next()}}
		if err = cmp.Or(p.left[here].err, p.left[there].err); err != nil {
			break
		}
		switch a, b := found.rows[here], found.rows[there]; {
		case a == nil && b == nil:
			p.held = nil
			return nil
		case b == nil:
			counts[measure.OnlyHere]++
		case a == nil:
			counts[measure.OnlyThere]++
		default:
			found.changed = p.changes(a[len(p.held):], b[len(p.held):])
			if found.changed == nil {
				counts[measure.Passed]++
				continue
			}
			counts[measure.Changed]++
			for _, i := range found.changed {
				counts[measure.ChangedColumns+i]++
			}
		}
		err = p.visit(found)
	}
	return err
}

// changes lists the compared columns that differ by more than their tolerance.
func (d *SameRows) changes(a, b record) (changed []int) {
	for i, c := range d.compared {
		x, y := head(a, 1), head(b, 1)
		a, b = a[len(x):], b[len(y):]
		if !bytes.Equal(x, y) && !c.tolerates(x, y) {
			changed = append(changed, i)
		}
	}
	return changed
}

func (c column) tolerates(a, b record) bool {
	if c.tolerance.IsZero() {
		return false
	}
	x, xFinite := numberOf(a)
	y, yFinite := numberOf(b)
	return xFinite && yFinite && x.Sub(y).Abs().LessThanOrEqual(c.tolerance)
}
