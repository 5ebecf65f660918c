package enginetest_test

import (
	"testing"

	"github.com/assay/assay/dialect/dialecttest"
)

// caseList has conformance cases by topic.
type caseList = map[string][]string

// leftOut has, for each engine, the conformance cases that it cannot run. Every other case must run.
var leftOut = map[string][]caseList{
	"PostgreSQL": {},
	"MySQL":      {needNaNOrInfinity},
	"MariaDB":    {needNaNOrInfinity},
	"DuckDB":     {needSavepoints},
	"ClickHouse": {needSavepoints, needFoldedText, needTimestamps},
	"Trino":      {needSavepoints, needFoldedText},
	"Presto":     {needSavepoints, needFoldedText},
	"Spark":      {needSavepoints, needOddTableNames},
	"Spark 3":    {needSavepoints, needOddTableNames, needFoldedText, needJSON},
	"Hive":       {needSavepoints, needFoldedText, needInstants, needJSON, needOddTableNames, needOddColumnNames},
}

// conform runs the conformance suite, which may leave out only the engine's listed cases.
func conform(t *testing.T, e dialecttest.Engine) {
	t.Helper()
	e.LeftOut = caseList{}
	for _, list := range leftOut[e.Dialect.Features().Name] {
		for topic, cases := range list {
			e.LeftOut[topic] = append(e.LeftOut[topic], cases...)
		}
	}
	dialecttest.Run(t, e)
}

var needSavepoints = caseList{
	"Handles": {"rules run inside the host's transaction"},
}

var needJSON = caseList{
	"Paths": {"paths into JSON"},
}

var needOddTableNames = caseList{
	"Names": {"a quoted table name is one name"},
}

var needOddColumnNames = caseList{
	"Names": {
		"the column Phone No. is one name",
		"the column a`b is one name",
	},
}

var needNaNOrInfinity = caseList{
	"Numbers": {
		"NaN is outside a range",
		"NaN fails a range with no max",
		"NaN fails a range with no min",
		"NaN is not positive",
		"NaN fails not_in",
		"NaN does not equal itself",
		"NaN fails !=",
		"NaN is never found as a foreign key",
		"NaN is not NULL",
		"NaNs are one key",
		"a NaN makes a sum NaN, which fails",
		"a NaN makes the least value NaN",
		"a NaN makes the greatest value NaN",
		"a NaN makes stddev NaN",
		"a NaN makes a median NaN",
		"a NaN outside the filter does no harm",
		"an infinity is outside a range",
		"an infinity fails a range with no max",
		"an infinite value fails",
		"a sum with an infinity fails",
		"infinities that cancel are NaN",
		"an infinity makes stddev NaN",
	},
	"Drift":    {"NaN and the infinities have one bucket"},
	"Overlaps": {"a range may end at infinity, but may not start at NaN"},
	"SameRows": {"NaN equals NaN, and no tolerance reaches it or an infinity"},
}

var needFoldedText = caseList{
	"Text": {
		"case, accents and trailing spaces count in a list",
		"a space is not empty",
		"a space is not missing",
		"case, accents and trailing spaces count in a key",
		"case and accents count in a keyword",
		"case and accents count in a pattern",
		"a trailing space has a length",
		"columns of text are equal only if exactly so",
		"text is ordered by code point",
		"case, accents and trailing spaces count in groups",
		"case, accents and trailing spaces count in a foreign key",
		"a pattern matched in Go sees values that a collation would merge",
	},
	"Drift":      {"no collation folds a category"},
	"TwoSources": {"no collation finds a key"},
	"SameRows":   {"no collation folds a key"},
}

var needTimestamps = caseList{
	"Times": {
		"a date includes its whole day, for a timestamp",
		"an exclusive date leaves out its whole day",
		"a timestamp is read in the suite's zone",
		"a date equals the timestamp of its midnight",
		"a timestamp equals an instant in the suite's zone",
		"a timestamp comes back with its fraction, in the suite's zone",
		"the age of a timestamp is in the suite's zone",
		"an age may be taken at the period's end",
		"${start} and ${end} are timestamps",
		"the time column clock keeps a suite to its period",
		"a zone's daylight saving counts",
		"a zone may be an offset",
	},
	"Gaps":     {"timestamps are counted to the microsecond"},
	"Overlaps": {"a range may run from a date to a timestamp"},
	"SameRows": {
		"true is 1, and a date is its midnight",
		"a zone-less time is read in the suite's zone",
	},
}

var needInstants = caseList{
	"Times": {
		"a date includes its whole day in the suite's zone, for an instant",
		"an instant is compared as one",
		"a bound may be finer than the column",
		"an instant is listed as one",
		"a bound may be beyond the column's years",
		"a date equals the instant of its midnight in the suite's zone",
		"a timestamp equals an instant in the suite's zone",
		"an instant comes back with its fraction, in the suite's zone",
		"the age of an instant",
		"instants a microsecond apart differ",
		"groups of instants come back as instants",
		"${start_tz} and ${end_tz} are instants",
		"the time column moment keeps a suite to its period",
		"a zone's daylight saving counts",
		"a zone may be an offset",
	},
	"Gaps":     {"a day between instants may have 25 hours"},
	"SameRows": {"a zone-less time is read in the suite's zone"},
}
