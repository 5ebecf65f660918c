package postgres

import (
	"strings"

	"github.com/assay/assay/dialect"
)

// moneyID is the OID of the type money. pgx reports it because it has no name for that type.
const moneyID = "790"

func (p postgres) TypeOf(c dialect.Column) dialect.Type {
	t := dialect.Type{Name: c.TypeName, Kind: dialect.Other}
	switch c.TypeName {
	case "BPCHAR", "NAME", "CITEXT":
		t.Kind = dialect.Text
	case "UUID":
		t.Kind, t.Subtype = dialect.Text, dialect.UUID
	case "ENUM", "LTREE":
		t.Kind, t.Subtype = dialect.Text, dialect.Enum
	case "INT2", "INT4", "INT8", "OID":
		t.Kind = dialect.Integer
	case "NUMERIC":
		t.Kind = dialect.Decimal
		t.NaN, t.Infinite = true, true
		if c.Precision <= 1000 && c.Scale <= c.Precision { // otherwise it has no precision, or a negative scale
			t.Precision, t.Scale = c.Precision, c.Scale
		}
	case "MONEY", moneyID:
		t.Kind, t.Name = dialect.Decimal, "MONEY"
	case "FLOAT4":
		t.Kind, t.Precision = dialect.Float, 24
		t.NaN, t.Infinite = true, true
	case "FLOAT8":
		t.Kind, t.Precision = dialect.Float, 53
		t.NaN, t.Infinite = true, true
	case "BOOL":
		t.Kind = dialect.Boolean
	case "TIMESTAMPTZ":
		t.Kind, t.Precision = dialect.Instant, 6
	case "TIME":
		t.Subtype = dialect.TimeOfDay
	case "INTERVAL":
		t.Subtype, t.Infinite = dialect.Duration, true
	case "JSON", "JSONB":
		t.Subtype = dialect.JSON
	default:
		t = p.Standard.TypeOf(c)
	}
	if name, isArray := strings.CutPrefix(c.TypeName, "_"); isArray {
		t.Nested = &dialect.Nested{Shape: dialect.List, Item: p.TypeOf(dialect.Column{TypeName: name})}
	}
	t.Infinite = t.Infinite || t.Kind.IsTime()
	return t
}

// isUnnamed reports whether the driver reported only the number of a type, as pgx does, or nothing.
func isUnnamed(t dialect.Type) bool { return strings.Trim(t.Name, "0123456789") == "" }

// mayBeComposite reports whether IS NULL and IS NOT NULL might test a value's fields, and not the value.
func mayBeComposite(t dialect.Type) bool { return t.Kind == dialect.Other && t.Subtype == "" }

// typeName queries the catalog. The coalesce turns a domain into its base type. Users can give their
// own types any name, so composite and range types get a prefix.
const typeName = "(SELECT CASE typtype WHEN 'e' THEN 'enum' WHEN 'b' THEN CAST(typname AS text)" +
	" WHEN 'c' THEN 'composite ' || typname ELSE 'range ' || typname END" +
	" FROM pg_catalog.pg_type assay_type WHERE assay_type.oid = pg_typeof(coalesce(assay_empty.{0}, NULL)))"

// exact returns a column in a form that is compared by value.
func exact(o dialect.Operation) string {
	switch t := o.Args[0].Type; {
	case t.Kind == dialect.Text, hasOnlyItsText(t):
		return text(o)
	case t.Name == "MONEY":
		return o.Format(asNumeric)
	case t.Name == "OID": // It has no arithmetic, and would read the bound -1 as its greatest value.
		return o.Format("CAST({0} AS bigint)")
	case t.Name == "JSON":
		return o.Format("CAST({0} AS jsonb)")
	case t.Name == "_JSON":
		return o.Format("CAST({0} AS jsonb[])")
	}
	return o.Args[0].SQL
}

const asNumeric = "CAST({0} AS numeric)"

// hasOnlyItsText reports whether PostgreSQL cannot group or sort a type. Each of these prints every
// value in one way and with all its digits, so two are the same exactly when their text is.
func hasOnlyItsText(t dialect.Type) bool {
	switch strings.TrimPrefix(t.Name, "_") { // this also applies to arrays of these types
	case "JSONPATH", "XML", "POINT", "LINE", "LSEG", "BOX", "PATH", "POLYGON", "CIRCLE",
		"ACLITEM", "CID", "XID", "REFCURSOR", "PG_SNAPSHOT", "TXID_SNAPSHOT", "LQUERY", "LTXTQUERY", "QUERY_INT":
		return true
	}
	return false
}
