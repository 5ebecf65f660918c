package profile_test

import (
	"database/sql"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/dq/profile"
	"github.com/assay/assay/rules"
)

// database runs statements in a new database that does not enforce foreign keys.
func database(t *testing.T, statements string) *sql.DB {
	t.Helper()
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	db.SetMaxOpenConns(1)
	_, err = db.Exec("PRAGMA foreign_keys = OFF; " + statements)
	require.NoError(t, err, statements)
	return db
}

const keyedSales = `
	CREATE TABLE "Shops" (id INTEGER PRIMARY KEY);
	INSERT INTO "Shops" VALUES (1);
	CREATE TABLE sales (
		order_no INT, line INT, shop INT NOT NULL REFERENCES "Shops", depot INT REFERENCES "Shops" (id),
		buyer INT REFERENCES absent, slot INT, PRIMARY KEY (order_no, line), UNIQUE (shop, slot));`

// In these rows order_no happens to be unique, a few keys are NULL, a few shops are unknown, and so is every depot.
const brokenSales = `
	WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 50)
	INSERT INTO sales SELECT -i, iif(i > 1, -1, NULL), iif(i > 2, 1, -2), -9, NULL, NULL FROM n`

func TestADraftHasTheDeclaredKeys(t *testing.T) {
	db := database(t, keyedSales+brokenSales)
	source := dq.SQL(db, sqlite.Dialect())
	draft := profiled(t, source, profile.Options{}).Suggest()
	var got []string
	for _, s := range draft.Suggestions[1:] {
		got = append(got, string(s.Spec().Kind)+": "+s.Evidence)
	}
	assert.Equal(t, []string{
		"primary_key: 1 of 50 rows broke the declared primary key",
		"unique: 0 of 0 rows broke the declared unique key",
		"references: 50 of 50 rows broke the declared foreign key",
		"references: 2 of 50 rows broke the declared foreign key",
		"not_null: 0 of 50 rows were NULL",
		"not_null: 1 of 50 rows were NULL",
		"not_null: 0 of 50 rows broke the declared NOT NULL",
		"not_null: 0 of 50 rows were NULL",
	}, got)
	assert.Equal(t, []string{"shop", "slot"}, draft.Suggestions[2].Spec().Columns)
	assert.True(t, draft.Suggestions[3].Spec().Disabled)
	dqtest.RequirePass(t, source, draft.Suite())
	writtenAlike(t, draft, "")

	_, err := db.Exec("UPDATE sales SET shop = 7")
	require.NoError(t, err)
	dqtest.RequireFail(t, source, draft.Suite(), []string{draft.Suggestions[4].Spec().ID()})
}

func TestTheDraftOfAnEmptyTablePassesAndStillChecksLaterRows(t *testing.T) {
	db := database(t, keyedSales)
	source := dq.SQL(db, sqlite.Dialect())
	draft := profiled(t, source, profile.Options{}).Suggest()
	dqtest.RequirePass(t, source, draft.Suite())
	writtenAlike(t, draft, "")

	_, err := db.Exec("INSERT INTO sales (order_no, line, shop) VALUES (1, 1, 1), (1, 2, 1)")
	require.NoError(t, err)
	dqtest.RequirePass(t, source, draft.Suite())
	_, err = db.Exec("UPDATE sales SET line = NULL")
	require.NoError(t, err)
	dqtest.RequireFail(t, source, draft.Suite(), []string{rules.PrimaryKey("order_no", "line").Spec().ID()})
}

// otherCatalog is a dialect that answers every operation on the catalogue in the same way.
type otherCatalog struct {
	dialect.Dialect
	sql string
	err error
}

func (d otherCatalog) Render(o dialect.Operation) (string, error) {
	if slices.Contains([]dialect.Op{dialect.OpSchemas, dialect.OpColumns, dialect.OpComment, dialect.OpKeys}, o.Op) {
		return d.sql, d.err
	}
	return d.Dialect.Render(o)
}

func TestADialectNeedsNoCatalog(t *testing.T) {
	source := dq.SQL(database(t, keyedSales), otherCatalog{Dialect: sqlite.Dialect(), err: errors.ErrUnsupported})
	d, err := profile.Describe(t.Context(), source, "sales")
	require.NoError(t, err)
	assert.Equal(t, "int", d.Columns[0].Declared)
	assert.Empty(t, d.PrimaryKey)
	_, err = profile.Schemas(t.Context(), source)
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	exact := rules.Schema(nil).ExactType("line", "int")
	dqtest.RequirePass(t, source, dq.Suite{Table: "sales", Rules: []rules.Rule{exact}})
}

func TestACatalogThatFailsStopsADescriptionButNotAProfile(t *testing.T) {
	for statement, want := range map[string]string{"SELECT * FROM nowhere": "nowhere", "SELECT 1": "2 columns"} {
		source := dq.SQL(database(t, keyedSales), otherCatalog{Dialect: sqlite.Dialect(), sql: statement})
		_, err := profile.Describe(t.Context(), source, "sales")
		assert.ErrorContains(t, err, want)
		assert.Equal(t, []string{"row_count"}, ids(t, profiled(t, source, profile.Options{}).Suggest().Suite()))
	}
}

// columnsAsInPresto lists the columns of a table in the layout of Presto's SHOW COLUMNS.
type columnsAsInPresto struct{ dialect.Dialect }

func (d columnsAsInPresto) Render(o dialect.Operation) (string, error) {
	if o.Op == dialect.OpColumns {
		return "SELECT 'n', 'decimal(1,0)', 'partition key' AS Extra, 'a digit', 1", nil
	}
	return d.Dialect.Render(o)
}

func TestTheExtraOfAColumnIsNotItsComment(t *testing.T) {
	source := dq.SQL(database(t, "CREATE TABLE digits (n INT)"), columnsAsInPresto{sqlite.Dialect()})
	d, err := profile.Describe(t.Context(), source, "digits")
	require.NoError(t, err)
	assert.Equal(t, "a digit", d.Columns[0].Comment)
	assert.False(t, d.Columns[0].NotNull)
}
