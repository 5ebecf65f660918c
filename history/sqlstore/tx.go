package sqlstore

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
)

// tx is a transaction whose statements use "?" for parameters on every engine.
type tx struct {
	ctx     context.Context
	sql     executor
	engine  *engine
	dialect dialect.Dialect
}

// executor is a transaction or, for a single statement, the pool.
type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// bind converts a statement and its arguments to the form that is sent to the driver.
func (t tx) bind(query string, args []any) (string, []any) {
	query, _ = t.engine.placeholders.ReplacePlaceholders(query) // it cannot fail
	bound := make([]any, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case string:
			bound[i] = []byte(v)
		case time.Time:
			bound[i] = v.UnixMicro()
		default:
			bound[i] = v
		}
	}
	return query, bound
}

// change runs a statement and returns the number of rows that it changed.
func (t tx) change(query string, args ...any) (int64, error) {
	query, args = t.bind(query, args)
	result, err := t.sql.ExecContext(t.ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (t tx) exec(query string, args ...any) error {
	_, err := t.change(query, args...)
	return err
}

func (t tx) execAll(statements []string) error {
	for _, statement := range statements {
		if err := t.exec(statement); err != nil {
			return err
		}
	}
	return nil
}

// scan reads a query's one row.
func (t tx) scan(query string, args []any, into ...any) error {
	query, args = t.bind(query, args)
	return t.sql.QueryRowContext(t.ctx, query, args...).Scan(into...)
}

// allRows is the limit of a query that must return every row.
const allRows = 0

// limited changes a query to return at most limit rows, or every row if limit is not positive.
func (t tx) limited(query string, limit int) string {
	o := dialect.Operation{Op: dialect.OpLimit, Text: t.engine.noLimit, Args: []dialect.Operand{{SQL: query}}}
	if limit > 0 {
		o.Text = strconv.Itoa(limit)
	}
	if o.Text == "" {
		return query
	}
	limited, err := t.dialect.Render(o)
	if err != nil {
		limited, _ = dialect.Standard{}.Render(o) // Standard supports limits.
	}
	return limited
}

// each scans every row of a query into the same variables, and calls use after each.
func (t tx) each(query string, args, into []any, use func()) error {
	return t.eachUpTo(allRows, query, args, into, use)
}

// eachUpTo is like each, but reads at most limit rows.
func (t tx) eachUpTo(limit int, query string, args, into []any, use func()) error {
	query, args = t.bind(t.limited(query, limit), args)
	rows, err := t.sql.QueryContext(t.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		use()
	}
	return rows.Err()
}

// column reads at most limit rows of a query that has one column.
func column[T any](t tx, limit int, query string, args ...any) ([]T, error) {
	var value T
	var values []T
	err := t.eachUpTo(limit, query, args, []any{&value}, func() { values = append(values, value) })
	return values, err
}

// batchBytes keeps an INSERT well below the smallest packet limit that MySQL servers are configured with.
const batchBytes = 1 << 20

// insert writes n rows in few statements. format has a %s for the VALUES clause.
func (t tx) insert(format string, n int, row func(i int) []any) error {
	var args []any
	var rows, size int
	for i := range n {
		values := row(i)
		args = append(args, values...)
		rows++
		for _, value := range values {
			text, _ := value.(string)
			size += len(text)
		}
		if rows < t.engine.batchRows && size < batchBytes && i < n-1 {
			continue
		}
		clause := "VALUES " + repeat(parameters(len(values)), rows)
		if err := t.exec(strings.Replace(format, "%s", clause, 1), args...); err != nil {
			return err
		}
		args = args[:0]
		rows, size = 0, 0
	}
	return nil
}

func repeat(item string, n int) string { return strings.Repeat(item+", ", n-1) + item }

func parameters(n int) string { return "(" + repeat("?", n) + ")" }

// numbers writes a list for IN. It uses literals, so no engine's limit on parameters applies.
func numbers[T any](items []T, number func(T) int64) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = strconv.FormatInt(number(item), 10)
	}
	return "(" + strings.Join(texts, ",") + ")"
}

func itself(n int64) int64 { return n }

// filter collects the conditions of a WHERE clause.
type filter struct {
	conditions []string
	args       []any
}

func (f *filter) and(condition string, args ...any) {
	f.conditions = append(f.conditions, condition)
	f.args = append(f.args, args...)
}

// oneOf restricts a column to values. An empty list matches everything.
func (f *filter) oneOf(column string, values []string) {
	if len(values) == 0 {
		return
	}
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	f.and(column+" IN "+parameters(len(values)), args...)
}

// during restricts the business time of the runs r. A zero time means no bound.
func (f *filter) during(from, to time.Time) {
	if !from.IsZero() {
		f.and("r.business_time >= ?", from)
	}
	if !to.IsZero() {
		f.and("r.business_time <= ?", to)
	}
}

func (f *filter) where() string {
	if len(f.conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(f.conditions, " AND ")
}

func instant(microseconds int64) time.Time { return time.UnixMicro(microseconds).UTC() }

// digest returns the 32 bytes that identify a text. Like hash, it is part of the stored format.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:])
}

func hash(text string) int64 { return int64(binary.BigEndian.Uint64([]byte(digest(text))) >> 1) }
