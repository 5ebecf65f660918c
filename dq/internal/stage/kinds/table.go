package kinds

import (
	"cmp"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

var table = slices.Concat(rowKinds(), uniquenessKinds(), sequenceKinds(), valueKinds(), changeKinds(), otherKinds())

var (
	rowsMetric     = Metric{Name: "rows", Unit: Count, Secondary: true}
	failedMetric   = Metric{Name: "failed", Unit: Count, Wording: "failed {shown} of {rows}{percent}"}
	passedMetric   = Metric{Name: "passed", Unit: Count}
	passRateMetric = Metric{Name: "pass_rate", Unit: Rate}
	failRateMetric = Metric{Name: "fail_rate", Unit: Rate, Wording: "{metric} {shown} ({failed} of {rows})"}

	rowMetrics = []Metric{
		failedMetric, passedMetric, {Name: "skipped", Unit: Count}, rowsMetric, passRateMetric, failRateMetric,
	}
	uniqueMetrics = slices.Concat(rowMetrics,
		counters("distinct"), rates("distinct_rate"),
		counters("duplicated"), rates("duplicated_rate"),
		counters("surplus"), rates("surplus_rate", "unique_share", "duplicated_share"))
)

// valueIn lists the metrics of a kind that measures one value in the given unit.
func valueIn(unit Unit) []Metric { return []Metric{{Name: "value", Unit: unit}, rowsMetric} }

// total lists the metrics of a kind whose groups add up to its value.
func total(unit Unit) []Metric { return append(valueIn(unit), Metric{Name: "share", Unit: Fraction}) }

// statistic lists the metrics of a kind whose value cannot be combined across groups.
func statistic() []Metric {
	return []Metric{{Name: "value", Unit: Number, OnlyPerGroup: true}, rowsMetric}
}

// family fills in what the kinds of one family share.
func family(shared Kind, kinds ...*Kind) []*Kind {
	for _, k := range kinds {
		k.Family = shared.Family
		k.Builder = shared.Builder
		k.Args = slices.Concat(k.Required, k.Args)
		k.Columns = cmp.Or(k.Columns, shared.Columns)
		k.Dimension = cmp.Or(k.Dimension, shared.Dimension)
		if k.Metrics == nil {
			k.Metrics = shared.Metrics
		}
	}
	return kinds
}

func rowKinds() []*Kind {
	shape := []string{"pattern", "format"}
	part := []string{"keyword", "pattern"}
	values := []string{"values"}
	shared := Kind{Family: Row, Builder: "RowRule", Metrics: rowMetrics, Columns: Each, Dimension: rules.Validity}
	kinds := family(shared,
		&Kind{
			Name: rules.KindNotNull, Summary: "Fails the rows where the column is NULL.", Dimension: rules.Completeness,
			phrase: "{columns} is not NULL", lower: eachRow(notNull),
		},
		&Kind{
			Name: rules.KindIsNull, Summary: "Fails the rows where the column is not NULL.",
			phrase: "{columns} is NULL", lower: eachRow(isNull),
		},
		&Kind{
			Name: rules.KindNotEmpty, Summary: "Fails the empty string and the empty list.",
			Dimension: rules.Completeness,
			phrase:    "{columns} is not empty",
			lower:     eachRow(orList(onText(notEmpty), hasItems)),
		},
		&Kind{
			Name: rules.KindComplete, Columns: Together, Args: []string{"missing"}, Dimension: rules.Completeness,
			Summary: "Fails the rows where any of the columns is missing: NULL or empty, or one of the listed values.",
			phrase:  "none of {columns} is missing", lower: eachRow(complete),
		},
		&Kind{
			Name: rules.KindBetween, Args: []string{"min", "max", "min_exclusive", "max_exclusive"},
			Summary: "Passes a number, date, time or duration in a range. The ends are included by default.",
			phrase:  "{columns} is {range}", check: checkRange, lower: eachRow(between),
		},
		&Kind{
			Name: rules.KindPositive, Summary: "Passes numbers above 0.",
			phrase: "{columns} is positive", lower: eachRow(sign(">")),
		},
		&Kind{
			Name: rules.KindNegative, Summary: "Passes numbers below 0.",
			phrase: "{columns} is negative", lower: eachRow(sign("<")),
		},
		&Kind{
			Name: rules.KindZero, Summary: "Passes the number 0.",
			phrase: "{columns} is zero", lower: eachRow(sign("=")),
		},
		&Kind{
			Name: rules.KindIn, Summary: "Passes the listed values.", Required: values,
			phrase: "{columns} is one of {values}", lower: eachRow(in),
		},
		&Kind{
			Name: rules.KindNotIn, Summary: "Fails the listed values.", Required: values,
			phrase: "{columns} is none of {values}", lower: eachRow(notIn),
		},
		&Kind{
			Name: rules.KindMatches, Summary: "Passes text that matches a pattern or format as a whole.", Args: shape,
			phrase: "{columns} matches {shape}", check: checkShape, lower: eachRow(onTextOrDigits(matches)),
		},
		&Kind{
			Name: rules.KindNotMatches, Summary: "Fails text that matches a pattern or format as a whole.", Args: shape,
			phrase: "{columns} does not match {shape}", check: checkShape,
			lower: eachRow(onTextOrDigits(negated(matches))),
		},
		&Kind{
			Name: rules.KindContains, Args: part,
			Summary: "Passes text that contains a keyword, or a match of a pattern.",
			phrase:  "{columns} contains {shape}", check: checkPart, lower: eachRow(onTextOrDigits(contains)),
		},
		&Kind{
			Name: rules.KindNotContains, Args: part,
			Summary: "Fails text that contains a keyword, or a match of a pattern.",
			phrase:  "{columns} does not contain {shape}", check: checkPart,
			lower: eachRow(onTextOrDigits(negated(contains))),
		},
		&Kind{
			Name: rules.KindLength, Args: []string{"min", "max"},
			Summary: "Passes text whose number of characters is in a range, or a list whose number of items is.",
			phrase:  "the length of {columns} is {range}", check: checkLength,
			lower: eachRow(orList(onTextOrDigits(length), lengthInRange)),
		},
		&Kind{
			Name: rules.KindNoWhitespace, Summary: "Fails text with any Unicode white space.",
			phrase: "{columns} has no white space", lower: eachRow(onText(noWhitespace)),
		},
		&Kind{
			Name: rules.KindDateFormat, Args: []string{"layouts"},
			Summary: "Passes text that is a real date in one of the layouts.",
			phrase:  "{columns} is a real date", check: checkLayouts,
			lower: eachRow(onText(dateFormat, dialect.Integer, dialect.Instant)),
		},
		&Kind{
			Name: rules.KindCompare, Summary: "Passes the rows where a comparison with another column is true.",
			Required: []string{"op", "other"}, Dimension: rules.Consistency,
			phrase: "{columns} {op} {other}", check: checkOperator, lower: eachRow(compare),
		},
		&Kind{
			Name: rules.KindSatisfies, Summary: "Passes the rows where an SQL condition is true.",
			OptionalColumns: true, Required: []string{"sql"}, Dimension: rules.Accuracy,
			phrase: "each row meets {sql}", lower: eachRow(satisfies),
		},
		&Kind{
			Name: rules.KindReferences, Summary: "Passes the rows whose key exists in another table.",
			Columns: Together, Required: []string{"to"}, Dimension: rules.Consistency,
			phrase: "{columns} is found in {to}", check: checkReference, lower: references,
		},
		&Kind{
			Name: rules.KindReadable, Summary: "Passes the values that can be read as their column's type.",
			phrase: "{columns} is readable", lower: eachRow(readable),
		},
		&Kind{
			Name: rules.KindFunc, Summary: "Passes the Go values that a function accepts.",
			OptionalColumns: true, Required: []string{"func"}, Dimension: rules.Accuracy,
			phrase: "a Go function accepts each row", check: checkFunc, lower: eachRow(goFunction),
		},
	)
	for _, k := range kinds {
		k.Sampled = k.Name != rules.KindReferences
	}
	return kinds
}

func uniquenessKinds() []*Kind {
	shared := Kind{
		Family: Uniqueness, Builder: "UniqueRule", Metrics: uniqueMetrics,
		Columns: Together, Dimension: rules.Uniqueness,
	}
	return family(shared,
		&Kind{
			Name: rules.KindUnique, Summary: "Fails the rows whose key is repeated.",
			Args:   []string{"against"},
			phrase: "{columns} is unique", check: checkAgainst, lower: unique,
		},
		&Kind{
			Name: rules.KindPrimaryKey, Summary: "Fails the rows whose key is repeated or has a NULL part.",
			Args:   []string{"against"},
			phrase: "{columns} is unique and never NULL", check: checkAgainst, lower: primaryKey,
		},
	)
}

func sequenceKinds() []*Kind {
	return []*Kind{
		{
			Name: rules.KindNoGaps, Family: Sequence, Builder: "GapsRule", Dimension: rules.Completeness,
			Summary: "Counts the gaps between the least and greatest integer, date or time, and the missing values.",
			Columns: Each, Args: []string{"step"},
			Metrics: []Metric{
				{Name: "gaps", Unit: Count, Wording: "{metric} {shown} ({missing} missing)"},
				{Name: "missing", Unit: Count},
				rowsMetric,
			},
			phrase: "{columns} has no gaps", check: checkStep, lower: noGaps,
		},
		{
			Name: rules.KindNoOverlaps, Family: Sequence, Builder: "OverlapsRule", Dimension: rules.Consistency,
			Summary: "Fails the rows whose range, given by a start column and an end column, overlaps a later range.",
			Columns: Together, Args: []string{"key", "end_inclusive"}, Metrics: rowMetrics,
			phrase: "the ranges {columns} do not overlap", check: checkEnds, lower: noOverlaps,
		},
	}
}

func valueKinds() []*Kind {
	return family(Kind{Family: Value, Builder: "ValueRule", Columns: Each, Dimension: rules.Accuracy},
		&Kind{
			Name: rules.KindRowCount, Summary: "The number of rows.", Columns: NoColumns, Dimension: rules.Completeness,
			Sampled: true, CountsRows: true, phrase: "the number of rows", Metrics: total(Count), lower: rowCount,
		},
		&Kind{
			Name: rules.KindCount, Summary: "The number of values that are not NULL.", Dimension: rules.Completeness,
			Sampled: true, phrase: "the number of values in {columns}", Metrics: total(Count), lower: count,
		},
		&Kind{
			Name: rules.KindDistinctCount, Dimension: rules.Uniqueness,
			Summary: "The number of different values that are not NULL.",
			phrase:  "the number of different values in {columns}", Metrics: valueIn(Count), lower: distinctCount,
		},
		&Kind{
			Name: rules.KindSum, Summary: "The sum, exact for integers and decimals.",
			Sampled: true, phrase: "the sum of {columns}", Metrics: total(Number), lower: sum,
		},
		&Kind{
			Name: rules.KindAvg, Summary: "The mean of the values that are not NULL.",
			Sampled: true, phrase: "the mean of {columns}", Metrics: valueIn(Number), lower: mean(valuesSlot),
		},
		&Kind{
			Name: rules.KindAvgAllRows, Summary: "The sum divided by the number of rows.", Sampled: true,
			phrase: "the mean of {columns} over all rows", Metrics: valueIn(Number), lower: mean(rowsSlot),
		},
		&Kind{
			Name: rules.KindMin, Summary: "The least number, date, time or duration.",
			phrase: "the least {columns}", Metrics: valueIn(OfColumn), lower: extreme(dialect.OpMin),
		},
		&Kind{
			Name: rules.KindMax, Summary: "The greatest number, date, time or duration.",
			phrase: "the greatest {columns}", Metrics: valueIn(OfColumn), lower: extreme(dialect.OpMax),
		},
		&Kind{
			Name: rules.KindStddev, Summary: "The sample standard deviation.",
			Sampled: true, phrase: "the standard deviation of {columns}", Metrics: statistic(), lower: stddev,
		},
		&Kind{
			Name: rules.KindMedian, Summary: "The exact median.",
			Sampled: true, phrase: "the median of {columns}", Metrics: statistic(), lower: percentile,
		},
		&Kind{
			Name: rules.KindPercentile, Required: []string{"p"}, Sampled: true,
			Summary: "An exact percentile, linearly interpolated, with p from 0 to 1.",
			phrase:  "the {p} percentile of {columns}", Metrics: statistic(), check: checkPercentile, lower: percentile,
		},
		&Kind{
			Name: rules.KindMinLength, Summary: "The length of the shortest text.", Dimension: rules.Validity,
			phrase: "the least length of {columns}", Metrics: valueIn(Count), lower: extremeLength(dialect.OpMin),
		},
		&Kind{
			Name: rules.KindMaxLength, Summary: "The length of the longest text.", Dimension: rules.Validity,
			phrase: "the greatest length of {columns}", Metrics: valueIn(Count), lower: extremeLength(dialect.OpMax),
		},
		&Kind{
			Name: rules.KindFreshness, Args: []string{"as_of"}, Dimension: rules.Timeliness,
			Summary: "The clock minus the column's latest time.",
			phrase:  "the age of the latest {columns}", Metrics: valueIn(Duration), check: checkAsOf, lower: freshness,
		},
	)
}

func changeKinds() []*Kind {
	return []*Kind{
		{
			Name: rules.KindDrift, Family: Drift, Builder: "DriftRule", Dimension: rules.Consistency,
			Summary: "Compares the distribution of a column with that of recent periods, or of another table.",
			Columns: Each, Args: []string{"of", "to"}, Sampled: true,
			Metrics: slices.Concat(
				[]Metric{{Name: "distance", Unit: Fraction}, {Name: "surprise", Unit: Count}},
				counters("new_categories", "gone_categories"), []Metric{rowsMetric},
			),
			Default: expect.Metric("surprise", expect.AtMost(1)),
			phrase:  "the distribution of {columns} is as usual", check: checkDrift, lower: distribution,
		},
		{
			Name: rules.KindSchemaChange, Family: Schema, Builder: "SchemaChangeRule", Dimension: rules.Consistency,
			Summary: "Counts the columns that were added, removed, narrowed or retyped since the last accepted run.",
			Columns: NoColumns, Metrics: counters("changed", "added", "removed", "narrowed", "retyped"),
			phrase: "the columns have not changed", lower: declaredColumns,
		},
	}
}

func otherKinds() []*Kind {
	const (
		bothValues  = "{metric} {shown} ({value} here, {other} there)"
		differences = "{metric} {shown} ({only_here} only here, {only_there} only there, {changed} changed)"
	)
	return []*Kind{
		{
			Name: rules.KindSchema, Family: Schema, Builder: "SchemaRule",
			Summary: "Counts the columns that are missing, of another type, forbidden or, if exact, extra.",
			Columns: NoColumns, Args: []string{"types", "exact", "exact_types", "forbidden"},
			Metrics: counters("failed"), Dimension: rules.Consistency,
			phrase: "the table has the expected columns", check: checkSchema, lower: schema,
		},
		{
			Name: rules.KindSQLRows, Family: Custom, Builder: "SQLRowsRule", Dimension: rules.Accuracy,
			Summary: "Counts the failing rows that a query returns.",
			Columns: Each, OptionalColumns: true, Args: []string{"sql", "failed_rows_sql"}, Required: []string{"sql"},
			Metrics: []Metric{failedMetric, passedMetric, rowsMetric, passRateMetric, failRateMetric},
			phrase:  "a query finds no offending rows", lower: sqlRows,
		},
		{
			Name: rules.KindSQLValue, Family: Custom, Builder: "SQLValueRule",
			Summary: "Judges the one row that a query returns; each column is a metric.",
			Columns: Each, OptionalColumns: true,
			Args: []string{"sql", "failed_rows_sql", "inverse", "first_row"}, Required: []string{"sql"},
			Metrics:    []Metric{{Name: "value"}, {Name: "rows", Secondary: true}, {Name: "rate", Unit: Rate}},
			OwnMetrics: true, Dimension: rules.Accuracy,
			phrase: "the result of a query", lower: sqlValue,
		},
		{
			Name: rules.KindSameAggregate, Family: Cross, Builder: "SameAggregateRule",
			Summary: "Compares an aggregate with the same aggregate of another table.",
			Columns: Each, OptionalColumns: true,
			Args: []string{"aggregate", "to"}, Required: []string{"aggregate", "to"},
			Metrics: []Metric{
				{Name: "difference", Wording: bothValues},
				{Name: "value", Secondary: true},
				{Name: "other", Secondary: true},
				{Name: "difference_rate", Unit: Rate, Wording: bothValues},
			},
			Dimension: rules.Consistency,
			phrase:    "{aggregate} agrees with {to}", check: checkAggregate, lower: sameAggregate,
		},
		{
			Name: rules.KindSameRows, Family: Cross, Builder: "SameRowsRule",
			Summary: "Compares the rows with those of another table, paired by key.",
			Columns: Together, OptionalColumns: true,
			Args: []string{"to", "key", "tolerance", "tolerances"}, Required: []string{"to"},
			Metrics: slices.Concat(
				[]Metric{{Name: "failed", Unit: Count, Wording: differences}},
				[]Metric{{Name: "passed", Unit: Count, Secondary: true}},
				counters("only_here", "only_there", "changed"),
				[]Metric{{Name: "fail_rate", Unit: Rate, Wording: differences}},
			),
			OwnMetrics: true, Dimension: rules.Consistency,
			phrase: "the rows agree with {to}", check: checkSameRows, lower: sameRows,
		},
	}
}
