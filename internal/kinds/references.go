package kinds

import (
	"errors"

	"github.com/assay/assay/internal/expr"
)

func references(l *lowering) (*Lowered, error) {
	other, err := l.other(nil)
	if err != nil {
		return nil, err
	}
	if !canLookUp(l.scope.Table, other.scope.Table) {
		return nil, errors.ErrUnsupported
	}
	return eachRow(func(l *lowering) (rowTest, error) {
		keys, lookup := make([]*expr.Expr, len(l.columns)), &expr.Lookup{Table: other.scope.Table, Where: other.filter}
		for i, column := range l.columns {
			here, there, err := expr.Align(l.scope.Table, column, other.scope.Table, other.columns[i])
			if err != nil {
				return rowTest{}, err
			}
			keys[i], lookup.Keys = here, append(lookup.Keys, there)
		}
		return rowTest{expr.And(mapped(l.columns, expr.IsNotNull)...), expr.Found(keys, lookup)}, nil
	})(l)
}

// canLookUp reports whether the engine of one table can itself find keys in another. Go values hold the
// other's keys in memory, which for a database's is worth it only if they cannot be read a second time.
func canLookUp(here, there *expr.Table) bool {
	return here.Source == there.Source || (here.InMemory && (there.InMemory || here.OnePass))
}
