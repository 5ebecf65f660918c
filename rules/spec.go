package rules

import (
	"slices"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
)

// Rule is anything that can say what it checks. Every builder in this package is a Rule, and so is a [Spec].
type Rule interface{ Spec() Spec }

// Spec is a rule as plain data. The JSON names of its fields are the keys of suite files.
// Each kind takes only some of the arguments, and dq.Kinds lists them.
type Spec struct {
	Kind Kind `json:"kind,omitzero"`
	// Name is the rule's ID. If it is empty, the ID is derived from what the rule measures.
	Name string `json:"name,omitzero"`
	// Description says what the rule is for. It may contain $[default] or $[metric].
	Description string `json:"description,omitzero" holds:"text"`
	// Columns are the columns to check. Depending on the kind, they form one key, or each gets its own rule.
	Columns []string `json:"columns,omitempty" holds:"column"`
	// Matching selects the columns when the rule runs, in place of Columns.
	Matching ColumnPattern `json:"matching,omitzero"`

	// Where lists SQL conditions. The rule checks only the rows that meet all of them.
	Where []string `json:"where,omitempty" holds:"sql"`
	Scope Scope    `json:"scope,omitzero"`
	// GroupBy lists the columns that form groups. It replaces the suite's GroupBy.
	GroupBy []string `json:"group_by,omitempty" holds:"column"`
	// PoolBelow judges the groups with fewer rows together, as one group. It is a count, or a percent of all rows.
	PoolBelow expect.Value `json:"pool_below,omitzero"`
	// SkipBelow is like PoolBelow, but leaves those groups unjudged.
	SkipBelow expect.Value `json:"skip_below,omitzero"`
	Nulls     Nulls        `json:"nulls,omitzero"`

	Expect      expect.Condition       `json:"expect,omitzero"`
	WarnIf      expect.Condition       `json:"warn_if,omitzero"`
	Baseline    expect.BaselineOptions `json:"baseline,omitzero"`
	Strength    Strength               `json:"strength,omitzero"`
	Dimension   Dimension              `json:"dimension,omitzero"`
	Weight      expect.Value           `json:"weight,omitzero"` // the weight in the score; NULL means 1
	Tags        []string               `json:"tags,omitempty"`
	Disabled    bool                   `json:"disabled,omitzero"`
	AllowNoData bool                   `json:"allow_no_data,omitzero"`

	// Owner is who answers for the rule. If it is empty, that is the suite's owner.
	Owner string `json:"owner,omitzero"`
	// Runbook is an http or https link to what to do when the rule does not pass.
	Runbook string `json:"runbook,omitzero"`
	// Metadata is free text by key, which reports and alerts carry unchanged.
	Metadata map[string]string `json:"metadata,omitempty"`
	// Remarks are its author's own notes, by the header of their column in a workbook. Suite files and workbooks keep
	// them, and runs ignore them.
	Remarks map[string]string `json:"remarks,omitempty"`
	// Formerly lists the rule's earlier IDs, whose history it continues. Where a Name would get a column added, as
	// in name(column), so does each of these.
	Formerly []string `json:"formerly,omitempty"`

	Quarantine Quarantine `json:"quarantine,omitzero"`
	// QuarantineColumns are the columns that a row sink receives. They replace those of dq.RowOptions.
	QuarantineColumns []string `json:"quarantine_columns,omitempty" holds:"column"`

	Args

	// A rule has a Kind, a Template or an Element. Params fill in the placeholders of the last two.
	Template *Template               `json:"template,omitzero"`
	Element  *Element                `json:"element,omitzero"`
	Params   map[string]expect.Value `json:"params,omitempty"`
}

// Derived IDs list the arguments in the order of the fields, so a new field goes last.
// The first sentence of a field's comment is also its help text in suite files and workbooks.

