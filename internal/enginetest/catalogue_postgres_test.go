package enginetest_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/dialect/dialecttest"
)

func postgresTypes() map[string]typeCase {
	document := typeCase{class: opaqueClass, low: `{"a": 1, "b": 2}`, respelt: `{"b":2,"a":1.0}`, high: "[]"}
	cases := map[string]typeCase{
		"bool": someBooleans, "date": someDates, "time": someClocks, "uuid": someUUIDs, "json": document, "jsonb": document,
		"interval": someIntervals,
		"bpchar":   someText.as("char(9)"),
		"char":     {class: textClass, low: "a", high: "b", declared: `"char"`},
		"ltree":    {class: labelClass, low: "a.b", high: "a-b"},

		"bit": opaque("0", "1"), "varbit": opaque("0", "10"), "bytea": opaque(`\x09`, `\x10`), "timetz": opaque("09:00+00", "10:00+00"),
		"inet": opaque("9.0.0.1", "10.0.0.1"), "cidr": opaque("9.0.0.0/8", "10.0.0.0/8"),
		"macaddr":  {class: opaqueClass, low: "08:00:2b:01:02:03", respelt: "08002B010203", high: "08:00:2b:01:02:04"},
		"macaddr8": opaque("08:00:2b:01:02:03:04:05", "08:00:2b:01:02:03:04:06"),
		"point":    {class: opaqueClass, low: "(1,1)", respelt: "(1.0, 1)", high: "(1,2)"},
		"line":     opaque("{1,1,1}", "{1,2,1}"), "circle": opaque("<(0,0),1>", "<(1,1),1>"),
		"xml": opaque("<a/>", "<b/>"), "jsonpath": opaque("$.a", "$.b"), "aclitem": opaque("=r/assay", "=w/assay"),
		"tid": opaque("(9,1)", "(10,1)"), "pg_lsn": opaque("9/0", "10/0"), "hstore": opaque("a=>1", "a=>2"),
		"regclass": opaque("pg_class", "pg_type"), "regcollation": opaque(`"C"`, `"POSIX"`), "regconfig": opaque("simple", "english"),
		"regdictionary": opaque("simple", "english_stem"), "regnamespace": opaque("public", "pg_catalog"),
		"regoperator": opaque("+(int4,int4)", "-(int4,int4)"), "regproc": opaque("now", "pi"), "regprocedure": opaque("now()", "pi()"),
		"regrole": opaque("assay", "pg_monitor"), "regtype": {class: opaqueClass, low: "integer", respelt: "int4", high: "text"},
		"upc": opaque("220356483481", "036000291452"),

		// The types of the test's own making.
		"mood":       someLabels,
		"pair":       {class: opaqueClass, low: "(1.0,a)", respelt: "(1.00,a)", high: "(2,a)"},
		"floatrange": opaque("[9,10)", "[10,11)"), "floatmultirange": opaque("{[9,10)}", "{[10,11)}"),
	}
	classAs(cases, someIntegers, "int2 int4 int8 oid")
	classAs(cases, someNumbers, "numeric float4 float8 money")
	classAs(cases, someTimes, "timestamp timestamptz")
	classAs(cases, someText, "text varchar name citext")
	classAs(cases, opaque("9", "10"), "xid xid8 cid int2vector oidvector regoper cube seg query_int")
	classAs(cases, opaque("a", "b"), "refcursor tsvector tsquery lquery ltxtquery")
	classAs(cases, opaque("(0,0),(1,1)", "(1,1),(2,2)"), "lseg box path polygon")
	classAs(cases, opaque("9:10:", "10:11:"), "pg_snapshot txid_snapshot")
	classAs(cases, opaque("[9,10)", "[10,11)"), "int4range int8range numrange")
	classAs(cases, opaque("{[9,10)}", "{[10,11)}"), "int4multirange int8multirange nummultirange")
	classAs(cases, opaque("[2026-01-09,)", "[2026-01-10,)"), "daterange tsrange tstzrange")
	classAs(cases, opaque("{[2026-01-09,)}", "{}"), "datemultirange tsmultirange tstzmultirange")
	classAs(cases, typeCase{class: opaqueClass, low: "978-0-393-04002-9", respelt: "9780393040029", high: "9780901690548"}, "ean13 isbn isbn13")
	classAs(cases, opaque("M-2306-7118-7", "M-3452-4680-5"), "ismn ismn13")
	classAs(cases, opaque("1436-4522", "0378-5955"), "issn issn13")
	classAs(cases, typeCase{class: inputlessClass, low: "a", high: "b"}, `
		pg_node_tree pg_ndistinct pg_dependencies pg_mcv_list pg_brin_bloom_summary pg_brin_minmax_multi_summary gtsvector
		gbtreekey2 gbtreekey4 gbtreekey8 gbtreekey16 gbtreekey32 gbtreekey_var ghstore gtrgm intbig_gkey ltree_gist`)
	return cases
}

// withDomainsAndArrays adds a domain of each type, which has the type's class, and an array, which is a list.
func withDomainsAndArrays(t *testing.T, e dialecttest.Engine, cases map[string]typeCase) map[string]typeCase {
	all := maps.Clone(cases)
	for name, c := range cases {
		if c.class == inputlessClass {
			continue
		}
		declared := cmp.Or(c.declared, name)
		execAll(t, e.DB, fmt.Sprintf("CREATE DOMAIN %s_domain AS %s", name, declared))
		domain := c.as(name + "_domain")
		domain.ownOrder = c.class == labelClass // A domain does not inherit the operators of an enum.
		all[name+" domain"] = domain
		if strings.HasSuffix(name, "vector") && name != "tsvector" { // These are arrays themselves.
			continue
		}
		array := c.as(declared + "[]").writtenAs("ARRAY[CAST(%s AS " + declared + ")]")
		all[name+" array"] = array.asList()
	}
	return all
}

func TestEveryPostgresType(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	for _, extension := range scanStrings(t, e, "SELECT name FROM pg_available_extensions") {
		execAll(t, e.DB, `CREATE EXTENSION IF NOT EXISTS "`+extension+`" CASCADE`)
	}
	execAll(t, e.DB, "CREATE TYPE mood AS ENUM ('low', 'high')", "CREATE TYPE pair AS (n numeric, s text)",
		"CREATE TYPE floatrange AS RANGE (subtype = float8)")
	catalogue := scanStrings(t, e, `SELECT typname FROM pg_type t WHERE typtype IN ('b', 'e', 'r', 'm')
		AND NOT EXISTS (SELECT FROM pg_type element WHERE element.typarray = t.oid)`)
	cases := postgresTypes()
	if postgresVersion(t, e.DB) < 18 {
		maps.DeleteFunc(cases, func(name string, _ typeCase) bool { return name != "pair" && !slices.Contains(catalogue, name) })
		cases["ltree"] = typeCase{class: labelClass, low: "a.b", high: "a_b"} // A hyphen is new in version 16.
	}
	testCatalogue(t, e, catalogue, withDomainsAndArrays(t, e, cases))
}
