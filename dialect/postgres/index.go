package postgres

import (
	"errors"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// indexes leaves out a column whose collation is not deterministic. Under every other, equal text has equal bytes.
const indexes = "SELECT CAST(indexrelid AS text), CASE WHEN collisdeterministic IS NOT FALSE THEN attname END," +
	" CAST(CAST(collnamespace AS regnamespace) AS text) || '.' || quote_ident(collname)" +
	" FROM pg_catalog.pg_index CROSS JOIN generate_series(0, indnkeyatts - 1) n" +
	" LEFT JOIN pg_catalog.pg_attribute ON attrelid = indrelid AND attnum = indkey[n]" +
	" LEFT JOIN pg_catalog.pg_collation c ON c.oid = indcollation[n]" +
	" WHERE indisvalid AND indpred IS NULL AND indrelid = "

func sameKey(o dialect.Operation) (string, error) {
	a, b := o.Args[0].Type, o.Args[1].Type
	collation := ""
	if o.Text != "" {
		collation = " COLLATE " + o.Text
	}
	isInteger := func(t dialect.Type) bool { return t.Kind == dialect.Integer && t.Name != "OID" }
	switch {
	case isInteger(a) && isInteger(b), a.Name == b.Name && (a.Subtype == dialect.UUID || a.Kind.IsTime()):
		return o.Format("({0} = {1})"), nil
	case (a.Name == "TEXT" || a.Name == "VARCHAR") && b.Kind == dialect.Text && b.Subtype != dialect.UUID:
		return o.Format("({0} = CAST({1} AS text)") + collation + ")", nil
	case a.Name == "BPCHAR" && b.Name == "BPCHAR":
		return o.Format("({0} = {1}") + collation + ")", nil
	}
	return "", phrase.Errorf("finding a %s in an index of %s: %w", b.Name, a.Name, errors.ErrUnsupported)
}
