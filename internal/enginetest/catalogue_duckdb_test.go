package enginetest_test

import (
	"slices"
	"testing"
)

func duckdbTypes() map[string]typeCase {
	cases := map[string]typeCase{
		"BOOLEAN": someBooleans, "DATE": someDates, "VARCHAR": someText, "UUID": someUUIDs, "INTERVAL": someIntervals,
		"ENUM": someLabels.as("ENUM('low', 'high')"),
		"JSON": opaque("9", "10"), "BIT": opaque("0", "10"), "GEOMETRY": opaque("POINT (1 1)", "POINT (1 2)"),
		"TIME WITH TIME ZONE": opaque("09:00:00+00", "10:00:00+00"), "TIMESTAMP WITH TIME ZONE": someTimes.writtenAs("%s || '+00'"),
		"TIMESTAMPTZ_NS": opaque("2026-01-09 00:00:00+00", "2026-01-10 00:00:00+00"),

		"LIST":   {class: opaqueClass, low: "[9.0]", respelt: "[9]", high: "[10]", declared: "DECIMAL(3,1)[]", isList: true},
		"ARRAY":  opaque("[low]", "[high]").as("ENUM('low', 'high')[1]").asList(),
		"MAP":    opaque("{a=9}", "{a=10}").as("MAP(VARCHAR, INTEGER)"),
		"STRUCT": opaque("{a: 9}", "{a: 10}").as("STRUCT(a INTEGER)"),
		"UNION":  opaque("9", "10").as("UNION(a VARCHAR)"),
	}
	classAs(cases, someIntegers, "TINYINT SMALLINT INTEGER BIGINT HUGEINT UTINYINT USMALLINT UINTEGER UBIGINT UHUGEINT")
	classAs(cases, someNumbers, "FLOAT DOUBLE DECIMAL")
	classAs(cases, someTimes, "TIMESTAMP TIMESTAMP_S TIMESTAMP_MS TIMESTAMP_NS")
	classAs(cases, someClocks, "TIME TIME_NS")
	classAs(cases, opaque("9", "10"), "BLOB BIGNUM VARIANT")
	cases["an alias"] = someNumbers.as("price")
	return cases
}

func TestEveryDuckDBType(t *testing.T) {
	t.Parallel()
	e := duckdbEngine(t)
	execAll(t, e.DB, "CREATE TYPE price AS DECIMAL(9,2)")
	// No table can have a column of the three that are left out.
	catalogue := scanStrings(t, e, `SELECT DISTINCT logical_type FROM duckdb_types() WHERE logical_type NOT IN ('NULL', 'TYPE', 'TUPLE')
		UNION SELECT type_name FROM duckdb_types() WHERE type_name = upper(type_name)`)
	cases := duckdbTypes()
	if scanInt(t, e, "SELECT count(*) WHERE version() LIKE 'v1.%'") == 1 {
		delete(cases, "GEOMETRY")
		delete(cases, "TIMESTAMPTZ_NS")
		delete(cases, "VARIANT") // It is in the catalogue, but no table can have it yet.
		catalogue = slices.DeleteFunc(catalogue, func(name string) bool { return name == "VARIANT" })
	}
	testCatalogue(t, e, catalogue, cases)
}
