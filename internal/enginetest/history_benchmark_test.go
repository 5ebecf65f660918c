package enginetest_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
)

// BenchmarkHistoryGrowth times a run of 200 rules, from reading its baselines to recording it,
// against 200,000 stored points and against 2 million. All are of the run's own suite, and its table
// is tiny, so that history is most of the work. The two take turns, and their medians are reported.
func BenchmarkHistoryGrowth(b *testing.B) {
	suite, day := historySuite(200), time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	for _, e := range historyEngines() {
		b.Run(e.name(), func(b *testing.B) {
			runners := [2]*dq.Runner{e.runnerWithPast(b, suite, day, 200_000), e.runnerWithPast(b, suite, day, 2_000_000)}
			var milliseconds [2][]float64
			for b.Loop() {
				for i, runner := range runners {
					started := time.Now()
					report, err := runner.Run(b.Context(), suite, dq.At(day))
					milliseconds[i] = append(milliseconds[i], time.Since(started).Seconds()*1000)
					historyRan(b, report, err)
					require.NotNil(b, report.Results[3].Forecast)
				}
			}
			median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
			small, large := median(milliseconds[0]), median(milliseconds[1])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small, "ms/200k")
			b.ReportMetric(large, "ms/2M")
			b.ReportMetric(large/small, "ratio")
		})
	}
}

// runnerWithPast records one real run, and copies it to as many earlier days as make up the points.
func (e historyEngine) runnerWithPast(b *testing.B, suite dq.Suite, day time.Time, points int) *dq.Runner {
	ctx, first := b.Context(), history.NewMemory()
	store, database := e.migrated(b)
	e.createSales(b, database.DB)
	runner := dq.NewRunner(dq.SQL(database.DB, e.dialect), dq.WithHistory(store))
	report, err := runner.Run(ctx, suite, dq.At(day), dq.WithHistory(first))
	historyRan(b, report, err)
	runs, err := first.Runs(ctx, history.RunQuery{})
	require.NoError(b, err)
	run := runs[0]
	readings, err := first.Points(ctx, history.PointQuery{Key: run.Key})
	require.NoError(b, err)
	for _, r := range readings {
		run.Points = append(run.Points, r.Point)
	}
	for back := points / len(run.Points); back > 0; back-- {
		run.ID, run.BusinessTime = strconv.Itoa(back), day.AddDate(0, 0, -back)
		require.NoError(b, store.Save(ctx, run))
	}
	return runner
}
