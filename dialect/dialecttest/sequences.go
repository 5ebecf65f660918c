package dialecttest

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// readings has values in no particular order, with repeats and NULLs.
func readings() table {
	return table{"readings", []Column{
		column("id", Integer, 1, 2, 3, 4, 5, 6, 7),
		column("meter", Text, "a", "A", "a", "A", nil, nil, "a"),
		column("n", SmallInteger, 9, -1, 2, 0, 3, 3),
		column("far", Integer, int64(math.MaxInt64), int64(math.MaxInt64-2), int64(math.MaxInt64-3)),
		column("wide", Integer, int64(math.MinInt64+1), int64(math.MaxInt64)),
		column("price", Decimal, "1.00", "2.00"),
		column("dated", Date, "2024-03-01", "2024-02-28", "1969-12-31", "1970-01-01", "2024-03-02"),
		column("clock", Timestamp,
			"1969-12-31 23:29:59.500000", "1970-01-01 00:29:59.500000", "1970-01-01 01:29:59.500001",
			"1970-01-01 04:30:00"),
		// These are midnights in New York, where the 2nd has 25 hours. The 4th is missing.
		column("moment", Instant,
			"2025-11-01 04:00:00", "2025-11-02 04:00:00", "2025-11-03 05:00:00", "2025-11-05 05:00:00"),
	}}
}

// supports reports whether the dialect has an optional operation. If not, it leaves out the cases that need it.
func (h *harness) supports(t *testing.T, op dialect.Op, of dialect.Kind, cases string) bool {
	t.Helper()
	operand := dialect.Operand{SQL: "x", Type: dialect.Type{Kind: of}}
	_, err := h.Dialect.Render(dialect.Operation{Op: op, Args: []dialect.Operand{operand, operand}, Zone: "UTC"})
	if errors.Is(err, errors.ErrUnsupported) {
		h.skip(t, cases, err.Error())
		return false
	}
	return true
}

func (h *harness) gaps(t *testing.T) {
	if !h.supports(t, dialect.OpNext, dialect.Integer, "gaps") ||
		!h.supports(t, dialect.OpTicks, dialect.Integer, "gaps") {
		return
	}
	suite := h.on(t, readings())
	h.verify(t, suite, []check{
		{"repeats and NULLs make no gap", rules.NoGaps("n"), "failed gaps=2 missing=6 rows=7"},
		{"neighbours may be nearer than a step", rules.NoGapsEvery("n", 2), "gaps=1 missing=2"},
		{"each group has its own gaps", rules.NoGaps("n").GroupBy("meter"),
			"failed gaps=1 missing=6; [a] failed gaps=1 missing=6; [A] passed gaps=0 missing=0; [NULL] passed gaps=0"},
		{"a filter applies before neighbours are found",
			rules.NoGaps("id").Where("id <> 4"), "gaps=1 missing=1 rows=6"},
		{"gaps are exact at the end of 64 bits", rules.NoGaps("far"), "gaps=1 missing=1"},
		{"a gap may exceed 63 bits", rules.NoGaps("wide"), "failed gaps=1"},
		{"a column with a fraction has no steps", rules.NoGaps("price"), "error integer"},
	})
	h.verifyRows(t, suite, rules.NoGaps("n").GroupBy("meter"), "id=3")
	if !h.supports(t, dialect.OpTicks, dialect.Date, "gaps in dates and times") {
		return
	}
	suite.Timezone = "America/New_York"
	h.verify(t, suite, []check{
		{"dates are a day apart, and 2024 has a leap day", rules.NoGaps("dated"), "gaps=2 missing=19781"},
		{"timestamps are counted to the microsecond", rules.NoGapsEvery("clock", time.Hour), "gaps=2 missing=4"},
		{"a day between instants may have 25 hours", rules.NoGapsEvery("moment", 24*time.Hour), "gaps=1 missing=1"},
	})
}

// tenancies has a few ranges for each flat. The flats a and A are different.
func tenancies() table {
	var ids, flats, starts, ends []any
	for i, row := range [][3]any{
		{"a", 5, nil}, {"a", 1, 3}, {"a", 3, 5}, {"A", nil, 9}, // These only touch.
		{"long", 1, 10}, {"long", 2, 3}, {"long", 4, 5},
		{"open", 1, nil}, {"open", 7, nil},
		{"empty", 1, 9}, {"empty", 2, 2}, {"empty", 8, 10},
		{"backward", 5, 1}, {"backward", 6, 7},
		{"always", nil, 1}, {"always", nil, nil},
		{nil, 1, 5}, {nil, 1, 4},
	} {
		ids = append(ids, i+1)
		flats = append(flats, row[0])
		starts = append(starts, row[1])
		ends = append(ends, row[2])
	}
	return table{"tenancies", []Column{
		column("id", Integer, ids...),
		column("flat", Text, flats...),
		column("since", Integer, starts...),
		column("until_then", SmallInteger, ends...),
		column("first_day", Date, "2026-01-01", "2026-01-02", "2026-01-03"),
		column("last_day", Date, "2026-01-01", "2026-01-03"),
		column("closed_at", Timestamp, "2026-01-02 00:00:00", "2026-01-03 00:00:00.000001"),
		column("low", Double, 1.0, 2.0, math.NaN()),
		column("high", Double, 2.0, math.Inf(1), 0.0),
	}}
}

func (h *harness) overlaps(t *testing.T) {
	if !h.supports(t, dialect.OpNext, dialect.Integer, "overlaps") {
		return
	}
	suite := h.on(t, tenancies())
	const firstThree = "id <= 3"
	byFlat := rules.NoOverlaps("since", "until_then", "flat")
	h.verify(t, suite, []check{
		{"a range fails if it overlaps a later one, or runs backwards",
			rules.NoOverlaps("since", "until_then").GroupBy("flat"),
			"failed=6 passed=12 skipped=0; [a] passed; [A] passed; [long] failed=1; [open] failed=1; " +
				"[empty] failed=1; [backward] failed=1; [always] failed=1; [NULL] failed=1"},
		{"ranges that touch overlap if they include their end",
			byFlat.EndInclusive().Where("id <= 4"), "failed=2 rows=4"},
		{"a range may be one day",
			rules.NoOverlaps("first_day", "last_day").EndInclusive().Where(firstThree), "failed=1"},
		{"a range may run from a date to a timestamp",
			rules.NoOverlaps("first_day", "closed_at").Where(firstThree), "failed=1 passed=2"},
		{"a range may end at infinity, but may not start at NaN",
			rules.NoOverlaps("low", "high").Where(firstThree), "failed=1 passed=2"},
	})
	h.verifyRows(t, suite, byFlat, "id=10", "id=13", "id=15", "id=18", "id=5", "id=8")
}

// verifyRows compares the ids of a rule's failing rows, in the order of their text.
func (h *harness) verifyRows(t *testing.T, suite dq.Suite, rule rules.Rule, want ...string) {
	t.Helper()
	suite.Rules = []rules.Rule{rule}
	id := rule.Spec().ID()
	got := h.failing(t, suite, id, dq.WithFailingRows(dq.RowOptions{Columns: []string{"id"}}))
	if !slices.Equal(got, want) {
		t.Errorf("contract broken: the failing rows are those that were counted\nrule: %s\ngot  %q\nwant %q",
			id, got, want)
	}
}
