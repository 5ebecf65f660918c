package sqlite

import (
	"errors"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// indexes also lists an INTEGER PRIMARY KEY, which is the key of the table itself and has no index.
func indexes(o dialect.Operation) string {
	table, schema := tableAndSchema(o)
	list := "pragma_index_list(" + table + ", " + schema + ")"
	return "SELECT i.name, c.name, c.coll, c.seqno FROM " + list + " i, pragma_index_xinfo(i.name, " + schema + ") c" +
		" WHERE c.key AND NOT i.partial" +
		" UNION ALL SELECT '', name, NULL, 0 FROM pragma_table_info(" + table + ", " + schema + ")" +
		" WHERE pk = 1 AND NOT EXISTS (SELECT 1 FROM " + list + " WHERE origin = 'pk') ORDER BY 1, 4"
}

// sameKey looks for text both as text and as bytes, because a program may have stored it as a blob.
func (s sqlite) sameKey(o dialect.Operation) (string, error) {
	a, b := o.Args[0], o.Args[1]
	switch {
	case a.Type.Kind == dialect.Integer && b.Type.Kind == dialect.Integer:
		return o.Format("({0} = {1})"), nil
	case a.Type.Kind != dialect.Text || b.Type.Kind != dialect.Text || isPadded(a.Type):
		return "", phrase.Errorf("finding a %s in an index of %s: %w", b.Type.Name, a.Type.Name, errors.ErrUnsupported)
	}
	indexed := a.SQL
	if o.Text != "" {
		collation, _ := s.Render(dialect.Operation{Op: dialect.OpName, Text: o.Text})
		indexed += " COLLATE " + collation
	}
	wanted := text(dialect.Operation{Args: o.Args[1:]})
	isFound := indexed + " IN (" + wanted + ", CAST(" + wanted + " AS BLOB))"
	return "(" + isFound + " AND " + exact(o) + " = " + wanted + ")", nil
}
