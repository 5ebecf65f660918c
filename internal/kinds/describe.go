package kinds

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/expect"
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
	text := strings.NewReplacer(
		"{columns}", columns, "{range}", rangeText(s.Args), "{values}", listText(s.Values),
		"{shape}", cmp.Or(string(s.Format), s.Keyword, s.Pattern), "{op}", string(s.Op), "{other}", s.Other,
		"{sql}", strings.Join(strings.Fields(s.SQL), " "), "{to}", s.To.Table, "{p}", s.P.String(), "{aggregate}", aggregate,
	).Replace(k.phrase)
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
