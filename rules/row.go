package rules

import (
	"slices"

	"github.com/assay/assay/expect"
)

// RowRule judges each row as passed, failed or skipped; a NULL is skipped unless its builder says
// otherwise. Its metrics are those three, rows, pass_rate and fail_rate, and by default it expects
// failed = 0.
type RowRule struct{ spec Spec }

// Scalar is what a list of values may hold. The zero [expect.Value] is NULL.
type Scalar interface {
	expect.Bound | ~string | ~bool
}

// newSpec leaves out an empty column, which is how the rules of a [Template] or [Element] are written.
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

// NotNull fails the rows where a column is NULL. Several columns make a rule for each.
func NotNull(columns ...string) RowRule { return row(KindNotNull, Args{}, columns...) }

// IsNull fails the rows where a column is not NULL. Several columns make a rule for each.
func IsNull(columns ...string) RowRule { return row(KindIsNull, Args{}, columns...) }

// NotEmpty fails the rows where a column is the empty string. Several columns make a rule for each.
func NotEmpty(columns ...string) RowRule { return row(KindNotEmpty, Args{}, columns...) }

// Complete fails the rows where any of the columns is NULL or the empty string. It skips none.
func Complete(columns ...string) RowRule { return row(KindComplete, Args{}, columns...) }

// CompleteWithout is [Complete] with its own list of the values that mean missing, in which nil is
// NULL. Listed text applies to text columns only.
func CompleteWithout(missing []any, columns ...string) RowRule {
	return row(KindComplete, Args{Missing: valuesOf(missing)}, columns...)
}

// Between passes a number, date or time from low to high, both included. A date includes its whole
// day. NaN and the infinities fail.
func Between[L, H expect.Bound](column string, low L, high H) RowRule {
	return row(KindBetween, Args{Min: expect.ValueOf(low), Max: expect.ValueOf(high)}, column)
}

// AtLeast is [Between] with no upper end.
func AtLeast[T expect.Bound](column string, low T) RowRule {
	return Between(column, low, expect.Value{})
}

// AtMost is [Between] with no lower end.
func AtMost[T expect.Bound](column string, high T) RowRule {
	return Between(column, expect.Value{}, high)
}

// ExcludeMin leaves the lower end out of the range of [Between] or [AtLeast].
func (r RowRule) ExcludeMin() RowRule { r.spec.MinExclusive = true; return r }

// ExcludeMax leaves the upper end out of the range of [Between] or [AtMost].
func (r RowRule) ExcludeMax() RowRule { r.spec.MaxExclusive = true; return r }

// Positive passes numbers above 0. Several columns make a rule for each.
func Positive(columns ...string) RowRule { return row(KindPositive, Args{}, columns...) }

// Negative passes numbers below 0. Several columns make a rule for each.
func Negative(columns ...string) RowRule { return row(KindNegative, Args{}, columns...) }

// Zero passes the number 0. Several columns make a rule for each.
func Zero(columns ...string) RowRule { return row(KindZero, Args{}, columns...) }

// In passes the listed values. Text compares exactly: case, accents and trailing spaces count.
func In[T Scalar](column string, values ...T) RowRule {
	return row(KindIn, Args{Values: valuesOf(values)}, column)
}

// NotIn fails the listed values.
func NotIn[T Scalar](column string, values ...T) RowRule {
	return row(KindNotIn, Args{Values: valuesOf(values)}, column)
}

// AndNull adds NULL to the list of [In] or [NotIn], so that NULL rows pass the one and fail the other.
func (r RowRule) AndNull() RowRule {
	r.spec.Values = slices.Concat(r.spec.Values, []expect.Value{{}})
	return r
}

// Compare passes the rows where column stands in the relation op to the column other,
// as in Compare("shipped_at", ">=", "paid_at"). It skips a row where either is NULL.
func Compare(column string, op Operator, other string) RowRule {
	return row(KindCompare, Args{Op: op, Other: other}, column)
}

// Satisfies passes the rows where an SQL condition is true, and skips those where it is NULL.
func Satisfies(condition string) RowRule { return row(KindSatisfies, Args{SQL: condition}) }
