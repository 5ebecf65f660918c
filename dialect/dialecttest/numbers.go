package dialecttest

import (
	"math"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// extremes has numbers at which engines overflow, round or disagree.
func extremes() table {
	const most = math.MaxInt64
	return table{"extremes", []Column{
		column("id", Integer, 1, 2, 3, 4, 5),
		column("huge", Integer, int64(most), int64(most), int64(most-1), 5),
		column("tiny", Integer, int64(-most), int64(-most), -3),
		column("narrow", SmallInteger, 1, 2, math.MaxInt32, math.MaxInt32, -1),
		column("stamp", Integer, int64(1e12+1), int64(1e12+2), int64(1e12+3)),
		column("money", Decimal, "99999999.99", "99999999.99", "0.01", "1.00", "2.00"),
		column("precise", WideDecimal,
			"12345678901234567890.0123456789", "12345678901234567890.0123456788", "0.0000000001"),
		column("float32", Single, 0.1, 0.25, 16777216.0, 1.0, 1234.5678),
		column("spelt", Decimal, "0.10", "0.25", "16777217.00", "1.00", "0.70"),
		column("vast", Double, 1e100, 1e-100, 0.30000000000000004, 0.3),
		column("undefined", Double, math.NaN(), 1.0, math.NaN(), -1.0),
		column("endless", Double, math.Inf(1), 1.0, math.Inf(-1), 3.0),
	}}
}

func (h *harness) numbers(t *testing.T) {
	lenient := expect.AtLeast(-1000)
	h.verify(t, h.on(t, extremes()), append(h.widenedSingles(t), []check{
		{"a sum of integers is exact beyond 64 bits", rules.Sum("huge"), "value==27670116110564327425"},
		{"a sum of integers is exact below -2^63", rules.Sum("tiny"), "value==-18446744073709551617"},
		{"a mean of large integers is exact", rules.Avg("huge"), "value==27670116110564327425/4"},
		{"a sum of 32-bit integers does not overflow", rules.Sum("narrow"), "value==4294967296"},
		{"a large integer comes back with every digit", rules.Max("huge"), "value==9223372036854775807"},
		{"large integers are compared exactly", rules.AtMost("huge", int64(math.MaxInt64-1)), "passed=2 failed=2"},
		{"large integers are listed exactly", rules.In("huge", int64(math.MaxInt64-1)), "passed=1 failed=3"},
		{"a median of large integers is exact", rules.Median("huge"), "value==9223372036854775806.5"},
		{"stddev keeps its digits far from zero", rules.Stddev("stamp"), "value=1"},
		{"an integer is compared exactly with a min of 1.5", rules.AtLeast("narrow", 1.5), "passed=3 failed=2"},
		{"an integer is compared exactly with a max of 1.5", rules.AtMost("narrow", 1.5), "passed=2 failed=3"},
		{"an integer never equals 1.5", rules.NotIn("narrow", 1.5), "passed=5"},
		{"a bound may be beyond a 32-bit column", rules.Between("narrow", -5e9, 5e9), "passed=5"},
		{"a bound may be beyond a 64-bit column", rules.Between("huge", -1e19, 1e19), "passed=4"},
		{"a listed value may be beyond the column", rules.In("narrow", 1, 5e9), "passed=1 failed=4"},

		{"a sum of decimals may outgrow the column", rules.Sum("money"), "value=200000002.99"},
		{"a mean of decimals is not rounded to their scale", rules.Avg("money").Where("id >= 3"), "value=301/300"},
		{"a bound may be finer than a decimal", rules.Between("money", 0.011, 1.999), "passed=1 failed=4"},
		{"a sum of wide decimals keeps every digit", rules.Sum("precise"), "value==24691357802469135780.0246913578"},
		{"wide decimals are compared exactly",
			rules.AtLeast("precise", decimal.RequireFromString("12345678901234567890.0123456789")),
			"passed=1 failed=2"},
		{"a small decimal comes back as it is", rules.Min("precise"), "value==0.0000000001"},

		{"a single's 0.1 is within the bound 0.1", rules.Between("float32", 0.1, 0.1), "passed=1 failed=4"},
		{"a single's 0.1 is the listed 0.1", rules.In("float32", 0.1, 0.25), "passed=2 failed=3"},
		{"singles are added up in doubles", rules.Sum("float32").Where("id IN (2, 3, 4)"), "value=16777217.25"},
		{"a lower bound is not rounded to a single", rules.AtLeast("float32", 16777217), "passed=0 failed=5"},
		{"an upper bound is not rounded to a single", rules.AtMost("float32", 0.099999999), "passed=0 failed=5"},
		{"a single comes back with every digit", rules.Max("float32").Where("id >= 4"), "value=1234.5677"},
		{"neighbouring doubles differ", rules.In("vast", 0.3), "passed=1 failed=3"},
		{"a bound may be very large or very small",
			rules.Between("vast", 1e-100, 1e100).ExcludeMin(), "passed=3 failed=1"},
		{"a very small double comes back as it is", rules.Min("vast"), "value=1e-100"},

		{"NaN is outside a range", rules.Between("undefined", -5, 5), "passed=2 failed=2 skipped=1"},
		{"NaN fails a range with no max", rules.AtLeast("undefined", -5), "passed=2 failed=2"},
		{"NaN fails a range with no min", rules.AtMost("undefined", 5), "passed=2 failed=2"},
		{"NaN is not positive", rules.Positive("undefined"), "passed=1 failed=3"},
		{"NaN fails not_in", rules.NotIn("undefined", 1), "passed=1 failed=3"},
		{"NaN does not equal itself", rules.Compare("undefined", "=", "undefined"), "passed=2 failed=2"},
		{"NaN fails !=", rules.Compare("undefined", "!=", "id"), "passed=2 failed=2"},
		{"NaN is never found as a foreign key", rules.References("undefined").To("extremes"), "passed=2 failed=2"},
		{"NaN is not NULL", rules.Count("undefined"), "value=4"},
		{"NaNs are one key", rules.Unique("undefined"), "passed=2 failed=2"},
		{"a NaN makes a sum NaN, which fails", rules.Sum("undefined"), "failed value=NaN"},
		{"a NaN makes the least value NaN", rules.Min("undefined").Expect(lenient), "failed value=NaN"},
		{"a NaN makes the greatest value NaN", rules.Max("undefined").Expect(lenient), "failed value=NaN"},
		{"a NaN makes stddev NaN", rules.Stddev("undefined").Expect(lenient), "failed value=NaN"},
		{"a NaN makes a median NaN", rules.Median("undefined").Expect(lenient), "failed value=NaN"},
		{"a NaN outside the filter does no harm", rules.Sum("undefined").Where("id IN (2, 4)"), "passed value=0"},
		{"an infinity is outside a range", rules.Between("endless", -5, 5), "passed=2 failed=2"},
		{"an infinity fails a range with no max", rules.AtLeast("endless", 0), "passed=2 failed=2"},
		{"an infinite value fails", rules.Max("endless").Expect(lenient), "failed value=+Inf"},
		{"a sum with an infinity fails", rules.Sum("endless").Where("id <= 2").Expect(lenient), "failed value=+Inf"},
		{"infinities that cancel are NaN", rules.Sum("endless").Expect(lenient), "failed value=NaN"},
		{"an infinity makes stddev NaN", rules.Stddev("endless").Expect(lenient), "failed value=NaN"},
	}...))
}

// widenedSingles returns the cases that need dialect.OpWiden, which is optional.
func (h *harness) widenedSingles(t *testing.T) []check {
	checks := []check{
		{"a single is added as its shortest decimal", rules.Sum("float32").Where("id IN (1, 2)"), "value=0.35"},
		{"a single equals the decimal that it prints as", rules.Compare("float32", "=", "spelt"), "passed=3 failed=2"},
		{"a single is found as the decimal that it prints as",
			rules.References("spelt").To("extremes", "float32"), "passed=3 failed=2"},
	}
	single := dialect.Operand{SQL: "x", Type: dialect.Type{Kind: dialect.Float, Precision: 24}}
	if _, err := h.Dialect.Render(dialect.Operation{Op: dialect.OpWiden, Args: []dialect.Operand{single}}); err == nil {
		return checks
	}
	for _, c := range checks {
		h.skip(t, c.contract, "the dialect has no OpWiden")
	}
	return nil
}
