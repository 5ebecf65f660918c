package dialecttest

import (
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// ledgers returns two tables. Rows 1, 5 and NULL are equal, rows 2 to 4 differ, and rows 6 and 7 are in
// only one table. They have a second key, code, that collations sort and fold in different ways.
func ledgers() (here, there table) {
	long := strings.Repeat("x", 1500)
	here = table{"ledger", []Column{
		column("id", Integer, 1, 2, 3, 4, 5, nil, 6),
		column("code", Text, "a-b", "aB", "Ab", "ab ", "áb", "", "ab"),
		column("folded", FoldedText, "a-b", "aB", "Ab", "ab ", "áb", "", "ab"),
		column("region", Text, "x", "x", "y", "y", nil, nil, "x"),
		column("note", Text, "same", "", "case", "pad", nil, "n", "only"),
		column("price", Decimal, "1.50", "1.00", "0.71", "4.00", nil, "-6.00", "7.00"),
		column("ratio", Double, 0.36640625, 1.0, 0.71, 4.0, nil, -6.0, 7.0),
		column("big", Integer, math.MaxInt64, math.MaxInt64, -math.MaxInt64, 0, 1),
		column("vast", Double, 1e17),
		column("single", Single, 1e7, 1.0),
		column("odd", Double, math.NaN(), math.Inf(1), math.NaN(), math.Inf(1)),
		column("paid", Boolean, true, false, true, nil, nil, false, true),
		column("born", Date, "2024-03-28", "2024-03-28", "1969-12-31"),
		column("seen", Timestamp, "2026-01-05 09:00:00.000001", "2026-01-05 09:00:00"),
		column("essay", Text, long+"b", long+"a", long+"d"),
		column("constant", Integer, 1, 1, 1),
	}}
	there = table{"ledger_copy", []Column{
		column("id", SmallInteger, 1, 2, 3, 4, 5, nil, 7),
		column("code", Text, "a-b", "aB", "Ab", "ab ", "áb", "", "AB"),
		column("folded", FoldedText, "a-b", "aB", "Ab", "ab ", "áb", "", "AB"),
		column("region", Text, "x", "x", "y", "y", nil, nil, "z"),
		column("note", Text, "same", nil, "CASE", "pad ", nil, "n", "only"),
		column("price", Decimal, "1.5", "1.10", "0.71", "4.11", nil, "-6", "7.00"),
		column("ratio", Double, 0.36640625, 1.1, 0.71, 4.11, nil, -6.0, 7.0),
		column("big", Integer, math.MaxInt64-1, -math.MaxInt64, -math.MaxInt64, 0, 1),
		column("vast", Double, 1e17+16),
		column("single", Single, 1e7+1, 1.1),
		column("odd", Double, math.NaN(), math.Inf(1), 1.0, 1.0),
		column("paid", Boolean, true, true, true, nil, nil, false, true),
		column("flag", SmallInteger, 1, 0, 2, nil, nil, 0, 1),
		column("midnight", Timestamp, "2024-03-28 00:00:00", "2024-03-28 00:00:00.5", "1969-12-31 00:00:00"),
		column("instant", Instant, "2026-01-05 00:00:00.000001", "2026-01-05 09:00:00"),
		column("essay", Text, long+"c", long+"b", long+"d"),
		column("constant", Integer, 1, 1, 1),
	}}
	return here, there
}

// bags returns two tables with repeated keys. After equal rows are removed, key 1 pairs (5, a) with (6, a),
// and (9, b) has no partner.
func bags() (here, there table) {
	return table{"bag", []Column{
			column("k", Integer, 1, 1, 1, 1, 2, 2, nil, nil),
			column("n", Integer, 9, 1, 5, 1, 3, 3, 4, nil),
			column("s", Text, "b", "a", "a", "a", "c", "c", "d", "e"),
		}}, table{"bag_copy", []Column{
			column("k", Integer, 1, 1, 1, 2, 3, 3, nil),
			column("n", Integer, 1, 6, 1, 3, 0, 0, 4),
			column("s", Text, "a", "a", "a", "c", "z", "z", "e"),
		}}
}

// route is one way in which two tables are compared.
type route struct {
	name, source string
	options      []dq.Option
}

// routes lists the ways to compare. It adds the database under a second name, so that it acts as another source.
func (h *harness) routes() []route {
	second := dq.WithSource("second", dq.SQL(h.DB, h.Dialect))
	routes := []route{{"InOneDatabase", "", nil}, {"Streamed", "second", []dq.Option{second}}}
	args := []dialect.Operand{
		{SQL: "''", Type: dialect.Type{Kind: dialect.Text}},
		{SQL: "0", Type: dialect.Type{Kind: dialect.Integer}},
	}
	if _, err := h.Dialect.Render(dialect.Operation{Op: dialect.OpHash, Args: args}); err == nil {
		routes = append(routes, route{"ByChecksums", "second", []dq.Option{second, dq.WithChecksums(true)}})
	}
	return routes
}

func (r route) to(tb table, columns ...string) rules.Target {
	return rules.Target{Source: r.source, Table: tb.name, Columns: columns}
}

func (r route) where(tb table, condition string, columns ...string) rules.Target {
	to := r.to(tb, columns...)
	to.Where = condition
	return to
}

func (h *harness) sameRows(t *testing.T) {
	ledger, copied := ledgers()
	bag, bagCopy := bags()
	h.on(t, copied)
	h.on(t, bagCopy)
	tokyo := h.on(t, ledger)
	tokyo.Timezone = "Asia/Tokyo"
	for _, r := range h.routes() {
		byID := func(other ...string) rules.SameRowsRule { return rules.SameRows(r.to(copied, other...), "id") }
		t.Run(r.name, func(t *testing.T) {
			h.verify(t, tokyo, []check{
				{"rows pair by key, NULL included, and NULL is not the empty string",
					byID().Columns("note", "price", "ratio", "paid"),
					"failed only_here=1 only_there=1 changed=3 failed=5 passed=3 fail_rate=5/8 " +
						"changed.note=3 changed.price=2 changed.ratio=2 changed.paid=1"},
				{"equal rows pass",
					rules.SameRows(r.where(copied, "id IN (1, 5)"), "id").
						Columns("note", "price", "ratio", "paid").Where("id IN (1, 5)"),
					"passed passed=2 failed=0"},
				{"text keys pair exactly",
					rules.SameRows(r.to(copied), "code", "region"), "only_here=1 only_there=1 changed=0 passed=6"},
				{"no collation folds a key",
					rules.SameRows(r.to(copied), "folded").Columns("id"),
					"only_here=1 only_there=1 changed=0 passed=6"},
				{"a tolerance is inclusive, and nothing overflows",
					byID().Columns("price", "ratio", "big").Tolerance(0.1).Tolerance(1, "big"),
					"passed=4 changed=2 changed.price=1 changed.ratio=1 changed.big=1"},
				{"a tolerance is absolute, however large the doubles",
					byID().Columns("vast").Tolerance(0.1), "passed=5 changed=1"},
				{"singles differ as the decimals that they print as",
					byID().Columns("single").Tolerance(0.1), "passed=5 changed=1"},
				{"NaN equals NaN, and no tolerance reaches it or an infinity",
					byID().Columns("odd").Tolerance(1e6), "passed=4 changed=2"},
				{"true is 1, and a date is its midnight",
					byID("flag", "midnight").Columns("paid", "born"), "passed=4 changed.paid=1 changed.born=1"},
				{"a zone-less time is read in the suite's zone", byID("instant").Columns("seen"), "passed=5 changed=1"},
				{"a double equals the decimal that it prints as", byID("price").Columns("ratio"), "passed=3 changed=3"},
				{"long text is compared to its end",
					rules.SameRows(r.to(copied)).Columns("essay"), "passed=6 only_here=1 only_there=1"},
				{"so is that of rows with one key",
					rules.SameRows(r.to(copied), "constant").Columns("essay"), "passed=6 changed=1"},
				{"groups are those of both sides", byID().Columns("price").GroupBy("region"),
					"failed passed=4; [x] passed=1 changed.price=1 only_here=1; [y] passed=1 changed=1; " +
						"[NULL] passed passed=2; [z] only_there=1 passed=0"},
				{"rows against none are only here",
					rules.SameRows(r.where(copied, "id > 7"), "id").Columns("note"),
					"only_here=7 only_there=0 passed=0"},
			}, r.options...)
			h.verify(t, h.on(t, bag), []check{
				{"equal rows cancel, and the rest of a key pair up in order",
					rules.SameRows(r.to(bagCopy), "k").Columns("*"),
					"passed=3 changed=2 only_here=3 only_there=2 changed.n=1 changed.s=1"},
				{"with no key the whole row is one",
					rules.SameRows(r.to(bagCopy)), "passed=3 changed=0 only_here=5 only_there=4"},
			}, r.options...)
		})
	}
}

func (h *harness) twoSources(t *testing.T) {
	ledger, copied := ledgers()
	h.on(t, copied)
	r := h.routes()[1]
	h.verify(t, h.on(t, ledger), []check{
		{"a NULL among the other table's keys hides no orphan",
			rules.References("id").ToTarget(r.to(copied)), "failed rows=7 passed=5 failed=1 skipped=1"},
		{"a key with a NULL part is skipped",
			rules.References("code", "region").ToTarget(r.to(copied)), "passed=4 failed=1 skipped=2"},
		{"no collation finds a key", rules.References("folded").ToTarget(r.to(copied, "folded")), "passed=6 failed=1"},
		{"repeated keys count each row once",
			rules.References("region").ToTarget(r.where(copied, "id <> 3 AND id <> 4")), "passed=3 failed=2 skipped=2"},
		{"references has groups", rules.References("id").ToTarget(r.to(copied)).GroupBy("region"),
			"failed; [x] passed=2 failed=1; [y] passed passed=2; [NULL] passed=1 skipped=1"},
		{"sums are compared exactly",
			rules.SameAggregate(rules.Sum("price"), r.to(copied)), "failed value=8.21 other=8.42 difference=0.21"},
		{"a group that one side lacks is empty there",
			rules.SameAggregate(rules.RowCount(), r.to(copied)).GroupBy("region"),
			"failed; [x] value=3 other=2; [y] passed; [NULL] passed; [z] value=0 other=1 difference_rate=1"},
	}, r.options...)
}
