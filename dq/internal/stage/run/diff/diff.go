// Package diff compares the rows of two tables.
//
// In one database a statement does the work. Between two, each side is read in the order of its key
// and the two are merged. Rows travel as records, whose bytes compare as their values do, so the
// merge knows nothing of types or engines.
package diff

import (
	"context"
	"database/sql"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/expect"
)

// The places of the two sides in an array.
const (
	here  = 0
	there = 1
)

// Tables is what any comparison needs.
type Tables struct {
	Rule      string
	Sides     [2]Side // the suite's own, and the other
	Zone      *time.Location
	MaxGroups int
}

// Side is the rows of one table.
type Side struct {
	Engine measure.Engine
	Scope  measure.Scope
	Filter *expr.Expr
}

// Pair is a column of each side.
type Pair struct {
	Columns   [2]*expr.Expr
	Tolerance expect.Value // NULL for none; it applies to numbers only
}

// Statement is SQL, and the source on which it runs.
type Statement struct{ Source, SQL string }

// database is nil for a side that is Go values.
func (s Side) database() *run.Engine {
	db, _ := s.Engine.(*run.Engine)
	return db
}

func (s Side) writer() *expr.Writer { return s.database().Planner.Writer }

// errand is a statement with the side that runs it.
type errand struct {
	side Side
	plan.Statement
}

func explain(errands []errand) []Statement {
	statements := make([]Statement, len(errands))
	for i, e := range errands {
		statements[i] = Statement{e.side.Scope.Table.Source, e.SQL}
	}
	return statements
}

// check finds what the engines reject, without reading rows.
func (t Tables) check(ctx context.Context, errands []errand) error {
	for _, e := range errands {
		e.SQL, e.Purpose = e.SQL+" LIMIT 0", dialect.PurposeDescribe
		if err := t.values(ctx, e, func([]expect.Value) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// values runs a statement and calls each with every row. It is tried again only if it had given none.
func (t Tables) values(ctx context.Context, e errand, each func([]expect.Value) error) error {
	database := e.side.database()
	return database.Query(ctx, e.Statement, []string{t.Rule}, true, func(rows *sql.Rows) error {
		return database.ScanValues(rows, e.Statement, each)
	})
}

// inTurn runs work as one of the statements that may run at once. It takes a single place for both
// sides, since neither can go far without the other.
func (t Tables) inTurn(ctx context.Context, work func() measure.Result) measure.Result {
	for _, s := range t.Sides {
		if db := s.database(); db != nil {
			if db.Slots.Acquire(ctx, 1) != nil {
				return measure.Result{Err: cause.Ended(ctx)}
			}
			defer db.Slots.Release(1)
			break
		}
	}
	return work()
}
