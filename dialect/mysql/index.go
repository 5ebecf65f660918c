package mysql

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// indexes leaves out a column of which only a prefix is indexed, because many keys may share that prefix. It also
// leaves out a CHAR column if its padding would count.
func indexes(o dialect.Operation, isInUse string) string {
	ofColumn := func(what string) string {
		return "(SELECT " + what + " FROM information_schema.columns c WHERE " + isTable(o) +
			" AND c.column_name = s.column_name)"
	}
	isPadded := "find_in_set('PAD_CHAR_TO_FULL_LENGTH', @@sql_mode) AND " + ofColumn("data_type") + " = 'char'"
	return "SELECT index_name, if(sub_part IS NOT NULL OR (" + isPadded + "), NULL, column_name), " +
		ofColumn("collation_name") + " FROM information_schema.statistics s WHERE " + isTable(o) +
		" AND index_type IN ('BTREE', 'HASH') AND " + isInUse + " ORDER BY index_name, seq_in_index"
}

// sameKey finds text under the collation of the index, which may ignore case or accents. It then compares exactly.
func (m mysql) sameKey(o dialect.Operation) (string, error) {
	a, b := o.Args[0].Type, o.Args[1].Type
	isInteger := func(t dialect.Type) bool { return t.Kind == dialect.Integer && t.Name != "BIT" && t.Name != "YEAR" }
	isText := func(t dialect.Type) bool { return t.Kind == dialect.Text && t.Subtype == "" }
	isExact := slices.Contains([]string{"UUID", "BINARY", "VARBINARY", "DATE", "DATETIME"}, a.Name)
	switch {
	case isInteger(a) && isInteger(b), isExact && a.Name == b.Name:
		return o.Format("({0} = {1})"), nil
	case !isText(a) || !isText(b):
		return "", phrase.Errorf("finding a %s in an index of %s: %w", b.Name, a.Name, errors.ErrUnsupported)
	}
	wanted := m.text(dialect.Operation{Args: o.Args[1:]})
	isSame := m.text(o) + " = " + wanted
	if charset, _, ok := strings.Cut(o.Text, "_"); ok {
		isSame = o.Args[0].SQL + " = CONVERT(" + wanted + " USING " + charset + ") COLLATE " + o.Text + " AND " + isSame
	}
	return "(" + isSame + ")", nil
}