// Args are the arguments of a [Spec] that only some kinds take.
type Args struct {
	// Min is the lower end of the range.
	Min expect.Value `json:"min,omitzero"`
	// Max is the upper end of the range.
	Max expect.Value `json:"max,omitzero"`
	// MinExclusive excludes the lower end.
	MinExclusive bool `json:"min_exclusive,omitzero"`
	// MaxExclusive excludes the upper end.
	MaxExclusive bool `json:"max_exclusive,omitzero"`
	// Values are the listed values, which may include NULL.
	Values []expect.Value `json:"values,omitempty"`
	// Missing are the values that count as missing; by default, NULL and empty text.
	Missing []expect.Value `json:"missing,omitempty"`
	// Format is a named pattern. Together with a Pattern, it is the name of your own format.
	Format Format `json:"format,omitzero"`
	// Pattern is a regular expression in Go's syntax.
	Pattern string `json:"pattern,omitzero"`
	// Keyword is the text to look for, in which % and _ are ordinary characters.
	Keyword string `json:"keyword,omitzero" holds:"text"`
	// Layouts are the layouts that a date may have, such as dd/MM/yyyy or rfc3339.
	Layouts []string `json:"layouts,omitempty"`
	// Op is the operator that compares the column with the other column.
	Op Operator `json:"op,omitzero"`
	// Other is the column to compare with.
	Other string `json:"other,omitzero" holds:"column"`
	// P is the percentile to measure, from 0 to 1.
	P expect.Value `json:"p,omitzero"`
	// AsOf is the time at which freshness is measured: now, end or period.
	AsOf AsOf `json:"as_of,omitzero"`
	// Types are the columns of a schema with their types. A suite file may also call them columns.
	Types map[string]ColumnType `json:"types,omitempty"`
	// Exact also fails each column that is not listed.
	Exact bool `json:"exact,omitzero"`
	// SQL is the condition or query.
	SQL string `json:"sql,omitzero" holds:"sql"`
	// FailedRowsSQL is a query for the rows to show when the rule does not pass.
	FailedRowsSQL string `json:"failed_rows_sql,omitzero" holds:"sql"`
	// Inverse makes the value the number of rows minus the query's result.
	Inverse bool `json:"inverse,omitzero"`
	// FirstRow takes the first row if the query returns several.
	FirstRow bool `json:"first_row,omitzero"`
	// Aggregate is the aggregate to compare.
	Aggregate Kind `json:"aggregate,omitzero"`
	// Key is the columns that pair the rows of two tables, or within which ranges must not overlap.
	Key []string `json:"key,omitempty" holds:"column"`
	// Tolerance is how much two numbers may differ.
	Tolerance expect.Value `json:"tolerance,omitzero"`
	// Tolerances are the tolerances of single columns. A suite file may also call them tolerance.
	Tolerances map[string]expect.Value `json:"tolerances,omitempty"`
	// To is the other table.
	To Target `json:"to,omitzero"`
	// Step is the distance between neighbouring values: a whole number, or a duration for dates and times.
	Step expect.Value `json:"step,omitzero"`
	// EndInclusive makes the end of a range part of the range.
	EndInclusive bool `json:"end_inclusive,omitzero"`
	// Against is table if a key also repeats when a row outside the suite's scope has it.
	Against Scope `json:"against,omitzero"`
	// Of lists the aspects that drift compares: nulls, numbers, categories, lengths or shapes.
	Of []Aspect `json:"of,omitempty"`
	// ExactTypes are columns with their types as the engine declares them, such as decimal(12,2).
	ExactTypes map[string]string `json:"exact_types,omitempty"`
	// Forbidden are patterns, such as *_password, that no column's name may match.
	Forbidden []string `json:"forbidden,omitempty"`
	// Func is the function that [Func] was given. It cannot be written to a file.
	Func any `json:"-"`
}

// Target is the other table of a rule that reads two tables.
type Target struct {
	// Source is the other table's source; by default, the suite's. It is a name given to dq.WithSource.
	Source string `json:"source,omitzero"`
	// Table is the other table. In it, ${table} is the suite's own table without its schema.
	Table string `json:"table,omitzero"`
	// Key is the other table's names for the key, by position. Leave it empty if the names are the same.
	Key []string `json:"key,omitempty" holds:"column"`
	// Columns are the other table's names for the columns, by position. Leave it empty if the names are the same.
	Columns []string `json:"columns,omitempty" holds:"column"`
	// Where is the only filter on the other table.
	Where string `json:"where,omitzero" holds:"sql"`
}

var (
	specArguments = argument.Of[Spec]()
	kindArguments = argument.Of[Args]()
)

// Spec returns a copy of s. The copy shares only its Template and its Element with s.
func (s Spec) Spec() Spec {
	s.detach()
	return s
}

// cloned copies a list. An empty list becomes nil, so that equal rules are deeply equal.
func cloned[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return slices.Clone(list)
}
