package database

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/decode"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// List returns the names that an operation finds in a schema or a table, in the engine's order.
func (e *Engine) List(ctx context.Context, op dialect.Op, within string) (names []string, err error) {
	err = e.catalog(ctx, op, within, func(rows *sql.Rows) error {
		names = nil
		columns, _ := rows.Columns() // If this fails, scan returns the same error.
		at := max(slices.Index(columns, "tableName"), 0)
		schemaAt := slices.Index(columns, "tableSchema")
		return scan(rows, func(cells []any) error {
			name := e.text(cells[at]).String()
			if schemaAt >= 0 {
				name = qualified(e.text(cells[schemaAt]), name)
			}
			names = append(names, name)
			return nil
		})
	})
	return names, err
}

// catalog runs an operation on a schema or a table.
func (e *Engine) catalog(ctx context.Context, op dialect.Op, within string, read func(*sql.Rows) error) error {
	operands, err := nameOperands(e.Writer(), within)
	if err != nil {
		return err
	}
	statement, err := e.Writer().Apply(op, operands...)
	if err != nil {
		return err
	}
	return e.query(ctx, plan.Statement{SQL: statement, Purpose: dialect.PurposeDescribe}, nil, false, read)
}

func (e *Engine) text(cell any) expect.Value {
	return decode.Value(cell, dialect.Type{Kind: dialect.Text}, e.Zone)
}

// indexesOf returns a function that lists a table's indexes at its first call. After an error there are none,
// which makes a rule slower but does not change its result.
func (e *Engine) indexesOf(table expr.Relation) func(context.Context) []expr.Index {
	var once sync.Once
	var indexes []expr.Index
	return func(ctx context.Context) []expr.Index {
		once.Do(func() { indexes, _ = e.indexes(ctx, table) })
		return indexes
	}
}

func (e *Engine) indexes(ctx context.Context, table expr.Relation) (indexes []expr.Index, err error) {
	entries, err := e.entries(ctx, dialect.OpIndexes, table.SQL, 3)
	for i, part := range entries {
		if i == 0 || part[0] != entries[i-1][0] {
			indexes = append(indexes, nil)
		}
		last := &indexes[len(indexes)-1]
		*last = append(*last, expr.IndexedColumn{Name: part[1], Collation: part[2]})
	}
	return indexes, err
}

// qualified returns a table's name in the form that a suite accepts. The schema may be NULL.
func qualified(schema expect.Value, table string) string {
	if schema.IsNull() {
		return sqltext.WritePart(table)
	}
	return sqltext.WritePart(schema.String()) + "." + sqltext.WritePart(table)
}

// nameOperands returns the quoted name, followed by each of its parts as a literal.
func nameOperands(w *expr.Writer, name string) ([]string, error) {
	if name == "" {
		return nil, nil
	}
	parts, err := sqltext.ParseName(name, func(string) (string, error) {
		return "", phrase.Errorf("the name cannot contain a parameter here")
	})
	if err != nil {
		return nil, err
	}
	quoted, literals := make([]string, len(parts)), make([]string, len(parts))
	for i, part := range parts {
		if !part.Quoted && w.Features.LowerCaseNames {
			part.Name = canonical.Lower(part.Name)
		}
		if quoted[i], err = w.Name(part.Name); err != nil {
			return nil, err
		}
		if literals[i], err = w.SQL(expr.String(part.Name)); err != nil {
			return nil, err
		}
	}
	return append([]string{strings.Join(quoted, ".")}, literals...), nil
}
