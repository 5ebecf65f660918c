package plan

import (
	"errors"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// WriteRows returns the statement for a row query. If the statement has a Match, three columns follow the
// named ones: the text to match, whether to keep the row if it matches, and whether to keep it if it does not.
func (p Planner) WriteRows(q measure.RowQuery) (Statement, error) {
	if q.SQL != "" {
		st := Statement{SQL: q.SQL, Purpose: dialect.PurposeCustom}
		if q.Limit > 0 {
			st.SQL = p.firstRows(asRelation(q.SQL), q.Limit)
		} else if p.Writer.Features.TimesAsText { // Converted needs the distinct names that a subquery gives.
			st.SQL = "SELECT * FROM " + asRelation(q.SQL).From()
		}
		return st, nil
	}
	s, st, err := p.selectRows(q)
	if err != nil {
		return st, err
	}
	if q.Counted {
		if st.Match != nil {
			return st, phrase.Errorf("counting rows whose pattern is matched in Go: %w", errors.ErrUnsupported)
		}
		s = counted(s, q.Limit)
		st.Names = append(st.Names, "count")
	}
	if q.Limit > 0 && st.Match == nil {
		s.limit = &q.Limit
	} else {
		s.Count(CountAll)
	}
	err = s.finish(&st)
	return st, err
}

// counted returns each different row of a level once, with its count. It keeps the most frequent. They are
// ranked by a window, because Hive can sort only by what it returns.
func counted(rows *Select, most int) *Select {
	rows.columns, rows.types = nil, nil // The driver does not read this level.
	keys := rows.AddAll(lists.Map(rows.outputs, expr.Exact))
	grouped := Over(rows)
	grouped.GroupBy(keys...)
	columns := grouped.AddAll(append(keys, expr.Count()))
	ranked := Over(grouped)
	kept := ranked.AddAll(columns)
	order := slices.Insert(slices.Clone(columns[:len(keys)]), 0, expr.Arithmetic("-", zero, columns[len(keys)]))
	rank := ranked.Window("row_number()", nil, order...)
	s := Over(ranked).Where(expr.Compare(rank, "<=", expr.Int(most)))
	s.Output(kept...)
	return s
}

// RowsSQL returns a row query for people to run, with the table's own names for its columns.
func (p Planner) RowsSQL(q measure.RowQuery) (string, error) {
	if q.SQL != "" {
		return q.SQL, nil
	}
	s, st, err := p.selectRows(q)
	switch {
	case err != nil:
		return "", err
	case st.Match != nil:
		return "", phrase.Errorf("%s, so SQL alone cannot find the rows", cause.Text(MatchNote))
	}
	// The names are set in an outer SELECT, where they cannot hide the table's columns from the conditions.
	named := Over(s)
	for i, c := range s.columns {
		named.Raw(c.alias, s.types[i])
	}
	named.Rename(st.Names)
	err = named.finish(&st)
	return st.SQL, err
}

// selectRows starts the statement of a query that a user did not write.
func (p Planner) selectRows(q measure.RowQuery) (s *Select, st Statement, err error) {
	columns := q.Scope.Table.Columns
	switch {
	case q.NoColumns:
		columns = []*expr.Expr{expr.Int(1)}
	case len(q.Columns) > 0:
		columns, err = q.Scope.Table.Select(q.Columns)
		if err != nil {
			return nil, st, err
		}
	}
	for i, name := range q.Columns {
		if stored := q.Scope.Table.Matches(name); q.AsStored && len(stored) == 1 {
			columns[i] = stored[0]
		}
	}
	st = Statement{Purpose: dialect.PurposeRows, Names: expr.Names(columns)}
	shown := lists.Map(columns, shownAs)
	switch match := q.Where.Find(p.matchedInGo); {
	case q.Repeat != nil:
		s = p.repeatedRows(q, shown)
	case q.Sequence != nil:
		s = p.sequenceRows(q, shown)
	case match != nil:
		st.Match = match.Pattern
		s = From(p.Writer, q.Scope, q.Filter)
		s.Output(shown...)
		wantedIf := func(matches bool) *expr.Expr { return flag(q.Where.Replace(match, expr.Truth(matches))) }
		s.Output(match.Args[0], wantedIf(true), wantedIf(false))
	default:
		wanted := q.Where
		if q.Filter != nil && wanted != nil { // The filter guards the test, as it does when counting.
			wanted = expr.IsNotNull(expr.If(q.Filter, expr.If(wanted, expr.Int(1))))
		}
		s = From(p.Writer, q.Scope, q.Filter).Where(wanted)
		s.join(q.Where.Find((*expr.Expr).IsLookup))
		s.Output(shown...)
	}
	return s, st, nil
}

// shownAs returns a column in the form in which a failing row shows it.
func shownAs(column *expr.Expr) *expr.Expr {
	switch {
	case column.Type.Kind.IsTime():
		return expr.Exact(column)
	case column.Type.Kind == dialect.Text:
		return expr.Text(column)
	}
	return column
}

func flag(condition *expr.Expr) *expr.Expr { return expr.If(condition, expr.Int(1), expr.Int(0)) }

// repeatedRows counts with a window function. Unlike a join, a window treats NULL parts of a key as equal.
func (p Planner) repeatedRows(q measure.RowQuery, shown []*expr.Expr) *Select {
	inner := From(p.Writer, q.Scope, q.Filter)
	columns := inner.AddAll(shown)
	isWanted := expr.Compare(inner.Add(flag(q.Where)), "=", one)
	isValid := expr.Compare(inner.Add(flag(q.Valid)), "=", one)
	isRepeated := expr.Compare(inner.Window("count(*)", q.Repeat), ">", one)
	wanted := expr.Or(isWanted, expr.And(isValid, isRepeated))
	if q.Judged != nil {
		wanted = expr.And(expr.Compare(inner.Add(flag(q.Judged)), "=", one), wanted)
	}
	s := Over(inner).Where(wanted)
	s.Output(columns...)
	return s
}
