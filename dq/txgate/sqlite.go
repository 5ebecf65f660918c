package txgate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/phrase"
)

type sqlite struct{}

func (sqlite) fullName(_ context.Context, _ querier, of *table) (string, error) {
	return strings.TrimPrefix(strings.ToLower(of.SQL), of.quote("main")+"."), nil
}

func (sqlite) server() string { return "SELECT file FROM pragma_database_list WHERE name = 'main'" }

// takeTurn takes the lock for writing, of which a database has only one. A direct load takes it with its own first
// write, and SQLite refuses that write if another came after the load's reads. So such a load is already safe.
func (sqlite) takeTurn(ctx context.Context, t *transaction) error {
	var locks []string
	for _, table := range t.tables {
		if !t.settings.isPlain() && !table.IsQuery {
			locks = append(locks, lock.SQLite(table.SQL))
		}
	}
	err := t.startWhenFree(ctx, locks...)
	if err != nil && !t.Policy().IsStaged && ctx.Err() == nil {
		// The suite checks a view, or the load creates its table.
		return t.start()
	}
	return err
}

// design leaves out generated columns, whose expressions SQLite does not list.
func (s sqlite) design(ctx context.Context, q querier, target *table, name string) (design, error) {
	d := design{
		name: name, rowID: "_rowid_", rowIDAsText: "_rowid_",
		seal: []string{addReasons(name)}, dropBeforeCommit: []string{"DROP TABLE " + name},
	}
	columns, err := texts(ctx, q, "SELECT name, type, dflt_value FROM pragma_table_info("+s.arguments(target)+")")
	if err != nil || len(columns) == 0 {
		return d, cmp.Or(err, phrase.Errorf("there is no such table"))
	}
	var definitions []string
	for _, column := range columns {
		name, typ, fallback := column[0], column[1], column[2]
		if strings.EqualFold(typ, "ANY") { // Outside a STRICT table, this would turn digits into a number.
			typ = ""
		}
		collation, err := s.collation(ctx, q, target, name)
		if err != nil {
			return d, err
		}
		d.add(name, false)
		definitions = append(definitions, withDefault(target.quote(name)+" "+typ+" COLLATE "+collation, fallback))
	}
	d.create = []string{
		"DROP TABLE IF EXISTS temp." + name,
		"CREATE TEMPORARY TABLE " + name + " (" + strings.Join(definitions, ", ") + ")",
	}
	// ON CONFLICT REPLACE would delete rows without counting them. OR ABORT is not used otherwise, because it also
	// overrides the clauses in triggers.
	replaces, err := s.isDeclared(ctx, q, target, "%conflict%replace%")
	if err != nil {
		return d, err
	}
	if replaces {
		d.onConflict = "OR ABORT "
	}
	canHaveTrigger, err := s.isDeclared(ctx, q, target, "CREATE TABLE%")
	if canHaveTrigger {
		s.watchInserts(&d, target)
	}
	return d, err
}

// isDeclared reports whether the statement that created a table is like a pattern.
func (sqlite) isDeclared(ctx context.Context, q querier, of *table, pattern string) (bool, error) {
	rows, err := texts(ctx, q, "SELECT name FROM "+of.beside("sqlite_master")+
		" WHERE name = "+of.literal(of.lastPart())+" COLLATE NOCASE AND sql LIKE "+of.literal(pattern))
	return len(rows) > 0, err
}

// watchInserts adds a trigger that only this connection has, and only while the load runs.
func (sqlite) watchInserts(d *design, target *table) {
	name := d.name + "_bypassed"
	drop := []string{"DROP TRIGGER IF EXISTS temp." + name, "DROP TABLE IF EXISTS temp." + name}
	d.create = slices.Concat(d.create, drop, []string{
		"CREATE TEMPORARY TABLE " + name + " (n)",
		"CREATE TEMPORARY TRIGGER " + name + " AFTER INSERT ON " + target.SQL +
			" BEGIN INSERT INTO " + name + " VALUES (1); END",
	})
	// If the load replaces the table, the trigger goes with the old one, and the new one looks like a new part.
	d.inserted = "SELECT (SELECT lower(tbl_name) FROM sqlite_temp_master WHERE type = 'trigger' AND name = " +
		target.literal(name) + "), count(*), EXISTS (SELECT 1 FROM " + target.SQL + ") FROM " + name
	d.seal = append(d.seal, drop...)
}

// arguments names a table for a pragma.
func (sqlite) arguments(of *table) string {
	if len(of.parts) == 1 {
		return of.literal(of.lastPart())
	}
	return of.literal(of.lastPart()) + ", " + of.literal(of.parts[0])
}

// collation tries how a column compares text, because SQLite does not list that.
func (sqlite) collation(ctx context.Context, q querier, of *table, column string) (string, error) {
	row, err := firstRow(ctx, q, "SELECT CASE x WHEN 'A' THEN 'NOCASE' WHEN 'a ' THEN 'RTRIM' ELSE 'BINARY' END"+
		" FROM (SELECT "+of.quote(column)+" AS x FROM "+of.SQL+" WHERE 0 UNION SELECT 'a')")
	if err != nil {
		return "", err
	}
	return row[0], nil
}

// cascades completes a key that names no columns with those of the primary key.
func (s sqlite) cascades(target *table) string {
	name, schema := target.literal(target.lastPart()), "'main'"
	if len(target.parts) > 1 {
		schema = target.literal(target.parts[0])
	}
	return "SELECT k.id, " + schema + `, t.name, k."from", coalesce(k."to", (SELECT name` +
		" FROM pragma_table_info(" + s.arguments(target) + ") WHERE pk = k.seq + 1))," +
		" t.name = " + name + " COLLATE NOCASE" +
		" FROM " + target.beside("sqlite_master") + " t, pragma_foreign_key_list(t.name, " + schema + ") k" +
		` WHERE t.type = 'table' AND k."table" = ` + name + " COLLATE NOCASE AND (SELECT * FROM pragma_foreign_keys)" +
		" AND k.on_delete IN ('CASCADE', 'SET NULL', 'SET DEFAULT') ORDER BY t.name, k.id, k.seq"
}

// withDefault adds a default as SQLite lists it, which is without the parentheses that an expression needs.
// In parentheses, text in double quotes would be a name.
func withDefault(definition, fallback string) string {
	switch {
	case fallback == "":
		return definition
	case fallback[0] == '"':
		return definition + " DEFAULT " + fallback
	}
	return definition + " DEFAULT (" + fallback + ")"
}
