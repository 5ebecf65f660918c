package database

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/internal/sqltype"
)

// entry is a row of the catalogue as text, in which NULL is empty.
type entry []string

// optional returns a cell that the dialect may leave out.
func (e entry) optional(i int) string {
	if i >= len(e) {
		return ""
	}
	return e[i]
}

// entries runs an operation on the catalogue, whose rows must have at least the given number of columns.
func (e *Engine) entries(ctx context.Context, op dialect.Op, within string, width int) (entries []entry, err error) {
	release, err := e.Reserve(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	err = e.catalog(ctx, op, sqltext.Escape(within), func(rows *sql.Rows) error {
		entries = nil
		names, err := rows.Columns()
		if err != nil {
			return err
		}
		hasExtra := op == dialect.OpColumns && len(names) > 3 && names[2] == "Extra"
		return scan(rows, func(cells []any) error {
			if hasExtra {
				cells = []any{cells[0], cells[1], cells[3]}
			}
			if len(cells) < width {
				return phrase.Errorf("the operation %s must return %d columns, not %d", op, width, len(cells))
			}
			entries = append(entries, lists.Map(cells, e.textOrEmpty))
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

func (e *Engine) textOrEmpty(cell any) string {
	if v := e.text(cell); !v.IsNull() {
		return v.String()
	}
	return ""
}

// writeName joins the parts of a name that are not empty, in the form that a suite accepts.
func writeName(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return sqltext.Escape(strings.Join(lists.Map(parts, sqltext.WritePart), "."))
}

// Schemas implements Conn.
func (e *Engine) Schemas(ctx context.Context) ([]string, error) {
	entries, err := e.entries(ctx, dialect.OpSchemas, "", 1)
	var names []string
	for _, schema := range entries {
		if !strings.EqualFold(schema[0], "information_schema") {
			names = append(names, writeName(schema.optional(1), schema[0]))
		}
	}
	return names, err
}

// Comment implements Conn.
func (e *Engine) Comment(ctx context.Context, table *expr.Table) (comment string, err error) {
	entries, err := e.entries(ctx, dialect.OpComment, table.SQL, 1)
	for _, property := range entries {
		switch name := strings.TrimSpace(property[0]); {
		case len(property) == 1:
			comment = property[0]
		case strings.EqualFold(name, "comment"):
			comment = strings.TrimSpace(property[1])
		case strings.HasPrefix(name, "#"): // The rows before a heading are columns, and one may be named comment.
			comment = ""
		}
	}
	return comment, err
}

// declarationsOf returns a function that reads how a table's columns are declared. It keeps the first answer, but
// not an error, which may be only the end of one caller's context.
func (e *Engine) declarationsOf(table *expr.Table) func(context.Context) ([]expr.Declaration, error) {
	var mu sync.Mutex
	var declared []expr.Declaration
	return func(ctx context.Context) (_ []expr.Declaration, err error) {
		mu.Lock()
		defer mu.Unlock()
		if declared == nil {
			declared, err = e.declarations(ctx, table)
		}
		return declared, err
	}
}

func (e *Engine) declarations(ctx context.Context, table *expr.Table) ([]expr.Declaration, error) {
	entries, err := e.entries(ctx, dialect.OpColumns, table.SQL, 2)
	isVisible := map[string]bool{}
	for _, c := range table.Columns {
		isVisible[c.Text] = true
	}
	var declared []expr.Declaration
	for _, column := range entries {
		d := expr.Declaration{
			Name: column[0], Type: sqltype.Fold(column[1]),
			Comment: strings.TrimRight(column.optional(2), " "), NotNull: column.optional(3) == "1",
		}
		if !isVisible[d.Name] {
			d.Name = strings.TrimRight(d.Name, " ") // Hive pads each cell with spaces.
		}
		switch {
		case isVisible[d.Name]:
		case strings.HasPrefix(d.Name, "#"): // Under a heading, DESCRIBE lists the partition columns again.
			return declared, nil
		case d.Type == "": // It is an empty row, or one more line of a comment.
			continue
		}
		declared = append(declared, d)
	}
	return declared, err
}
