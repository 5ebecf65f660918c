package run

import (
	"context"
	"iter"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// RowOptions has the same fields as dq.RowOptions, which documents them.
type RowOptions struct {
	Limit      int
	Columns    []string
	Mask       []string
	Quarantine rules.Quarantine
}

// ShowsRows reports whether a rule has been lowered and can list its failing rows.
func (r *Rule) ShowsRows() bool { return r.job() != nil && r.lowered.ShowsRows }

// RowsSQL returns a query for the failing rows of a rule for which ShowsRows is true. It applies no masks.
func (s *Suite) RowsSQL(r *Rule) (string, error) { return r.job().RowsSQL(s.options.Rows.Columns) }

// FailingRows streams the masked failing rows of a rule for which ShowsRows is true. A limit of 0 means all.
// If no columns are given, those of the RowOptions are used.
func (s *Suite) FailingRows(ctx context.Context, r *Rule, limit int, columns ...string) iter.Seq2[measure.Row, error] {
	if len(columns) == 0 {
		columns = s.options.Rows.Columns
	}
	return func(yield func(measure.Row, error) bool) {
		if err := s.checkMasks(); err != nil {
			yield(measure.Row{}, err)
			return
		}
		table, _ := s.Session.OwnTable()
		n := 0
		for row, err := range withJSON(table, s.resumed(ctx, r.job().Rows(ctx, columns, limit))) {
			if err != nil {
				yield(measure.Row{}, phrase.Errorf("the failing rows of %s: %w", r.Name, err))
				return
			}
			s.mask(row)
			n++
			if !yield(row, nil) || n == limit {
				return
			}
		}
	}
}

// withJSON says in each row which of its columns hold JSON in the table.
func withJSON(table *expr.Table, rows iter.Seq2[measure.Row, error]) iter.Seq2[measure.Row, error] {
	isPlain := func(name string) bool {
		found := table.Matches(name)
		return len(found) != 1 || (found[0].Type.Subtype != dialect.JSON && found[0].Type.Name != "JSON")
	}
	return func(yield func(measure.Row, error) bool) {
		var names, json []string
		for row, err := range rows {
			if !slices.Equal(names, row.Names) {
				names = row.Names
				json = slices.DeleteFunc(slices.Clone(names), isPlain)
			}
			if len(json) > 0 {
				row.JSON = json
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// ColumnNames lists the columns of the suite's table or query, or none if it could not be read.
func (s *Suite) ColumnNames() []string {
	if table, _ := s.Session.OwnTable(); table != nil {
		return expr.Names(table.Columns)
	}
	return nil
}
