// Package diff compares the rows of two tables.
//
// If both tables are in one database, a statement compares them. Otherwise each side is read in key order,
// and the two streams are merged. Rows are encoded as records, whose bytes sort in the same order as their
// values, so the merge does not depend on types or engines.
package diff

import (
	"cmp"
	"context"
	"time"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// The indexes of the two sides in an array.
const (
	here  = 0
	there = 1
)

var (
	integer = dialect.Type{Kind: dialect.Integer}
	boolean = dialect.Type{Kind: dialect.Boolean}
	text    = dialect.Type{Kind: dialect.Text}
)

// Tables contains the settings that every comparison needs.
type Tables struct {
	Rule      string
	Sides     [2]Side // the suite's own table, and the other
	Zone      *time.Location
	MaxGroups int
}

// Side is the rows of one table, with the way to read them.
type Side struct {
	measure.Side
	Conn   database.Conn  // nil for Go values
	Values measure.Engine // reads the rows if there is no Conn
}

func (s Side) writer() *expr.Writer { return s.Conn.Writer() }

// selectWhere starts a SELECT on those of the side's rows that also meet a condition.
func (s Side) selectWhere(condition *expr.Expr) *plan.Select {
	return plan.From(s.writer(), s.Scope, s.Filter, condition)
}

func ascending(e *expr.Expr) *expr.Expr { return expr.New(dialect.OpOrder, e.Type, "", e) }

// query is a statement with the side that runs it.
type query struct {
	side Side
	plan.Statement
}

func (s Side) query(selected *plan.Select, purpose dialect.Purpose) (query, error) {
	st, err := selected.Statement(purpose)
	return query{s, st}, err
}

func (t Tables) explain(queries []query) []measure.Statement {
	return lists.Map(queries, func(q query) measure.Statement {
		return measure.Statement{Source: q.side.Scope.Table.Source, SQL: q.SQL, Rules: []string{t.Rule}}
	})
}

// check finds what the engines reject, without reading rows.
func (t Tables) check(ctx context.Context, queries []query) error {
	for _, q := range queries {
		q.SQL = expr.Limit(q.side.writer().Dialect, q.SQL, 0)
		q.Purpose = dialect.PurposeDescribe
		if err := t.values(ctx, q, func([]expect.Value) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (t Tables) values(ctx context.Context, q query, each func([]expect.Value) error) error {
	return q.side.Conn.Values(ctx, q.Statement, t.Rule, each)
}

// inTurn runs work within the limit on concurrent statements. Both sides count as one statement, because each has
// to wait for the other.
func (t Tables) inTurn(ctx context.Context, work func() measure.Result) []measure.Result {
	if conn := cmp.Or(t.Sides[here].Conn, t.Sides[there].Conn); conn != nil {
		release, err := conn.Reserve(ctx)
		if err != nil {
			return []measure.Result{{Err: err}}
		}
		defer release()
	}
	return []measure.Result{work()}
}
