package txgate

import (
	"context"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
)

// engine is everything that differs between the families of databases.
type engine interface {
	// fullName returns a name that is the same for every spelling of a table's name. The table need not exist.
	fullName(ctx context.Context, q querier, of *table) (string, error)
	// server is a query whose row tells one database from all others. Its first value is empty if it cannot.
	server() string
	// takeTurn waits until no other gate has one of the same locks. It begins the transaction, unless creating a
	// table would commit it.
	takeTurn(ctx context.Context, t *transaction) error
	// design describes a staging table for a target. The name needs no quotes.
	design(ctx context.Context, q querier, target *table, name string) (design, error)
	// cascades returns the query that readCascades needs, or "" if the engine has none.
	cascades(target *table) string
}

// design says how a staging table is made and used.
type design struct {
	name               string   // as SQL refers to it
	columns            []string // the names of the target's columns that it has
	written            []string // those that are published, which leaves out the generated ones
	rowID, rowIDAsText string
	onConflict         string // what an INSERT needs before its INTO
	overriding         string // what an INSERT needs before its SELECT
	// relatives are the other tables that share rows with the target, such as its partitions. Each is a schema and
	// a name.
	relatives [][]string
	// inserted is a query that shows whether the load inserts into the target itself. It has a row for each part of
	// the table, with a name, a number that grows with each insert, and a number that is 0 if the part is empty. It is
	// empty if the engine could tell only by reading the whole table.
	inserted string

	create           []string
	seal             []string // run after the load, so that the load sees only the target's columns
	dropBeforeCommit []string
	dropAfterwards   string
}

func (d *design) add(column string, isGenerated bool) {
	d.columns = append(d.columns, column)
	if !isGenerated {
		d.written = append(d.written, column)
	}
}

func addReasons(table string) string {
	return "ALTER TABLE " + table + " ADD COLUMN " + expr.Reasons + " TEXT"
}

// engineOf returns nil if the database has no family.
func engineOf(f dialect.Features) engine {
	return map[dialect.Family]engine{
		dialect.FamilyPostgreSQL: postgres{}, dialect.FamilyMySQL: mysql{},
		dialect.FamilySQLite: sqlite{}, dialect.FamilyDuckDB: duckdb{},
	}[f.EffectiveFamily()]
}
