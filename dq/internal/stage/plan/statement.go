package plan

import (
	"maps"
	"slices"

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
	Slots   [][]int        // for each item, the columns that contain its values
	// Match is set when a pattern is matched in Go. The column after the group's key is then the text
	// to match, and Slots are the columns to use if it matches, followed by those if it does not.
	Match *pattern.Pattern
	// CountsEach is set when the only slot of each item has its whole histogram, as dialect.OpCountEach writes it.
	CountsEach bool

	// Counted reports whether the columns of Types are followed by one more, the number of rows in the result.
	Counted          bool
	RefuseHiddenRows bool // as in dialect.Statement
}

// MatchNote explains a statement that has a Match.
var MatchNote = expect.Cause{Reason: reason.MatchedInGo}

// Write returns the statement that answers a batch. A dry statement reads no rows. It only shows whether the
// engine accepts it.
func (p Planner) Write(b Batch, dry bool) (Statement, error) {
	first := b[0].Request
	if first.Shape == measure.QueryCount || first.Shape == measure.QueryRow {
		return p.custom(first, dry)
	}
	st := Statement{Groups: len(first.Groups)}
	var s *Select
	switch match := first.Find(p.matchedInGo); {
	case first.Shape == measure.Frequencies || first.Shape == measure.Repeats:
		st.Purpose = dialect.PurposeKeys
		s = p.keys(first, &st)
	case p.canCountEach(first):
		st.Purpose = dialect.PurposeTotals
		s = p.countEach(b, &st)
	case first.Shape == measure.Histogram:
		st.Purpose = dialect.PurposeBuckets
		if first.Top > 0 {
			st.Purpose = dialect.PurposeTotals
		}
		s = p.histograms(b)
	case first.Shape == measure.Ranks:
		st.Purpose = dialect.PurposeRanks
		s = p.ranks(b, &st)
	case first.Sequence != nil:
		st.Purpose = dialect.PurposeRanks
		s = p.sequenceTotals(first, &st)
	case match != nil:
		st.Purpose = dialect.PurposeRows
		s = p.distinctValues(first, match, &st)
	default:
		st.Purpose = dialect.PurposeTotals
		s = p.totals(b, &st)
	}
	switch {
	case dry:
		st.Purpose = dialect.PurposeDescribe
		s.limit = new(0)
	case st.Match != nil:
		s.Count(CountAll)
	case first.Shape == measure.Histogram:
		s.Count(CountAll).limit = new(p.MaxBuckets() + 1)
	case st.Groups > 0:
		s.limit = new(p.MaxGroups + 1)
	}
	err := s.finish(&st)
	return st, err
}

// Describe returns a query with no rows. It selects the given quoted columns, or all if none are given.
func (p Planner) Describe(r expr.Relation, columns ...string) string {
	return p.firstRows(r, 0, columns...)
}

func (p Planner) firstRows(r expr.Relation, n int, columns ...string) string {
	if len(columns) == 0 {
		columns = []string{"*"}
	}
	query, _, _ := squirrel.Select(columns...).From(r.From()).ToSql() // It fails only without columns.
	return expr.Limit(p.Writer.Dialect, query, n)
}

// OnNulls returns the statement that computes values from one row of NULLs, with the columns of an empty query.
func (p Planner) OnNulls(empty string, values []*expr.Expr) (Statement, error) {
	s := newSelect(p.Writer, "(SELECT 1 AS assay_one) assay_row")
	s.query = s.query.LeftJoin("(" + empty + ") assay_empty ON 1=0")
	s.AddAll(values)
	return s.Statement(dialect.PurposeDescribe)
}

func asRelation(query string) expr.Relation {
	return expr.Relation{SQL: "(" + query + ")", IsQuery: true}
}

func (p Planner) custom(r measure.Request, dry bool) (Statement, error) {
	switch {
	case dry:
		return Statement{SQL: p.Describe(asRelation(r.SQL)), Purpose: dialect.PurposeDescribe}, nil
	case r.Shape == measure.QueryRow: // It is run as it is, because a subquery may lose its ORDER BY.
		return Statement{SQL: r.SQL, Purpose: dialect.PurposeCustom}, nil
	}
	s := newSelect(p.Writer, asRelation(r.SQL).From())
	s.Raw("count(*)", integer)
	st, err := s.Statement(dialect.PurposeCustom)
	st.Slots = [][]int{{0}}
	return st, err
}

