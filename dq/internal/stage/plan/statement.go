package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/squirrel"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/pattern"
)

// Statement is SQL, and how to read what it returns. A row starts with the key of its group.
type Statement struct {
	SQL     string
	Purpose dialect.Purpose
	Types   []dialect.Type // of each column; nil for a user's query
	Names   []string       // of the columns of a row query
	Groups  int            // how many columns are the group's key
	Slots   [][]int        // for each item, the columns that hold its values
	// Match is set when a pattern is matched in Go. The column after the group's key is then the text
	// to match, and Slots are the columns to use if it matches, followed by those if it does not.
	Match *pattern.Pattern

	// Counted says that after the columns of Types comes one more: how many rows the whole result has.
	Counted          bool
	RefuseHiddenRows bool // as in dialect.Statement
}

// MatchNote explains a statement that has a Match.
var MatchNote = expect.Cause{Reason: reason.MatchedInGo}

var integer = dialect.Type{Kind: dialect.Integer}

// Write gives the statement that answers a batch. A dry one reads no rows; it only shows whether
// the engine accepts it.
func (p Planner) Write(b Batch, dry bool) (Statement, error) {
	first := b[0].Request
	if first.Shape == measure.QueryCount || first.Shape == measure.QueryRow {
		return custom(first, dry), nil
	}
	st := Statement{Purpose: dialect.PurposeTotals, Groups: len(first.Groups)}
	var s *selection
	switch match := first.Find(p.matchedInGo); {
	case first.Shape == measure.Frequencies:
		st.Purpose, s = dialect.PurposeKeys, p.frequencies(first, &st)
	case first.Shape == measure.Ranks:
		st.Purpose, s = dialect.PurposeRanks, p.ranks(b, &st)
	case match != nil:
		st.Purpose, s = dialect.PurposeRows, p.distinctValues(first, match, &st)
	default:
		s = p.totals(b, &st)
	}
	if dry {
		st.Purpose = dialect.PurposeDescribe
		s.limit(0)
	} else if st.Groups > 0 && st.Match == nil {
		s.limit(p.MaxGroups + 1)
	} else if st.Match != nil {
		st.Counted = s.count()
	}
	var err error
	st.SQL, err = s.finish("")
	st.Types = s.types
	return st, err
}

// Describe gives a query with no rows and the given columns of a relation, which are quoted, or else with all.
func Describe(r expr.Relation, columns ...string) string {
	return "SELECT " + cmp.Or(strings.Join(columns, ", "), "*") + " FROM " + r.From() + " LIMIT 0"
}

// OnNulls gives the statement that computes values from one row of NULLs, which has the columns of an empty query.
func (p Planner) OnNulls(empty string, values []*expr.Expr) (Statement, error) {
	query := squirrel.Select().From("(SELECT 1 AS assay_one) assay_row").LeftJoin("(" + empty + ") assay_empty ON 1=0")
	s := &selection{w: p.Writer, query: query}
	s.add(values...)
	sql, err := s.finish("")
	return Statement{SQL: sql, Purpose: dialect.PurposeDescribe, Types: s.types}, err
}

func asRelation(query string) expr.Relation {
	return expr.Relation{SQL: "(" + query + ")", IsQuery: true}
}

func custom(r measure.Request, dry bool) Statement {
	switch {
	case dry:
		return Statement{SQL: Describe(asRelation(r.SQL)), Purpose: dialect.PurposeDescribe}
	case r.Shape == measure.QueryRow: // as it is, since a subquery may lose its ORDER BY
		return Statement{SQL: r.SQL, Purpose: dialect.PurposeCustom}
	}
	return Statement{
		SQL:     "SELECT count(*) AS " + alias(0) + " FROM " + asRelation(r.SQL).From(),
		Purpose: dialect.PurposeCustom, Types: []dialect.Type{integer}, Slots: [][]int{{0}},
	}
}

// sharedColumns gives the aggregates that answer an item in a statement that does not itself apply its filter.
func (r *Item) sharedColumns() []*expr.Expr {
	if r.Shape == measure.Ranks {
		return rankColumns(r.Percentile, expr.Column("value", r.Keys[0].Type), expr.Column("rank", integer), expr.Column("values", integer))
	}
	for _, aggregate := range r.Aggregates[len(r.columns):] {
		r.columns = append(r.columns, aggregate.Filtered(r.Filter))
	}
	return r.columns
}

// share adds each item's columns to s, computing a repeated one once.
func share(s *selection, st *Statement, items ...[]*expr.Expr) {
	places := map[string]int{}
	for _, columns := range items {
		slots := make([]int, len(columns))
		for i, column := range columns {
			key := expr.Key(column)
			if _, ok := places[key]; !ok {
				places[key] = len(s.columns)
				s.output(column)
			}
			slots[i] = places[key]
		}
		st.Slots = append(st.Slots, slots)
	}
}

