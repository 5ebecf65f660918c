package field

import (
	"cmp"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// NameOf returns the name that identifies a suite, as package dq has it in mistakes and selections.
func NameOf(s dq.Suite) string {
	pattern := s.Matching.Schema + "." + strings.Join(s.Matching.Names, " or ")
	return cmp.Or(s.Name, s.Table, strings.TrimPrefix(pattern, "."))
}

// patterns returns the codec of a list of patterns. YAML needs quotes around a leading *, so here they do not show
// that a comma is part of one value. As one pattern, "*_pin, *_key" would forbid nothing.
func patterns() codec[[]string] {
	c := listOf(Names, text())
	read := c.read
	c.read = func(n *Node) ([]string, error) {
		if n.IsText() && strings.ContainsAny(n.Text, ",，") {
			return nil, n.Mistakef(`%.80q could be one pattern or several; write a list, such as ["a*", "b*"]`, n.Text)
		}
		return read(n)
	}
	return c
}

func tablePattern() []Field[dq.Suite] {
	names := patterns()
	return []Field[dq.Suite]{
		define("matching.schema", text(), func(s *dq.Suite) *string { return &s.Matching.Schema },
			"The schema in which to look for tables; by default, the current one."),
		define("matching.names", names, func(s *dq.Suite) *[]string { return &s.Matching.Names },
			"Patterns, such as ods_*, that select the tables to check, instead of one table."),
		define("matching.except", names, func(s *dq.Suite) *[]string { return &s.Matching.Except },
			"Patterns of the tables to leave out."),
		define("matching.time_columns", names, func(s *dq.Suite) *[]string { return &s.Matching.TimeColumns },
			"Patterns of columns. The first match is the time column of its table; dates and timestamps come first."),
	}
}

func columnPattern() []Field[spec] {
	names := patterns()
	limit := count()
	limit.read = func(n *Node) (int, error) {
		most, err := count().read(n)
		if err == nil && most == 0 && n.Form != Null { // In Go, 0 means all columns, which no reader would guess.
			err = n.Wanted("a number of columns from 1 up")
		}
		return most, err
	}
	return []Field[spec]{
		define("matching.names", names, func(s *spec) *[]string { return &s.Matching.Names },
			"Patterns, such as *_id, that select the columns when the rule runs, instead of a list of columns."),
		define("matching.types", listOf(Names, columnType()),
			func(s *spec) *[]rules.ColumnType { return &s.Matching.Types },
			"Selects only the columns of these types."),
		define("matching.except", names, func(s *spec) *[]string { return &s.Matching.Except },
			"Patterns of the columns to leave out."),
		define("matching.limit", limit, func(s *spec) *int { return &s.Matching.Limit },
			"Keeps only this many of the columns that match."),
	}
}
