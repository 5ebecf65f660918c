package pgxdb

import (
	"cmp"
	"context"
	"database/sql/driver"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// statements is a connection, or a transaction, which refuses statements once it has ended.
type statements interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// connection is a driver of database/sql for one connection that the host owns. Package stdlib can only open
// connections itself, or take them from a pool.
type connection struct {
	statements statements
	conn       *pgx.Conn
}

func (c *connection) Connect(context.Context) (driver.Conn, error) { return c, nil }
func (c *connection) Open(string) (driver.Conn, error)             { return c, nil }
func (c *connection) Driver() driver.Driver                        { return c }
func (c *connection) Close() error                                 { return nil }
func (c *connection) Conn() *pgx.Conn                              { return c.conn }

// With these two methods, database/sql keeps the connection after a transaction whose context has ended.
func (c *connection) IsValid() bool                      { return true }
func (c *connection) ResetSession(context.Context) error { return nil }

// CheckNamedValue leaves every argument to pgx.
func (c *connection) CheckNamedValue(*driver.NamedValue) error { return nil }

func (c *connection) Ping(ctx context.Context) error { return c.conn.Ping(ctx) }

func (c *connection) Prepare(string) (driver.Stmt, error) {
	return nil, phrase.Errorf("pgx prepares statements itself; call Exec or Query, or use pgxdb.Load")
}

func (c *connection) Begin() (driver.Tx, error) {
	return c.BeginTx(context.Background(), driver.TxOptions{})
}

func (c *connection) BeginTx(ctx context.Context, o driver.TxOptions) (driver.Tx, error) {
	if c.statements != statements(c.conn) || c.conn.PgConn().TxStatus() != 'I' {
		return nil, phrase.Errorf("the connection belongs to a transaction of the host")
	}
	var options pgx.TxOptions
	if o.ReadOnly {
		options.AccessMode = pgx.ReadOnly
	}
	tx, err := c.conn.BeginTx(ctx, options)
	return transaction{tx}, err
}

type transaction struct{ tx pgx.Tx }

func (t transaction) Commit() error   { return t.tx.Commit(context.Background()) }
func (t transaction) Rollback() error { return t.tx.Rollback(context.Background()) }

func values(args []driver.NamedValue) []any {
	return lists.Map(args, func(a driver.NamedValue) any { return a.Value })
}

func (c *connection) ExecContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Result, error) {
	tag, err := c.statements.Exec(ctx, sql, values(args)...)
	return driver.RowsAffected(tag.RowsAffected()), err
}

// inBinary lists the types whose text would depend on the session's settings. All others arrive as text.
var inBinary = pgx.QueryResultFormatsByOID{
	pgtype.DateOID: pgx.BinaryFormatCode, pgtype.TimestampOID: pgx.BinaryFormatCode,
	pgtype.TimestamptzOID: pgx.BinaryFormatCode, pgtype.Float4OID: pgx.BinaryFormatCode,
	pgtype.Float8OID: pgx.BinaryFormatCode, pgtype.ByteaOID: pgx.BinaryFormatCode,
}

func (c *connection) QueryContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Rows, error) {
	result, err := c.statements.Query(ctx, sql, append([]any{inBinary}, values(args)...)...)
	if err != nil {
		return nil, err
	}
	r := &rows{Rows: result, types: c.conn.TypeMap()}
	r.hasRow = result.Next() // An error, and in some modes the columns, arrive only with the first row.
	r.fields = slices.Clone(result.FieldDescriptions())
	return r, result.Err()
}

type rows struct {
	pgx.Rows
	types   *pgtype.Map
	fields  []pgconn.FieldDescription
	hasRow  bool
	started bool
}

func (r *rows) Columns() []string {
	return lists.Map(r.fields, func(f pgconn.FieldDescription) string { return f.Name })
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	if t, ok := r.types.TypeForOID(r.fields[i].DataTypeOID); ok {
		return strings.ToUpper(t.Name)
	}
	return strconv.FormatUint(uint64(r.fields[i].DataTypeOID), 10)
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	const header = 4 // PostgreSQL adds this to the modifier of a type.
	modifier := int64(r.fields[i].TypeModifier) - header
	if r.fields[i].DataTypeOID != pgtype.NumericOID || modifier < 0 {
		return 0, 0, false
	}
	return modifier >> 16, modifier & 0xffff, true
}

func (r *rows) Close() error {
	r.Rows.Close()
	return r.Err()
}

func (r *rows) Next(cells []driver.Value) (err error) {
	if r.started {
		r.hasRow = r.Rows.Next()
	}
	r.started = true
	if !r.hasRow {
		return cmp.Or(r.Err(), io.EOF)
	}
	for i, raw := range r.RawValues() {
		cells[i], err = r.decode(r.fields[i], raw)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *rows) decode(f pgconn.FieldDescription, raw []byte) (driver.Value, error) {
	t, isKnown := r.types.TypeForOID(f.DataTypeOID)
	_, isParsed := inBinary[f.DataTypeOID]
	switch {
	case raw == nil:
		return nil, nil
	case isKnown && isParsed:
		return t.Codec.DecodeDatabaseSQLValue(r.types, f.DataTypeOID, f.Format, raw)
	}
	return string(raw), nil
}
