package quarantine_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
)

// delayed is a sink whose rows are stored only when the test calls store.
type delayed struct {
	dq.RowSink
	store func(context.Context) error
}

func (d *delayed) Collect(ctx context.Context, f dq.JudgedRun) (_ func(context.Context) error, err error) {
	d.store, err = d.RowSink.Collect(ctx, f)
	return nil, err
}

func paymentsRunner(db *sql.DB) *dq.Runner {
	return dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.On("2026-01-05"))
}

func TestASlowRunDoesNotReplaceTheRowsOfALaterOne(t *testing.T) {
	for name, keep := range map[string]keeper{"table": inTable, "files": inFiles} {
		t.Run(name, func(t *testing.T) {
			db := payments()
			defer db.Close()
			sink, held := keep(t, db, quarantine.Options{})
			slow := &delayed{RowSink: sink}
			assert.Empty(t, run(t, paymentsRunner(db), paymentRules, dq.WithRowSink(slow)))
			exec(t, db, "UPDATE payments SET amount = 1")
			assert.Empty(t, run(t, paymentsRunner(db), paymentRules, dq.WithRowSink(sink)))
			require.NoError(t, slow.store(t.Context()))
			assert.Equal(t, []string{"05 not_null(note) 3"}, held())
		})
	}
}

func TestAnotherProcessWinsOnlyIfItFinishedWhileThisOneWaited(t *testing.T) {
	noon := time.Date(2026, time.January, 6, 12, 0, 0, 0, time.UTC)
	at := func(t time.Time) dq.Option { return dq.WithClock(func() time.Time { return t }) }
	for name, c := range map[string]struct {
		otherFinished time.Time
		rows          int
	}{"later": {noon, 1}, "earlier": {noon.Add(-time.Minute), 2}, "by a wrong clock": {noon.Add(time.Hour), 2}} {
		db := payments()
		defer db.Close()
		own, held := inTable(t, db, quarantine.Options{})
		other, _ := inTable(t, db, quarantine.Options{})
		slow := &delayed{RowSink: own}
		assert.Empty(t, run(t, paymentsRunner(db), paymentRules, dq.WithRowSink(slow), at(noon.Add(-time.Nanosecond))))
		exec(t, db, "UPDATE payments SET amount = 1")
		assert.Empty(t, run(t, paymentsRunner(db), paymentRules, dq.WithRowSink(other), at(c.otherFinished)))
		require.NoError(t, slow.store(t.Context()))
		assert.Len(t, held(), c.rows, name)
	}
}
