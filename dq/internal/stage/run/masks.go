package run

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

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
	if namesColumn(table, name) {
		return
	}
	meant := maskedBy(table, name)
	for _, column := range expr.Names(table.Columns) {
		isNear := func(name string) bool { return nearest.Near(name, column) }
		if slices.ContainsFunc(meant, isNear) && !s.hasMask(column) {
			s.masks = append(s.masks, column)
			s.badMask = cmp.Or(s.badMask,
				phrase.Errorf("there is no column %q to mask; did you mean %q?", name, column))
		}
	}
}

// namesColumn reports whether a mask hides a column of a table.
func namesColumn(table *expr.Table, mask string) bool {
	exists := func(column string) bool { return len(table.Matches(column)) > 0 }
	return slices.ContainsFunc(maskedBy(table, mask), exists)
}

// IdleMasks lists the masks that name no column of any table that the lowered rules read. It lists none if the
// columns are not known.
func (s *Suite) IdleMasks() []string {
	own, _ := s.Session.OwnTable()
	if own == nil || len(s.options.Rows.Mask) == 0 {
		return nil
	}
	tables := []*expr.Table{own}
	for _, r := range s.measuring() {
		if other := r.lowered.OtherTable(); other != nil {
			tables = append(tables, other)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.options.Rows.Mask), func(mask string) bool {
		column := strings.TrimPrefix(strings.TrimPrefix(mask, "here."), "there.") // These are names in same_rows.
		return slices.ContainsFunc(tables, func(t *expr.Table) bool {
			return t.AnyColumn != nil || namesColumn(t, mask) || (len(tables) > 1 && namesColumn(t, column))
		})
	})
}
