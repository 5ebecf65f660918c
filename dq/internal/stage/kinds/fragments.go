package kinds

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// fragments fills in the SQL that a rule's author wrote, for one table. Until the table has been
// described, its Columns are nil and the result is useful only for finding mistakes.
type fragments struct {
	params.SQL
	rule  *Rule
	table *expr.Table

	inFilter bool // it is filling in the rule's own conditions
}

func (r *Rule) fragments(table *expr.Table) (*fragments, error) {
	sql, err := r.Suite.SQL(table.Source)
	f := &fragments{SQL: sql, rule: r, table: table}
	f.Set = r.params
	f.Macro = f.macro
	return f, err
}

func (f *fragments) macro(name string) func() (sqltext.Binding, error) {
	r, groupBy := f.rule, phrase.Plain("group_by")
	return map[string]func() (sqltext.Binding, error){
		"table_name":           f.tableName,
		"target_column":        func() (sqltext.Binding, error) { return f.names(phrase.Word("a column"), r.Columns) },
		"group_columns":        func() (sqltext.Binding, error) { return f.names(groupBy, f.groups()) },
		"partition":            func() (sqltext.Binding, error) { return f.code(f.partition()) },
		"where_expr":           func() (sqltext.Binding, error) { return f.code(f.filter()) },
		"dqc_rule_id":          func() (sqltext.Binding, error) { return f.text(r.Name) },
		"dqc_rule_description": func() (sqltext.Binding, error) { return f.text(r.Description) },
	}[name]
}

func (f *fragments) tableName() (sqltext.Binding, error) {
	b := sqltext.Binding{Text: f.table.Name, SQL: f.table.SQL, Code: true}
	if f.table.IsQuery {
		b.Alias = f.table.AliasOfQuery()
	}
	return b, nil
}

func (f *fragments) groups() []string {
	if len(f.rule.GroupBy) > 0 {
		return f.rule.GroupBy
	}
	return f.rule.Suite.GroupBy
}

func (f *fragments) names(what phrase.Text, names []string) (b sqltext.Binding, err error) {
	if len(names) == 0 {
		return b, phrase.Errorf("the SQL refers to %s, and none is given", what)
	}
	if f.table.Columns != nil {
		columns, err := f.table.Select(names)
		if err != nil {
			return b, err
		}
		if i := slices.IndexFunc(columns, isPath); i >= 0 && f.Writer != nil {
			return b, phrase.Errorf("your own SQL cannot refer to the path %q by a placeholder", names[i])
		}
		names = expr.Names(columns)
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i], err = f.Spelling().Name(name)
		if err != nil {
			return b, err
		}
	}
	return sqltext.Binding{Text: strings.Join(names, ", "), SQL: strings.Join(quoted, ", "), Code: true}, nil
}

// isPath reports whether a column is not stored under its name.
func isPath(column *expr.Expr) bool {
	return column.Origin != nil && (column.Origin.Stored == nil || column.Origin.Stored.Origin != nil)
}

func (f *fragments) text(text string) (sqltext.Binding, error) {
	sql, err := f.Spelling().SQL(expr.String(text))
	return sqltext.Binding{Text: text, SQL: sql}, err
}

func (f *fragments) code(condition *expr.Expr, err error) (sqltext.Binding, error) {
	if err != nil {
		return sqltext.Binding{}, err
	}
	sql, err := f.Spelling().SQL(cmp.Or(condition, expr.Truth(true)))
	return sqltext.Binding{Text: sql, SQL: sql, Code: true}, err
}

func (f *fragments) partition() (*expr.Expr, error) {
	if f.rule.Scope == rules.ScopeTable || f.table.Columns == nil {
		return nil, nil
	}
	scope, err := f.rule.Suite.Scope(f.table)
	return scope.Condition(), err
}

// filter returns the rule's own conditions, joined with AND.
func (f *fragments) filter() (*expr.Expr, error) {
	if f.inFilter {
		return nil, phrase.Errorf("${where_expr} cannot be used in the filter that it refers to")
	}
	f.inFilter = true
	defer func() { f.inFilter = false }()
	conditions := make([]*expr.Expr, len(f.rule.Where))
	for i, where := range f.rule.Where {
		condition, err := f.Condition(where, f.table)
		if err != nil {
			return nil, cause.Under("where", err)
		}
		conditions[i] = condition
	}
	return f.table.WithMalformed(expr.And(conditions...)), nil
}

// OtherTable returns the rule's other table, if it has one.
func (r *Rule) OtherTable() (relation expr.Relation, ok bool, err error) {
	if r.To.Table == "" {
		return relation, false, nil
	}
	sql, err := r.Suite.SQL(cmp.Or(r.To.Source, r.Suite.Source))
	if err == nil {
		sql.Set = r.params
		relation, _, err = sql.Table(r.To.Table, r.Suite.TableName)
	}
	if err != nil {
		return relation, false, cause.Under("to", err)
	}
	return relation, true, nil
}

func isEveryRow(where string) bool { return strings.ReplaceAll(where, " ", "") == "1=1" }

// otherFilter returns the condition to.where for the other table.
func (r *Rule) otherFilter(other *expr.Table) (*expr.Expr, error) {
	if isEveryRow(r.To.Where) { // This works even on a source without SQL.
		return nil, nil
	}
	f, err := r.fragments(other)
	if err != nil {
		return nil, err
	}
	filter, err := f.Condition(r.To.Where, other)
	if err != nil {
		return nil, cause.Under("to.where", err)
	}
	return other.WithMalformed(filter), nil
}

// CheckSQL finds the mistakes in the rule's SQL that can be detected without the engine.
func (r *Rule) CheckSQL() error {
	f, err := r.fragments(&expr.Table{Relation: r.Suite.Relation})
	if err != nil {
		return err
	}
	_, filterErr := f.filter()
	switch {
	case r.Info.Family == Custom:
		_, _, err = f.queries()
	case r.SQL != "":
		_, err = f.condition()
	case r.Func != nil && f.Writer != nil:
		err = cause.Mistakef("kind", "a Go function cannot run in a database; use satisfies")
	}
	other, hasOther, otherErr := r.OtherTable()
	if hasOther {
		_, otherErr = r.otherFilter(&expr.Table{Relation: other})
	}
	return errors.Join(filterErr, err, otherErr)
}

func (f *fragments) condition() (*expr.Expr, error) {
	condition, err := f.Condition(f.rule.SQL, f.table)
	if err == nil && condition == nil {
		err = phrase.Errorf("it contains no condition")
	}
	if err != nil {
		return nil, cause.Under("sql", err)
	}
	return condition, nil
}

func (f *fragments) queries() (main, failedRows string, err error) {
	main, err = f.Query(f.rule.SQL)
	if err != nil {
		return "", "", cause.Under("sql", err)
	}
	if f.rule.FailedRowsSQL != "" {
		failedRows, err = f.Query(f.rule.FailedRowsSQL)
		if err != nil {
			return "", "", cause.Under("failed_rows_sql", err)
		}
	}
	return main, failedRows, nil
}
