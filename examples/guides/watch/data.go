package main

import (
	"context"
	"database/sql"
)

// The tables have 43 days of rows. Four things go wrong: the shipments of 3 February are loaded twice, a third of the
// emails of 6 February are lost, and on the last day the payments are in cents and most visits are missing.
const warehouse = `
CREATE TABLE orders (id INTEGER, placed_at TIMESTAMP, channel TEXT, amount REAL);
CREATE TABLE payments (order_id INTEGER, paid_at TIMESTAMP, method TEXT, amount REAL);
CREATE TABLE shipments (order_id INTEGER, shipped_at TIMESTAMP, carrier TEXT);
CREATE TABLE signups (id INTEGER, created_at TIMESTAMP, email TEXT);
CREATE TABLE visits (id INTEGER, seen_at TIMESTAMP, page TEXT);

WITH RECURSIVE ids (id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM ids WHERE id < 43 * 120 - 1)
INSERT INTO orders
SELECT id, datetime('2026-01-01', (id * 12) || ' minutes'), iif(id % 3 = 0, 'app', 'web'), 10 + id * 37 % 90
FROM ids WHERE id * id % 97 > 12;

INSERT INTO payments
SELECT id, placed_at, iif(id % 4 = 0, 'transfer', 'card'), amount * iif(placed_at >= '2026-02-12', 100, 1) FROM orders;

INSERT INTO shipments SELECT id, placed_at, iif(id % 5 = 0, 'courier', 'post') FROM orders;
INSERT INTO shipments SELECT * FROM shipments WHERE date(shipped_at) = '2026-02-03';

INSERT INTO signups
SELECT id, placed_at, iif(date(placed_at) = '2026-02-06' AND id % 3 = 0, NULL, 'u' || (10000 + id) || '@example.com')
FROM orders;

INSERT INTO visits
SELECT id, placed_at, iif(id % 2 = 0, 'home', 'cart') FROM orders WHERE placed_at < '2026-02-12' OR id % 5 = 0`

func fillWarehouse(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, warehouse)
	return err
}
