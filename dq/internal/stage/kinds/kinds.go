// Package kinds is the first stage of a run. It contains the table of rule kinds, and turns rules into requests
// for numbers. When the numbers arrive, it turns them into metrics.
//
// A rule goes through Expand, Check, Bind, Lower and Collect.
package kinds

import (
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Family is a set of kinds that take the same options and are judged in the same way.
type Family string

// The families.
const (
	Row        Family = "row"
	Uniqueness Family = "uniqueness"
	Sequence   Family = "sequence"
	Value      Family = "value"
	Drift      Family = "drift"
	Schema     Family = "schema"
	Custom     Family = "custom"
	Cross      Family = "cross"
)

// ColumnUse is what a kind does with a rule's columns.
type ColumnUse string

// The uses of columns.
const (
	NoColumns ColumnUse = "none"
	Each      ColumnUse = "each"     // each column gets its own rule
	Together  ColumnUse = "together" // one rule checks all of the columns
)

// Kind is one row of the table.
type Kind struct {
	Name            rules.Kind
	Family          Family
	Builder         string // the type that its builder in package rules returns
	Summary         phrase.Format
	Columns         ColumnUse
	OptionalColumns bool
	Args            []string // by their names in rules.Args
	Required        []string
	Metrics         []Metric // the first is the main one
	OwnMetrics      bool     // it has more metrics, which are named after the user's columns
	Dimension       rules.Dimension
	Sampled         bool // its result still has a meaning on a sample
	CountsRows      bool // a group that has disappeared has the value 0
	// Default is the expectation of a rule that has none. If it is zero, that is "= 0", unless the main metric is
	// value.
	Default expect.Condition

	phrase phrase.Format // the generated description, with {name} for an argument
	check  func(rules.Spec) error
	lower  func(*lowering) (*Lowered, error)
}

// OrDefault returns the expectation that a rule of the kind has, given the one that was written.
func (k *Kind) OrDefault(written expect.Condition) expect.Condition {
	switch {
	case !written.IsZero():
		return written
	case k.Default.IsZero() && k.Main() != "value":
		return expect.Equal(0)
	}
	return k.Default
}

// JudgesRows reports whether the kind looks for faults in rows, so that it cannot pass without rows.
func (k *Kind) JudgesRows() bool {
	return k.Family == Row || k.Family == Uniqueness || k.Family == Sequence
}

// HasFailingRows reports whether a rule of the kind can have rows to show.
func (k *Kind) HasFailingRows() bool {
	return k.JudgesRows() || k.Family == Custom || (k.Family == Cross && k.Main() == "failed")
}

// Options lists which of the options where, scope, group_by and nulls the kind takes.
func (k *Kind) Options() []string {
	switch k.Family {
	case Schema:
		return nil
	case Custom, Drift:
		return []string{"where", "scope"}
	case Row, Uniqueness:
		return []string{"where", "scope", "group_by", "nulls"}
	}
	return []string{"where", "scope", "group_by"}
}

func (k *Kind) takes(option string) bool { return slices.Contains(k.Options(), option) }

// All lists the kinds. Callers must not change them.
func All() []*Kind { return table }

// Find looks up a kind by its name.
func Find(name rules.Kind) (*Kind, error) {
	if i := slices.IndexFunc(table, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return table[i], nil
	}
	if name == "" {
		return nil, cause.Mistakef("kind",
			"the rule has no kind, template or element; give one, such as the kind not_null")
	}
	names := lists.Map(table, func(k *Kind) rules.Kind { return k.Name })
	return nil, cause.Mistakef("kind", "there is no kind %q; %s", name, nearest.Hint(name, names))
}

var (
	specArguments = argument.Of[rules.Spec]()
	kindArguments = argument.Of[rules.Args]()
)

type specArgument = argument.Argument[rules.Spec]

// withContents leaves out the keywords, flags and plain numbers, which have nothing to fill in and no size limit.
// Every rule is searched for these arguments several times, so a short list makes planning faster.
var withContents = argumentsWhere(func(a specArgument) bool {
	switch a.In(new(rules.Spec)).(type) {
	case *expect.Value, *[]expect.Value, *map[string]expect.Value, *expect.Condition:
		return true
	}
	return a.Holds != "" || a.Name == "pattern"
})

func argumentsWhere(test func(specArgument) bool) argument.List[rules.Spec] {
	return slices.DeleteFunc(slices.Clone(specArguments), func(a specArgument) bool { return !test(a) })
}
