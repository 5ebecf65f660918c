package enginetest_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// BenchmarkHistoryRecord times what a history on PostgreSQL adds to a run of 15 rules, including making the report
// that is stored. It uses only what the first release had, so that it can be run on that too.
func BenchmarkHistoryRecord(b *testing.B) {
	engine := historyEngines()[1]
	store, database := engine.migrated(b)
	_, err := database.DB.ExecContext(b.Context(), "CREATE TABLE t AS SELECT n AS id, n % 7 AS amount FROM generate_series(1, 10) n")
	require.NoError(b, err)
	suite := dq.Suite{Table: "t", Timezone: "UTC", Tags: []string{"nightly"}}
	for i := range 15 {
		suite.Rules = append(suite.Rules, rules.Satisfies(fmt.Sprint("amount > ", 1-i)).Weak())
	}
	runner := dq.NewRunner(dq.SQL(database.DB, engine.dialect))
	var times [2][]time.Duration
	for b.Loop() {
		for i, s := range []history.Store{nil, store} {
			started := time.Now()
			report, err := runner.Run(b.Context(), suite, dq.WithHistory(s))
			times[i] = append(times[i], time.Since(started))
			require.NoError(b, err)
			require.Empty(b, report.Problems)
		}
	}
	median := func(d []time.Duration) time.Duration { return slices.Sorted(slices.Values(d))[len(d)/2] }
	b.ReportMetric((median(times[1])-median(times[0])).Seconds()*1000, "ms-to-record")
}
