package txgate

import (
	"context"
	"database/sql"
	"slices"

	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Tx is the transaction of a load. The gate ends it, so the load must not commit it or roll it back.
type Tx struct {
	*sql.Tx
	conn *sql.Conn
	of   *transaction
}

// Raw calls f with the driver's own connection, for a bulk copy. What f writes is part of the transaction.
func (t Tx) Raw(f func(driverConn any) error) error { return t.conn.Raw(f) }

// Staging returns the name, for SQL, of the table to write the new rows of a suite's table to. It has that table's
// columns and defaults, but no constraints or indexes. Name the table as the suite does.
//
// A load must ask for the staging table of each suite. If it does not, or asks for another table, it is rolled back
// with an error. So is a load that inserts into a suite's table itself, except on MySQL and MariaDB, which cannot tell.
// Whatever else it writes, updates or deletes is committed with it, and only rules on the whole table see that.
func (t Tx) Staging(table string) string {
	stagings := t.of.stagings
	i := slices.IndexFunc(stagings, func(s *staging) bool {
		return s.target.Written == table || s.Target.Name == table
	})
	t.of.asking.Lock()
	defer t.of.asking.Unlock()
	switch {
	case i >= 0:
		stagings[i].wasAskedFor = true
		return stagings[i].Table
	case len(stagings) == 0:
		t.of.misuse = phrase.Errorf("a direct load has no staging table; use a Gate with the mode Append or Replace")
	default:
		hint := nearest.Hint(table, lists.Map(stagings, func(s *staging) string { return s.target.Written }))
		t.of.misuse = phrase.Errorf("no suite has the table %q, so it has no staging table; %s", table, hint)
	}
	return "assay_no_staging_table"
}

func (t Tx) usable(ctx context.Context) error {
	return t.QueryRowContext(ctx, "SELECT 1").Scan(new(int))
}

// querier is a pool, a connection or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func execAll(ctx context.Context, q querier, statements ...string) error {
	for _, statement := range statements {
		if _, err := q.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// texts returns the rows of a query as text, in which NULL is empty.
func texts(ctx context.Context, q querier, query string) (all [][]string, err error) {
	rows, err := q.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, _ := rows.Columns() // If this fails, there are no rows and Err says why.
	for rows.Next() {
		cells := lists.Map(names, func(string) any { return new(sql.NullString) })
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		all = append(all, lists.Map(cells, func(cell any) string { return cell.(*sql.NullString).String }))
	}
	return all, rows.Err()
}

// firstRow returns the first row of a query as text.
func firstRow(ctx context.Context, q querier, query string) ([]string, error) {
	rows, err := texts(ctx, q, query)
	if err == nil && len(rows) == 0 {
		err = sql.ErrNoRows
	}
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}
