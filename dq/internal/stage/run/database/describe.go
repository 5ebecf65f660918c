package database

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/decode"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// Describe finds the columns of a relation that the account may read.
func (e *Engine) Describe(ctx context.Context, r expr.Relation) (*expr.Table, error) {
	features := e.Writer().Features
	table := &expr.Table{Relation: r, TimesAsText: features.TimesAsText, Features: features}
	table.AskVersion = sync.OnceValue(func() string { return e.version(ctx) })
	query := e.Planner.Describe(r)
	columns, err := e.visibleColumns(ctx, table, query)
	if err != nil && r.Otherwise != "" && e.dialect().Diagnose(err).NoTable {
		r.SQL, r.Otherwise = r.Otherwise, ""
		return e.Describe(ctx, r)
	}
	if isDenied(err) && !r.IsQuery {
		if names := e.readable(ctx, r); len(names) > 0 {
			table.HidesColumns = true
			query = e.Planner.Describe(r, names...)
			columns, err = e.visibleColumns(ctx, table, query)
		}
	}
	if err == nil {
		err = e.nameTypes(ctx, query, columns)
	}
	if err == nil && !r.IsQuery {
		err = e.declareNestedTypes(ctx, r, columns)
	}
	if err != nil {
		return nil, phrase.Errorf("cannot read %s: %w", r.Title(), err)
	}
	for _, c := range columns {
		table.Columns = append(table.Columns, expr.Column(c.Name, e.dialect().TypeOf(c)))
	}
	if !r.IsQuery {
		table.Indexes = e.indexesOf(r)
		table.Declared = e.declarationsOf(table)
	}
	return table, nil
}

// version returns "" after an error. The dialect then writes SQL that an old server rejects.
func (e *Engine) version(ctx context.Context) string {
	versions, err := e.List(ctx, dialect.OpVersion, "")
	if err != nil || len(versions) == 0 {
		return ""
	}
	return versions[0]
}

func isDenied(err error) bool { return err != nil && cause.Of(err).Reason == reason.Denied }

// visibleColumns describes a query, and marks the table if only row-level security lets the query run.
func (e *Engine) visibleColumns(ctx context.Context, table *expr.Table, query string) ([]dialect.Column, error) {
	refuse := e.Writer().Features.RowSecurity
	columns, err := e.columns(ctx, query, refuse)
	if refuse && isDenied(err) {
		columns, err = e.columns(ctx, query, false)
		table.HidesRows = err == nil
	}
	return columns, err
}

// readable returns the quoted names of the columns that the account may read, or nil if the engine cannot list
// them.
func (e *Engine) readable(ctx context.Context, r expr.Relation) []string {
	names, err := e.List(ctx, dialect.OpReadable, sqltext.Escape(r.SQL))
	for i := 0; i < len(names) && err == nil; i++ {
		names[i], err = e.Writer().Name(names[i])
	}
	if err != nil {
		return nil
	}
	return names
}

// columns asks the engine for the columns of a query if the dialect supports that, and otherwise asks the driver.
func (e *Engine) columns(ctx context.Context, query string, refuseHiddenRows bool) ([]dialect.Column, error) {
	type reader func(*sql.Rows) ([]dialect.Column, error)
	ask := func(statement string, read reader) (columns []dialect.Column, err error) {
		st := plan.Statement{SQL: statement, Purpose: dialect.PurposeDescribe, RefuseHiddenRows: refuseHiddenRows}
		err = e.query(ctx, st, nil, false, func(rows *sql.Rows) (err error) {
			columns, err = read(rows)
			return err
		})
		return columns, err
	}
	describe, err := e.Writer().Apply(dialect.OpDescribe, query)
	if err != nil {
		return ask(query, driverColumns)
	}
	columns, err := ask(describe, describedColumns)
	if err != nil || !e.Writer().Features.DescribeTwice {
		return columns, err
	}
	reported, err := ask(query, driverColumns)
	if err != nil {
		return nil, err
	}
	if len(reported) != len(columns) {
		return nil, phrase.Errorf("its columns changed while they were being read")
	}
	for i := range columns {
		columns[i].DriverTypeName = reported[i].TypeName
	}
	return columns, nil
}

// nameTypes asks the engine for any types that the driver did not report precisely.
func (e *Engine) nameTypes(ctx context.Context, query string, columns []dialect.Column) error {
	uses := make(map[string]int, len(columns))
	for _, c := range columns {
		uses[c.Name]++
	}
	var doubtful []*dialect.Column
	var names []*expr.Expr
	for i, c := range columns {
		name := expr.TypeName(expr.Column(c.Name, e.dialect().TypeOf(c)))
		// No rule can use a column whose name is repeated, and it would make the statement ambiguous.
		if _, err := e.Writer().SQL(name); err == nil && uses[c.Name] == 1 {
			doubtful = append(doubtful, &columns[i])
			names = append(names, name)
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	st, err := e.Planner.OnNulls(query, names)
	if err != nil {
		return err
	}
	return e.query(ctx, st, nil, false, func(rows *sql.Rows) error {
		return e.scanValues(rows, st, func(values []expect.Value) error {
			for i, name := range values {
				if !name.IsNull() {
					doubtful[i].Declared = name.String()
					doubtful[i].TypeName = strings.ToUpper(name.String())
				}
			}
			return nil
		})
	})
}

// declareNestedTypes asks the engine what is inside the nested types that the driver only named.
func (e *Engine) declareNestedTypes(ctx context.Context, r expr.Relation, columns []dialect.Column) error {
	isBare := func(c dialect.Column) bool { return slices.Contains([]string{"ARRAY", "MAP", "STRUCT"}, c.TypeName) }
	statement, err := e.Writer().Apply(dialect.OpDeclared, r.SQL)
	if err != nil || !slices.ContainsFunc(columns, isBare) {
		return nil
	}
	st := plan.Statement{SQL: statement, Purpose: dialect.PurposeDescribe}
	return e.query(ctx, st, nil, false, func(rows *sql.Rows) error {
		declared, err := describedColumns(rows)
		for _, d := range declared {
			isIt := func(c dialect.Column) bool { return c.Name == strings.TrimSpace(d.Name) && isBare(c) }
			if i := slices.IndexFunc(columns, isIt); i >= 0 {
				columns[i].Declared = strings.TrimSpace(d.Declared)
			}
		}
		return err
	})
}

func driverColumns(rows *sql.Rows) ([]dialect.Column, error) {
	types, err := rows.ColumnTypes()
	columns := make([]dialect.Column, len(types))
	for i, t := range types {
		precision, scale, _ := t.DecimalSize()
		columns[i] = dialect.Column{
			Name: t.Name(), TypeName: strings.ToUpper(t.DatabaseTypeName()), Declared: t.DatabaseTypeName(),
			Precision: int(precision), Scale: int(scale),
		}
	}
	return columns, err
}

func describedColumns(rows *sql.Rows) (columns []dialect.Column, err error) {
	err = scan(rows, func(cells []any) error {
		if len(cells) < 2 {
			return phrase.Errorf("the description of a table needs a name and a type for each column")
		}
		name, typeName := decode.Text(cells[0]), decode.Text(cells[1])
		columns = append(columns, dialect.Column{Name: name, TypeName: strings.ToUpper(typeName), Declared: typeName})
		return nil
	})
	return columns, err
}
