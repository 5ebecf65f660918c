package run

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
)

// RowOptions has the same fields as dq.RowOptions, which documents them.
type RowOptions struct {
	Limit   int
	Columns []string
	Mask    []string
}

// ShowsRows reports whether a rule has been lowered and can list its failing rows.
func (r *Rule) ShowsRows() bool { return r.job() != nil && r.lowered.ShowsRows }

// RowsSQL returns a query for the failing rows of a rule for which ShowsRows is true. It applies no masks.
func (s *Suite) RowsSQL(r *Rule) (string, error) { return r.job().RowsSQL(s.options.Rows.Columns) }

// FailingRows streams the masked failing rows of a rule for which ShowsRows is true. A limit of 0 means all.
func (s *Suite) FailingRows(ctx context.Context, r *Rule, limit int) iter.Seq2[measure.Row, error] {
	return func(yield func(measure.Row, error) bool) {
		if err := s.checkMasks(); err != nil {
			yield(measure.Row{}, err)
			return
		}
		n := 0
		for row, err := range s.resumed(ctx, r.job().Rows(ctx, s.options.Rows.Columns, limit)) {
			if err != nil {
				yield(measure.Row{}, fmt.Errorf("the failing rows of %s: %w", r.Name, err))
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

func (s *Suite) mask(row measure.Row) {
	for i, name := range row.Names {
		hidden := s.isMasked(name) || (row.Origins != nil && slices.ContainsFunc(row.Origins[i], s.isMasked))
		if hidden && !row.Values[i].IsNull() {
			row.Values[i] = expect.ValueOf("***")
		}
	}
}

func (s *Suite) isMasked(column string) bool { return hasName(s.options.Rows.Mask, column) }

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// checkMasks rejects a mask that looks like a misspelling of an unmasked column. Any other unknown name is allowed,
// because one list of masks is used for many tables.
func (s *Suite) checkMasks() error {
	columns := s.ColumnNames()
	for _, name := range s.options.Rows.Mask {
		if hasName(columns, name) {
			continue
		}
		for _, column := range columns {
			if nearest.Near(name, column) && !s.isMasked(column) {
				return fmt.Errorf("there is no column %q to mask; did you mean %q?", name, column)
			}
		}
	}
	return nil
}

// ColumnNames lists the columns of the suite's table or query, or none if it could not be read.
func (s *Suite) ColumnNames() []string {
	if table, _ := s.Session.OwnTable(); table != nil {
		return expr.Names(table.Columns)
	}
	return nil
}

// watch returns what to collect from an iterator's rows while they are read, because they cannot be read again.
// That is the failing rows for the report and, for a stream, the rules that each row breaks.
func (s *Suite) watch() (w eval.Watch, err error) {
	table, _ := s.Session.OwnTable()
	o := s.options
	switch {
	case o.Each == nil && (o.Rows.Limit == 0 || o.OneOfMany || !table.OnePass):
		return w, nil
	case o.OneOfMany:
		return w, errors.New("a stream can be read only once, so it cannot be checked for a range of periods")
	}
	var watched []*Rule
	for _, r := range s.Active() {
		if o.Each != nil && r.Err != nil {
			return w, fmt.Errorf("the stream was not read, because rule %s cannot run: %w", r.Name, r.Err)
		}
		switch {
		case r.Err != nil || r.lowered.Failing == nil:
		case r.lowered.Failing.Sequence == nil:
			watched = append(watched, r)
			w.Queries = append(w.Queries, r.lowered.Failing.Showing(o.Rows.Columns, o.Rows.Limit))
		case o.Each != nil && r.Info.Main() == "failed": // Each would receive its bad rows as good ones.
			return w, fmt.Errorf("the stream was not read, because rule %s can judge a row only after it has "+
				"seen all of them; check it in a suite of its own, with dq.Slice or dq.Seq", r.Name)
		}
	}
	if o.Each == nil {
		return w, nil
	}
	var broken []*Rule
	w.Each = func(row reflect.Value, inScope bool, found []int) error {
		broken = broken[:0]
		for _, i := range found {
			broken = append(broken, watched[i])
		}
		return o.Each(row, inScope, broken)
	}
	scope, err := s.Scope(table)
	w.Scope = scope.Condition()
	return w, err
}
