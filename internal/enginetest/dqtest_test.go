package enginetest_test

import (
	"database/sql"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// stoppedTest is a test whose failure can be read.
type stoppedTest struct {
	testing.TB
	failure string
}

func (s *stoppedTest) Fatalf(format string, args ...any) { s.Fatal(fmt.Sprintf(format, args...)) }

func (s *stoppedTest) Fatal(args ...any) {
	s.failure = fmt.Sprint(args...)
	runtime.Goexit()
}

func whyItStops(t *testing.T, test func(testing.TB)) string {
	s := &stoppedTest{TB: t}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(s)
	}()
	<-done
	return s.failure
}

// ownDatabase is a user's database, as package dqtest sees it.
type ownDatabase struct {
	db      *sql.DB
	family  dialect.Family
	fixture dqtest.Fixture
}

func TestUnitTestsOnTheUsersOwnDatabase(t *testing.T) {
	t.Parallel()
	for _, e := range append(historyEngines(), historyEngine{duckdb.Dialect(), enginetest.DuckDB}) {
		t.Run(e.name(), func(t *testing.T) {
			t.Parallel()
			db := e.create(t).DB
			db.SetMaxOpenConns(1) // A transaction that stayed open would then block the next statement.
			o := ownDatabase{db, e.dialect.Features().Family, dqtest.Fixture{Source: dq.SQL(db, e.dialect)}}
			t.Run("no key", o.withoutAKey)
			t.Run("constraints", o.withConstraints)
			t.Run("query", o.comparesAQuery)
			t.Run(string(o.family), map[dialect.Family]func(*testing.T){
				dialect.FamilySQLite: o.sqliteTables, dialect.FamilyPostgreSQL: o.postgresTables,
				dialect.FamilyMySQL: o.mysqlTables, dialect.FamilyDuckDB: o.duckdbTables,
			}[o.family])
		})
	}
}

// contents reads a query with the driver alone.
func (o ownDatabase) contents(t *testing.T, query string) (all []string) {
	rows, err := o.db.QueryContext(t.Context(), query)
	require.NoError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(t, err)
	for rows.Next() {
		row, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		require.NoError(t, rows.Scan(targets...))
		for _, v := range row {
			if text, ok := v.([]byte); ok {
				v = string(text)
			}
			all = append(all, fmt.Sprint(v))
		}
	}
	require.NoError(t, rows.Err())
	require.NotEmpty(t, all)
	return all
}

// unchanged returns a function that checks that a table still has the rows that it has now.
func (o ownDatabase) unchanged(t *testing.T, table string) func() {
	query := "SELECT * FROM " + table + " ORDER BY 1"
	before := o.contents(t, query)
	return func() { assert.Equal(t, before, o.contents(t, query), "the table changed") }
}

func (o ownDatabase) damage(t *testing.T, table string, list ...rules.Rule) dqtest.Coverage {
	defer o.unchanged(t, table)()
	return dqtest.Damage(t, o.fixture, dq.Suite{Table: table, Rules: list})
}

func (o ownDatabase) refusal(t *testing.T, table string) string {
	defer o.unchanged(t, table)()
	suite := dq.Suite{Table: table, Rules: []rules.Rule{rules.Unique("id")}}
	return whyItStops(t, func(t testing.TB) { dqtest.Damage(t, o.fixture, suite) })
}

// twentyRows returns a VALUES list. The format gets the numbers from 1 to 20.
func twentyRows(format string) string {
	rows := make([]string, 20)
	for i := range rows {
		rows[i] = fmt.Sprintf(format, i+1)
	}
	return " VALUES " + strings.Join(rows, ", ")
}

