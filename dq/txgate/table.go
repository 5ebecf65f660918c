package txgate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// table is the table or query of a suite.
type table struct {
	load.Target
	writer   *expr.Writer
	parts    []string // of its name, without quotes; none for a query
	fullName string   // the same for every spelling of its name
}

func (t *transaction) newTable(target load.Target) *table {
	tb := &table{Target: target, writer: t.writer, fullName: target.Written}
	if !target.IsQuery {
		parts, _ := sqltext.ParseName(sqltext.Escape(target.SQL), nil) // The name has no parameters left.
		tb.parts = lists.Map(parts, func(p sqltext.NamePart) string { return p.Name })
	}
	return tb
}

func (tb *table) lastPart() string { return tb.parts[len(tb.parts)-1] }

// quote and literal cannot fail, because a name that has been read has no NUL.
func (tb *table) quote(name string) string {
	quoted, _ := tb.writer.Name(name)
	return quoted
}

func (tb *table) literal(text string) string {
	literal, _ := tb.writer.SQL(expr.String(text))
	return literal
}

// beside returns a name, which needs no quotes, in the table's schema.
func (tb *table) beside(name string) string {
	schema := lists.Map(tb.parts[:max(len(tb.parts)-1, 0)], tb.quote)
	return strings.Join(append(schema, name), ".")
}

// identify finds the full name of a table.
func (t *transaction) identify(ctx context.Context, q querier, target load.Target) (tb *table, err error) {
	tb = t.newTable(target)
	if !target.IsQuery {
		tb.fullName, err = t.engine.fullName(ctx, q, tb)
	}
	if err != nil {
		return nil, phrase.Errorf("looking for %s: %w", target.Name, err)
	}
	return tb, nil
}

// findTables identifies the table of each suite, and lists each table once.
func (t *transaction) findTables(ctx context.Context, targets []load.Target) error {
	for _, target := range targets {
		if target.Otherwise != "" && !t.exists(ctx, target.SQL) {
			target.SQL = target.Otherwise
		}
		found, err := t.identify(ctx, t.tx.conn, target)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(t.tables, func(earlier *table) bool { return earlier.fullName == found.fullName })
		switch {
		case i < 0:
			t.tables = append(t.tables, found)
		case t.Policy().IsStaged && t.tables[i].Written != found.Written:
			return phrase.Errorf("the suites name one table as %s and as %s; use one spelling",
				t.tables[i].Written, found.Written)
		}
	}
	return nil
}

func (t *transaction) exists(ctx context.Context, table string) bool {
	return execAll(ctx, t.tx.conn, expr.Limit(t.writer.Dialect, "SELECT 1 FROM "+table, 0)) == nil
}

// address returns text that is equal for the same table on the same server, or "" if that cannot be known.
func (t *transaction) address(ctx context.Context, q querier, r expr.Relation) (string, error) {
	tb, err := t.identify(ctx, q, load.Target{Relation: r})
	if err != nil {
		return "", err
	}
	server, err := firstRow(ctx, q, t.engine.server())
	if err != nil || server[0] == "" {
		return "", err
	}
	return fmt.Sprintf("%q %s", server, tb.fullName), nil
}

// locateQuarantine returns the address of the quarantine table, if it has a pool of its own that could still lead
// to the load's database.
func (t *transaction) locateQuarantine(ctx context.Context, db load.Database) (string, error) {
	if t.settings.DivertTo == nil {
		return "", nil
	}
	q := hidden.Get(t.settings.DivertTo)
	t.keepsInside = q.Pool == db.Pool
	if t.keepsInside || q.Dialect.Features().EffectiveFamily() != t.features().EffectiveFamily() {
		return "", nil
	}
	address, err := t.address(ctx, q.Pool, q.Table)
	if err != nil {
		return "", phrase.Errorf("reaching the quarantine table: %w", cause.OutageIfDown(ctx, q.Pool, err))
	}
	return address, nil
}

// compareWithQuarantine finds whether the name of the quarantine table leads to the same table on the load's
// connection.
func (t *transaction) compareWithQuarantine(ctx context.Context, address string) error {
	if address == "" {
		return nil
	}
	own, err := t.address(ctx, t.tx.conn, hidden.Get(t.settings.DivertTo).Table)
	t.keepsInside = own == address
	return err
}
