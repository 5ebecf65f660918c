package kinds

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// describe writes the description of a rule that has none.
func (k *Kind) describe(s rules.Spec) string {
	columns := strings.Join(s.Columns, ", ")
	if len(s.Columns) > 1 && !strings.HasPrefix(k.phrase, "none of") {
		columns = "(" + columns + ")"
	}
	aggregate := string(s.Aggregate)
	if columns != "" {
		aggregate += "(" + columns + ")"
	}
	parts := strings.Split(strings.ReplaceAll(k.phrase, "}", "{"), "{")
	for i := 1; i < len(parts); i += 2 {
		switch parts[i] {
		case "columns":
			parts[i] = columns
		case "range":
			parts[i] = rangeText(s.Args)
		case "values":
			parts[i] = listText(s.Values)
		case "aggregate":
			parts[i] = aggregate
		case "relation":
			parts[i] = string(s.Op) + " " + s.Other
		case "p":
			parts[i] = s.P.String()
		default: // the one argument that the kind has
			table := sqltext.WithoutOptionalQuotes(s.To.Table)
			parts[i] = cmp.Or(string(s.Format), s.Keyword, s.Pattern, table, strings.Join(strings.Fields(s.SQL), " "))
		}
	}
	text := strings.Join(parts, "")
	if len(s.Where) > 0 {
		text += ", where " + strings.Join(strings.Fields(strings.Join(s.Where, " and ")), " ")
	}
	if len(s.GroupBy) > 0 {
		text += ", for each " + strings.Join(s.GroupBy, ", ")
	}
	return text
}

func rangeText(a rules.Args) string {
	var ends []string
	if !a.Min.IsNull() {
		ends = append(ends, map[bool]string{false: "at least ", true: "above "}[a.MinExclusive]+a.Min.String())
	}
	if !a.Max.IsNull() {
		ends = append(ends, map[bool]string{false: "at most ", true: "below "}[a.MaxExclusive]+a.Max.String())
	}
	return strings.Join(ends, " and ")
}

func listText(values []expect.Value) string {
	const shown = 8
	var texts []string
	for _, v := range values[:min(len(values), shown)] {
		texts = append(texts, cmp.Or(v.String(), `""`))
	}
	if len(values) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(values)-shown)
	}
	return strings.Join(texts, ", ")
}
