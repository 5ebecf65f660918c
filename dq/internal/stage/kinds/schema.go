package kinds

import (
	"maps"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltype"
	"github.com/assay/assay/rules"
)

var errNoSchema = phrase.Errorf("maps have no schema until they are read; use dq.Slice with at least one map")

// knownColumns returns an error if the table's columns are not known, or if all are needed and some are hidden.
func knownColumns(table *expr.Table, needsAll bool) error {
	switch {
	case table.AnyColumn != nil:
		return errNoSchema
	case needsAll:
		return table.NeedAllColumns()
	}
	return nil
}

func schema(l *lowering) (*Lowered, error) {
	table := l.scope.Table
	if err := knownColumns(table, l.Exact || len(l.Forbidden) > 0); err != nil {
		return nil, err
	}
	var declared map[string]string
	if len(l.ExactTypes)+len(l.Forbidden) > 0 {
		var err error
		declared, err = l.declaredTypes()
		if err != nil {
			return nil, err
		}
	}
	var mismatches []expect.Cause
	listed := map[string]bool{}
	names := lists.Distinct(slices.Sorted(maps.Keys(l.Types)), slices.Sorted(maps.Keys(l.ExactTypes)))
	for _, name := range names {
		column, err := table.Column(name)
		switch {
		case err != nil && cause.Of(err).Reason != reason.MissingColumn:
			return nil, err
		case err != nil:
			mismatches = append(mismatches, cause.Of(err))
		case column.Origin != nil && column.Origin.Present != nil:
			return nil, phrase.Errorf("schema reads no rows, so it cannot tell whether they have the path %q", name)
		default:
			listed[column.Text] = true
			mismatches = append(mismatches, l.wrongTypes(name, column, declared)...)
		}
	}
	for _, column := range table.Columns {
		if l.Exact && !listed[column.Text] && !glob.Matches(column.Text, l.Forbidden...) {
			mismatches = append(mismatches, cause.New(reason.ExtraColumn, cause.Details{"column": column.Text}))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		if glob.Matches(name, l.Forbidden...) {
			mismatches = append(mismatches, cause.New(reason.ForbiddenColumn, cause.Details{"column": name}))
		}
	}
	return withoutRows(Measurement{Metrics: Metrics{"failed": number(int64(len(mismatches)))}, Notes: mismatches}), nil
}

// wrongTypes returns a note if a column that the rule lists under a name does not have the listed types.
func (l *lowering) wrongTypes(name string, column *expr.Expr, types map[string]string) []expect.Cause {
	declared, isColumn := types[column.Text]
	if !isColumn { // It is a field of a struct.
		declared = l.scope.Table.TypeName(column.Type)
	}
	details := expr.About(column)
	isUntyped := column.Type.Kind == dialect.Dynamic
	switch wanted, exact := l.Types[name], l.ExactTypes[name]; {
	case wanted != "" && !hasType(column.Type, wanted):
		details["expected"] = wanted
	case exact != "" && !sqltype.Same(declared, exact):
		details["expected"] = exact
		details["type"] = declared
		isUntyped = declared == string(dialect.Dynamic)
	default:
		return nil
	}
	if isUntyped {
		delete(details, "type")
	}
	return []expect.Cause{cause.New(reason.WrongType, details)}
}

func withoutRows(m Measurement) *Lowered {
	return &Lowered{metrics: func([]measure.Group) (Measurement, error) { return m, nil }}
}

// declaredColumns measures a schema_change. The comparison needs the history, so it is left to the verdict.
func declaredColumns(l *lowering) (*Lowered, error) {
	if err := knownColumns(l.scope.Table, true); err != nil {
		return nil, err
	}
	types, err := l.declaredTypes()
	return withoutRows(Measurement{Columns: types}), err
}

// declaredTypes returns the full type of each column, by name. It includes the columns that SELECT * leaves out.
func (l *lowering) declaredTypes() (map[string]string, error) {
	columns, err := l.scope.Table.Declarations(l.ctx)
	types := map[string]string{}
	for _, c := range columns {
		types[c.Name] = c.Type
	}
	return types, err
}

func hasType(t dialect.Type, wanted rules.ColumnType) bool {
	switch wanted {
	case rules.TypeAny:
		return true
	case rules.TypeNumber:
		return t.Kind.IsNumber()
	case rules.TypeBoolean:
		return t.Kind == dialect.Boolean || t.Boolean
	case rules.TypeTimestamp:
		return t.Kind == dialect.Timestamp || t.Kind == dialect.Instant
	}
	return string(t.Kind) == string(wanted)
}
