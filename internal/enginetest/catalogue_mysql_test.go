package enginetest_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/assay/assay/dialect/dialecttest"
)

func mysqlTypes() map[string]typeCase {
	shape := func(low, high string) typeCase { return opaque(low, high).writtenAs("ST_GeomFromText(%s)") }
	cases := map[string]typeCase{
		"bit": someIntegers.as("bit(8)").writtenAs("CAST(%s AS UNSIGNED)"), "year": {class: integerClass, low: "1999", high: "2005"},
		"decimal": someNumbers.as("decimal(5,2)"), "decimal unsigned": someNumbers.as("decimal(3,1) unsigned"),
		"date": someDates, "datetime": someTimes, "timestamp": someTimes.as("timestamp NULL"), "time": someClocks.as("time(3)"),
		"char": someText.as("char(9)"), "varchar": someText.as("varchar(9)"),
		"enum": someLabels.as("enum('low', 'high')"), "set": someLabels.as("set('low', 'high')"),
		"binary": opaque("9", "10").as("binary(2)"), "varbinary": opaque("9", "10").as("varbinary(2)"),

		"linestring":         shape("LINESTRING(0 0,1 1)", "LINESTRING(0 0,1 2)"),
		"polygon":            shape("POLYGON((0 0,1 1,0 1,0 0))", "POLYGON((0 0,2 2,0 1,0 0))"),
		"multipoint":         shape("MULTIPOINT(1 1)", "MULTIPOINT(1 2)"),
		"multilinestring":    shape("MULTILINESTRING((0 0,1 1))", "MULTILINESTRING((0 0,1 2))"),
		"multipolygon":       shape("MULTIPOLYGON(((0 0,1 1,0 1,0 0)))", "MULTIPOLYGON(((0 0,2 2,0 1,0 0)))"),
		"geometrycollection": shape("GEOMETRYCOLLECTION(POINT(1 1))", "GEOMETRYCOLLECTION(POINT(1 2))"),
	}
	classAs(cases, someIntegers, "tinyint smallint mediumint int bigint")
	classAs(cases, someNumbers, "float double")
	classAs(cases, someText, "tinytext text mediumtext longtext")
	classAs(cases, opaque("9", "10"), "tinyblob blob mediumblob longblob")
	classAs(cases, shape("POINT(1 1)", "POINT(1 2)"), "geometry point")
	cases["bigint unsigned"] = someIntegers
	return cases
}

// mysqlCatalogue finds the types of a server, which has no table of them. Each word in the titles of its help
// and each of its keywords and plugins is tried as a type, and the server says which type that stands for.
func mysqlCatalogue(t *testing.T, e dialecttest.Engine) []string {
	words := scanStrings(t, e, `SELECT word FROM information_schema.keywords
		UNION SELECT plugin_name FROM information_schema.plugins
		UNION SELECT substring_index(name, ' ', 1) FROM mysql.help_topic`)
	isWord := regexp.MustCompile(`^\w+$`).MatchString
	for i, word := range words {
		for _, length := range []string{"", "(2)", "('a')"} {
			if !isWord(word) {
				break
			}
			if _, err := e.DB.ExecContext(t.Context(), fmt.Sprintf("CREATE TABLE word%d (a %s%s)", i, word, length)); err == nil {
				break
			}
		}
	}
	return scanStrings(t, e, "SELECT DISTINCT data_type FROM information_schema.columns WHERE table_schema = database()")
}

func TestEveryMySQLType(t *testing.T) {
	t.Parallel()
	e, cases := mysqlEngine(t), mysqlTypes()
	cases["json"] = typeCase{class: labelClass, low: `{"a": 1, "b": "1.0"}`, respelt: `{"b":"1.0","a":1.0}`, high: `{"a": 1, "b": "1"}`}
	if !isMySQL8(t, e) {
		cases["vector"] = opaque("[1,2]", "[1,3]").as("vector(2)").writtenAs("string_to_vector(%s)")
	}
	cases["geomcollection"] = cases["geometrycollection"]
	testCatalogue(t, e, mysqlCatalogue(t, e), cases)
}

func isMySQL8(t *testing.T, e dialecttest.Engine) bool {
	return scanInt(t, e, "SELECT version() LIKE '8.%'") == 1
}

func TestEveryMariaDBType(t *testing.T) {
	t.Parallel()
	e, cases := mariadbEngine(t), mysqlTypes()
	cases["uuid"] = someUUIDs
	cases["inet4"] = typeCase{class: labelClass, low: "9.0.0.1", high: "10.0.0.1"}
	cases["inet6"] = typeCase{class: labelClass, low: "9::a", respelt: "0009:0::A", high: "10::a"}
	testCatalogue(t, e, mysqlCatalogue(t, e), cases)
}
