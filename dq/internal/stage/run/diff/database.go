package diff

import (
	"context"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// output adds a column that the driver will read as a value of its own kind.
func output(s *plan.Select, e *expr.Expr, of field) {
	typ := e.Type
	if of.typ.Kind == dialect.Boolean {
		typ = boolean
	}
	s.Raw(s.SQL(expr.Output(e)), typ)
}

// counting returns a query for each group's key, its counts, and how many of its pairs represent several rows.
func (d *SameRows) counting(turns bool) (query, error) {
	p := d.pairs(turns)
	s, groups := plan.Over(p.Select), p.key[len(d.key):]
	for i, g := range groups {
		output(s, g, d.groups[i].fields[here])
	}
	s.GroupBy(groups...)

	a, b := p.rows[here], p.rows[there]
	fewer := expr.If(expr.Compare(a, "<", b), a, b)
	equal := expr.If(p.changed(), zero, fewer)
	onlyHere := expr.Arithmetic("-", a, fewer)
	onlyThere := expr.Arithmetic("-", b, fewer)
	for _, n := range []*expr.Expr{equal, onlyHere, onlyThere} {
		s.Add(expr.Output(expr.SumOfCounts(n)))
	}
	s.Add(expr.CountIf(p.changed()))
	for _, differs := range p.differs {
		s.Add(expr.CountIf(expr.And(p.onBothSides(), differs)))
	}
	s.Add(expr.CountIf(expr.And(p.onBothSides(), expr.Compare(expr.Arithmetic("+", a, b), ">", expr.Int(2)))))
	return d.tables.Sides[here].query(s, dialect.PurposeKeys)
}

// countInDatabase counts the differences with SQL. rejected is true if the engine does not accept the statement.
func (d *SameRows) countInDatabase(ctx context.Context) (result measure.Result, rejected bool) {
	result, repeated := d.count(ctx, false)
	if repeated {
		result, _ = d.count(ctx, true)
	}
	if result.Err == nil {
		return result, false
	}
	e, err := d.counting(repeated)
	return result, err == nil && d.tables.rejected(ctx, result.Err, e)
}

// count runs the counting query. repeated is true if it has no answer because some keys are repeated.
func (d *SameRows) count(ctx context.Context, turns bool) (result measure.Result, repeated bool) {
	e, err := d.counting(turns)
	if err != nil {
		return measure.Result{Err: err}, false
	}
	rows := 0
	result.Err = d.tables.values(ctx, e, func(values []expect.Value) error {
		g := measure.Group{Key: values[:len(d.groups)], Values: values[len(d.groups):][:d.width()]}
		for i, c := range d.groups {
			g.Key[i] = c.fields[here].shown(g.Key[i])
		}
		rows++
		if !turns && len(d.compared) > 0 && values[len(values)-1] != expect.ValueOf(0) {
			repeated = true
			return database.ErrEnough
		}
		if !g.Values[measure.Passed].IsNull() { // The sum of no rows is NULL.
			result.Groups = append(result.Groups, g)
		}
		return checkGroups(rows, d.tables.MaxGroups)
	})
	if result.Err == nil && rows == 0 && len(d.groups) == 0 {
		result.Err = phrase.Errorf("the driver returned no row for an aggregate, which always has one")
	}
	return result, repeated
}

// listing selects the columns of a layout, for each difference.
func (l *layout) listing() *plan.Select {
	p := l.pairs(true)
	a, b := p.rows[here], p.rows[there]
	s := plan.Over(p.Select).Where(expr.Or(expr.Compare(a, "<>", b), p.changed()))
	s.Add(expr.If(expr.Compare(b, "=", zero), expr.String(kindOnlyHere),
		expr.If(expr.Compare(a, "=", zero), expr.String(kindOnlyThere), expr.String(kindChanged))))

	names := []*expr.Expr{expr.String(""), expr.String("")}
	for i, differs := range p.differs {
		names = append(names, expr.If(differs, expr.String(separator+l.compared[i].fields[here].name), expr.String("")))
	}
	list := "substr(" + s.SQL(concat(names...)) + ", " + expr.Int(len(separator)+1).Text + ")"
	s.Raw("CASE WHEN "+s.SQL(p.onBothSides())+" THEN "+list+" END", text)

	for _, shown := range l.shown {
		if shown.side == either {
			output(s, p.key[shown.index], l.fields[here][shown.index])
		} else {
			output(s, p.values[shown.side][shown.index-len(p.key)], l.fields[shown.side][shown.index])
		}
	}
	return s
}

func concat(texts ...*expr.Expr) *expr.Expr { return expr.New(dialect.OpConcat, text, "", texts...) }

// rowsInDatabase emits the differences that a statement finds. If the engine does not accept the statement, it
// emits nothing and returns true.
func (d *SameRows) rowsInDatabase(ctx context.Context, l *layout, emit func(measure.Row) error) (bool, error) {
	e, err := d.tables.Sides[here].query(l.listing().Count(plan.CountAll), dialect.PurposeRows)
	if err != nil {
		return false, err
	}
	started := false
	err = d.tables.values(ctx, e, func(values []expect.Value) error {
		started = true
		cells := values[len(values)-len(l.shown):]
		for i, p := range l.shown {
			cells[i] = l.fields[max(p.side, here)][p.index].shown(cells[i])
		}
		return emit(l.with(values))
	})
	return !started && d.tables.rejected(ctx, err, e), err
}

// RowsSQL returns one query for the rows that Rows streams, if the database does the comparison.
func (d *SameRows) RowsSQL(columns []string) (string, error) {
	if !d.inDatabase {
		return "", errNoQuery
	}
	l, err := d.layout(columns)
	if err != nil {
		return "", err
	}
	s := l.listing()
	s.Rename(l.names)
	st, err := s.Statement(dialect.PurposeRows)
	return st.SQL, err
}
