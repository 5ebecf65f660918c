package txgate

import (
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/internal/lists"
)

type postgres struct{}

func (postgres) fullName(ctx context.Context, q querier, of *table) (string, error) {
	rows, err := texts(ctx, q, "SELECT nspname, relname FROM pg_catalog.pg_class c"+
		" JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass("+of.literal(of.SQL)+")")
	if len(rows) == 0 {
		return of.SQL, err
	}
	return strings.Join(lists.Map(rows[0], of.quote), "."), nil
}

func (postgres) server() string {
	return "SELECT CAST(extract(epoch FROM pg_postmaster_start_time()) AS text), current_database()"
}

// takeTurn takes locks of the transaction, which also work behind a pooler. But above READ COMMITTED, the
// statement that waits would fix what the transaction sees.
func (postgres) takeTurn(ctx context.Context, t *transaction) error {
	if err := t.start(); err != nil {
		return err
	}
	level, err := firstRow(ctx, t.tx, "SHOW transaction_isolation")
	if err != nil {
		return err
	}
	if strings.HasPrefix(level[0], "read ") {
		return t.startWith(ctx, lists.Map(t.lockKeys(), lock.Postgres)...)
	}
	return lockBeforeSnapshot(ctx, t)
}

// lockBeforeSnapshot waits for locks of the connection, begins again, and hands the locks to the new transaction.
// A chained transaction leaves a pooler no moment at which to change the connection.
func lockBeforeSnapshot(ctx context.Context, t *transaction) error {
	const again = "ROLLBACK AND CHAIN"
	keys := t.lockKeys()
	call := func(function string) []string {
		return lists.Map(keys, func(key string) string { return "SELECT " + function + "(" + lock.Number(key) + ")" })
	}
	unlock := call("pg_advisory_unlock")
	handOver := slices.Concat(call("pg_advisory_lock"), []string{again}, lists.Map(keys, lock.Postgres), unlock)
	err := execAll(ctx, t.tx, handOver...)
	if err == nil {
		return nil
	}
	released := execAll(ctx, t.tx, append([]string{again}, unlock...)...) == nil
	t.abandon()
	if conn := t.tx.conn; !released {
		for _, statement := range unlock {
			t.afterwards(func() { lock.Release(ctx, conn, statement) })
		}
	}
	return err
}

// design gives an identity column the target's own sequence, so that the rules see the values that are published.
func (postgres) design(ctx context.Context, q querier, target *table, name string) (design, error) {
	d := design{
		name: name, rowID: "ctid", rowIDAsText: "CAST(ctid AS text)", overriding: "OVERRIDING SYSTEM VALUE ",
		create: []string{"CREATE TEMPORARY TABLE " + name +
			" (LIKE " + target.SQL + " INCLUDING DEFAULTS INCLUDING GENERATED) ON COMMIT DROP"},
		seal: []string{addReasons(name), "ANALYZE " + name}, // Nothing else analyzes a temporary table.
		inserted: family(target) +
			" SELECT id, pg_stat_get_xact_tuples_inserted(id), coalesce(pg_relation_size(id), 0) FROM below",
	}
	table := target.literal(target.SQL)
	columns, err := texts(ctx, q, "SELECT attname, CAST(attgenerated AS text),"+
		" CASE WHEN attidentity <> '' THEN pg_get_serial_sequence("+table+", attname) END"+
		" FROM pg_catalog.pg_attribute WHERE attnum > 0 AND NOT attisdropped"+
		" AND attrelid = CAST("+table+" AS regclass) ORDER BY attnum")
	if err != nil {
		return d, err
	}
	var changes []string
	for _, column := range columns {
		name, generated, sequence := column[0], column[1], column[2]
		d.add(name, generated != "")
		changes = append(changes, "ALTER "+target.quote(name)+" DROP NOT NULL")
		if sequence != "" {
			changes = append(changes, "ALTER "+target.quote(name)+" SET DEFAULT nextval("+target.literal(sequence)+")")
		}
	}
	d.create = append(d.create, "ALTER TABLE "+name+" "+strings.Join(changes, ", "))
	d.relatives, err = texts(ctx, q, family(target)+" SELECT nspname, relname FROM pg_catalog.pg_class c"+
		" JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace"+
		" WHERE c.oid IN (TABLE above UNION TABLE below EXCEPT TABLE own)")
	return d, err
}

// family starts a query with three lists of tables: a table itself, and with it those above it and those below it.
func family(of *table) string {
	return "WITH RECURSIVE own (id) AS (SELECT CAST(CAST(" + of.literal(of.SQL) + " AS regclass) AS oid))," +
		" above AS (TABLE own UNION SELECT inhparent FROM pg_catalog.pg_inherits JOIN above ON inhrelid = id)," +
		" below AS (TABLE own UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN below ON inhparent = id)"
}

// cascades leaves out the copy of a key that each partition of its table has.
func (postgres) cascades(target *table) string {
	column := func(table, number string) string {
		return "(SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = " + table +
			" AND attnum = " + number + ")"
	}
	return family(target) + " SELECT conname, nspname, relname, " + column("conrelid", "conkey[i]") + ", " +
		column("confrelid", "confkey[i]") + ", CAST(conrelid IN (TABLE below) AS integer)" +
		" FROM pg_catalog.pg_constraint k JOIN pg_catalog.pg_class c ON c.oid = conrelid" +
		" JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace, generate_subscripts(conkey, 1) i" +
		" WHERE confdeltype IN ('c', 'n', 'd') AND confrelid IN (TABLE below) AND NOT EXISTS (SELECT" +
		" FROM pg_catalog.pg_constraint p WHERE p.oid = k.conparentid AND p.confrelid IN (TABLE below))" +
		" ORDER BY k.oid, i"
}
