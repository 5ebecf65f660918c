package diff

import (
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// The extra columns that describe a failing row, and their values.
const (
	kindColumn    = "diff.kind"
	changedColumn = "diff.columns"
	separator     = ", "

	kindOnlyHere  = "only_here"
	kindOnlyThere = "only_there"
	kindChanged   = "changed"
)

// layout is the columns of a failing row: its kind, the names of the columns that changed, its key
// and group, and each side's value of the compared columns.
type layout struct {
	*SameRows
	fields  [2][]field
	shown   []place
	names   []string
	origins [][]string
}

// place is a cell of one side's record, or of either if the two are equal.
type place struct{ index, side int }

const either = -1

func (d *SameRows) layout(wanted []string) (*layout, error) {
	chosen, err := d.tables.Sides[here].Scope.Table.Select(wanted)
	if err != nil {
		return nil, err
	}
	l := &layout{SameRows: d, names: []string{kindColumn, changedColumn}, origins: make([][]string, 2)}
	l.fields = [2][]field{fieldsOf(here, d.all()), fieldsOf(there, d.all())}
	for i, c := range d.all() {
		name := c.fields[here].name
		origin := []string{name, c.fields[there].name, "here." + name, "there." + name}
		show := func(as string, side int) {
			l.shown = append(l.shown, place{i, side})
			l.names = append(l.names, as)
			l.origins = append(l.origins, origin)
		}
		switch {
		case len(chosen) > 0 && !slices.Contains(expr.Names(chosen), name):
		case i >= len(d.key)+len(d.groups):
			show("here."+name, here)
			show("there."+name, there)
		case !slices.Contains(l.names, name):
			show(name, either)
		}
	}
	return l, nil
}

func (l *layout) with(values []expect.Value) measure.Row {
	return measure.Row{Names: l.names, Origins: l.origins, Values: values}
}

func (l *layout) row(found difference) measure.Row {
	values := make([]expect.Value, 2, len(l.names))
	present := here
	switch {
	case found.rows[there] == nil:
		values[0] = expect.ValueOf(kindOnlyHere)
	case found.rows[here] == nil:
		values[0] = expect.ValueOf(kindOnlyThere)
		present = there
	default:
		names := lists.Map(found.changed, func(i int) string { return l.compared[i].fields[here].name })
		values[0] = expect.ValueOf(kindChanged)
		values[1] = expect.ValueOf(strings.Join(names, separator))
	}
	sides := [2][]record{cells(found.rows[here]), cells(found.rows[there])}
	for _, p := range l.shown {
		if p.side == either {
			p.side = present
		}
		var v expect.Value
		if found.rows[p.side] != nil {
			v = l.fields[p.side][p.index].valueOf(sides[p.side][p.index])
		}
		values = append(values, v)
	}
	return l.with(values)
}
