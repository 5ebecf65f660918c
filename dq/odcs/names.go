package odcs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sqltext"
)

// nameTable finds the object's table, which is the one of exactly its name if there is one.
func (o *object) nameTable(name string) error {
	written := sqltext.Escape(cmp.Or(text(o.fields["physicalName"]), name))
	parts, err := sqltext.ParseName(written, nil) // it holds no reference
	if err != nil {
		return err
	}
	last := len(parts) - 1
	o.suite.Table, o.writtenTable, o.tableName = written, written, parts[last].Name
	if slices.ContainsFunc(parts, wouldBeFolded) {
		o.suite.Table = spell(parts, wouldBeFolded)
	}
	switch {
	case last > 0:
		o.qualifier = spell(parts[:last], func(sqltext.NamePart) bool { return false })
		o.schemaName = parts[last-1].Name
	case o.schema != "":
		o.suite.Table, o.writtenTable = o.schema+"."+o.suite.Table, o.schema+"."+written
		o.qualifier, o.schemaName = o.schema, o.schema
		if parts, err := sqltext.ParseName(sqltext.Escape(o.schema), nil); err == nil {
			o.schemaName = parts[len(parts)-1].Name
		}
	}
	return nil
}

// wouldBeFolded reports whether PostgreSQL would look for another name than the one that is written.
func wouldBeFolded(part sqltext.NamePart) bool {
	return !part.Quoted && strings.ContainsFunc(part.Name, func(r rune) bool { return 'A' <= r && r <= 'Z' })
}

// spell writes a name with quotes around the parts that had them, and those that need them.
func spell(parts []sqltext.NamePart, needsQuotes func(sqltext.NamePart) bool) string {
	spelt := make([]string, len(parts))
	for i, part := range parts {
		spelt[i] = sqltext.Escape(part.Name)
		if part.Quoted || needsQuotes(part) {
			spelt[i] = `"` + strings.ReplaceAll(spelt[i], `"`, `""`) + `"`
		}
		if part.OrBare || needsQuotes(part) { // A contract may say Orders of a table that SQL stored as orders.
			spelt[i] += "?"
		}
	}
	return strings.Join(spelt, ".")
}
