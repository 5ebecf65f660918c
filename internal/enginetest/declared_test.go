package enginetest_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/hive"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/dq/profile"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// declaring is an engine, with what it can declare.
type declaring struct {
	open    func(testing.TB) enginetest.Database
	dialect dialect.Dialect
	schema  string // if it is not the database's name
	suffix  string // of CREATE TABLE
	hasKeys bool   // and transactions

	commented string // creates the table notes, if the usual statement does not
	want      string // the description of its columns
}

func sqliteDatabase(t testing.TB) enginetest.Database {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return enginetest.Database{DB: db, Name: "main"}
}

const (
	plainNotes = "CREATE TABLE notes (id INT NOT NULL, amount DECIMAL(12,2), comment VARCHAR(20), seen TIMESTAMP(3))"
	commentOn  = "; COMMENT ON TABLE notes IS 'Notes 表'; COMMENT ON COLUMN notes.amount IS 'In 元'"
	inlineNote = "CREATE TABLE notes (id INT NOT NULL, amount DECIMAL(12,2) COMMENT 'In 元', comment VARCHAR(20)," +
		" seen TIMESTAMP(3)) COMMENT 'Notes 表'"
)

var declaringEngines = map[string]declaring{
	"SQLite": {
		open: sqliteDatabase, dialect: sqlite.Dialect(), hasKeys: true, commented: plainNotes,
		want: "int!; decimal(12,2); varchar(20); timestamp(3)",
	},
	"PostgreSQL": {
		open: enginetest.Postgres, dialect: postgres.Dialect(), schema: "public", hasKeys: true,
		commented: plainNotes + commentOn,
		want:      "integer!; numeric(12,2) In 元; character varying(20); timestamp(3) without time zone",
	},
	"MySQL": {
		open: enginetest.MySQL, dialect: mysql.Dialect(), hasKeys: true,
		want: "int!; decimal(12,2) In 元; varchar(20); timestamp(3)",
	},
	"MariaDB": {
		open: enginetest.MariaDB, dialect: mysql.MariaDB(), hasKeys: true,
		want: "int(11)!; decimal(12,2) In 元; varchar(20); timestamp(3)",
	},
	"DuckDB": {
		open: enginetest.DuckDB, dialect: duckdb.Dialect(), schema: "main", hasKeys: true,
		commented: plainNotes + commentOn, want: "integer!; decimal(12,2) In 元; varchar; timestamp_ms",
	},
	"ClickHouse": {
		open: enginetest.ClickHouse, dialect: clickhouse.Dialect(), suffix: " ENGINE = Memory",
		commented: "CREATE TABLE notes (id Int32, amount Nullable(Decimal(12,2)) COMMENT 'In 元'," +
			" comment LowCardinality(Nullable(String)), seen DateTime64(3, 'UTC'))" +
			" ENGINE = MergeTree ORDER BY id COMMENT 'Notes 表'",
		want: "int32!; nullable(decimal(12, 2)) In 元; lowcardinality(nullable(string)); datetime64(3, 'UTC')!",
	},
	"Trino": { // The memory connector has no NOT NULL.
		open: enginetest.Trino, dialect: trino.Dialect(), commented: strings.Replace(inlineNote, " NOT NULL", "", 1),
		want: "integer; decimal(12,2) In 元; varchar(20); timestamp(3)",
	},
	"Presto": { // The memory connector keeps no comments.
		open: enginetest.Presto, dialect: trino.Presto(),
		commented: "CREATE TABLE notes (id INT, amount DECIMAL(12,2), comment VARCHAR(20), seen TIMESTAMP)",
		want:      "integer; decimal(12,2); varchar(20); timestamp",
	},
	"Spark": {
		open: enginetest.Spark, dialect: spark.Dialect(), suffix: " USING parquet",
		commented: "CREATE TABLE notes (id INT, amount DECIMAL(12,2) COMMENT 'In 元', comment VARCHAR(20)," +
			" seen DATE) USING parquet PARTITIONED BY (seen) COMMENT 'Notes 表'",
		want: "int; decimal(12,2) In 元; varchar(20); date",
	},
	"Hive": {
		open: enginetest.Hive, dialect: hive.Dialect(),
		commented: "CREATE TABLE notes (id INT, amount DECIMAL(12,2) COMMENT 'In yuan', comment VARCHAR(20))" +
			" COMMENT 'Notes' PARTITIONED BY (seen DATE)",
		want: "int; decimal(12,2) In yuan; varchar(20); date",
	},
}