// Converted returns a user's query with its times and booleans read as in any other rule. It is for SQLite, which
// keeps the order of such a subquery.
func (p Planner) Converted(query string, names []string, types []dialect.Type) (Statement, error) {
	s := newSelect(p.Writer, asRelation(query).From())
	for i, name := range names {
		column := expr.Column(name, types[i])
		if kind := types[i].Kind; kind.IsTime() || kind == dialect.Boolean {
			column = expr.Exact(column)
		}
		s.Output(column)
	}
	st, err := s.Statement(dialect.PurposeCustom)
	st.Names = names
	return st, err
}

// sharedColumns returns the aggregates that answer an item in a statement whose WHERE lacks the item's filter.
func (r *Item) sharedColumns() []*expr.Expr {
	if r.Shape == measure.Histogram {
		return r.Keys
	}
	if r.Shape == measure.Ranks {
		value := expr.Alias("value", r.Keys[0].Type)
		return rankColumns(r.Percentile, value, expr.Alias("rank", integer), expr.Alias("values", integer))
	}
	for _, aggregate := range r.Aggregates[len(r.columns):] {
		r.columns = append(r.columns, aggregate.Filtered(r.Filter))
	}
	return r.columns
}

// share adds each item's columns to s, computing a repeated one once.
func share(s *Select, st *Statement, items ...[]*expr.Expr) {
	places := map[string]int{}
	for _, columns := range items {
		slots := make([]int, len(columns))
		for i, column := range columns {
			key := expr.Key(column)
			if _, ok := places[key]; !ok {
				places[key] = len(s.columns)
				s.Output(column)
			}
			slots[i] = places[key]
		}
		st.Slots = append(st.Slots, slots)
	}
}

func (p Planner) totals(b Batch, st *Statement) *Select {
	filters := map[string]*expr.Expr{}
	for _, item := range b {
		filters[expr.Key(item.Filter)] = item.Filter
	}
	var anyFilter *expr.Expr // skips the rows that no rule reads
	if _, unfiltered := filters[""]; !unfiltered && len(filters) <= maxFilters {
		var each []*expr.Expr
		for _, key := range slices.Sorted(maps.Keys(filters)) {
			each = append(each, filters[key])
		}
		anyFilter = expr.Or(each...)
	}
	items := make([][]*expr.Expr, len(b))
	for i, item := range b {
		items[i] = item.Aggregates
		if len(filters) > 1 {
			items[i] = item.sharedColumns()
		}
	}
	s := From(p.Writer, b[0].Scope, anyFilter)
	s.join(b[0].Find((*expr.Expr).IsLookup))
	s.outputGroups(b[0].Groups...)
	share(s, st, items...)
	return s
}

// distinctValues groups by the text to match. It counts each group twice: as a match, and as a mismatch.
func (p Planner) distinctValues(r measure.Request, match *expr.Expr, st *Statement) *Select {
	keys := append(slices.Clone(r.Groups), expr.Exact(match.Args[0]))
	s := From(p.Writer, r.Scope, r.Filter)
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

// ranks numbers the values in order. The engines' own percentiles use doubles, or are only estimates.
func (p Planner) ranks(b Batch, st *Statement) *Select {
	r := b[0].Request
	inner := From(p.Writer, r.Scope, r.Filter)
	groups := inner.AddAll(r.Groups)
	x := inner.Add(r.Keys[0])
	rank := inner.Window("row_number()", r.Groups, flag(expr.IsNull(r.Keys[0])), r.Keys[0])
	values := inner.Window(inner.SQL(expr.Count(r.Keys[0])), r.Groups)

	s := Over(inner)
	s.outputGroups(groups...)
	items := make([][]*expr.Expr, len(b))
	for i, item := range b {
		items[i] = rankColumns(item.Percentile, x, rank, values)
	}
	share(s, st, items...)
	return s
}

func rankColumns(p measure.Fraction, x, rank, values *expr.Expr) []*expr.Expr {
	// Compare rank - 1 with p * (values - 1), both multiplied by p's denominator. A row number may be a
	// 32-bit integer, so the count is first added and subtracted to widen it.
	index := expr.Arithmetic("-", expr.Arithmetic("+", rank, values), values, expr.Int(1))
	place := expr.Arithmetic("*", index, expr.Int(p.Denominator))
	wanted := expr.Arithmetic("*", expr.Arithmetic("-", values, expr.Int(1)), expr.Int(p.Numerator))
	return []*expr.Expr{
		expr.Count(), expr.Count(x), expr.CountIf(expr.IsNaN(x)),
		expr.Aggregate(dialect.OpMax, x).Filtered(expr.Compare(place, "<=", wanted)),
		expr.Aggregate(dialect.OpMin, x).Filtered(expr.Compare(place, ">=", wanted)),
	}
}
