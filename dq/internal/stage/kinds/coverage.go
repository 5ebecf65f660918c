package kinds

import (
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/sqltext"
)

// CheckedColumns lists the columns of the suite's table whose values can make the rule fail or warn.
func (l *Lowered) CheckedColumns(table *expr.Table) (checked []string) {
	r := l.rule
	looksAtWholeRows := r.Monitor != "" && r.Info.Family == Uniqueness
	if len(r.Terms()) == 0 || r.Info.Family == Schema || looksAtWholeRows {
		return nil
	}
	var syntax sqltext.Syntax
	if w, _ := r.Suite.Writer(r.Suite.Source); w != nil {
		syntax = sqltext.Syntax(w.Features.Syntax)
	}
	for _, name := range slices.Concat(r.Columns, []string{r.Other}, l.compared, sqltext.Names(r.SQL, syntax)) {
		if column := rootOf(table, name); column != nil {
			checked = append(checked, column.Text)
		}
	}
	return lists.Distinct(checked)
}

// rootOf returns the column that has a name, or that a path leads into. It returns nil if there is none.
func rootOf(table *expr.Table, name string) *expr.Expr {
	for name != "" {
		if found := table.Matches(name); len(found) == 1 {
			return found[0]
		}
		name = name[:max(strings.LastIndexAny(name, ".["), 0)]
	}
	return nil
}
