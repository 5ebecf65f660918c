package enginetest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// plantedColumns lists what each column may hold, in ascending order with NULL last. A plantedRow is
// places in those lists, so the expected answer owes nothing to how values are compared.
func plantedColumns() []dialecttest.Column {
	var ids, codes []any
	for i := range 3000 {
		ids = append(ids, i*3-1000)
	}
	letters := []string{" ", "-", "A", "B", "_", "a", "b", "á", "订", "😀"}
	for i := range 1000 {
		codes = append(codes, letters[i/100]+letters[i/10%10]+letters[i%10])
	}
	return []dialecttest.Column{
		{Name: "id", Type: dialecttest.Integer, Values: append(ids, math.MaxInt64, nil)},
		{Name: "code", Type: dialecttest.FoldedText, Values: append(codes, nil)},
		{Name: "note", Type: dialecttest.Text, Values: []any{"", " ", "1:a", ";", "A", "a", "a ", `a\'`, "á", nil}},
		{Name: "price", Type: dialecttest.Decimal, Values: []any{"-10.00", "-0.50", "0.00", "0.71", "1.50", "10.00", "100.00", nil}},
		{Name: "ratio", Type: dialecttest.Double, Values: []any{-2.5, 0.0, 0.3, 0.30000000000000004, 0.36640625, 10.0, nil}},
		{Name: "paid", Type: dialecttest.Boolean, Values: []any{false, true, nil}},
		{Name: "born", Type: dialecttest.Date, Values: []any{"1969-12-31", "2024-03-28", "9999-12-31", nil}},
		{Name: "seen", Type: dialecttest.Instant, Values: []any{"2025-11-02 05:30:00", "2025-11-02 05:30:00.000001", "2025-11-02 06:30:00", nil}},
	}
}

type plantedRow [8]int

// plant makes a table and a copy in which a few rows are changed, dropped, added or repeated.
func plant(r *rand.Rand, columns []dialecttest.Column) (tables [2][]plantedRow) {
	random := func() (row plantedRow) {
		for i, c := range columns {
			row[i] = r.IntN(len(c.Values))
			if r.IntN(300) == 0 {
				row[i] = len(c.Values) - 1
			}
		}
		return row
	}
	for range 1500 {
		tables[0] = append(tables[0], random())
	}
	copied := slices.Clone(tables[0])
	r.Shuffle(len(copied), func(i, j int) { copied[i], copied[j] = copied[j], copied[i] })
	for i := range 3 {
		c := 2 + r.IntN(len(columns)-2)
		copied[i][c] = (copied[i][c] + 1) % len(columns[c].Values)
	}
	tables[1] = append(copied[:len(copied)-1], random(), copied[10])
	return tables
}

// plantedDifferences pairs rows by the given columns, and describes each difference.
func plantedDifferences(tables [2][]plantedRow, columns []dialecttest.Column, key []int) (found []string) {
	surplus := map[plantedRow]int{}
	for s, rows := range tables {
		for _, row := range rows {
			surplus[row] += 1 - 2*s
		}
	}
	left := map[string][2][]plantedRow{}
	for row, n := range surplus {
		var name string
		for _, c := range key {
			name += fmt.Sprintf("%d,", row[c])
		}
		sides := left[name]
		sides[0] = append(sides[0], slices.Repeat([]plantedRow{row}, max(n, 0))...)
		sides[1] = append(sides[1], slices.Repeat([]plantedRow{row}, max(-n, 0))...)
		left[name] = sides
	}
	describe := func(kind, changed string, row plantedRow) {
		found = append(found, fmt.Sprint(kind, " ", changed, " ", expect.ValueOf(columns[key[0]].Values[row[key[0]]])))
	}
	for _, sides := range left {
		for _, rows := range sides {
			slices.SortFunc(rows, func(a, b plantedRow) int { return slices.Compare(a[:], b[:]) })
		}
		for i := range max(len(sides[0]), len(sides[1])) {
			switch {
			case i >= len(sides[1]):
				describe("only_here", "NULL", sides[0][i])
			case i >= len(sides[0]):
				describe("only_there", "NULL", sides[1][i])
			default:
				var changed []string
				for c := range columns {
					if sides[0][i][c] != sides[1][i][c] {
						changed = append(changed, columns[c].Name)
					}
				}
				describe("changed", strings.Join(changed, ", "), sides[0][i])
			}
		}
	}
	return found
}

