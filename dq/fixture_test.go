package dq_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

const shopTables = `
CREATE TABLE customers (id INTEGER);
INSERT INTO customers VALUES (1), (2);
CREATE TABLE orders (id INTEGER, day DATE, shop TEXT, customer_id INTEGER, email TEXT, amount DECIMAL(10, 2), created_at TIMESTAMP);
INSERT INTO orders VALUES
	(1, '2026-01-04', 'north', 1, 'ann@example.com', 10,   '2026-01-04 09:00:00'),
	(2, '2026-01-04', 'south', 2, 'bo@example.com',  20,   '2026-01-04 17:30:00'),
	(3, '2026-01-05', 'north', 1, 'ann@example.com', 12.5, '2026-01-05 08:00:00'),
	(4, '2026-01-05', 'north', 2, 'bo at home',      -3,   '2026-01-05 12:00:00'),
	(4, '2026-01-05', 'south', 9, NULL,              40,   '2026-01-05 21:00:00')`

// shop opens the tables that the examples and tests check.
func shop() *sql.DB {
	db, err := sqlite.Open(":memory:")
	if err == nil {
		_, err = db.Exec(shopTables)
	}
	if err != nil {
		panic(err)
	}
	return db
}

func shopRunner(t *testing.T, options ...dq.Option) (*dq.Runner, *sql.DB) {
	db := shop()
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.On("2026-01-05")).With(options...), db
}

func dailyOrders(list ...rules.Rule) dq.Suite {
	return dq.Suite{Table: "orders", Where: "day = ${DATE}", Timezone: "UTC", Rules: list}
}

// measured runs a suite that must give a report.
func measured(t *testing.T, r *dq.Runner, suite dq.Suite, options ...dq.Option) *dq.Report {
	t.Helper()
	report, err := r.Run(t.Context(), suite, options...)
	require.NotNil(t, report, "%v", err)
	require.Equal(t, report.Status == dq.StatusBlocked, err != nil, "%v\n%s", err, report)
	return report
}

func statusesOf(report *dq.Report) (list []dq.Status) {
	for _, r := range report.Results {
		list = append(list, r.Status)
	}
	return list
}

func reading(text string) expect.Condition {
	c, err := expect.Parse(text)
	if err != nil {
		panic(err)
	}
	return c
}

func stoppedClock(text string) dq.Option {
	now, err := time.Parse(time.RFC3339, text)
	if err != nil {
		panic(err)
	}
	return dq.WithClock(func() time.Time { return now })
}

type notifierFunc func(context.Context, dq.Notification) error

func (f notifierFunc) Notify(ctx context.Context, n dq.Notification) error { return f(ctx, n) }
