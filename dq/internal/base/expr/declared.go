package expr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltype"
)

// Declarations describes each of the table's Columns in order, and then the columns that only the catalogue has,
// because SELECT * leaves them out. If there is no catalogue to ask, it has what the driver or Go reports.
func (t *Table) Declarations(ctx context.Context) ([]Declaration, error) {
	columns := make([]Declaration, len(t.Columns))
	positions := map[string]int{}
	for i, c := range t.Columns {
		columns[i] = Declaration{Name: c.Text, Type: t.TypeName(c.Type), NotNull: c.NeverNull}
		positions[c.Text] = i
	}
	if t.Declared == nil {
		return columns, nil
	}
	declared, err := t.Declared(ctx)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, phrase.Errorf("reading the declared types of %s: %w", t.Title(), err)
	}
	for _, d := range declared {
		d.Type = cmp.Or(d.Type, string(dialect.Dynamic))
		i, isVisible := positions[d.Name]
		if !isVisible {
			columns = append(columns, d)
			continue
		}
		if sqltype.IsShortened(d.Type) { // A change in the missing fields would not be seen.
			d.Type = columns[i].Type
		}
		columns[i] = d
	}
	return columns, nil
}

// TypeName returns the fullest name of a type that is known without the catalogue.
func (t *Table) TypeName(typ dialect.Type) string {
	name := cmp.Or(typ.Name, string(typ.Kind))
	if t.InMemory { // Letter case matters in the name of a Go type.
		return name
	}
	if typ.Kind == dialect.Decimal && typ.Precision > 0 && !strings.Contains(name, "(") {
		name += fmt.Sprintf("(%d,%d)", typ.Precision, typ.Scale)
	}
	return sqltype.Fold(name)
}