func loadPlanted(t *testing.T, e dialecttest.Engine, name string, rows []plantedRow) {
	columns := plantedColumns()
	for i, c := range columns {
		columns[i].Values = nil
		for _, row := range rows {
			columns[i].Values = append(columns[i].Values, c.Values[row[i]])
		}
	}
	require.Empty(t, e.Load(t, name, columns...))
}

func TestComparisonsFindExactlyThePlantedDifferences(t *testing.T) {
	t.Parallel()
	engines := []dialecttest.Engine{sqliteEngine(t), postgresEngine(t), mysqlEngine(t), duckdbEngine(t), mariadbEngine(t)}
	columns := plantedColumns()
	// An integer, text, a composite, a heavily repeated key, and none.
	for round, key := range [][]int{{0}, {1}, {1, 0}, {2}, {0, 1, 2, 3, 4, 5, 6, 7}} {
		seed := *differentialSeed + round
		tables := plant(rand.New(rand.NewPCG(uint64(seed), 0)), columns)
		want := plantedDifferences(tables, columns, key)
		require.NotEmpty(t, want)
		var names []string
		for _, c := range key[:len(key)%len(columns)] {
			names = append(names, columns[c].Name)
		}
		suite := dq.Suite{Table: fmt.Sprint("planted_", round), Timezone: "America/New_York"}
		for _, e := range engines {
			loadPlanted(t, e, suite.Table, tables[0])
			loadPlanted(t, e, suite.Table+"_copy", tables[1])
		}
		for i, e := range engines {
			other := engines[(i+round)%len(engines)]
			runner := dq.NewRunner(dq.SQL(e.DB, e.Dialect), dq.WithSource("other", dq.SQL(other.DB, other.Dialect)),
				dq.WithFailingRows(dq.RowOptions{Limit: 1000}))
			for way, source := range map[string]string{"in one database": "", "streamed": "other", "by checksums": "other"} {
				t.Run(fmt.Sprint(seed, " ", e.Dialect.Features().Name, " ", other.Dialect.Features().Name, " ", way), func(t *testing.T) {
					suite.Rules = []rules.Rule{rules.SameRows(rules.Target{Source: source, Table: suite.Table + "_copy"}, names...).Columns("*")}
					report, _ := runner.Run(t.Context(), suite, dq.WithChecksums(way == "by checksums"))
					require.Empty(t, report.Problems)
					requirePlanted(t, report.Results[0], want, columns[key[0]].Name, len(tables[0]))
					if notes := fmt.Sprint(report.Results[0].Notes); way != "by checksums" {
						require.Equal(t, "[]", notes)
					} else if key[0] != 2 { // whose few ranges may all differ
						require.Contains(t, notes, "checksums showed", "the engines must write values alike")
					}
				})
			}
		}
	}
}

func requirePlanted(t *testing.T, result dq.Result, want []string, key string, rowsHere int) {
	require.Equal(t, dq.StatusFailed, result.Status, result.Message)
	var got []string
	counts := map[string]int{"failed": len(want)}
	for _, row := range result.FailingRows {
		got = append(got, fmt.Sprint(row.Values[0], " ", row.Values[1], " ", row.Value(key)))
		counts[row.Values[0].String()]++
		for name := range strings.SplitSeq(row.Values[1].String(), ", ") {
			counts["changed."+name]++
		}
	}
	require.ElementsMatch(t, want, got)
	counts["passed"] = rowsHere - counts["only_here"] - counts["changed"]
	for metric, value := range result.Metrics {
		if metric != "fail_rate" {
			require.Equal(t, expect.ValueOf(counts[metric]), value, metric)
		}
	}
}
