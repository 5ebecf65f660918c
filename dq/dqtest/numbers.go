package dqtest

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/internal/sqltype"
	"github.com/assay/assay/rules"
)

// maxInDouble is the number up to which a double holds every whole number.
const maxInDouble = 1 << 53

// prepareNumbers makes the columns of floats and decimals divide as fractions. SQLite divides two integers as
// integers whatever their columns' types, so a whole number in such a column must be stored as a double.
// It returns the declared type of every column.
func (c *content) prepareNumbers() []string {
	types := make([]string, len(c.types))
	for i, typ := range c.types {
		types[i] = declared[typ]
		switch {
		case typ == rules.TypeNumber && c.has(i, exceedsDouble):
			types[i] = sqltype.Mixed
			c.storeDoubles(i)
		case typ == rules.TypeAny && c.hasFloats[i] && !c.has(i, isNoNumber):
			c.storeDoubles(i)
		}
	}
	return types
}

func (c *content) has(column int, test func(cell any) bool) bool {
	return slices.ContainsFunc(c.rows, func(row []any) bool { return test(row[column]) })
}

// storeDoubles converts the numbers of a column to doubles, except for those that would lose digits.
func (c *content) storeDoubles(column int) {
	for _, row := range c.rows {
		row[column] = asNumber(row[column])
		if n, ok := row[column].(int64); ok && !exceedsDouble(n) {
			row[column] = float64(n)
		}
	}
}

func exceedsDouble(cell any) bool {
	n, ok := asNumber(cell).(int64)
	return ok && (n > maxInDouble || n < -maxInDouble)
}

func isNoNumber(cell any) bool {
	switch cell.(type) {
	case nil, int64, float64:
		return false
	}
	return true
}

// asNumber converts the text that a numeric column would convert. It returns any other cell unchanged.
func asNumber(cell any) any {
	text, ok := cell.(string)
	text = strings.Trim(text, " \t\n\v\f\r")
	if !ok || strings.ContainsAny(text, "nNxX_") { // ParseFloat also reads NaN, Inf and 0x1p2.
		return cell
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if n, err := strconv.ParseInt(whole, 10, 64); err == nil && strings.Trim(fraction, "0") == "" {
		return n
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	return cell
}

// redefine replaces the definitions of a table's columns, and leaves its values as they are stored.
// ALTER TABLE cannot do that, so it edits the catalog, as SQLite's manual describes.
func redefine(ctx context.Context, tx *sql.Tx, name tableName, columns string) error {
	if _, err := tx.ExecContext(ctx, "PRAGMA writable_schema = ON"); err != nil {
		return err
	}
	update := "UPDATE " + quote(name.schema) + ".sqlite_master SET sql = ? WHERE type = 'table' AND name = ?"
	if _, err := tx.ExecContext(ctx, update, "CREATE TABLE "+quote(name.table)+columns, name.table); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "PRAGMA writable_schema = RESET")
	return err
}
