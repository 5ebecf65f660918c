package database

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/decode"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/sqltext"
)

// List returns the names that an operation finds in a schema or a table, in the engine's order.
func (e *Engine) List(ctx context.Context, op dialect.Op, within string) (names []string, err error) {
	w := e.Writer()
	operands, err := nameOperands(w, within)
	if err != nil {
		return nil, err
	}
	statement, err := w.Apply(op, operands...)
	if err != nil {
		return nil, err
	}
	st := plan.Statement{SQL: statement, Purpose: dialect.PurposeDescribe}
	err = e.query(ctx, st, nil, false, func(rows *sql.Rows) error {
		names = nil
		columns, _ := rows.Columns() // If this fails, scan returns the same error.
		at := max(slices.Index(columns, "tableName"), 0)
		schemaAt := slices.Index(columns, "tableSchema")
		text := func(cell any) expect.Value { return decode.Value(cell, dialect.Type{Kind: dialect.Text}, e.Zone) }
		return scan(rows, func(cells []any) error {
			name := text(cells[at]).String()
			if schemaAt >= 0 {
				name = qualified(text(cells[schemaAt]), name)
			}
			names = append(names, name)
			return nil
		})
	})
	return names, err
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
		return "", errors.New("the name cannot contain a parameter here")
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