func (o ownDatabase) withoutAKey(t *testing.T) {
	execAll(t, o.db, "CREATE TABLE sales (id integer, shop_id integer, status varchar(20), amount double precision, day date)",
		"INSERT INTO sales"+twentyRows("(-%d, 1, 'old', 5, '2026-01-04')"),
		"INSERT INTO sales"+twentyRows("(%d, 1, 'paid', 5, '2026-01-05')"),
		"CREATE VIEW recent AS SELECT * FROM sales")
	defer o.unchanged(t, "sales")()
	suite := dq.Suite{Table: "sales", TimeColumn: "day", Timezone: "UTC", Rules: []rules.Rule{
		rules.RowCount().Expect(expect.Equal(20)).Named("count"),
		rules.In("status", "paid").Named("status"),
		rules.Positive("amount").Named("amount"),
		// Each of these fires only for the exact amount of damage.
		rules.RowCount().Expect(expect.NotEqual(22)).Named("2 more"),
		rules.RowCount().Expect(expect.NotEqual(10)).Named("10 fewer"),
		rules.Count("shop_id").Expect(expect.NotEqual(18)).Named("2 nulls"),
	}}
	assert.Equal(t, dqtest.Coverage{
		Caught: map[string][]string{
			"duplicates": {"count", "2 more"}, "lost_rows": {"count", "10 fewer"}, "nulls(shop_id)": {"2 nulls"},
			"garbage(status)": {"status"}, "too_low(amount)": {"amount"}, "nulls(day)": {"count", "2 nulls"}, "stale(day)": {"count"},
		},
		Uncaught: []string{"nulls(id)", "too_low(id)", "too_high(id)", "orphans(shop_id)", "nulls(status)", "nulls(amount)", "too_high(amount)"},
	}, dqtest.Damage(t, o.fixture, suite, dq.On("2026-01-05")))

	assert.Contains(t, o.refusal(t, "recent"), "recent: it is a view")

	// The clock belongs to the test, so it can panic or stop the test while the rows are damaged.
	for name, interrupt := range map[string]func(testing.TB){
		"panic": func(testing.TB) { panic("panic") },
		"fatal": func(t testing.TB) { t.Fatal("fatal") },
	} {
		assert.Equal(t, name, whyItStops(t, func(t testing.TB) {
			defer func() {
				if r := recover(); r != nil {
					t.Fatal(r)
				}
			}()
			runs := 0
			count := dq.ObserverFunc(func(e dq.Event) {
				if e.Kind == dq.EventRunFinished {
					runs++
				}
			})
			clock := func() time.Time {
				if runs == 2 { // The suite has run on the good rows and on the first damage.
					interrupt(t)
				}
				return time.Now()
			}
			dqtest.Damage(t, o.fixture, suite, dq.On("2026-01-05"), dq.WithClock(clock), dq.WithObserver(count))
		}))
		require.Zero(t, o.db.Stats().InUse)
	}
}

func (o ownDatabase) withConstraints(t *testing.T) {
	if o.family == dialect.FamilySQLite {
		execAll(t, o.db, "PRAGMA foreign_keys = on")
	}
	generated := "STORED"
	if o.family == dialect.FamilyDuckDB {
		generated = "VIRTUAL"
	}
	execAll(t, o.db, "CREATE TABLE shops (id integer PRIMARY KEY)", "INSERT INTO shops VALUES (1), (127)",
		`CREATE TABLE items (id integer PRIMARY KEY, shop_id integer, maker_id smallint NOT NULL, code varchar(3) UNIQUE,
			units smallint CHECK (units >= 0), twice integer GENERATED ALWAYS AS (units * 2) `+generated+`,
			FOREIGN KEY (shop_id) REFERENCES shops (id))`,
		"INSERT INTO items (id, shop_id, maker_id, code, units)"+twentyRows("(%[1]d, 1, 1, 'c%[1]d', 4)"))
	want := dqtest.Coverage{
		Caught:    map[string][]string{"lost_rows": {"gaps"}, "too_low(id)": {"gaps"}, "too_high(id)": {"gaps"}},
		Uncaught:  []string{"nulls(shop_id)", "orphans(maker_id)", "nulls(code)", "garbage(code)", "nulls(units)"},
		Prevented: []string{"duplicates", "nulls(id)", "orphans(shop_id)", "nulls(maker_id)", "too_low(units)"},
	}
	if o.family == dialect.FamilySQLite { // Its smallint holds any integer.
		want.Uncaught = append(want.Uncaught, "too_high(units)")
	} else {
		want.Prevented = append(want.Prevented, "too_high(units)")
	}
	assert.Equal(t, want, o.damage(t, "items", rules.NoGaps("id").Named("gaps")))
	assert.Contains(t, o.damage(t, "shops", rules.Unique("id")).Prevented, "lost_rows")
}

func (o ownDatabase) comparesAQuery(t *testing.T) {
	type total struct {
		Name   *string
		Amount float64
		Day    time.Time
	}
	execAll(t, o.db, "CREATE TABLE totals (name varchar(9), amount decimal(8, 2), day date)",
		"INSERT INTO totals VALUES ('ann', 1.10, '2026-01-05'), (NULL, 2, '2026-01-05'), (NULL, 2, '2026-01-05')")
	day := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	failure := func(want []total, key ...string) string {
		return whyItStops(t, func(t testing.TB) { dqtest.RequireQuery(t, o.fixture.Source, "SELECT * FROM totals", want, key...) })
	}
	assert.Empty(t, failure([]total{{nil, 2, day}, {new("ann"), 1.1, day}, {nil, 2, day}}))
	assert.Contains(t, failure([]total{{nil, 2, day}, {new("ann"), 1.1, day}}), "the rows differ: 1 unexpected\n")
	assert.Contains(t, failure([]total{{nil, 2, day}, {new("Ann"), 1.1, day}, {nil, 2, day}}), "1 missing, 1 unexpected\n")
	assert.Equal(t, "the rows differ: 1 changed\nROW      name   amount\nchanged  \"ann\"  1.1 (want 1.11)",
		failure([]total{{nil, 2, day}, {new("ann"), 1.11, day}, {nil, 2, day}}, "name"))
}