func (p Planner) totals(b Batch, st *Statement) *selection {
	filters := map[string]*expr.Expr{}
	for _, item := range b {
		filters[expr.Key(item.Filter)] = item.Filter
	}
	var anyFilter *expr.Expr // rows that no rule looks at need not be read
	if _, unfiltered := filters[""]; !unfiltered && len(filters) <= maxFilters {
		var each []*expr.Expr
		for _, key := range slices.Sorted(maps.Keys(filters)) {
			each = append(each, filters[key])
		}
		anyFilter = expr.Or(each...)
	}
	items := make([][]*expr.Expr, len(b))
	for i, item := range b {
		if items[i] = item.Aggregates; len(filters) > 1 {
			items[i] = item.sharedColumns()
		}
	}
	s := p.from(b[0].Scope, anyFilter)
	p.join(s, b[0].Find(isLookup))
	s.outputGroups(b[0].Groups...)
	share(s, st, items...)
	return s
}

// distinctValues counts by each value that a pattern is tried on, both as if it matched and as if not.
func (p Planner) distinctValues(r measure.Request, match *expr.Expr, st *Statement) *selection {
	keys := append(slices.Clone(r.Groups), expr.Exact(match.Args[0]))
	s := p.from(r.Scope, r.Filter)
	s.outputGroups(keys...)
	outcomes := make([][]*expr.Expr, 2)
	for _, aggregate := range r.Aggregates {
		for i := range outcomes {
			outcomes[i] = append(outcomes[i], aggregate.Replace(match, expr.Truth(i == 0)))
		}
	}
	share(s, st, outcomes...)
	st.Match = match.Pattern
	return s
}

func (p Planner) frequencies(r measure.Request, st *Statement) *selection {
	inner := p.from(r.Scope, r.Filter)
	groups := inner.add(r.Groups...)
	rows := inner.add(expr.Count())[0]
	var totals []*expr.Expr
	if key := r.Keys[0]; p.Writer.Features.SortsOneColumn && len(r.Keys) == 1 && expr.Key(r.Valid) == expr.Key(expr.IsNotNull(key.Args[0])) {
		key = inner.add(key)[0]
		valid := expr.IsNotNull(key)
		totals = []*expr.Expr{expr.SumOfCounts(expr.If(valid, rows, expr.Int(0))), expr.Count(key), expr.CountIf(expr.And(valid, expr.Compare(rows, "=", expr.Int(1))))}
	} else {
		valid := inner.add(expr.CountIf(r.Valid))[0]
		totals = []*expr.Expr{expr.SumOfCounts(valid), expr.CountIf(expr.Compare(valid, ">", expr.Int(0))), expr.CountIf(expr.Compare(valid, "=", expr.Int(1)))}
	}
	inner.groupBy(slices.Concat(r.Groups, r.Keys)...)

	s := inner.outer()
	s.outputGroups(groups...)
	share(s, st, append([]*expr.Expr{expr.SumOfCounts(rows)}, totals...))
	return s
}

// ranks numbers the values in order. Engines' own percentiles go through doubles, or only estimate.
func (p Planner) ranks(b Batch, st *Statement) *selection {
	r := b[0].Request
	inner := p.from(r.Scope, r.Filter)
	groups := inner.add(r.Groups...)
	x := inner.add(r.Keys[0])[0]
	nullsLast := expr.If(expr.IsNull(r.Keys[0]), expr.Int(1), expr.Int(0))
	rank := inner.raw("row_number()"+inner.over(r.Groups, nullsLast, r.Keys[0]), integer)
	values := inner.raw(inner.sql(expr.Count(r.Keys[0]))+inner.over(r.Groups), integer)

	s := inner.outer()
	s.outputGroups(groups...)
	items := make([][]*expr.Expr, len(b))
	for i, item := range b {
		items[i] = rankColumns(item.Percentile, x, rank, values)
	}
	share(s, st, items...)
	return s
}

func rankColumns(p measure.Fraction, x, rank, values *expr.Expr) []*expr.Expr {
	// rank - 1 against p * (values - 1), multiplied out. A row number may be a 32-bit integer,
	// so adding and taking away the count widens it first.
	place := expr.Arithmetic("*", expr.Arithmetic("-", expr.Arithmetic("+", rank, values), values, expr.Int(1)), expr.Int(p.Denominator))
	wanted := expr.Arithmetic("*", expr.Arithmetic("-", values, expr.Int(1)), expr.Int(p.Numerator))
	return []*expr.Expr{
		expr.Count(), expr.Count(x), expr.CountIf(expr.IsNaN(x)),
		expr.Aggregate(dialect.OpMax, x).Filtered(expr.Compare(place, "<=", wanted)),
		expr.Aggregate(dialect.OpMin, x).Filtered(expr.Compare(place, ">=", wanted)),
	}
}
