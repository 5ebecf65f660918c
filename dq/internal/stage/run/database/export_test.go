package database

import (
	"context"
	"database/sql"

	"github.com/assay/assay/dq/internal/stage/plan"
)

// Query runs a statement and reads all of its rows.
func (e *Engine) Query(ctx context.Context, st plan.Statement, once bool) error {
	return e.query(ctx, st, nil, once, func(rows *sql.Rows) error {
		return scan(rows, func([]any) error { return nil })
	})
}
