package plan

import (
	"errors"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
)

// WriteRows gives the statement for a row query. If it has a Match, three columns follow the named
// ones: the text to match, and whether the row is wanted if that matches, and if it does not.
func (p Planner) WriteRows(q measure.RowQuery) (Statement, error) {
	if q.SQL != "" {
		st := Statement{SQL: q.SQL, Purpose: dialect.PurposeCustom}
		if q.Limit > 0 {
			st.SQL = "SELECT * FROM " + asRelation(q.SQL).From() + " LIMIT " + expr.Int(q.Limit).Text
		}
		return st, nil
	}
	columns := q.Scope.Table.Columns
	if q.NoColumns {
		columns = []*expr.Expr{expr.Int(1)}
	} else if len(q.Columns) > 0 {
		var err error
		if columns, err = q.Scope.Table.Select(q.Columns); err != nil {
			return Statement{}, err
		}
	}
	st := Statement{Purpose: dialect.PurposeRows, Names: expr.Names(columns)}
	shown := make([]*expr.Expr, len(columns))
	for i, c := range columns {
		switch shown[i] = c; {
		case c.Type.Kind.IsTime():
			shown[i] = expr.Exact(c)
		case c.Type.Kind == dialect.Text:
			shown[i] = expr.Text(c)
		}
	}

	var s *selection
	match := q.Where.Find(p.matchedInGo)
	switch {
	case q.Repeat != nil:
		s = p.repeatedRows(q, shown)
	case match != nil:
		st.Match, s = match.Pattern, p.from(q.Scope, q.Filter)
		s.output(shown...)
		s.output(match.Args[0], flag(q.Where.Replace(match, expr.Truth(true))), flag(q.Where.Replace(match, expr.Truth(false))))
	default:
		wanted := q.Where
		if q.Filter != nil && wanted != nil { // the filter guards the test, as it does when counting
			wanted = expr.IsNotNull(expr.If(q.Filter, expr.If(wanted, expr.Int(1))))
		}
		s = p.from(q.Scope, q.Filter).where(wanted)
		p.join(s, q.Where.Find(isLookup))
		s.output(shown...)
	}
	if q.Limit > 0 && match == nil {
		s.limit(q.Limit)
	} else {
		st.Counted = s.count()
	}
	var err error
	st.SQL, err = s.finish("")
	st.Types = s.types
	return st, err
}

// RowsSQL gives a row query for people to run, with the table's own names for its columns.
func (p Planner) RowsSQL(q measure.RowQuery) (string, error) {
	st, err := p.WriteRows(q)
	switch {
	case err != nil || q.SQL != "":
		return st.SQL, err
	case st.Match != nil:
		return "", errors.New(MatchNote.String() + ", and no query alone finds the rows")
	}
	columns := make([]string, len(st.Names))
	for i, name := range st.Names {
		if name, err = p.Writer.Name(name); err != nil {
			return "", err
		}
		columns[i] = alias(i) + " AS " + name
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM (" + st.SQL + ") assay_rows", nil
}

func flag(condition *expr.Expr) *expr.Expr { return expr.If(condition, expr.Int(1), expr.Int(0)) }

// repeatedRows counts in a window, which unlike a join takes NULL parts of a key as equal.
func (p Planner) repeatedRows(q measure.RowQuery, shown []*expr.Expr) *selection {
	inner := p.from(q.Scope, q.Filter)
	columns := inner.add(shown...)
	flags := inner.add(flag(q.Where), flag(q.Valid))
	copies := inner.raw("count(*)"+inner.over(q.Repeat), integer)
	one := expr.Int(1)
	s := inner.outer().where(expr.Or(
		expr.Compare(flags[0], "=", one),
		expr.And(expr.Compare(flags[1], "=", one), expr.Compare(copies, ">", one)),
	))
	s.output(columns...)
	return s
}
