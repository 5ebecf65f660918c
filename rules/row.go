package rules

import (
	"slices"

	"github.com/assay/assay/expect"
)

// RowRule tests each row, and counts it as passed, failed or skipped. A row with a NULL is skipped, unless the
// rule's builder says otherwise. The metrics are passed, failed, skipped, rows, pass_rate and fail_rate. The
// default expectation is failed = 0.
type RowRule struct{ spec Spec }

// Scalar is the set of types that a list of values can contain. The zero [expect.Value] is NULL.
type Scalar interface {
	expect.Bound | ~string | ~bool
}

// newSpec treats a single empty column name as no column. Rules in a [Template] or [Element] are written that way.
func newSpec(kind Kind, args Args, columns ...string) Spec {
	if len(columns) == 1 && columns[0] == "" {
		columns = nil
	}
	return Spec{Kind: kind, Columns: columns, Args: args}.Spec()
}

func row(kind Kind, args Args, columns ...string) RowRule {
	return RowRule{newSpec(kind, args, columns...)}
}

func valuesOf[T any](items []T) []expect.Value {
	var values []expect.Value
	for _, item := range items {
		values = append(values, expect.ValueOf(item))
	}
	return values
}

// NotNull checks that a column is not NULL. With several columns, it creates one rule for each.
func NotNull(columns ...string) RowRule { return row(KindNotNull, Args{}, columns...) }

// IsNull checks that a column is NULL. With several columns, it creates one rule for each.
func IsNull(columns ...string) RowRule { return row(KindIsNull, Args{}, columns...) }

// NotEmpty checks that a column is not the empty string. With several columns, it creates one rule for each.
func NotEmpty(columns ...string) RowRule { return row(KindNotEmpty, Args{}, columns...) }

// Complete checks that none of the columns is NULL or the empty string. It never skips a row.
func Complete(columns ...string) RowRule { return row(KindComplete, Args{}, columns...) }

// CompleteWithout is like [Complete], but you list the values that count as missing. In the list, nil means NULL.
// Text in the list applies only to text columns.
func CompleteWithout(missing []any, columns ...string) RowRule {
	return row(KindComplete, Args{Missing: valuesOf(missing)}, columns...)
}

// Between checks that a number, date or time is in the range from low to high, inclusive. A date as a bound
// includes its whole day. NaN and infinite values fail.
func Between[L, H expect.Bound](column string, low L, high H) RowRule {
	return row(KindBetween, Args{Min: expect.ValueOf(low), Max: expect.ValueOf(high)}, column)
}

// AtLeast is like [Between], but has no upper bound.
func AtLeast[T expect.Bound](column string, low T) RowRule {
	return Between(column, low, expect.Value{})
}

// AtMost is like [Between], but has no lower bound.
func AtMost[T expect.Bound](column string, high T) RowRule {
	return Between(column, expect.Value{}, high)
}

// ExcludeMin excludes the lower bound from the range of [Between] or [AtLeast]. By default it is included.
func (r RowRule) ExcludeMin() RowRule {
	r.spec.MinExclusive = true
	return r
}

// ExcludeMax excludes the upper bound from the range of [Between] or [AtMost]. By default it is included.
func (r RowRule) ExcludeMax() RowRule {
	r.spec.MaxExclusive = true
	return r
}

// Positive checks that a number is greater than 0. With several columns, it creates one rule for each.
func Positive(columns ...string) RowRule { return row(KindPositive, Args{}, columns...) }

// Negative checks that a number is less than 0. With several columns, it creates one rule for each.
func Negative(columns ...string) RowRule { return row(KindNegative, Args{}, columns...) }

// Zero checks that a number is 0. With several columns, it creates one rule for each.
func Zero(columns ...string) RowRule { return row(KindZero, Args{}, columns...) }

// In checks that a column has one of the listed values. Text is compared exactly, so case, accents and trailing
// spaces matter.
func In[T Scalar](column string, values ...T) RowRule {
	return row(KindIn, Args{Values: valuesOf(values)}, column)
}

// NotIn checks that a column has none of the listed values.
func NotIn[T Scalar](column string, values ...T) RowRule {
	return row(KindNotIn, Args{Values: valuesOf(values)}, column)
}

// AndNull adds NULL to the list of [In] or [NotIn]. A row with NULL then passes In and fails NotIn. By default such
// a row is skipped.
func (r RowRule) AndNull() RowRule {
	r.spec.Values = slices.Concat(r.spec.Values, []expect.Value{{}})
	return r
}

// Compare compares two columns of each row, as in Compare("shipped_at", ">=", "paid_at"). A row passes if the
// comparison is true, and is skipped if either column is NULL.
func Compare(column string, op Operator, other string) RowRule {
	return row(KindCompare, Args{Op: op, Other: other}, column)
}

// Satisfies checks that an SQL condition is true for each row. A row is skipped if the condition is NULL.
func Satisfies(condition string) RowRule { return row(KindSatisfies, Args{SQL: condition}) }

// Readable checks that each value can be read as its column's type, which the suite's ReadAs may set. With several
// columns, it creates one rule for each.
func Readable(columns ...string) RowRule { return row(KindReadable, Args{}, columns...) }

// Func checks that a Go function returns true for each row. It works only on Go values whose rows are a T, and never
// skips a row. The name is the rule's ID.
//
// The function must not change the row. Runs that share the rule may call it from several goroutines at once.
func Func[T any](name string, test func(row T) bool) RowRule {
	return row(KindFunc, Args{Func: test}).Named(name)
}
