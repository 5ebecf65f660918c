package txgate

import (
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/lists"
)

type duckdb struct{}

// fullName completes a name to three parts. The first of two parts is a database, or else a schema.
func (duckdb) fullName(ctx context.Context, q querier, of *table) (string, error) {
	row, err := firstRow(ctx, q, "SELECT current_database(), current_schema(), (SELECT max(database_name)"+
		" FROM duckdb_databases() WHERE lower(database_name) = lower("+of.literal(of.parts[0])+"))")
	if err != nil {
		return "", err
	}
	database, schema, isDatabase := row[0], row[1], row[2] != ""
	parts := of.parts
	switch {
	case len(parts) == 1:
		parts = []string{database, schema, parts[0]}
	case len(parts) == 2 && isDatabase:
		parts = []string{parts[0], "main", parts[1]}
	case len(parts) == 2:
		parts = []string{database, parts[0], parts[1]}
	}
	return strings.ToLower(strings.Join(lists.Map(parts, of.quote), ".")), nil
}

func (duckdb) server() string {
	return "SELECT path FROM duckdb_databases() WHERE database_name = current_database()"
}

// takeTurn puts each lock beside a table, because the transaction can write to only one attached database. For a
// query that database is not known, so it has a lock only if the gate names one.
func (duckdb) takeTurn(ctx context.Context, t *transaction) error {
	var views []string
	for _, table := range t.tables {
		if !table.IsQuery || t.settings.Lock != "" {
			views = append(views, table.beside("assay_gate_"+t.lockKey(table)))
		}
	}
	return t.startWhenFree(ctx, slices.Concat(lists.Map(lists.Distinct(views), lock.DuckDB)...)...)
}

// design uses an ordinary table, because the default of a temporary one cannot use the target's sequence. It is
// created and dropped in the transaction, so nobody else sees it. It leaves out generated columns.
func (duckdb) design(ctx context.Context, q querier, target *table, name string) (design, error) {
	name = target.beside(name)
	d := design{
		name: name, rowID: "rowid", rowIDAsText: "rowid",
		create: []string{"CREATE TABLE " + name + " AS SELECT * FROM " + target.SQL + " LIMIT 0"},
		seal:   []string{addReasons(name)}, dropBeforeCommit: []string{"DROP TABLE " + name},
		inserted: "SELECT 0, count(*), count(*) FROM " + target.SQL, // DuckDB counts without reading any column.
	}
	columns, err := texts(ctx, q, `SELECT column_name, "default" FROM (DESCRIBE `+target.SQL+")")
	for _, column := range columns {
		quoted, fallback := target.quote(column[0]), column[1]
		// The catalog does not say which columns are generated, but no value can be inserted into one.
		if execAll(ctx, q, "EXPLAIN INSERT INTO "+target.SQL+" ("+quoted+") VALUES (NULL)") != nil {
			d.create = append(d.create, "ALTER TABLE "+name+" DROP COLUMN "+quoted)
			continue
		}
		d.add(column[0], false)
		if fallback != "" {
			d.create = append(d.create, "ALTER TABLE "+name+" ALTER "+quoted+" SET DEFAULT "+fallback)
		}
	}
	return d, err
}

func (duckdb) cascades(*table) string { return "" }
