package enginetest_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/hive"
	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/internal/enginetest"
)

func TestWarehouseConformance(t *testing.T) {
	t.Parallel()
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{
		"ClickHouse":                clickhouseEngine,
		"ClickHouse in other modes": oddClickHouse,
		"Trino":                     trinoEngine,
		"Presto":                    stockPresto,
		"Presto in other modes":     oddPresto,
		"Spark":                     stockSpark,
		"Spark in other modes":      oddSpark,
		"Hive":                      hiveEngine,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			conform(t, engine(t))
		})
	}
}

func clickhouseEngine(t testing.TB) dialecttest.Engine {
	types := map[dialecttest.ColumnType]string{
		dialecttest.Integer: "Int64", dialecttest.SmallInteger: "Int32", dialecttest.Boolean: "Bool",
		dialecttest.Decimal: "Decimal(10, 2)", dialecttest.WideDecimal: "Decimal(30, 10)",
		dialecttest.Double: "Float64", dialecttest.Single: "Float32",
		dialecttest.Text: "String", dialecttest.PaddedText: "FixedString(4)",
		dialecttest.Date: "Date32", dialecttest.Instant: "DateTime64(6, 'America/St_Johns')",
	}
	for column, spelling := range types {
		types[column] = "Nullable(" + spelling + ")"
	}
	types[dialecttest.Timestamp] = ""
	return dialecttest.Engine{
		Dialect: clickhouse.Dialect(), DB: enginetest.ClickHouse(t).DB, Types: types, NaN: "nan", Infinity: "inf",
		CreateTable: "CREATE TABLE %s (%s) ORDER BY tuple()",
		Insert:      insertClickHouse,
	}
}

// insertClickHouse avoids VALUES, for which the engine in process reads standard input.
func insertClickHouse(table string, types []string, rows [][]string) string {
	tuples := make([]string, len(rows))
	for i, row := range rows {
		tuples[i] = "CAST(tuple(" + strings.Join(row, ", ") + ") AS Tuple(" + strings.Join(types, ", ") + "))"
	}
	return "INSERT INTO " + table + " SELECT untuple(arrayJoin([" + strings.Join(tuples, ", ") + "]))"
}

func oddClickHouse(t testing.TB) dialecttest.Engine {
	e := clickhouseEngine(t)
	e.DB.SetMaxOpenConns(1)
	execAll(t, e.DB, "SET session_timezone = 'Asia/Kolkata', join_use_nulls = 1, "+
		"aggregate_functions_null_for_empty = 1, empty_result_for_aggregation_by_empty_set = 1, "+
		"short_circuit_function_evaluation = 'disable', prefer_column_name_to_alias = 1, "+
		"max_rows_to_group_by = 100000, group_by_overflow_mode = 'any', join_default_strictness = 'ANY'")
	return e
}

func trinoEngine(t testing.TB) dialecttest.Engine {
	return dialecttest.Engine{
		Dialect: trino.Dialect(), DB: reopened(t, enginetest.Trino(t), "&timezone=America/St_Johns"),
		NaN: "nan()", Infinity: "infinity()",
		Insert: insertCast,
	}
}

func prestoEngine(t testing.TB) dialecttest.Engine { return prestoWith(t, "&timezone=Asia/Kathmandu") }

// stockPresto holds a TIMESTAMP as an instant, which it shows in a zone that has daylight saving.
func stockPresto(t testing.TB) dialecttest.Engine { return prestoWith(t, "&timezone=America/St_Johns") }

func oddPresto(t testing.TB) dialecttest.Engine {
	e := prestoWith(t, "&timezone=Australia/Lord_Howe&session_properties="+
		url.QueryEscape("legacy_timestamp:false;parse_decimal_literals_as_double:true"))
	e.Dialect = trino.WithoutTransactions(e.Dialect)
	return e
}

func prestoWith(t testing.TB, settings string) dialecttest.Engine {
	return dialecttest.Engine{
		Dialect: trino.Presto(), DB: reopened(t, enginetest.Presto(t), settings),
		Types: map[dialecttest.ColumnType]string{
			dialecttest.Timestamp: "TIMESTAMP", dialecttest.Instant: "TIMESTAMP WITH TIME ZONE",
		},
		NaN: "nan()", Infinity: "infinity()",
		Insert: insertCast,
	}
}

