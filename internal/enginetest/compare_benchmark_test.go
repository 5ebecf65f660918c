package enginetest_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// BenchmarkReconcile compares the orders of two PostgreSQL databases, of which some differ, evenly spread.
// It takes turns with merely reading both tables, and reports the medians. Then it compares once with
// checksums and once without, through proxies that count the bytes.
func BenchmarkReconcile(b *testing.B) {
	databases := [2]enginetest.Database{enginetest.Postgres(b), enginetest.Postgres(b)}
	var links [2]*link
	for i, d := range databases {
		buildOrders(b, d.DB, *speedRows)
		links[i] = newLink(b, d)
	}
	for _, differing := range []int{0, 100, 10_000} {
		if differing > 0 { // each set of rows holds the one before
			execAll(b, databases[1].DB, fmt.Sprintf("UPDATE orders SET quantity = -1 WHERE id %% %d = 0", *speedRows/differing), "VACUUM ANALYZE orders")
		}
		b.Run(fmt.Sprint(differing, " differ"), func(b *testing.B) {
			compare := func(here, there *sql.DB, checksums bool) {
				runner := dq.NewRunner(dq.SQL(here, postgres.Dialect()), dq.WithSource("copy", dq.SQL(there, postgres.Dialect())))
				_, err := runner.Run(b.Context(), dq.Suite{Table: "orders", Timezone: "UTC", Rules: []rules.Rule{
					rules.SameRows(rules.Target{Source: "copy", Table: "orders"}, "id").Columns("*").
						Expect(expect.Equal(differing), expect.Metric("passed", expect.Equal(*speedRows-differing))),
				}}, dq.WithChecksums(checksums))
				require.NoError(b, err)
			}
			var reading, comparing []float64
			var heap uint64
			for b.Loop() {
				reading = append(reading, timed(func() { require.NoError(b, readBoth(b.Context(), databases)) }))
				heap = max(heap, peakLiveHeap(func() {
					comparing = append(comparing, timed(func() { compare(databases[0].DB, databases[1].DB, false) }))
				}))
			}
			moved := func(checksums bool) float64 {
				compare(links[0].db, links[1].db, checksums)
				return float64(links[0].moved.Swap(0) + links[1].moved.Swap(0))
			}
			var withChecksums, seconds float64
			heap = max(heap, peakLiveHeap(func() { seconds = timed(func() { withChecksums = moved(true) }) }))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(reading), "s/read")
			b.ReportMetric(median(comparing), "s/compare")
			b.ReportMetric(median(comparing)/median(reading), "ratio")
			b.ReportMetric(seconds, "s/checksums")
			b.ReportMetric(100*withChecksums/moved(false), "%bytes/checksums")
			b.ReportMetric(float64(heap)/1e6, "MB/heap")
		})
	}
}

// readBoth scans every row of both tables at once, in no order, and does nothing with them.
func readBoth(ctx context.Context, databases [2]enginetest.Database) error {
	var both errgroup.Group
	for _, d := range databases {
		both.Go(func() error {
			rows, err := d.DB.QueryContext(ctx, "SELECT * FROM orders")
			if err != nil {
				return err
			}
			defer rows.Close()
			names, err := rows.Columns()
			cells := make([]any, len(names))
			for i := range cells {
				cells[i] = new(any)
			}
			for err == nil && rows.Next() {
				err = rows.Scan(cells...)
			}
			return errors.Join(err, rows.Err())
		})
	}
	return both.Wait()
}

// peakLiveHeap is the most that a garbage collection found alive in the whole process while f ran.
func peakLiveHeap(f func()) (peak uint64) {
	runtime.GC()
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}; ; {
			metrics.Read(sample)
			peak = max(peak, sample[0].Value.Uint64())
			select {
			case <-done:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	})
	f()
	close(done)
	watching.Wait()
	return peak
}
