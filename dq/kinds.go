package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/rules"
)

// KindInfo describes a kind of rule, for programs that read, write or document rules.
// Arguments and options are identified by their JSON names in [rules.Spec].
type KindInfo struct {
	Name      rules.Kind
	Summary   string
	Dimension rules.Dimension // the default dimension

	TakesColumns bool
	NeedsColumns bool
	EachColumn   bool // with several columns, each column gets its own rule

	Args     []string // the arguments that it accepts
	Required []string // the arguments that it requires
	Options  []string // which of where, scope, group_by and nulls it accepts
	Metrics  []string // the first is the main one
	Sampled  bool     // it reads only the suite's sample, if the suite has one
}

// Kinds describes every kind of rule that a file can contain. It omits [rules.KindFunc].
func Kinds() []KindInfo {
	var infos []KindInfo
	for _, k := range kinds.All() {
		if k.Name == rules.KindFunc {
			continue
		}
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
