package rules

import (
	"maps"
	"slices"

	"github.com/assay/assay/expect"
)

// Rule is anything that can say what it checks. Every builder in this package is one, and so is a [Spec].
type Rule interface{ Spec() Spec }

// Spec is a rule as plain data. The JSON names are those of suite files. Each kind takes only some
// of the arguments; dq.Kinds says which.
type Spec struct {
	Kind        Kind     `json:"kind,omitzero"`
	Name        string   `json:"name,omitzero"`        // the rule's ID, in place of the derived one
	Description string   `json:"description,omitzero"` // may hold $[default] or $[metric]
	Columns     []string `json:"columns,omitempty"`    // one key, or a rule for each, by kind

	Where   []string `json:"where,omitempty"` // SQL conditions, all of which a row must meet
	Scope   Scope    `json:"scope,omitzero"`
	GroupBy []string `json:"group_by,omitempty"` // replaces the suite's
	Nulls   Nulls    `json:"nulls,omitzero"`

	Expect      expect.Condition       `json:"expect,omitzero"`
	WarnIf      expect.Condition       `json:"warn_if,omitzero"`
	Baseline    expect.BaselineOptions `json:"baseline,omitzero"`
	Strength    Strength               `json:"strength,omitzero"`
	Dimension   Dimension              `json:"dimension,omitzero"`
	Weight      expect.Value           `json:"weight,omitzero"` // in the score; 1 if NULL
	Tags        []string               `json:"tags,omitempty"`
	Disabled    bool                   `json:"disabled,omitzero"`
	AllowNoData bool                   `json:"allow_no_data,omitzero"`

	Args

	// A rule has a Kind, a Template or an Element. Params fill in the placeholders of the last two.
	Template *Template               `json:"template,omitzero"`
	Element  *Element                `json:"element,omitzero"`
	Params   map[string]expect.Value `json:"params,omitempty"`
}

// Args are the arguments of a [Spec] that belong to some kinds only.
type Args struct {
	Min           expect.Value            `json:"min,omitzero"`
	Max           expect.Value            `json:"max,omitzero"`
	MinExclusive  bool                    `json:"min_exclusive,omitzero"`
	MaxExclusive  bool                    `json:"max_exclusive,omitzero"`
	Values        []expect.Value          `json:"values,omitempty"`
	Missing       []expect.Value          `json:"missing,omitempty"`
	Format        Format                  `json:"format,omitzero"` // with a Pattern, the name of a host's own format
	Pattern       string                  `json:"pattern,omitzero"`
	Keyword       string                  `json:"keyword,omitzero"`
	Layouts       []string                `json:"layouts,omitempty"`
	Op            Operator                `json:"op,omitzero"`
	Other         string                  `json:"other,omitzero"`
	P             expect.Value            `json:"p,omitzero"`
	AsOf          AsOf                    `json:"as_of,omitzero"`
	Types         map[string]ColumnType   `json:"types,omitempty"` // a file calls these a schema's columns
	Exact         bool                    `json:"exact,omitzero"`
	SQL           string                  `json:"sql,omitzero"`
	FailedRowsSQL string                  `json:"failed_rows_sql,omitzero"`
	Inverse       bool                    `json:"inverse,omitzero"`
	FirstRow      bool                    `json:"first_row,omitzero"`
	Aggregate     Kind                    `json:"aggregate,omitzero"`
	Key           []string                `json:"key,omitempty"`
	Tolerance     expect.Value            `json:"tolerance,omitzero"`
	Tolerances    map[string]expect.Value `json:"tolerances,omitempty"` // by column; a file calls these tolerance too
	To            Target                  `json:"to,omitzero"`
}

// Target is the other side of a rule across tables.
type Target struct {
	Source  string   `json:"source,omitzero"` // a name given to dq.WithSource; empty for the suite's own
	Table   string   `json:"table,omitzero"`  // ${table} is the suite's own, without its schema
	Key     []string `json:"key,omitempty"`   // by position; empty if the names are the same
	Columns []string `json:"columns,omitempty"`
	Where   string   `json:"where,omitzero"` // the only filter on that side
}

// Spec returns a copy of s that shares nothing with it but its Template and Element.
func (s Spec) Spec() Spec {
	for _, list := range []*[]string{&s.Columns, &s.Where, &s.GroupBy, &s.Tags, &s.Layouts, &s.Key, &s.To.Key, &s.To.Columns} {
		*list = cloned(*list)
	}
	s.Values, s.Missing = cloned(s.Values), cloned(s.Missing)
	s.Types, s.Tolerances, s.Params = maps.Clone(s.Types), maps.Clone(s.Tolerances), maps.Clone(s.Params)
	return s
}

// cloned copies a list, an empty one becoming nil so that equal rules are deeply equal.
func cloned[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return slices.Clone(list)
}