// onDeclaringEngines runs a test on a pool of one connection.
func onDeclaringEngines(t *testing.T, test func(t *testing.T, e declaring, d enginetest.Database)) {
	for name, e := range declaringEngines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := e.open(t)
			d.DB.SetMaxOpenConns(1)
			e.schema = cmp.Or(e.schema, d.Name)
			test(t, e, d)
		})
	}
}

func (e declaring) is(name string) bool { return e.dialect.Features().Name == name }

func (e declaring) quote(t *testing.T, name string) string {
	quoted, err := e.dialect.Render(dialect.Operation{Op: dialect.OpName, Text: name})
	require.NoError(t, err)
	return quoted
}

func described(t *testing.T, source dq.Source, table string) *profile.Description {
	t.Helper()
	d, err := profile.Describe(t.Context(), source, table)
	require.NoError(t, err)
	return d
}

func TestDeclaredColumnsAndComments(t *testing.T) {
	t.Parallel()
	onDeclaringEngines(t, func(t *testing.T, e declaring, d enginetest.Database) {
		create, view := cmp.Or(e.commented, inlineNote), "Some 'Notes'"
		if e.is("Spark") || e.is("Hive") { // Their names have only letters, digits and underscores.
			view = "Some_Notes"
		}
		execAll(t, d.DB, strings.Split(create, "; ")...)
		execAll(t, d.DB, "CREATE VIEW "+e.quote(t, view)+" AS SELECT amount, comment FROM notes")
		source := dq.SQL(d.DB, e.dialect)

		schemas, err := profile.Schemas(t.Context(), source)
		require.NoError(t, err)
		assert.Contains(t, schemas, e.schema)
		assert.NotContains(t, schemas, "information_schema")

		for _, prefix := range []string{"", e.schema + ".", `"` + e.schema + `".`} {
			table := described(t, source, prefix+"notes")
			var columns []string
			for _, c := range table.Columns {
				mark := map[bool]string{true: "!"}[c.NotNull]
				columns = append(columns, strings.TrimSpace(c.Declared+mark+" "+c.Comment))
			}
			assert.Equal(t, e.want, strings.Join(columns, "; "))
			assert.Equal(t, dialect.Decimal, table.Columns[1].Type.Kind)
			noComments := e.is("SQLite") || e.is("Presto")
			assert.Equal(t, noComments, table.Comment == "")
			assert.True(t, noComments || strings.Contains(create, "'"+table.Comment+"'"), table.Comment)
			assert.Empty(t, table.PrimaryKey)

			ofView := described(t, source, prefix+`"`+view+`"`)
			require.Len(t, ofView.Columns, 2)
			assert.Equal(t, table.Columns[1].Declared, ofView.Columns[0].Declared)
			assert.Empty(t, ofView.Comment)
		}
		_, err = profile.Describe(t.Context(), source, "absent")
		assert.Error(t, err)

		p, err := profile.Table(t.Context(), source, "notes", profile.Options{})
		require.NoError(t, err)
		dqtest.RequirePass(t, source, p.Suggest().Suite())

		execAll(t, d.DB, "CREATE TABLE few (n INT)"+e.suffix, "INSERT INTO few VALUES (1), (2), (3), (4)")
		rows, err := profile.Preview(t.Context(), source, e.schema+".few", profile.Options{Where: "n > 1", Preview: 2})
		require.NoError(t, err)
		require.Len(t, rows, 2)
		assert.Contains(t, []string{"2", "3", "4"}, rows[0].Value("n").String())
	})
}

