package enginetest

import (
	"context"
	"database/sql/driver"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// hiveConnector gives each connection a session of its own in the shell.
type hiveConnector struct {
	shell    *hiveShell
	database string
}

func (c hiveConnector) Driver() driver.Driver { return c }

func (c hiveConnector) Open(string) (driver.Conn, error) { return c.Connect(context.Background()) }

func (c hiveConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn := hiveConn{shell: c.shell, session: c.shell.lastSession.Add(1)}
	if _, err := conn.ExecContext(ctx, "USE "+c.database, nil); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

type hiveConn struct {
	plainStatementsOnly
	shell   *hiveShell
	session int64
}

func (c hiveConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if _, err := c.QueryContext(ctx, query, args); err != nil {
		return nil, err
	}
	return driver.ResultNoRows, nil
}

func (c hiveConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if len(args) > 0 {
		return nil, fmt.Errorf("hive: parameters: %w", errors.ErrUnsupported)
	}
	reply, err := c.shell.ask(hiveRequest{Session: c.session, Statement: &query})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return &hiveRows{reply: reply}, nil
}

func (c hiveConn) Close() error {
	_, err := c.shell.ask(hiveRequest{Session: c.session})
	return err
}

type hiveRows struct{ reply hiveReply }

func (r *hiveRows) Columns() []string {
	names := make([]string, len(r.reply.Columns))
	for i, column := range r.reply.Columns {
		names[i] = column.Name
	}
	return names
}

// ColumnTypeDatabaseTypeName returns a bare name, such as DECIMAL, as the Spark adapter does.
func (r *hiveRows) ColumnTypeDatabaseTypeName(i int) string {
	name := r.reply.Columns[i].Type
	if end := strings.IndexAny(name, "(<"); end >= 0 {
		name = name[:end]
	}
	return strings.ToUpper(name)
}

func (r *hiveRows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	_, err := fmt.Sscanf(r.reply.Columns[i].Type, "decimal(%d,%d)", &precision, &scale)
	return precision, scale, err == nil
}

func (r *hiveRows) Next(dest []driver.Value) error {
	if len(r.reply.Rows) == 0 {
		return io.EOF
	}
	row := r.reply.Rows[0]
	r.reply.Rows = r.reply.Rows[1:]
	if len(row) != len(dest) {
		return fmt.Errorf("hive: a row has %d values for %d columns", len(row), len(dest))
	}
	for i, text := range row {
		var err error
		dest[i], err = hiveValue(r.ColumnTypeDatabaseTypeName(i), text)
		if err != nil {
			return err
		}
	}
	return nil
}

func (*hiveRows) Close() error { return nil }

func hiveValue(typeName string, text *string) (driver.Value, error) {
	if text == nil {
		return nil, nil
	}
	switch typeName {
	case "TINYINT", "SMALLINT", "INT", "BIGINT":
		return strconv.ParseInt(*text, 10, 64)
	case "FLOAT", "DOUBLE":
		return strconv.ParseFloat(*text, 64)
	case "BOOLEAN":
		return strconv.ParseBool(*text)
	case "BINARY":
		return base64.StdEncoding.DecodeString(*text)
	default:
		return *text, nil
	}
}
