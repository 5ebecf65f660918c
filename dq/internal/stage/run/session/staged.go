package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/internal/lists"
)

// withStagedRows returns a table as it will be when the load is published.
func (s *Session) withStagedRows(ctx context.Context, before *expr.Table, isOwn bool) (*expr.Table, error) {
	staging, err := s.Gate.Staging(ctx, before.Relation)
	if err != nil || staging == nil {
		return before, err
	}
	if err := before.NeedAllColumns(); err != nil {
		return nil, err
	}
	w, _ := s.writer(before.Source)
	v := &views{Staging: staging, before: before, writer: w}
	if isOwn {
		v.readAs = s.scope.ReadAs
	}
	after := v.after()
	return after, v.err
}

// views makes the queries that stand in for a table with staged rows. It keeps its first error.
type views struct {
	*load.Staging
	before *expr.Table
	writer *expr.Writer
	readAs map[string]string
	err    error
}

var textType = dialect.Type{Kind: dialect.Text}

func (v *views) after() *expr.Table {
	columns := slices.DeleteFunc(slices.Clone(v.before.Columns), func(c *expr.Expr) bool {
		return !slices.Contains(v.Columns, c.Text)
	})
	kept := expr.Excluded(cmp.Or(expr.SQL(v.Replaced), expr.Truth(false)))
	selecting := "SELECT " + strings.Join(lists.Map(columns, v.sql), ", ")
	fromKept := " FROM " + v.before.SQL + " WHERE " + v.sql(kept)
	fromRemaining := " FROM " + v.Table + " WHERE " + expr.Reasons + " IS NULL"
	rowID := expr.Column(expr.RowID, textType)

	after := v.view(selecting+fromKept+" UNION ALL "+selecting+fromRemaining, columns)
	after.Declared = v.before.Declared // A load must not look like a change of the types.
	after.Staged = &expr.Staged{
		Before: v.before, Kept: kept,
		All:       v.unpublished(selecting+", "+expr.Reasons+" FROM "+v.Table, columns),
		Remaining: v.unpublished(selecting+fromRemaining, columns),
		Numbered: v.unpublished(selecting+", "+v.RowID+" AS "+expr.RowID+fromRemaining,
			append(slices.Clip(columns), rowID)),
		Diverted: v.diverted(),
		Merged: v.view(selecting+", 0 AS "+expr.NewFlag+fromKept+" UNION ALL "+selecting+", 1"+fromRemaining,
			columns),
	}
	return after
}

// diverted has the values as they are stored, because a diverted row is the only copy.
func (v *views) diverted() *expr.Table {
	var selected []string
	var columns []*expr.Expr
	for _, name := range append(slices.Clip(v.Columns), expr.Reasons) {
		column := expr.Column(name, dialect.Type{Kind: dialect.Dynamic}) // SELECT * leaves out an invisible column.
		if i := slices.Index(expr.Names(v.before.Columns), name); i >= 0 {
			column = v.before.Columns[i]
		}
		sql := v.sql(column)
		if v.before.TimesAsText { // Neither the driver nor the dialect may convert a value to its declared type.
			sql = "coalesce(" + sql + ", NULL) AS " + sql
			column = expr.Column(name, dialect.Type{Kind: dialect.Dynamic, Name: column.Type.Name})
		}
		selected = append(selected, sql)
		columns = append(columns, column)
	}
	query := "SELECT " + strings.Join(selected, ", ") + " FROM " + v.Table + " WHERE " + expr.Reasons + " IS NOT NULL"
	return v.table(query, columns)
}

func (v *views) unpublished(query string, columns []*expr.Expr) *expr.Table {
	t := v.view(query, columns)
	t.Unpublished = true
	t.HidesRows = false
	return t
}

func (v *views) view(query string, columns []*expr.Expr) *expr.Table {
	t := v.table(query, columns)
	v.err = cmp.Or(v.err, t.ReadAs(v.readAs))
	return t
}

// table gives a query the name of the table, so that a condition can still say payments.amount.
func (v *views) table(query string, columns []*expr.Expr) *expr.Table {
	before := v.before
	isStaged := func(name string) bool { return slices.Contains(v.Columns, name) }
	return &expr.Table{
		Relation: expr.Relation{
			Source: before.Source, Name: before.Name, SQL: "(" + query + ")", IsQuery: true, Alias: v.Alias,
		},
		Columns: columns, TimesAsText: before.TimesAsText, Features: before.Features, HidesRows: before.HidesRows,
		Unstaged: slices.DeleteFunc(expr.Names(before.Columns), isStaged), AskVersion: before.AskVersion,
	}
}

func (v *views) sql(e *expr.Expr) string {
	sql, err := v.writer.SQL(e)
	v.err = cmp.Or(v.err, err)
	return sql
}
