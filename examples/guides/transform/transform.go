// Package transform has a transformation in SQL. Its test shows how to check one with package dqtest.
package transform

import (
	"context"
	"database/sql"
)

// BuildTotals makes the table totals, which has the paid orders and their amount for each customer.
func BuildTotals(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, `
		CREATE TABLE totals AS
		SELECT customer, COUNT(*) AS orders, SUM(amount) AS amount
		FROM orders WHERE status = 'paid' GROUP BY customer`)
	return err
}
