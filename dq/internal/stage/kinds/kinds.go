// Package kinds is the table of rule kinds: which arguments each takes, and how it becomes requests
// for numbers and then metrics. A rule goes through Expand, Check, Bind, Lower and Collect.
package kinds

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/rules"
)

// Family is a set of kinds that have the same metrics and options.
type Family string

// The families.
const (
	Row        Family = "row"
	Uniqueness Family = "uniqueness"
	Value      Family = "value"
	Schema     Family = "schema"
	Custom     Family = "custom"
	Cross      Family = "cross"
)

// ColumnUse is what a kind does with a rule's columns.
type ColumnUse string

// The uses of columns.
const (
	NoColumns ColumnUse = "none"
	Each      ColumnUse = "each"     // at least one, and a rule for each
	Together  ColumnUse = "together" // one rule on them all
)

// Kind is one row of the table.
type Kind struct {
	Name            rules.Kind
	Family          Family
	Summary         string
	Columns         ColumnUse
	OptionalColumns bool
	Args            []string // by their names in rules.Args
	Required        []string
	Metrics         []string // the first is the main one
	OwnMetrics      bool     // it has more, named by the user's columns
	Dimension       rules.Dimension
	Sampled         bool // a sample does not falsify it
	CountsRows      bool // a group that has gone counts 0

	phrase string // the generated description, with {name} for an argument
	unit   unit   // of the metric "value"
	check  func(rules.Spec) error
	lower  func(*lowering) (*Lowered, error)
}

// Main is the metric that an expectation tests unless it names another.
func (k *Kind) Main() string { return k.Metrics[0] }

// JudgesRows reports whether the kind passes or fails each row, and so cannot pass on none.
func (k *Kind) JudgesRows() bool { return k.Family == Row || k.Family == Uniqueness }

// Options lists which of the options that not every kind has it takes.
func (k *Kind) Options() []string {
	switch k.Family {
	case Schema:
		return nil
	case Custom:
		return []string{"where", "scope"}
	case Row, Uniqueness:
		return []string{"where", "scope", "group_by", "nulls"}
	}
	return []string{"where", "scope", "group_by"}
}

func (k *Kind) takes(option string) bool { return slices.Contains(k.Options(), option) }

// All lists the kinds. Callers must not change them.
func All() []*Kind { return table }

// Find looks a kind up by name.
func Find(name rules.Kind) (*Kind, error) {
	if i := slices.IndexFunc(table, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return table[i], nil
	}
	names := make([]rules.Kind, len(table))
	for i, k := range table {
		names[i] = k.Name
	}
	if name == "" {
		return nil, errors.New("the rule has no kind, template or element; give one, such as the kind not_null")
	}
	return nil, fmt.Errorf("there is no kind %q; %s", name, nearest.Hint(name, names))
}

// Limits mirrors dq.Limits, which documents the fields.
type Limits struct {
	Rules        int
	ListValues   int
	Groups       int
	PatternBytes int
	MatchTime    time.Duration
	SQLBytes     int
	BaselineDays int
	HeldValues   int
}
