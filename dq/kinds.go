package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/rules"
)

// KindInfo describes a kind of rule, for programs that read, write or document rules.
// Arguments and options go by their JSON names in [rules.Spec].
type KindInfo struct {
	Name      rules.Kind
	Summary   string
	Dimension rules.Dimension // by default

	TakesColumns bool
	NeedsColumns bool
	EachColumn   bool // several columns make a rule for each, and not one rule on them all

	Args     []string // that it takes
	Required []string // those of Args that it needs
	Options  []string // those of where, scope, group_by and nulls that it takes
	Metrics  []string // the first is the main one
	Sampled  bool     // it follows the suite's sample
}

// Kinds describes every kind of rule.
func Kinds() []KindInfo {
	var infos []KindInfo
	for _, k := range kinds.All() {
		takes := k.Columns != kinds.NoColumns
		infos = append(infos, KindInfo{
			Name: k.Name, Summary: k.Summary, Dimension: k.Dimension,
			TakesColumns: takes, NeedsColumns: takes && !k.OptionalColumns, EachColumn: k.Columns == kinds.Each,
			Args: slices.Clone(k.Args), Required: slices.Clone(k.Required), Options: k.Options(),
			Metrics: k.MetricNames(), Sampled: k.Sampled,
		})
	}
	return infos
}
