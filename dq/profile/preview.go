package profile

import (
	"cmp"
	"context"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/phrase"
)

const defaultPreview = 10

// Preview returns the first rows that meet Options.Where, in the engine's order, without profiling the table.
// Options.Preview is the most rows to return, and is 10 by default. Options.Elements is not used.
func Preview(ctx context.Context, source dq.Source, table string, o Options) ([]dq.Row, error) {
	rows, err := preview(ctx, source, table, o)
	if err != nil {
		return nil, o.Language.Translate(phrase.Errorf("previewing %s: %w", table, err))
	}
	return rows, nil
}

func preview(ctx context.Context, source dq.Source, name string, o Options) ([]dq.Row, error) {
	if o.Preview < 0 {
		return nil, phrase.Errorf("%w Options.Preview: %d is not a number of rows", dq.ErrInvalid, o.Preview)
	}
	r, err := open(source, o)
	if err != nil {
		return nil, err
	}
	table, err := r.describe(ctx, name)
	if err != nil {
		return nil, err
	}
	scope, err := r.rows.Scope(table)
	if err != nil {
		return nil, err
	}
	var rows []dq.Row
	query := measure.RowQuery{Scope: scope, Limit: cmp.Or(o.Preview, defaultPreview)}
	for row, err := range r.Engine("").Rows(ctx, query) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, dq.Row{Columns: row.Names, Values: row.Values})
	}
	return rows, nil
}
