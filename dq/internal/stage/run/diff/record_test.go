package diff

import (
	"bytes"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/lists"
)

// keepsOrder checks that records of two cells sort as the values do, and can be split and read again.
func keepsOrder[T any](t *testing.T, values *rapid.Generator[T], write func(record, T) record, compare func(a, b T) int, read func(record) T) {
	rapid.Check(t, func(t *rapid.T) {
		pair := rapid.SliceOfN(values, 2, 2)
		a, b := pair.Draw(t, "a"), pair.Draw(t, "b")
		x, y := write(write(nil, a[0]), a[1]), write(write(nil, b[0]), b[1])
		require.Equal(t, slices.CompareFunc(a, b, compare), bytes.Compare(x, y))
		require.Zero(t, slices.CompareFunc(a, lists.Map(cells(x), read), compare))
	})
}

func TestNumbersKeepTheirOrder(t *testing.T) {
	keepsOrder(t, rapid.StringMatching(`-?[019]{1,4}(\.[019]{1,4})?`),
		func(r record, text string) record {
			r, _ = appendNumber(r, text)
			return r
		},
		func(a, b string) int { return decimal.RequireFromString(a).Cmp(decimal.RequireFromString(b)) },
		func(cell record) string {
			n, _ := numberOf(cell)
			return n.String()
		})
}

func TestTextKeepsItsOrder(t *testing.T) {
	keepsOrder(t, rapid.StringOfN(rapid.SampledFrom([]rune("\x00\x01\x02 aé😀")), 0, 3, -1),
		appendText[string], strings.Compare, func(cell record) string { return string(textOf(cell)) })
}

func TestTimesKeepTheirOrder(t *testing.T) {
	keepsOrder(t, rapid.Custom(func(t *rapid.T) time.Time {
		return time.Unix(rapid.Int64Range(-1e13, 1e13).Draw(t, "seconds"), rapid.Int64Range(0, 1e9-1).Draw(t, "nanoseconds"))
	}), appendTime, time.Time.Compare, timeOf)
}

func TestOnlyPlainDecimalsAreNumbers(t *testing.T) {
	for _, text := range []string{"", "-", ".", "1.2.3", "1e5", "--1", " 1", "NaN"} {
		r, ok := appendNumber(record("kept"), text)
		require.False(t, ok, text)
		require.Equal(t, "kept", string(r))
	}
}

func TestHoweverADriverGivesAValueItsCellIsTheSame(t *testing.T) {
	type given struct {
		kind dialect.Kind
		cell any
	}
	tokyo := time.FixedZone("", 9*3600)
	ascending := [][]given{
		{{dialect.Float, math.Inf(-1)}, {dialect.Decimal, "-Infinity"}, {dialect.Date, "-infinity"}},
		{{dialect.Float, math.Copysign(0, -1)}, {dialect.Decimal, "0.00"}, {dialect.Boolean, false}},
		{{dialect.Float, 0.71}, {dialect.Float, float32(0.71)}, {dialect.Decimal, []byte("0.7100")}, {dialect.Float, "7.1e-1"}},
		{{dialect.Boolean, true}, {dialect.Boolean, "t"}, {dialect.Integer, int64(1)}, {dialect.Integer, uint8(1)}},
		{{dialect.Integer, uint64(1e19)}, {dialect.Float, 1e19}},
		{
			{dialect.Date, "2024-03-28"}, {dialect.Timestamp, time.Date(2024, 3, 28, 0, 0, 0, 0, tokyo)},
			{dialect.Instant, time.Date(2024, 3, 28, 9, 0, 0, 0, tokyo)}, {dialect.Instant, []byte("2024-03-28 00:00:00.000")},
		},
		{{dialect.Float, math.NaN()}, {dialect.Decimal, "NaN"}},
		{{dialect.Text, ""}},
		{{dialect.Text, "1"}, {dialect.Text, []byte("1")}},
		{{dialect.Text, nil}, {dialect.Integer, nil}},
	}
	var previous record
	for _, equal := range ascending {
		records := lists.Map(equal, func(g given) record {
			return (&field{typ: dialect.Type{Kind: g.kind}, zone: time.UTC}).append(nil, g.cell)
		})
		require.Len(t, slices.CompactFunc(records, bytes.Equal), 1, "%v", equal)
		require.Positive(t, bytes.Compare(records[0], previous), "%v", equal)
		previous = records[0]
	}
}

func TestASorterSpillsMergesAndCanBeUsedAgain(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	s := &sorter{limit: 100}
	for _, n := range []int{0, 2, 5000, 3} {
		var want, got []record
		for i := range n {
			r, _ := appendNumber(nil, decimal.NewFromInt(int64(i*7919%1000)).String())
			want = append(want, r)
			s.add(r)
			require.Less(t, len(s.files), 3*fanIn)
		}
		require.Equal(t, n == 5000, len(s.files) > 0)
		require.NoError(t, s.drain(func(r record) error {
			got = append(got, slices.Clone(r))
			return nil
		}))
		slices.SortFunc(want, bytes.Compare)
		require.Equal(t, want, got)
	}
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, left)
}
