package main

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/assay/assay/dialect/sqlite"
)

// openWarehouse generates orders for the days around today. Up to today, some have an unknown customer.
func openWarehouse(ctx context.Context) (*sql.DB, error) {
	db, err := sqlite.Open(":memory:")
	if err != nil {
		return nil, err
	}
	_, err = db.ExecContext(ctx, `
		CREATE TABLE customers (id INTEGER, email TEXT);
		INSERT INTO customers VALUES (1, 'ann@example.com'), (2, 'bo at example.com');
		CREATE TABLE orders (id INTEGER, order_date DATE, customer_id INTEGER);
		WITH RECURSIVE days (n) AS (SELECT -7 UNION ALL SELECT n + 1 FROM days WHERE n < 30)
		INSERT INTO orders
		SELECT 10 * n + id, date(?, n || ' days'), CASE WHEN n <= 0 AND id = 2 THEN 99 ELSE id END
		FROM days, customers`,
		time.Now().UTC().Format(time.DateOnly))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
