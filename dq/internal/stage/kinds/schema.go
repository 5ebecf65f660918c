package kinds

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

func schema(l *lowering) (*Lowered, error) {
	if l.scope.Table.AnyColumn != nil {
		return nil, errors.New("maps have no schema until they are read; use dq.Slice with at least one map")
	}
	if err := l.scope.Table.NeedAllColumns(); l.Exact && err != nil {
		return nil, err
	}
	var mismatches []expect.Cause
	listed := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(l.Types)) {
		column, err := l.scope.Table.Column(name)
		if err == nil {
			listed[column.Text] = true
		}
		switch {
		case err != nil && cause.Of(err).Reason != reason.MissingColumn:
			return nil, err
		case err != nil:
			mismatches = append(mismatches, cause.Of(err))
		case column.Origin != nil && column.Origin.Present != nil:
			return nil, fmt.Errorf("schema reads no rows, so it cannot tell whether they have the path %q", name)
		case !hasType(column.Type, l.Types[name]):
			details := expr.About(column)
			details["expected"] = l.Types[name]
			if column.Type.Kind == dialect.Dynamic {
				delete(details, "type")
			}
			mismatches = append(mismatches, cause.New(reason.WrongType, details))
		}
	}
	for _, column := range l.scope.Table.Columns {
		if l.Exact && !listed[column.Text] {
			mismatches = append(mismatches, cause.New(reason.ExtraColumn, cause.Details{"column": column.Text}))
		}
	}
	return &Lowered{metrics: func([]measure.Group) (Measurement, error) {
		return Measurement{Metrics: Metrics{"failed": number(int64(len(mismatches)))}, Notes: mismatches}, nil
	}}, nil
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
