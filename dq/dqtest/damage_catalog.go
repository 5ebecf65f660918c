package dqtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/internal/lists"
)

// layout is what the database's catalog says about a table.
type layout struct {
	identity []string // the expressions that tell its rows apart; empty if there are none
	computed []string // the generated columns, which no statement can set
	numbered []string // the columns that the database numbers, and that a copy of a row keeps
}

var errNotATable = errors.New("it is a view, or something else that does not store its own rows; " +
	"run the suite on a table")

func inspectSQLite(ctx context.Context, t *target) (l layout, err error) {
	name, schema, err := t.names()
	if err != nil {
		return l, err
	}
	// A name without a schema means a temporary table, if there is one.
	const find = "SELECT schema, type, wr FROM pragma_table_list(?) WHERE schema = coalesce(?, schema) COLLATE NOCASE" +
		" ORDER BY schema <> 'temp', schema <> 'main'"
	var home, kind, journal string
	var withoutRowID bool
	if err := t.db.QueryRowContext(ctx, find, name, schema).Scan(&home, &kind, &withoutRowID); err != nil {
		return l, err
	}
	if err := t.db.QueryRowContext(ctx, "PRAGMA "+quote(home)+".journal_mode").Scan(&journal); err != nil {
		return l, err
	}
	switch {
	case kind == "view":
		return l, errNotATable
	case journal == "off":
		return l, errors.New("its database cannot roll back, because journal_mode is off; use another mode")
	}
	const columns = "SELECT name FROM pragma_table_xinfo(?, ?) WHERE "
	l.identity = []string{"_rowid_"}
	if withoutRowID {
		key, err := t.list(ctx, columns+"pk > 0 ORDER BY pk", name, home)
		if err != nil {
			return l, err
		}
		l.identity = lists.Map(key, quote)
	}
	l.computed, err = t.list(ctx, columns+"hidden > 1", name, home)
	return l, err
}

func inspectPostgreSQL(ctx context.Context, t *target) (l layout, err error) {
	const isTable = "SELECT relkind IN ('r', 'p') FROM pg_catalog.pg_class WHERE oid = to_regclass($1)"
	var ok bool
	if err := t.db.QueryRowContext(ctx, isTable, t.table).Scan(&ok); err != nil {
		return l, err
	}
	if !ok {
		return l, errNotATable
	}
	l.identity = []string{"tableoid", "ctid"} // A ctid is unique only within one partition.
	const columns = "SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = to_regclass($1) AND "
	l.computed, err = t.list(ctx, columns+"attgenerated <> ''", t.table)
	if err != nil {
		return l, err
	}
	l.numbered, err = t.list(ctx, columns+"attidentity = 'a'", t.table)
	return l, err
}

func inspectMySQL(ctx context.Context, t *target) (l layout, err error) {
	name, schema, err := t.names()
	if err != nil {
		return l, err
	}
	// ask runs a query that ends with a condition on the table's schema and name. It keeps the first error.
	ask := func(query string) (values []string) {
		if err == nil {
			values, err = t.list(ctx, query, schema, name)
		}
		return values
	}
	const (
		isIt      = " table_schema = coalesce(?, database()) AND table_name = ?"
		tables    = " FROM information_schema.tables WHERE"
		columns   = "SELECT column_name FROM information_schema.columns WHERE"
		cannot    = " engine NOT IN (SELECT engine FROM information_schema.engines WHERE savepoints = 'YES') AND"
		triggered = " table_schema IN (SELECT trigger_schema FROM information_schema.triggers" +
			" WHERE event_object_schema = coalesce(?, database()) AND event_object_table = ?)"
	)
	engines := ask("SELECT engine" + tables + " engine IS NOT NULL AND" + isIt)
	unsafe := ask("SELECT engine" + tables + cannot + isIt)
	neighbours := ask("SELECT table_name" + tables + cannot + triggered)
	l.identity = lists.Map(ask(columns+" column_key = 'PRI' AND"+isIt+" ORDER BY ordinal_position"), quote)
	l.computed = ask(columns + " generation_expression <> '' AND" + isIt)
	// A larger value in such a column would raise the table's counter, and a rollback does not lower it again.
	l.numbered = ask(columns + " extra LIKE '%auto_increment%' AND" + isIt)
	switch {
	case err != nil:
		return l, err
	case len(engines) == 0:
		return l, errNotATable
	case len(unsafe) > 0:
		return l, fmt.Errorf("its storage engine %s cannot roll back; change the table to InnoDB", unsafe[0])
	case len(neighbours) > 0:
		return l, fmt.Errorf("its triggers might write to %s, which cannot roll back; change that table to InnoDB",
			neighbours[0])
	}
	return l, nil
}

// inspectDuckDB asks for the plans of updates, because DuckDB's catalog does not mark generated columns.
func inspectDuckDB(ctx context.Context, t *target) (l layout, err error) {
	if slices.ContainsFunc(t.columns, func(c targetColumn) bool { return strings.EqualFold(c.name, "rowid") }) {
		return l, errors.New("its column rowid hides the numbers of its rows; rename the column")
	}
	l.identity = []string{"rowid"}
	for _, c := range t.columns {
		switch _, err := t.db.ExecContext(ctx, "EXPLAIN UPDATE "+t.table+" SET "+c.quoted+" = NULL"); {
		case err == nil:
		case strings.Contains(err.Error(), "generated column"):
			l.computed = append(l.computed, c.name)
		case strings.Contains(err.Error(), "base table"):
			return l, errNotATable
		default:
			return l, err
		}
	}
	return l, nil
}
