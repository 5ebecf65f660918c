package rules

import "github.com/assay/assay/expect"

// GapsRule sorts a column's values, and looks for neighbours that are more than one step apart. It ignores NULLs
// and repeated values. Its metrics are gaps, missing and rows, where missing is the number of values that would
// fill the gaps. The default expectation is gaps = 0. Its failing rows are the last row before each gap.
type GapsRule struct{ spec Spec }

// NoGaps checks that no integer or date is missing between a column's smallest and largest value. With several
// columns, it creates one rule for each. For a timestamp, use [NoGapsEvery].
func NoGaps(columns ...string) GapsRule { return GapsRule{newSpec(KindNoGaps, Args{}, columns...)} }

// NoGapsEvery is like [NoGaps], but you give the step. It is a whole number for a column of integers, and a
// duration for a column of dates or timestamps, as in NoGapsEvery("read_at", time.Hour).
func NoGapsEvery[T expect.Number | expect.Value](column string, step T) GapsRule {
	return GapsRule{newSpec(KindNoGaps, Args{Step: expect.ValueOf(step)}, column)}
}

// OverlapsRule checks ranges of numbers or times. A row fails if its range overlaps one that sorts after it, or if
// it ends before it starts. It has the metrics of a [RowRule], and skips no row. The default expectation is
// failed = 0.
type OverlapsRule struct{ spec Spec }

// NoOverlaps checks that the ranges from the column start to the column end do not overlap among the rows that have
// the same key. Without a key, it compares all rows. A NULL start or end means that the range is open on that side.
// A range includes its start but not its end, so it may start where another one ends.
func NoOverlaps(start, end string, key ...string) OverlapsRule {
	return OverlapsRule{newSpec(KindNoOverlaps, Args{Key: key}, start, end)}
}

// EndInclusive makes the end part of each range, so that the next range must start after it.
func (r OverlapsRule) EndInclusive() OverlapsRule {
	r.spec.EndInclusive = true
	return r
}
