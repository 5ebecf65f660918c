package kinds

import (
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

func checkEnds(s rules.Spec) error {
	if len(s.Columns) != 2 {
		return cause.Mistakef("columns", "%s needs two columns, the start and the end of a range, but has %d; "+
			"put any other columns in key", s.Kind, len(s.Columns))
	}
	return nil
}

// rangeEnd is the start or the end of a range.
type rangeEnd struct {
	value        *expr.Expr // NULL if the range is open on this side
	isUnreadable *expr.Expr
	class        *expr.Expr // if the column has no type: 1 for a number, and 0 for a time
}

func typedEnd(value *expr.Expr) rangeEnd {
	return rangeEnd{value: value, isUnreadable: expr.IsNaN(value)}
}

// compare is not true if either end is open, or if a number meets a time.
func (e rangeEnd) compare(op string, other rangeEnd) *expr.Expr {
	test := expr.Compare(e.value, op, other.value)
	if e.class == nil {
		return test
	}
	return expr.And(expr.Compare(e.class, "=", other.class), test)
}

// next is the same end of the next row.
func (e rangeEnd) next() (next rangeEnd) {
	next.value = expr.Next(e.value)
	if e.class != nil {
		next.class = expr.Next(e.class)
	}
	return next
}

func flag(condition *expr.Expr) *expr.Expr { return expr.If(condition, expr.Int(1), expr.Int(0)) }

// rangeEnds returns the rule's two columns in forms that can be compared with each other.
func (l *lowering) rangeEnds() (start, end rangeEnd, err error) {
	table, from, until := l.scope.Table, l.columns[0], l.columns[1]
	if from.Type.Subtype == expr.JSONValue && until.Type.Subtype == expr.JSONValue {
		return start, end, expr.WrongType(from,
			"%s needs to know the type of %q; name it in read_as", l.Kind, from.Text)
	}
	if l.isUntyped(from) && l.isUntyped(until) {
		return l.untypedEnd(from), l.untypedEnd(until), nil
	}
	from, until = l.asRangeEnd(from, until), l.asRangeEnd(until, from)
	for _, column := range []*expr.Expr{from, until} {
		if t := column.Type; !t.Kind.IsNumber() && !t.Kind.IsTime() && !expr.HasSeconds(t) {
			return start, end, l.wrongType(column, "a number, date, time or duration")
		}
	}
	from, until, err = expr.Align(table, from, table, until)
	if err != nil {
		return start, end, err
	}
	return typedEnd(from), typedEnd(until), nil
}

// isUntyped reports whether a column may have numbers as well as times.
func (l *lowering) isUntyped(column *expr.Expr) bool {
	asNumber, asTime := l.scope.Table.Read(column, dialect.Decimal), l.scope.Table.Read(column, dialect.Instant)
	return asNumber.Type.Kind.IsNumber() && asTime.Type.Kind.IsTime()
}

// asRangeEnd reads a column whose type the engine does not fix as a number if the other end is one, or else as a time.
func (l *lowering) asRangeEnd(column, other *expr.Expr) *expr.Expr {
	if other.Type.Kind.IsNumber() {
		return l.scope.Table.Read(column, dialect.Decimal)
	}
	return l.scope.Table.Read(column, dialect.Instant)
}

// untypedEnd reads each value as a number if it is one, or else as a time.
func (l *lowering) untypedEnd(column *expr.Expr) rangeEnd {
	asNumber := expr.Exact(l.scope.Table.Read(column, dialect.Decimal))
	asTime := expr.Exact(l.scope.Table.Read(column, dialect.Instant))
	isNumber := notNaN(asNumber)
	return rangeEnd{
		value:        expr.If(isNumber, asNumber, asTime),
		isUnreadable: expr.And(expr.IsNaN(asNumber), expr.IsNaN(asTime)),
		class:        flag(isNumber),
	}
}

// noOverlaps sorts the ranges by their start. If a range overlaps any later one, it then overlaps the next one.
func noOverlaps(l *lowering) (*Lowered, error) {
	start, end, err := l.rangeEnds()
	if err != nil {
		return nil, err
	}
	key, err := l.scope.Table.Select(l.Key)
	if err != nil {
		return nil, err
	}
	l.used = append(l.used, key...)
	hasStart, hasEnd := expr.IsNotNull(l.columns[0]), expr.IsNotNull(l.columns[1])
	isInvalid := expr.Or(start.isUnreadable, end.isUnreadable,
		expr.And(hasStart, hasEnd, expr.Not(start.compare("<=", end))))
	isEmpty, beforeNext := start.compare("=", end), "<="
	if l.EndInclusive {
		isEmpty, beforeNext = expr.Truth(false), "<"
	}
	isLast := expr.IsNull(expr.Next(flag(hasStart)))
	passes := expr.And(expr.NotTrue(isInvalid), expr.Or(isEmpty, isLast, end.compare(beforeNext, start.next())))

	request := l.totals(expr.CountIf(nil), expr.CountIf(passes))
	request.Sequence = &measure.Sequence{
		// Invalid and empty ranges are kept apart, so that they cannot stand between two ranges that overlap.
		Partition: append(lists.Map(key, expr.Exact), flag(expr.Or(isInvalid, isEmpty))),
		By:        []*expr.Expr{flag(hasStart), start.value, flag(expr.IsNull(l.columns[1])), end.value},
	}
	lowered := single(request, l.rowMetrics)
	lowered.Failing = l.inSequence(request.Sequence, l.offenders(nil, passes))
	return lowered, nil
}

// inSequence is a query for the rows that meet a condition, in the sequence that each group has in a request.
func (s *side) inSequence(order *measure.Sequence, where *expr.Expr) *measure.RowQuery {
	inGroups := &measure.Sequence{Partition: slices.Concat(s.groups, order.Partition), By: order.By}
	return &measure.RowQuery{Scope: s.scope, Filter: s.filter, Where: where, Sequence: inGroups}
}
