package main

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

const customers = 40

type day struct {
	date   string
	orders int
	broken bool // the export stopped halfway, and was repaired by hand
}

var days = []day{{"2026-01-03", 412, false}, {"2026-01-04", 398, false}, {"2026-01-05", 240, true}}

func createTables(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, `
		CREATE TABLE customers (id INTEGER PRIMARY KEY);
		CREATE TABLE orders (
			order_no TEXT, order_date DATE, customer_id INTEGER, email TEXT, status TEXT, amount DECIMAL(10, 2)
		);
		WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < ?)
		INSERT INTO customers SELECT id FROM ids`, customers)
	return err
}

func load(ctx context.Context, db *sql.DB, d day) error {
	for i := range d.orders {
		number := i
		customer := 1 + i*7%customers
		email := fmt.Sprintf("customer%d@example.com", customer)
		status := [...]string{"paid", "shipped", "paid", "new", "shipped"}[i%5]
		amount := float64(995+i*3767%48_000) / 100
		switch {
		case i%50 == 49:
			status = "refunded"
			amount = -amount
		case d.broken && i%80 == 1:
			number--
		case d.broken && i%60 == 2:
			email = strings.Replace(email, "@", " at ", 1)
		}
		orderNo := fmt.Sprintf("ORD-%s-%04d", d.date, number)
		const insert = "INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?)"
		_, err := db.ExecContext(ctx, insert, orderNo, d.date, customer, email, status, amount)
		if err != nil {
			return err
		}
	}
	return nil
}
