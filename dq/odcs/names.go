package odcs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/sqltext"
)

// nameTable sets the object's table. A table with exactly that name, in the same letter case, is preferred.
func (o *object) nameTable(name string) error {
	written := sqltext.Escape(cmp.Or(text(o.fields["physicalName"]), name))
	parts, err := sqltext.ParseName(written, nil) // it has no parameter references
	if err != nil {
		return err
	}
	last := len(parts) - 1
	o.suite.Table = written
	o.writtenTable = written
	o.tableName = parts[last].Name
	if slices.ContainsFunc(parts, wouldBeFolded) {
		o.suite.Table = spell(parts, wouldBeFolded)
	}
	switch {
	case last > 0:
		o.qualifier = spell(parts[:last], func(sqltext.NamePart) bool { return false })
		o.schemaName = parts[last-1].Name
	case o.schema != "":
		o.suite.Table = o.schema + "." + o.suite.Table
		o.writtenTable = o.schema + "." + written
		o.qualifier = o.schema
		o.schemaName = o.schema
		if parts, err := sqltext.ParseName(sqltext.Escape(o.schema), nil); err == nil {
			o.schemaName = parts[len(parts)-1].Name
		}
	}
	return nil
}

// wouldBeFolded reports whether PostgreSQL would convert the name to lower case, and so look for a different one.
func wouldBeFolded(part sqltext.NamePart) bool {
	return !part.Quoted && strings.ContainsFunc(part.Name, func(r rune) bool { return 'A' <= r && r <= 'Z' })
}

// spell writes a name with quotes around the parts that had them, and those that need them.
func spell(parts []sqltext.NamePart, needsQuotes func(sqltext.NamePart) bool) string {
	spelled := make([]string, len(parts))
	for i, part := range parts {
		spelled[i] = sqltext.Escape(part.Name)
		if part.Quoted || needsQuotes(part) {
			spelled[i] = `"` + strings.ReplaceAll(spelled[i], `"`, `""`) + `"`
		}
		if part.OrBare || needsQuotes(part) { // A contract may write Orders for a table that SQL stored as orders.
			spelled[i] += "?"
		}
	}
	return strings.Join(spelled, ".")
}
