package dqtest_test

import (
	"database/sql"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func amounts[T any](values ...T) dqtest.Table {
	rows := make([]struct{ Amount T }, len(values))
	for i, v := range values {
		rows[i].Amount = v
	}
	return dqtest.Rows("orders", rows)
}

func answer(t *testing.T, db *sql.DB, query string, args ...any) (text string) {
	t.Helper()
	require.NoError(t, db.QueryRowContext(t.Context(), query, args...).Scan(&text), query)
	return text
}

func TestFloatsAndDecimalsDivideAsFractions(t *testing.T) {
	d := decimal.RequireFromString
	asNumber := map[string]rules.ColumnType{"Amount": rules.TypeNumber}
	for name, table := range map[string]dqtest.Table{
		"floats":           amounts(10.0, 15.0),
		"singles":          amounts[float32](10, 15),
		"a large float":    amounts(10.0, 15.0, 1.2345678901e18),
		"pointers":         amounts(new(10.0), new(15.0), nil),
		"decimals":         amounts(d("10"), d("15.00")),
		"a large decimal":  amounts(d("10"), d("15.00"), d("9007199254740993")),
		"declared":         amounts(10, 15).Types(asNumber),
		"declared text":    amounts("10", "15", "9007199254740993").Types(asNumber),
		"varying":          amounts[any](10, 15.0, nil),
		"varying decimals": amounts[any](10, d("15"), d("100.5")),
		"maps":             dqtest.Rows("orders", records{{"amount": 10.0}, {"amount": 15.0}}),
		"CSV":              csvOf(t, "amount\n10\n15.0\n"),
		"a large cell":     csvOf(t, "amount\n10\n15.0\n9007199254740993\n"),
	} {
		db := dqtest.Load(t, table).DB
		assert.Equal(t, "12.5", answer(t, db, "SELECT sum(amount) / count(*) FROM orders WHERE amount < 20"), name)
		assert.Equal(t, "7.5", answer(t, db, "SELECT amount / 2 FROM orders WHERE amount = 15"), name)
	}
	for _, table := range []dqtest.Table{amounts(15), amounts[any](15), csvOf(t, "amount\n15\n")} {
		assert.Equal(t, "7", answer(t, dqtest.Load(t, table).DB, "SELECT amount / 2 FROM orders"))
	}

	db := dqtest.Load(t, amounts[float64]()).DB
	_, err := db.ExecContext(t.Context(), "INSERT INTO orders VALUES (15), (?); CREATE TABLE copied AS SELECT * FROM orders", d("15"))
	require.NoError(t, err)
	assert.Equal(t, "15", answer(t, db, "SELECT sum(amount / 2) FROM copied"))
}

func TestLargeWholeNumbersKeepTheirDigits(t *testing.T) {
	large, small := decimal.RequireFromString("-9007199254740993"), decimal.RequireFromString("2.5")
	type row struct{ Amount decimal.Decimal }
	rows := []row{{large}, {small}}
	for name, table := range map[string]dqtest.Table{
		"orders":         csvOf(t, "amount\n-9007199254740993.0\n2.5\n"),
		"sales.`my 'o'`": dqtest.Rows("sales.`my 'o'`", rows),
		"other":          dqtest.Rows("other", rows),
	} {
		fixture := dqtest.Load(t, table)
		if name != "sales.`my 'o'`" {
			fixture.DB.SetMaxIdleConns(0) // A new connection must see the same table.
		}
		dqtest.RequireQuery(t, fixture.Source, "SELECT * FROM "+name, rows)
		for _, v := range []decimal.Decimal{large, small} { // A driver gets a decimal as text.
			assert.Equal(t, v.String(), answer(t, fixture.DB, "SELECT amount FROM "+name+" WHERE amount = ?", v))
		}
		assert.Equal(t, "ok", answer(t, fixture.DB, "PRAGMA integrity_check"))
	}
}

func TestRulesReadAFixturesNumbersAsNumeric(t *testing.T) {
	suite := orders(
		rules.Sum("amount"), rules.Min("amount"), rules.Max("amount"), rules.Median("amount"), rules.Avg("amount"),
		rules.DistinctCount("amount"), rules.Unique("amount"), rules.In("amount", 10, 2.5), rules.Between("amount", 11, 20),
		rules.RowCount().GroupBy("amount").Expect(expect.Equal(1)), rules.MaxLength("amount"), rules.NoGaps("amount"),
		rules.References("amount").To("orders", "amount"), rules.Satisfies("amount > 10"),
		rules.Schema(map[string]rules.ColumnType{"amount": rules.TypeInteger}).Named("integer"),
		rules.Schema(map[string]rules.ColumnType{"amount": rules.TypeNumber}).ExactType("amount", "numeric"),
	)
	for _, values := range [][]string{
		{"10", "15", "15"}, {"10", "2.5", "0.5"}, {"9007199254740991", "9007199254740992", "4"},
		{"9007199254740993", "15", "15"}, {"9007199254740993", " 007", "1e3", "0x10", "NaN"},
	} {
		fixture := dqtest.Load(t, amounts(values...).Types(map[string]rules.ColumnType{"Amount": rules.TypeNumber}))
		plain := dqtest.Load(t)
		_, err := plain.DB.ExecContext(t.Context(), "CREATE TABLE orders (Amount NUMERIC)")
		require.NoError(t, err)
		for _, v := range values {
			_, err := plain.DB.ExecContext(t.Context(), "INSERT INTO orders VALUES (?)", v)
			require.NoError(t, err)
		}
		for _, readAs := range []map[string]string{nil, {"amount": "integer"}, {"amount": "text"}} {
			suite.ReadAs = readAs
			results := func(db *sql.DB) []dq.Result {
				runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithFailingRows(dq.RowOptions{Limit: 5}))
				report, err := runner.Run(t.Context(), suite)
				require.NotNil(t, report, err)
				return report.Results
			}
			got := results(fixture.DB)
			for i, want := range results(plain.DB) {
				assert.Equal(t, want.Verdict, got[i].Verdict, "%s %v %v", want.ID, values, readAs)
				assert.Equal(t, want.Groups, got[i].Groups, "%s %v %v", want.ID, values, readAs)
				assert.Equal(t, want.FailingRows, got[i].FailingRows, "%s %v %v", want.ID, values, readAs)
			}
		}
	}
	for _, table := range []dqtest.Table{amounts(10.0, 15.0), csvOf(t, "amount\n15.0\n9007199254740993\n")} {
		coverage := dqtest.Damage(t, dqtest.Load(t, table), orders(rules.Positive("amount"), rules.Unique("amount")))
		assert.Len(t, coverage.Caught, 2, "duplicates and too_low")
		assert.Len(t, coverage.Uncaught, 3)
	}
}
