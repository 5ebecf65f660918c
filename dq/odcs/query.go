package odcs

import (
	"regexp"
	"strings"

	"github.com/assay/assay/internal/sqltext"
)

// The standard has used each of these, with and without the dollar sign.
var (
	objectPlaceholder   = regexp.MustCompile(`\$?\{(?:object|table)\}`)
	propertyPlaceholder = regexp.MustCompile(`\$?\{(?:property|column)\}`)
)

// The placeholders that datacontract-cli adds. It drops any quotes around them.
var (
	ownTable        = regexp.MustCompile(inQuotes(`schema`) + `\s*\.\s*` + inQuotes(`(?:model|object|table)`))
	otherTable      = regexp.MustCompile(inQuotes(`schema`) + `\s*\.`)
	modelName       = regexp.MustCompile(inQuotes(`(?:model|schema)`)) // without a dot, {schema} once meant the table
	fieldName       = regexp.MustCompile(inQuotes(`field`))
	tableInString   = regexp.MustCompile(`(?i)(\b(?:from|join)\s+)'(\$?\{model\})'`)
	toolPlaceholder = regexp.MustCompile(`\$?\{(?:model|field|schema)\}`)
)

func inQuotes(name string) string {
	bare := `\$?\{` + name + `\}`
	return "(?:\"" + bare + "\"|`" + bare + "`|" + bare + ")"
}

// sqlSegment matches a string, a comment, or a piece of other SQL.
var sqlSegment = regexp.MustCompile(`(?s)'[^']*'|--[^\n]*|/\*.*?\*/|(?:"[^"]*"|[^'"/-])+|.`)

// query returns a rule's SQL, with its placeholders converted to those of package rules.
func (q quality) query() (string, error) {
	at := q.fields["query"]
	sql := tableInString.ReplaceAllString(text(at), "$1$2")
	needsSchema := false
	sql = sqlSegment.ReplaceAllStringFunc(sql, func(part string) string {
		switch {
		case strings.HasPrefix(part, "--") || strings.HasPrefix(part, "/*"):
			return part
		case strings.HasPrefix(part, "'"):
			needsSchema = needsSchema || strings.Contains(part, "${schema}")
			return q.fillString(part)
		}
		return q.fillCode(part)
	})
	if needsSchema && q.object.qualifier == "" {
		return "", at.Mistakef("its query has ${schema} inside a string, and the table's schema is not known")
	}
	if placeholder := propertyPlaceholder.FindString(sql); placeholder != "" && q.own == nil {
		return "", at.Mistakef("its query has %s, but it is not a property's rule", placeholder)
	}
	sql = objectPlaceholder.ReplaceAllLiteralString(sql, "${table_name}")
	return strings.TrimSpace(propertyPlaceholder.ReplaceAllLiteralString(sql, "${target_column}")), nil
}

// fillCode replaces the placeholders of datacontract-cli with those of the standard.
func (q quality) fillCode(sql string) string {
	qualifier := q.object.qualifier
	if qualifier != "" {
		qualifier += "."
	}
	sql = ownTable.ReplaceAllLiteralString(sql, "{object}")
	sql = otherTable.ReplaceAllLiteralString(sql, qualifier)
	sql = modelName.ReplaceAllLiteralString(sql, "{object}")
	return fieldName.ReplaceAllLiteralString(sql, "{property}")
}

// fillString fills in only the placeholders with a dollar sign, because '{model}' could be an array or a JSON path.
func (q quality) fillString(sql string) string {
	return toolPlaceholder.ReplaceAllStringFunc(sql, func(placeholder string) string {
		switch placeholder {
		case "${model}":
			return asStringText(q.object.tableName)
		case "${schema}":
			return asStringText(q.object.schemaName)
		case "${field}":
			return "{property}"
		}
		q.addWarning(q.fields["query"].Mistakef("%s is not filled in inside a string, "+
			"where it could be an array or a JSON path; for the name, write $%s", placeholder, placeholder))
		return placeholder
	})
}

func asStringText(name string) string { return sqltext.Escape(strings.ReplaceAll(name, "'", "''")) }