func TestDeclaredKeys(t *testing.T) {
	t.Parallel()
	onDeclaringEngines(t, func(t *testing.T, e declaring, d enginetest.Database) {
		if !e.hasKeys {
			t.Skip("the engine has no keys")
		}
		orders, slot := e.quote(t, "All Orders"), e.quote(t, "The Slot")
		execAll(t, d.DB,
			"CREATE TABLE "+orders+" (a INT, b INT, PRIMARY KEY (b, a))",
			"CREATE TABLE items (line INT, order_no INT, shop INT, "+slot+" INT, code VARCHAR(9), tag VARCHAR(9),"+
				" PRIMARY KEY (order_no, line), UNIQUE (code),"+
				" FOREIGN KEY (shop, order_no) REFERENCES "+orders+" (b, a))",
			"CREATE UNIQUE INDEX by_slot ON items ("+slot+", shop)", "CREATE UNIQUE INDEX again ON items (code)",
			"CREATE INDEX by_tag ON items (tag)",
			"INSERT INTO "+orders+" VALUES (1, 5)",
			"INSERT INTO items VALUES (1, 1, 5, NULL, NULL, 'a'), (2, 1, 5, NULL, NULL, 'b')")
		if !e.is("MariaDB") {
			execAll(t, d.DB, "CREATE UNIQUE INDEX computed ON items (shop, (lower(tag)))")
		}
		if e.is("PostgreSQL") || e.is("SQLite") {
			execAll(t, d.DB, "CREATE UNIQUE INDEX some_rows ON items (tag) WHERE line > 1")
		}
		tx, err := d.DB.BeginTx(t.Context(), nil)
		require.NoError(t, err)
		defer func() { assert.NoError(t, tx.Rollback()) }()
		source := dq.SQL(tx, e.dialect)

		for _, prefix := range []string{"", e.schema + "."} {
			items := described(t, source, prefix+"items")
			assert.Equal(t, []string{"order_no", "line"}, items.PrimaryKey)
			assert.Equal(t, [][]string{{"The Slot", "shop"}, {"code"}}, items.UniqueKeys)
			assert.Equal(t, []profile.ForeignKey{{
				Columns: []string{"shop", "order_no"},
				To:      rules.Target{Table: prefix + `"All Orders"`, Columns: []string{"b", "a"}},
			}}, items.ForeignKeys)
			assert.Empty(t, described(t, source, items.ForeignKeys[0].To.Table).ForeignKeys)

			p, err := profile.Table(t.Context(), source, prefix+"items", profile.Options{})
			require.NoError(t, err)
			assert.Equal(t, "row_count primary_key unique unique references", suggestedKinds(p))
			dqtest.RequirePass(t, source, p.Suggest().Suite())
		}
	})
}

func suggestedKinds(p *profile.Profile) string {
	var kinds []string
	for _, s := range p.Suggest().Suggestions {
		kinds = append(kinds, string(s.Spec().Kind))
	}
	return strings.Join(kinds, " ")
}

func TestDeclaredKeyOfClickHouseIsNotUnique(t *testing.T) {
	t.Parallel()
	db := enginetest.ClickHouse(t).DB
	execAll(t, db, "CREATE TABLE items (order_no Int32, line Int32) ENGINE = MergeTree PRIMARY KEY (order_no, line)",
		"INSERT INTO items SELECT number, 1 FROM numbers(50)")
	source := dq.SQL(db, clickhouse.Dialect())
	assert.Empty(t, described(t, source, "items").PrimaryKey)
	p, err := profile.Table(t.Context(), source, "items", profile.Options{})
	require.NoError(t, err)
	assert.Equal(t, "row_count not_null between not_null between", suggestedKinds(p))
}

func TestDeclaredKeysOfPartitionsInPostgreSQL(t *testing.T) {
	t.Parallel()
	db := enginetest.Postgres(t).DB
	execAll(t, db, `CREATE SCHEMA "Far"`, `CREATE TABLE "Far".shops (id INT PRIMARY KEY) PARTITION BY RANGE (id)`,
		`CREATE TABLE low PARTITION OF "Far".shops DEFAULT`,
		`CREATE TABLE items (id INT, shop INT REFERENCES "Far".shops, UNIQUE (id) INCLUDE (shop))`)
	items := described(t, dq.SQL(db, postgres.Dialect()), "ITEMS")
	assert.Equal(t, [][]string{{"id"}}, items.UniqueKeys)
	require.Len(t, items.ForeignKeys, 1)
	assert.Equal(t, `"Far".shops`, items.ForeignKeys[0].To.Table)
}

func TestDeclaredNamesOfAnotherDatabaseInDuckDB(t *testing.T) {
	t.Parallel()
	db := enginetest.DuckDB(t).DB
	execAll(t, db, "ATTACH ':memory:' AS far", "CREATE TABLE items (near INT PRIMARY KEY)",
		"CREATE TABLE far.shops (id INT PRIMARY KEY)",
		"USE far; CREATE TABLE items (id INT PRIMARY KEY, shop INT REFERENCES shops (id)); USE memory")
	source := dq.SQL(db, duckdb.Dialect())
	schemas, err := profile.Schemas(t.Context(), source)
	require.NoError(t, err)
	assert.Equal(t, []string{"far.main", "main"}, schemas)
	assert.Equal(t, []string{"near"}, described(t, source, "ITEMS").PrimaryKey)
	for _, name := range []string{"far.items", "FAR.main.items"} {
		items := described(t, source, name)
		assert.Equal(t, []string{"id"}, items.PrimaryKey)
		require.Len(t, items.ForeignKeys, 1)
		assert.Equal(t, "far.main.shops", items.ForeignKeys[0].To.Table)
	}
}
