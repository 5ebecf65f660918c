package duckdb

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

func (d duckdb) Render(o dialect.Operation) (string, error) {
	var first dialect.Type
	if len(o.Args) > 0 {
		first = o.Args[0].Type
	}
	switch o.Op {
	case dialect.OpLiteral:
		return d.literal(o)
	case dialect.OpExact:
		if first.Kind == dialect.Text {
			return text(o), nil
		}
	case dialect.OpText:
		return text(o), nil
	case dialect.OpSeconds:
		if first.Precision == 9 {
			return o.Format("(CAST(epoch_ns({0}) AS DECIMAL(20, 0)) * 0.000000001)"), nil
		}
		return o.Format("(CAST(epoch_us({0}) AS DECIMAL(20, 0)) * 0.000001)"), nil
	case dialect.OpWiden:
		return o.Format("CAST(CAST({0} AS VARCHAR) AS DOUBLE)"), nil
	case dialect.OpTypeName:
		if first.Name == "" || first.Name == "INVALID" { // The driver has no name for the newest types.
			return o.Format("typeof({0})"), nil
		}
	case dialect.OpConvert:
		if o.Type.Kind == dialect.Instant {
			return instant(o), nil
		}
	case dialect.OpOutput:
		return output(o), nil
	case dialect.OpContains:
		return o.Format("contains({0}, {1})"), nil
	case dialect.OpMatch:
		return o.Format("regexp_matches({0}, {1})"), nil
	case dialect.OpSum:
		if first.Kind == dialect.Float {
			return o.Format("sum(CAST({0} AS DOUBLE))"), nil
		}
		if first.Precision == unsignedHugeDigits {
			return o.Format("sum(CAST({0} AS HUGEINT))"), nil
		}
	case dialect.OpStddev:
		if first.Kind == dialect.Float { // a NaN or an infinity would make the statement fail
			return o.Format("CASE WHEN bool_and(isfinite({0})) IS FALSE THEN CAST('NaN' AS DOUBLE)" +
				" ELSE stddev_samp(CASE WHEN isfinite({0}) THEN {0} END) END"), nil
		}
	case dialect.OpTicks:
		if first.Kind.IsTime() {
			return o.Format("CAST(epoch_us({0}) AS HUGEINT)"), nil
		}
		return o.Format("CAST({0} AS HUGEINT)"), nil
	case dialect.OpEncode:
		return o.Format(encoding(first)), nil
	case dialect.OpHash:
		return o.Format("coalesce(CAST('0x' || left(sha256({0}), 15) AS BIGINT), {1})"), nil
	case dialect.OpSchemas, dialect.OpColumns, dialect.OpComment, dialect.OpKeys:
		return catalog(o), nil
	case dialect.OpSession:
		return session(o.Args[0].SQL)
	}
	return d.read(o)
}

func (d duckdb) literal(o dialect.Operation) (string, error) {
	switch t := o.Type; {
	case t.Kind == dialect.Float && t.Precision == 24: // from text, because a decimal is not rounded to the nearest
		return "CAST('" + o.Text + "' AS FLOAT)", nil
	case t.Kind == dialect.Float:
		return "CAST('" + o.Text + "' AS DOUBLE)", nil
	case t.Kind == dialect.Timestamp && t.Precision == 9:
		const first, last = "1677-09-22 00:00:00", "2262-04-11 23:47:16" // the range of the type
		return "CAST('" + min(max(o.Text, first), last) + "' AS TIMESTAMP_NS)", nil
	}
	return d.Standard.Render(o)
}

func text(o dialect.Operation) string { return o.Format(`(CAST({0} AS VARCHAR) COLLATE "C")`) }

func instant(o dialect.Operation) string {
	if fixed, err := time.Parse("-07:00", o.Zone); err == nil { // timezone accepts only names
		_, seconds := fixed.Zone()
		return o.Format(fmt.Sprintf("timezone('UTC', CAST({0} AS TIMESTAMP) - to_seconds(%d))", seconds))
	}
	// If a clock time occurs twice, DuckDB takes the second. To get the first, try the offset of 3 hours earlier.
	zone := "timezone('" + o.Zone + "', "
	clock := o.Format("CAST({0} AS TIMESTAMP)")
	early := "(" + zone + clock + " - INTERVAL 3 HOUR) + INTERVAL 3 HOUR)"
	return "CASE WHEN " + zone + early + ") = " + clock + " THEN " + early + " ELSE " + zone + clock + ") END"
}

// output converts to text where the driver has a type of its own, or would read an infinity as a distant date.
func output(o dialect.Operation) string {
	switch o.Args[0].Type.Kind {
	case dialect.Decimal, dialect.Date, dialect.Timestamp, dialect.Other:
		return o.Format("CAST({0} AS VARCHAR)")
	case dialect.Instant:
		return o.Format("CAST(timezone('UTC', {0}) AS VARCHAR)")
	}
	return o.Args[0].SQL
}

func encoding(t dialect.Type) string {
	switch {
	case t.Kind == dialect.Decimal || t.Kind == dialect.Float:
		return `regexp_replace(CAST({0} AS VARCHAR), '\.0*$|(\.\d*[1-9])0+$', '\1')`
	case t.Kind.IsTime() && t.Precision <= 6:
		return "CASE WHEN isfinite({0}) THEN CAST(epoch_us({0}) AS VARCHAR) END"
	}
	return "CAST({0} AS VARCHAR)"
}

// session adds the scope SESSION, because a plain SET of most settings changes the whole database.
func session(set string) (string, error) {
	rest := strings.TrimSpace(set[len("SET"):])
	switch word, _, _ := strings.Cut(strings.Join(strings.Fields(strings.ToUpper(rest)), " "), " "); word {
	case "GLOBAL":
		return "", phrase.Errorf("a SET that affects more than one connection: %w", errors.ErrUnsupported)
	case "SESSION", "VARIABLE":
		return set, nil
	}
	return "SET SESSION " + rest, nil
}
