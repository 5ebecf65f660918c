package enginetest_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// span is a row of a random table. Its ends are positions on a scale, and nil is NULL.
type span struct {
	owner      any
	start, end *int
}

// scale turns positions into the values of one type.
type scale struct {
	name  string
	typ   dialecttest.ColumnType
	unit  expect.Value // the distance between two positions
	value func(position int) any
}

func (c contender) scales() []scale {
	after := func(year int, unit time.Duration, layout string) func(int) any {
		return func(position int) any {
			return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(position) * unit).Format(layout)
		}
	}
	const fraction = "2006-01-02 15:04:05.000000"
	const day = 24 * time.Hour
	tick := 250_001 * time.Microsecond
	if c.milliseconds {
		tick = 251 * time.Millisecond
	}
	return []scale{
		{"big", dialecttest.Integer, expect.ValueOf(3), func(position int) any { return int64(3 * position) }},
		{"dated", dialecttest.Date, expect.ValueOf(day), after(1970, day, time.DateOnly)},
		{"clock", dialecttest.Timestamp, expect.ValueOf(tick), after(1969, tick, fraction)},
		{"moment", dialecttest.Instant, expect.ValueOf(tick), after(2026, tick, fraction)}, // MySQL's start in 1970.
	}
}

func randomSpans(random *rand.Rand) []span {
	unlessNull := func(position int) *int {
		if random.IntN(12) == 0 {
			return nil
		}
		return &position
	}
	spans := make([]span, 60)
	for i := range spans {
		start := random.IntN(40) - 20
		owner := []any{nil, "a", "A", "a ", "b", "c", "d", "e"}[random.IntN(8)]
		spans[i] = span{owner, unlessNull(start), unlessNull(start + random.IntN(6) - 1)}
	}
	return spans
}

func spanColumns(spans []span, scales []scale) []dialecttest.Column {
	column := func(name string, typ dialecttest.ColumnType, value func(span) any) dialecttest.Column {
		c := dialecttest.Column{Name: name, Type: typ}
		for _, s := range spans {
			c.Values = append(c.Values, value(s))
		}
		return c
	}
	columns := []dialecttest.Column{column("word", dialecttest.Text, func(s span) any { return s.owner })}
	for _, sc := range scales {
		at := func(position *int) any {
			if position == nil {
				return nil
			}
			return sc.value(*position)
		}
		columns = append(columns,
			column(sc.name, sc.typ, func(s span) any { return at(s.start) }),
			column(sc.name+"end", sc.typ, func(s span) any { return at(s.end) }))
	}
	return columns
}

// countGaps tries each position between the least and the greatest start.
func countGaps(spans []span) (gaps, missing int) {
	present := map[int]bool{}
	for _, s := range spans {
		if s.start != nil {
			present[*s.start] = true
		}
	}
	sorted := slices.Sorted(maps.Keys(present))
	for i := 0; len(sorted) > 0 && sorted[0]+i < sorted[len(sorted)-1]; i++ {
		if position := sorted[0] + i; !present[position] {
			missing++
			gaps += count(present[position-1])
		}
	}
	return gaps, missing
}

// countOverlaps compares each range with all that sort after it.
func countOverlaps(spans []span, includesEnd bool) (failed int) {
	var ranges [][2]int // Both ends are included.
	for _, s := range spans {
		first, last := *cmp.Or(s.start, new(math.MinInt32)), *cmp.Or(s.end, new(math.MaxInt32))
		failed += count(first > last)
		last -= count(!includesEnd)
		if first <= last {
			ranges = append(ranges, [2]int{first, last})
		}
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	for i, r := range ranges {
		failed += count(slices.ContainsFunc(ranges[i+1:], func(other [2]int) bool {
			return max(r[0], other[0]) <= min(r[1], other[1])
		}))
	}
	return failed
}

func TestGapsAndOverlapsAgreeWithAPlainCount(t *testing.T) {
	t.Parallel()
	for _, c := range contenders() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			load := c.open(t)
			for i := range (c.rounds + 3) / 4 * *differentialFactor {
				seed := *differentialSeed + i
				t.Run(fmt.Sprint(seed), func(t *testing.T) { c.playSequenceRound(t, load, seed) })
			}
		})
	}
}

func (c contender) playSequenceRound(t *testing.T, load tableLoader, seed int) {
	spans := randomSpans(rand.New(rand.NewPCG(uint64(seed), 1)))
	byOwner := map[any][]span{}
	for _, s := range spans {
		byOwner[s.owner] = append(byOwner[s.owner], s)
	}
	var gaps, missing, overlaps, overlapsWithEnds int
	for _, own := range byOwner {
		g, m := countGaps(own)
		gaps += g
		missing += m
		overlaps += countOverlaps(own, false)
		overlapsWithEnds += countOverlaps(own, true)
	}

	suite := dq.Suite{Table: fmt.Sprint("spans_", seed), Timezone: "UTC"}
	source, leftOut := load(t, suite.Table, time.UTC, spanColumns(spans, c.scales()))
	var want []map[string]int
	for _, sc := range c.scales() {
		if start, end := sc.name, sc.name+"end"; leftOut[start] == "" {
			suite.Rules = append(suite.Rules,
				rules.NoGapsEvery(start, sc.unit).GroupBy("word"),
				rules.NoOverlaps(start, end, "word"),
				rules.NoOverlaps(start, end).EndInclusive().GroupBy("word"))
			want = append(want, map[string]int{"gaps": gaps, "missing": missing},
				map[string]int{"failed": overlaps}, map[string]int{"failed": overlapsWithEnds})
		}
	}
	report, err := dq.NewRunner(source).Run(t.Context(), suite, dq.WithFailingRows(dq.RowOptions{Limit: 100}))
	require.ErrorIs(t, err, dq.ErrBlocked)
	require.Len(t, report.Results, len(want))
	for i, r := range report.Results {
		for metric, n := range want[i] {
			assert.Equal(t, expect.ValueOf(n), r.Metrics[metric], "%s of %s: %s", metric, r.ID, r.Message)
		}
		assert.Len(t, r.FailingRows, want[i]["gaps"]+want[i]["failed"], "%s: %v", r.ID, report.Problems)
	}
}
