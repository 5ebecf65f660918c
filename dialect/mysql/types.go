package mysql

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/assay/assay/dialect"
)

// decimalDigits is the maximum precision of a DECIMAL. It is used instead of each column's own precision,
// because before version 1.10.2 the driver reports one digit too few for an unsigned column.
const decimalDigits = 65

func (m mysql) TypeOf(c dialect.Column) dialect.Type {
	t := dialect.Type{Name: c.TypeName}
	switch name := strings.TrimPrefix(c.TypeName, "UNSIGNED "); name {
	case "TINYTEXT", "MEDIUMTEXT", "LONGTEXT":
		t.Kind = dialect.Text
	case "ENUM", "SET", "INET4":
		t.Kind, t.Subtype = dialect.Text, dialect.Enum
	case "JSON":
		t.Kind, t.Subtype = dialect.Text, dialect.JSON
	case "UUID":
		t.Kind, t.Subtype = dialect.Text, dialect.UUID
	case "INET6":
		t.Kind, t.Subtype = dialect.Text, dialect.IPv6
	case "TINYINT", "BOOLEAN", "BIT":
		t.Kind, t.Boolean = dialect.Integer, true
	case "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "YEAR":
		t.Kind = dialect.Integer
	case "DECIMAL":
		t.Kind, t.Precision, t.Scale = dialect.Decimal, decimalDigits, c.Scale
	case "FLOAT":
		t.Kind, t.Precision = dialect.Float, 24
	case "DOUBLE":
		t.Kind, t.Precision = dialect.Float, 53
	case "DATETIME":
		t.Kind, t.Precision = dialect.Timestamp, min(c.Precision, 6)
	case "TIMESTAMP":
		t.Kind, t.Precision = dialect.Instant, min(c.Precision, 6)
	case "TIME":
		t.Kind, t.Subtype = dialect.Other, dialect.TimeOfDay
	default:
		t = m.Standard.TypeOf(c)
	}
	t.NaN = t.Kind.IsTime() // a date that the calendar does not have
	return t
}

// seconds computes seconds from the number HHMMSS.ffffff, because MySQL's time_to_sec drops the fraction.
const seconds = "(({0} + 0) - 40 * (({0} + 0) DIV 100) - 2400 * (({0} + 0) DIV 10000))"

// widen tries six to nine digits until they read back as the same FLOAT, since the server prints only six.
func widen(o dialect.Operation) string {
	rounded := func(digits int) string {
		exponent := fmt.Sprintf("(floor(log10(abs({0}))) - %d)", digits-1)
		return "CAST(concat(round({0} / pow(10, " + exponent + ")), 'e', " + exponent + ") AS DOUBLE)"
	}
	const largest = "3.4028234663852886e38" // A cast of more than this is an error.
	template := "CASE WHEN {0} = 0 THEN 0e0"
	for digits := 6; digits < 9; digits++ {
		template += " WHEN CAST(least(abs(" + rounded(digits) + "), " + largest + ") AS FLOAT) = abs({0})"
		template += " THEN " + rounded(digits)
	}
	return o.Format(template + " ELSE " + rounded(9) + " END")
}

// document converts JSON to text that is equal for equal documents. The server already sorts the keys and
// normalizes the spaces, so this only removes the ".0" of whole numbers outside strings.
func (m mysql) document(sql string) string {
	const stringOrWhole = `("(?:[^"\\]++|\\.)*+")|\.0(?![0-9e])`
	pattern := "_utf8mb4 X'" + hex.EncodeToString([]byte(stringOrWhole)) + "'"
	text := m.collated(sql)
	return "if(instr(" + text + ", '.0'), regexp_replace(" + text + ", " + pattern + ", '$1'), " + text + ")"
}
