package rules

// ColumnPattern selects columns by their names and types. In a pattern, * is any text, ? is any one character, and
// [a-c] is one of some characters. A backslash makes the next character literal. Letter case is ignored.
// The paths that a suite's ReadAs names count as columns, and come after the others.
type ColumnPattern struct {
	Names  []string     `json:"names,omitempty"`  // patterns; all names if empty
	Types  []ColumnType `json:"types,omitempty"`  // all types if empty
	Except []string     `json:"except,omitempty"` // patterns of the names to leave out
	// Limit, if above 0, keeps only the first columns: in the order of the Names, and then in that of the table.
	Limit int `json:"limit,omitzero"`
}

// IsZero reports whether nothing is set.
func (p ColumnPattern) IsZero() bool {
	return len(p.Names) == 0 && len(p.Types) == 0 && len(p.Except) == 0 && p.Limit == 0
}

// Matching applies a rule to the columns that a pattern selects each time that it runs, in place of the rule's own
// columns. The zero pattern selects all columns. If none is selected, the rule is an error.
func Matching(pattern ColumnPattern, rule Rule) Spec {
	s := specOf(rule)
	s.Columns = nil
	s.Matching = pattern
	if pattern.IsZero() {
		s.Matching.Names = []string{"*"}
	}
	return s.Spec()
}
