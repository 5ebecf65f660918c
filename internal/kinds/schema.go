package kinds

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/expr"
	"github.com/assay/assay/internal/measure"
	"github.com/assay/assay/rules"
)

func schema(l *lowering) (*Lowered, error) {
	if l.scope.Table.AnyColumn != nil {
		return nil, errors.New("maps have no schema until they are read; give dq.Slice at least one of them")
	}
	var faults []string
	listed := map[*expr.Expr]bool{}
	for _, name := range slices.Sorted(maps.Keys(l.Types)) {
		column, err := l.scope.Table.Column(name)
		switch listed[column] = true; {
		case err != nil:
			faults = append(faults, err.Error())
		case column.Type.Kind == dialect.Dynamic && l.Types[name] != rules.TypeAny:
			faults = append(faults, fmt.Sprintf("the column %q has no declared type, and should be %s", column.Text, l.Types[name]))
		case !hasType(column.Type, l.Types[name]):
			faults = append(faults, fmt.Sprintf("%s should be %s", expr.Describe(column), l.Types[name]))
		}
	}
	for _, column := range l.scope.Table.Columns {
		if l.Exact && !listed[column] {
			faults = append(faults, fmt.Sprintf("the column %q is extra", column.Text))
		}
	}
	return &Lowered{metrics: func([]measure.Group) (Measurement, error) {
		return Measurement{Metrics: Metrics{"failed": number(int64(len(faults)))}, Notes: faults}, nil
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
