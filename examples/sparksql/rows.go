package sparksql

import (
	"context"
	"database/sql/driver"
	"io"
	"reflect"
	"strings"

	"github.com/beltran/gohive"
)

type rows struct {
	ctx     context.Context
	conn    *conn
	cursor  *gohive.Cursor
	columns [][]string // each a name and a type, such as INT_TYPE
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column[0]
	}
	return names
}

// ColumnTypeDatabaseTypeName returns a name such as INT or DECIMAL. gohive does
// not provide lengths or precisions.
func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	return strings.TrimSuffix(r.columns[i][1], "_TYPE")
}

func (r *rows) Next(dest []driver.Value) error {
	targets := make([]any, len(dest))
	for i := range targets {
		targets[i] = newTarget(r.ColumnTypeDatabaseTypeName(i))
	}
	var more bool
	// If its context ended, gohive would keep reading the socket in a goroutine.
	err := r.conn.call(r.ctx, r.cursor, func() {
		more = r.cursor.HasMore(context.Background())
		if more && r.cursor.Err == nil {
			r.cursor.FetchOne(context.Background(), targets...)
		}
	})
	if err != nil {
		return err
	}
	if !more {
		return io.EOF
	}
	for i, target := range targets {
		dest[i], err = valueOf(target)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *rows) Close() error { return r.conn.release(r.cursor) }

// newTarget returns a destination for one value. gohive distinguishes NULL from
// zero only when given a pointer to a pointer of exactly the column's type.
func newTarget(typeName string) any {
	switch typeName {
	case "BOOLEAN":
		return new(*bool)
	case "TINYINT":
		return new(*int8)
	case "SMALLINT":
		return new(*int16)
	case "INT":
		return new(*int32)
	case "BIGINT":
		return new(*int64)
	case "FLOAT", "DOUBLE":
		return new(*float64)
	case "BINARY":
		return new([]byte)
	default:
		return new(*string)
	}
}

// valueOf follows a target's pointers, and widens integers to int64.
func valueOf(target any) (driver.Value, error) {
	if reflect.ValueOf(target).Elem().IsNil() {
		return nil, nil
	}
	return driver.DefaultParameterConverter.ConvertValue(target)
}
