package rules

import "github.com/assay/assay/expect"

// UniqueRule counts repeated keys. Beside the metrics of a [RowRule], in which every row of a
// repeated key fails, it has distinct (different keys), duplicated (keys that are repeated) and
// surplus (rows that would have to go), each with its _rate, and unique_share and duplicated_share,
// which are over distinct. By default it expects failed = 0.
type UniqueRule struct{ spec Spec }

// Unique checks that the columns, taken as one key, never repeat. A key that is all NULL is
// skipped; otherwise NULL parts are equal to each other.
func Unique(columns ...string) UniqueRule { return UniqueRule{newSpec(KindUnique, Args{}, columns...)} }

// PrimaryKey is [Unique] that also fails every row with a NULL in its key.
func PrimaryKey(columns ...string) UniqueRule {
	return UniqueRule{newSpec(KindPrimaryKey, Args{}, columns...)}
}

// ValueRule measures one number or time. Its metrics are value and rows. With no expectation it
// only records the value. A builder given several columns makes a rule for each.
type ValueRule struct{ spec Spec }

func value(kind Kind, columns ...string) ValueRule {
	return ValueRule{newSpec(kind, Args{}, columns...)}
}

// RowCount is the number of rows.
func RowCount() ValueRule { return value(KindRowCount) }

// Count is the number of values that are not NULL.
func Count(columns ...string) ValueRule { return value(KindCount, columns...) }

// DistinctCount is the number of different values that are not NULL.
func DistinctCount(columns ...string) ValueRule { return value(KindDistinctCount, columns...) }

// Sum is exact for integers and decimals, beyond 64 bits too.
func Sum(columns ...string) ValueRule { return value(KindSum, columns...) }

// Avg is the mean of the values that are not NULL.
func Avg(columns ...string) ValueRule { return value(KindAvg, columns...) }

// AvgAllRows is the sum divided by the number of rows, NULL ones included.
func AvgAllRows(columns ...string) ValueRule { return value(KindAvgAllRows, columns...) }

// Min is the least number, date or time.
func Min(columns ...string) ValueRule { return value(KindMin, columns...) }

// Max is the greatest number, date or time.
func Max(columns ...string) ValueRule { return value(KindMax, columns...) }

// Stddev is the sample standard deviation, which needs two values.
func Stddev(columns ...string) ValueRule { return value(KindStddev, columns...) }

// Median is [Percentile] at 0.5.
func Median(columns ...string) ValueRule { return value(KindMedian, columns...) }

// Percentile is exact and linearly interpolated. p is from 0 to 1.
func Percentile[P expect.Number | expect.Value](column string, p P) ValueRule {
	return ValueRule{newSpec(KindPercentile, Args{P: expect.ValueOf(p)}, column)}
}

// MinLength is the length of the shortest text, in Unicode characters.
func MinLength(columns ...string) ValueRule { return value(KindMinLength, columns...) }

// MaxLength is the length of the longest text, in Unicode characters.
func MaxLength(columns ...string) ValueRule { return value(KindMaxLength, columns...) }

// Freshness is the clock minus the column's latest time, a duration.
func Freshness(columns ...string) ValueRule { return value(KindFreshness, columns...) }

// FreshnessAtEnd is [Freshness] with the end of the period as its clock.
func FreshnessAtEnd(columns ...string) ValueRule {
	return ValueRule{newSpec(KindFreshness, Args{AsOf: AsOfEnd}, columns...)}
}

// SchemaRule checks a table's columns without reading its rows. Its metric, failed, counts the
// columns that are missing or of another type, and by default it expects failed = 0.
type SchemaRule struct{ spec Spec }

// Schema checks that the table has these columns.
func Schema(columns map[string]ColumnType) SchemaRule {
	return SchemaRule{newSpec(KindSchema, Args{Types: columns})}
}

// Exact also fails each column that is not listed.
func (r SchemaRule) Exact() SchemaRule { r.spec.Exact = true; return r }