// insertCast gives each value its column's type, where the engine would first look for one among the rows.
func insertCast(table string, types []string, rows [][]string) string {
	tuples := make([]string, len(rows))
	for i, row := range rows {
		tuples[i] = "(" + strings.Join(castRow(types, row), ", ") + ")"
	}
	return "INSERT INTO " + table + " VALUES " + strings.Join(tuples, ", ")
}

func castRow(types, row []string) []string {
	cast := make([]string, len(row))
	for i, value := range row {
		cast[i] = "CAST(" + value + " AS " + types[i] + ")"
	}
	return cast
}

func sparkEngine(t testing.TB) dialecttest.Engine { return sparkWith(t, "") }

// stockSpark has the defaults that the tests' server turns off for speed, and ANSI mode, which Spark 3 has off.
func stockSpark(t testing.TB) dialecttest.Engine {
	return sparkWith(t, "?spark.sql.adaptive.enabled=true&spark.sql.codegen.wholeStage=true"+
		"&spark.sql.codegen.factoryMode=FALLBACK&spark.sql.subexpressionElimination.enabled=true"+
		"&spark.sql.lightweightPlanChangeValidation=true&spark.sql.ansi.enabled=true")
}

func oddSpark(t testing.TB) dialecttest.Engine {
	return sparkWith(t, "?spark.sql.ansi.enabled=false&spark.sql.session.timeZone=America/St_Johns"+
		"&spark.sql.timestampType=TIMESTAMP_NTZ&spark.sql.caseSensitive=true&spark.sql.parser.escapedStringLiterals=true")
}

func sparkWith(t testing.TB, settings string) dialecttest.Engine {
	e := dialecttest.Engine{
		Dialect: spark.Dialect(), DB: reopened(t, enginetest.Spark(t), settings),
		Types: map[dialecttest.ColumnType]string{
			dialecttest.Double: "DOUBLE", dialecttest.Text: "STRING", dialecttest.FoldedText: "STRING COLLATE UNICODE_CI_AI_RTRIM",
			dialecttest.Timestamp: "TIMESTAMP_NTZ", dialecttest.Instant: "TIMESTAMP_LTZ",
		},
		NaN: "double('NaN')", Infinity: "double('Infinity')",
		CanName:     func(name string) bool { return name != "Odd table.1" }, // the metastore takes only words
		CreateTable: "CREATE TABLE %s (%s) USING parquet",
		Insert:      insertCast,
	}
	if isSpark3(t, e.DB) {
		e.Dialect = spark3{e.Dialect}
		e.Types[dialecttest.FoldedText] = ""
	}
	return e
}

func hiveEngine(t testing.TB) dialecttest.Engine {
	return dialecttest.Engine{
		Dialect: hive.Dialect(), DB: enginetest.Hive(t).DB,
		Types: map[dialecttest.ColumnType]string{
			dialecttest.SmallInteger: "INT", dialecttest.Double: "DOUBLE", dialecttest.Single: "FLOAT", dialecttest.Text: "STRING",
			dialecttest.Timestamp: "TIMESTAMP", dialecttest.Instant: "",
		},
		NaN: "CAST('NaN' AS DOUBLE)", Infinity: "CAST('Infinity' AS DOUBLE)",
		CanName:     func(name string) bool { return !strings.ContainsAny(name, ".:,`") },
		CreateTable: "CREATE TABLE %s (%s) STORED AS ORC",
		Insert:      insertHive,
	}
}

// insertHive avoids VALUES, which takes only constants, and passes them through a text file.
func insertHive(table string, types []string, rows [][]string) string {
	structs := make([]string, len(rows))
	for i, row := range rows {
		structs[i] = "struct(" + strings.Join(castRow(types, row), ", ") + ")"
	}
	return "INSERT INTO " + table + " SELECT inline(array(" + strings.Join(structs, ", ") + "))"
}
