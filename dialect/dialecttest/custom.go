package dialecttest

import (
	"testing"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func (h *harness) customSQL(t *testing.T) {
	suite := h.on(t, plain())
	suite.Where = "id <= 6"
	h.verify(t, suite, []check{
		{"sql_rows counts what its query returns, with its macros filled in",
			rules.SQLRows("SELECT id FROM @[tableName] WHERE ${partition} AND ${where_expr} " +
				"AND @[column] > 1; -- three").On("n").Where("id > 1"),
			"failed rows=5 failed=3 passed=2 fail_rate=3/5"},
		{"sql_rows may return more rows than the scope has",
			rules.SQLRows("SELECT id FROM ${table_name} WHERE ${where_expr}"), "failed=7 passed=0 fail_rate=1"},
		{"each column of sql_value is a metric",
			rules.SQLValue("SELECT count(*) AS how_many, min(price) AS cheapest, max(ratio) AS steepest, " +
				"max(born) AS latest, max(k) AS last_key " +
				"FROM @[tableName] WHERE id <= 4").Expect(expect.Metric("cheapest", expect.Equal(0.1))),
			"passed value=4 rate=2/3 how_many=4 cheapest=0.1 steepest=1.5 latest=2026-01-06 last_key=b"},
		{"inverse takes the value from the rows",
			rules.SQLValue("SELECT sum(m) AS total FROM plain").Inverse().Where("id > 1"), "rows=5 value=2"},
		{"no row from sql_value is undefined",
			rules.SQLValue("SELECT id FROM plain WHERE id > 7").Expect(expect.Equal(0)), "no_data value=NULL"},
		{"several rows from sql_value are an error", rules.SQLValue("SELECT id FROM plain"), "error several rows"},
		{"first_row keeps the query's order",
			rules.SQLValue("WITH ids AS (SELECT id FROM plain) SELECT id FROM ids ORDER BY id DESC").FirstRow(),
			"value=7"},
	})
}

// parents is the other table for the rules that use two tables.
func parents() table {
	return table{"parents", []Column{
		column("id", Integer, nil, 2, 2, 0, 9),
		column("k", Text, "a", "b", "b", "a", nil),
		column("region", Text, "z", "z", "z", "z", "z"),
		column("price", Decimal, "99.00", "0.26", "2.00", "-2.00"),
	}}
}

func (h *harness) acrossTables(t *testing.T) {
	h.on(t, parents())
	other := rules.Target{Table: "parents"}
	h.verify(t, h.on(t, plain()), []check{
		{"a NULL or a repeat among the parents hides no orphan and adds no row",
			rules.References("n").To("parents", "id"),
			"failed rows=7 passed=4 failed=2 skipped=1"},
		{"a key of several columns is found whole, and skipped if a part is NULL",
			rules.References("m", "k").To("parents", "id", "k"),
			"passed=2 failed=2 skipped=3"},
		{"an integer finds an equal decimal, among the rows of to.where",
			rules.References("n").
				ToTarget(rules.Target{Table: "parents", Columns: []string{"price"}, Where: "price < 0"}),
			"passed=1 failed=5"},
		{"equal sums have no difference",
			rules.SameAggregate(rules.Sum("price"), other), "passed value=99.26 other=99.26 difference=0"},
		{"a difference is over the other side",
			rules.SameAggregate(rules.Avg("id"), other),
			"failed value=4 other=13/4 difference=3/4 difference_rate=3/13"},
		{"groups are those of both sides", rules.SameAggregate(rules.RowCount().GroupBy("region"), other),
			"failed; [x] failed other=0 difference_rate=1; [y] failed; [NULL] failed; [z] failed value=0 other=5"},
	})
}

func (h *harness) schema(t *testing.T) {
	type types = map[string]rules.ColumnType
	h.verify(t, h.on(t, plain()), []check{
		{"TypeOf knows the usual types", rules.Schema(types{
			"id": rules.TypeInteger, "m": rules.TypeInteger,
			"n": rules.TypeNumber, "price": rules.TypeNumber, "ratio": rules.TypeNumber,
			"k": rules.TypeText, "paid": rules.TypeBoolean, "born": rules.TypeDate, "note": rules.TypeAny,
		}), "passed failed=0"},
		{"schema counts missing and mistyped columns", rules.Schema(types{
			"price": rules.TypeInteger, "k": rules.TypeNumber, "born": rules.TypeTimestamp, "gone": rules.TypeAny,
		}), "failed failed=4"},
		{"an exact schema counts extra columns", rules.Schema(types{"id": rules.TypeAny}).Exact(), "failed=10"},
	})
}