func (o ownDatabase) sqliteTables(t *testing.T) {
	execAll(t, o.db, "CREATE TABLE pairs (id integer, side text, PRIMARY KEY (side, id)) WITHOUT ROWID, STRICT",
		"INSERT INTO pairs"+twentyRows("(%d, 'left')"))
	coverage := o.damage(t, "pairs", rules.NoGaps("id").Named("gaps"))
	assert.Equal(t, []string{"gaps"}, coverage.Caught["lost_rows"])
	assert.Equal(t, []string{"duplicates", "nulls(id)", "nulls(side)"}, coverage.Prevented)
}

func (o ownDatabase) postgresTables(t *testing.T) {
	execAll(t, o.db, "CREATE TYPE mood AS ENUM ('good')", `CREATE SCHEMA "Shop"`,
		`CREATE TABLE "Shop"."Log" (id integer GENERATED ALWAYS AS IDENTITY, part integer, user_id uuid, mood mood, fee money,
			at timestamptz, doc json, shop_id integer REFERENCES shops DEFERRABLE INITIALLY DEFERRED) PARTITION BY LIST (part)`,
		`CREATE TABLE log1 PARTITION OF "Shop"."Log" FOR VALUES IN (1)`, `CREATE TABLE log2 PARTITION OF "Shop"."Log" DEFAULT`,
		`INSERT INTO "Shop"."Log" (part, user_id, mood, fee, at, doc, shop_id)`+twentyRows("(%d, md5(random()::text)::uuid, 'good', 1, now(), '{}', 1)"))
	coverage := o.damage(t, `"Shop"."Log"`, rules.RowCount().Expect(expect.NotEqual(22)), rules.Positive("fee"))
	assert.Equal(t, map[string][]string{"duplicates": {"row_count"}, "too_low(fee)": {"positive(fee)"}}, coverage.Caught)
	assert.Equal(t, []string{"garbage(mood)", "orphans(shop_id)"}, coverage.Prevented)
	assert.Subset(t, coverage.Uncaught, []string{"orphans(user_id)", "stale(at)"})

	if _, isPgx := o.db.Driver().(*stdlib.Driver); !isPgx {
		return // lib/pq begins with READ WRITE, whatever the default is.
	}
	execAll(t, o.db, "SET default_transaction_read_only = on")
	assert.Contains(t, o.refusal(t, "shops"), "read-only transaction", "only an error about values means prevented")
}

func (o ownDatabase) mysqlTables(t *testing.T) {
	execAll(t, o.db, "CREATE TABLE counted (id integer AUTO_INCREMENT PRIMARY KEY, mood enum('good'), doc json, n int unsigned, at datetime)",
		"INSERT INTO counted VALUES (1, 'good', '{}', 1, now())")
	assert.Equal(t, []string{"duplicates", "garbage(mood)", "garbage(doc)", "too_low(n)"}, o.damage(t, "counted", rules.Unique("id")).Prevented)
	execAll(t, o.db, "INSERT INTO counted (n) VALUES (2)")
	assert.Equal(t, "2", o.contents(t, "SELECT max(id) FROM counted")[0], "the counter moved")

	storages := []string{"MyISAM", "MEMORY"}
	if strings.Contains(o.contents(t, "SELECT version()")[0], "MariaDB") {
		storages = append(storages, "Aria")
	}
	schema := o.contents(t, "SELECT database()")[0]
	for _, storage := range storages {
		table := schema + ".in_" + strings.ToLower(storage)
		execAll(t, o.db, "CREATE TABLE "+table+" (id integer) ENGINE="+storage, "INSERT INTO "+table+" VALUES (1)")
		assert.Contains(t, o.refusal(t, table), "its storage engine "+storage+" cannot roll back")
	}
	execAll(t, o.db, "CREATE TRIGGER audit AFTER DELETE ON counted FOR EACH ROW INSERT INTO in_myisam VALUES (OLD.id)")
	defer o.unchanged(t, "in_myisam")()
	assert.Contains(t, o.refusal(t, "counted"), "its triggers might write to in_")
}

func (o ownDatabase) duckdbTables(t *testing.T) {
	execAll(t, o.db, "CREATE TABLE zips (zip text, user_id uuid, mood enum('good'), fee decimal(18, 2), seen timestamptz)",
		"INSERT INTO zips VALUES ('123', uuid(), 'good', 1, now())")
	// The first rule fails on garbage with an error, which aborts the transaction before the second has run.
	coverage := o.damage(t, "zips",
		rules.SQLRows("SELECT * FROM zips WHERE CAST(zip AS integer) < 0").Named("cast"),
		rules.Satisfies("CAST(zip AS integer) > 0").Named("merged cast"), rules.In("zip", "123").Named("known"))
	assert.Equal(t, []string{"known"}, coverage.Caught["garbage(zip)"])
	assert.Equal(t, []string{"garbage(mood)"}, coverage.Prevented)
}
