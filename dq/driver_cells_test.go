package dq_test

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// pointing answers from another database, with the Go types that clickhouse-go uses: a *string for
// LowCardinality(Nullable(String)), and a big.Int by value for Int128.
type pointing struct{ db *sql.DB }

func (p pointing) Connect(context.Context) (driver.Conn, error) { return p, nil }
func (pointing) Driver() driver.Driver                          { return nil }
func (pointing) Prepare(string) (driver.Stmt, error)            { return nil, errors.ErrUnsupported }
func (pointing) Begin() (driver.Tx, error)                      { return nil, errors.ErrUnsupported }
func (pointing) Close() error                                   { return nil }

func (p pointing) QueryContext(ctx context.Context, query string, _ []driver.NamedValue) (driver.Rows, error) {
	rows, err := p.db.QueryContext(ctx, query) //nolint:rowserrcheck // Next does
	if err != nil {
		return nil, err
	}
	types, err := rows.ColumnTypes()
	return &pointingRows{rows, types}, err
}

type pointingRows struct {
	rows  *sql.Rows
	types []*sql.ColumnType
}

func (r *pointingRows) Close() error { return r.rows.Close() }

func (r *pointingRows) ColumnTypeDatabaseTypeName(i int) string { return r.types[i].DatabaseTypeName() }

func (r *pointingRows) Columns() []string {
	names, _ := r.rows.Columns()
	return names
}

func (r *pointingRows) Next(cells []driver.Value) error {
	if !r.rows.Next() {
		return cmp.Or(r.rows.Err(), io.EOF)
	}
	targets := make([]any, len(cells))
	for i := range cells {
		targets[i] = (*any)(&cells[i])
	}
	err := r.rows.Scan(targets...)
	for i, cell := range cells {
		switch cell := cell.(type) {
		case nil:
			cells[i] = (*string)(nil)
		case string:
			cells[i] = &cell
		case int64:
			cells[i] = *big.NewInt(cell)
		}
	}
	return err
}

// bareSQLite sends nothing but queries, and leaves patterns to Go.
type bareSQLite struct{ dialect.Dialect }

func (bareSQLite) Features() dialect.Features { return dialect.Features{Name: "SQLite"} }

func TestADriversPointersAndBigIntegersAreValues(t *testing.T) {
	plain := twoTables(t, 1, "id INT, tag TEXT", "VALUES (9, 'bad'), (10, 'good'), (11, NULL)", "VALUES (0, '')")
	db := sql.OpenDB(pointing{plain})
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	runner := dq.NewRunner(dq.SQL(db, bareSQLite{sqlite.Dialect()}),
		dq.WithSource("plain", dq.SQL(plain, sqlite.Dialect())), dq.WithFailingRows(dq.RowOptions{Limit: 5}))
	report := measured(t, runner, onA(
		rules.NotMatches("tag", "bad"),
		rules.RowCount().GroupBy("tag", "id"),
		rules.SameRows(rules.Target{Source: "plain", Table: "a"}, "id").Columns("tag"),
	))
	require.Len(t, report.Results[0].FailingRows, 1, report.Results[0].Message)
	assert.Equal(t, `id=9 tag="bad"`, report.Results[0].FailingRows[0].String())
	assert.Equal(t, "1", report.Results[0].Metrics["skipped"].String())
	var keys []string
	for _, g := range report.Results[1].Groups {
		keys = append(keys, fmt.Sprint(g.Key))
	}
	assert.ElementsMatch(t, []string{"map[id:9 tag:bad]", "map[id:10 tag:good]", "map[id:11 tag:NULL]"}, keys)
	assert.Equal(t, "3", report.Results[2].Metrics["passed"].String(), report.Results[2].Message)
}
