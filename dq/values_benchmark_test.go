package dq_test

import (
	"fmt"
	"iter"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkValuesMemory reports the live heap that a run holds once its iterator has given the last row.
func BenchmarkValuesMemory(b *testing.B) {
	type row struct {
		ID, End, Group int
		Code           string
	}
	const rows, groups = 1_000_000, 100_000
	for _, c := range []struct {
		name   string
		items  float64 // that are held
		stream bool
		rules  []rules.Rule
	}{
		{"row rules", rows, false, []rules.Rule{rules.Positive("ID"), rules.Matches("Code", `\d+`), rules.Sum("ID")}},
		{"integer key", rows, false, []rules.Rule{rules.Unique("ID")}},
		{"text key", rows, false, []rules.Rule{rules.Unique("Code")}},
		{"integer key in a stream", rows, true, []rules.Rule{rules.Unique("ID")}},
		{"median", rows, false, []rules.Rule{rules.Median("ID")}},
		{"two percentiles", rows, false, []rules.Rule{rules.Median("ID"), rules.Percentile("ID", 0.9)}},
		{"gaps", rows, false, []rules.Rule{rules.NoGaps("ID")}},
		{"overlaps", rows, false, []rules.Rule{rules.NoOverlaps("ID", "End", "Group")}},
		{"groups", groups, false, []rules.Rule{rules.Sum("ID").GroupBy("Group")}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				before := liveHeap()
				all := iter.Seq[row](func(yield func(row) bool) {
					for i := 1; i <= rows && yield(row{i, i + 1, i % groups, fmt.Sprintf("%036d", i)}); i++ {
					}
					b.ReportMetric((liveHeap()-before)/c.items, "B/item")
				})
				source := dq.Seq(all)
				if c.stream {
					source = dq.Stream(all, func(row, dq.RowVerdict) error { return nil })
				}
				_, err := dq.NewRunner(source).Run(b.Context(), valueSuite(c.rules...))
				require.NoError(b, err)
			}
		})
	}
}
