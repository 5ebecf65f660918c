package run

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/nearest"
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

func (s *Suite) mask(row measure.Row) {
	for i, name := range row.Names {
		hidden := s.isMasked(name) || (row.Origins != nil && slices.ContainsFunc(row.Origins[i], s.isMasked))
		if hidden && !row.Values[i].IsNull() {
			row.Values[i] = display.Masked
		}
	}
}

// isMasked reports whether a mask names a column, by any of its names. A mask also hides the paths inside its column.
func (s *Suite) isMasked(column string) bool {
	s.masking.Do(s.findMasks)
	return s.hasMask(column)
}

func (s *Suite) hasMask(column string) bool {
	return slices.ContainsFunc(s.masks, func(mask string) bool { return contains(mask, column) })
}

func (s *Suite) findMasks() {
	table, _ := s.Session.OwnTable()
	for _, name := range s.options.Rows.Mask {
		for _, column := range maskedBy(table, name) {
			s.masks = append(s.masks, column)
			if table != nil {
				s.masks = append(s.masks, expr.Names(table.Matches(column))...)
			}
		}
	}
	if table == nil {
		return
	}
	for _, name := range s.options.Rows.Mask {
		s.maskMisspelt(table, name)
	}
}

// maskedBy lists the columns that a mask may mean. A path hides its whole column, because a nested field can have
// other names, and a misspelt key cannot be detected.
func maskedBy(table *expr.Table, mask string) []string {
	if table != nil && len(table.Matches(mask)) > 0 {
		return []string{mask}
	}
	return expr.Prefixes(mask)
}

// contains reports whether inner is the column outer, or a path inside it.
func contains(outer, inner string) bool {
	size := min(len(outer), len(inner))
	return strings.EqualFold(outer, inner) ||
		(len(inner) > size && strings.EqualFold(outer, inner[:size]) && strings.ContainsAny(inner[size:size+1], ".["))
}

// checkMasks rejects a mask that looks like a misspelling of an unmasked column.
func (s *Suite) checkMasks() error {
	s.masking.Do(s.findMasks)
	return s.badMask
}

// maskMisspelt masks the columns that a misspelt mask may mean, so that no group key shows their values. Any other
// unknown name is allowed, because one list of masks is used for many tables.
func (s *Suite) maskMisspelt(table *expr.Table, name string) {
	meant := maskedBy(table, name)
	if slices.ContainsFunc(meant, func(column string) bool { return len(table.Matches(column)) > 0 }) {
		return
	}
	for _, column := range expr.Names(table.Columns) {
		isNear := func(name string) bool { return nearest.Near(name, column) }
		if slices.ContainsFunc(meant, isNear) && !s.hasMask(column) {
			s.masks = append(s.masks, column)
			s.badMask = cmp.Or(s.badMask,
				phrase.Errorf("there is no column %q to mask; did you mean %q?", name, column))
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
