package enginetest_test

import (
	"database/sql"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// speedSuite is the rules of testdata/bench/orders.yaml, written in Go. Each expects what is right at a million rows.
func speedSuite() dq.Suite {
	is := expect.Equal[int]
	return dq.Suite{Name: "orders", Table: "orders", Timezone: "UTC", Rules: []rules.Rule{
		rules.RowCount().Expect(is(1_000_000)),
		rules.NotNull("order_no"),
		rules.NotNull("customer_id").Expect(is(2000)),
		rules.NotNull("status").Expect(is(1000)),
		rules.NotNull("channel"),
		rules.NotNull("amount").Expect(is(500)),
		rules.NotNull("quantity"),
		rules.NotNull("email").Expect(is(20_000)),
		rules.NotNull("phone").Expect(is(50_000)),
		rules.NotNull("zip").Expect(is(10_000)),
		rules.NotNull("created_at"),
		rules.NotEmpty("email").Expect(is(5000)),
		rules.Length("note", expect.Value{}, 100).Expect(is(1000)),
		rules.Length("zip", 5, 5).Expect(is(4000)),
		rules.AtLeast("amount", 0).Expect(is(2000)),
		rules.AtMost("amount", 100_000).Expect(is(100)),
		rules.Between("quantity", 1, 100).Expect(is(1200)),
		rules.Between("customer_id", 1, 999_999),
		rules.AtLeast("id", 1),
		rules.In("status", "new", "paid", "shipped", "delivered", "cancelled").Expect(is(2500)),
		rules.In("channel", "web", "app", "store", "phone").Expect(is(200)),
		rules.In("quantity", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10).Expect(is(1200)),
		rules.Matches("email", `[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}`).Expect(is(15_000)),
		rules.Matches("phone", `\+1-[0-9]{3}-[0-9]{3}-[0-9]{4}`).Expect(is(10_000)),
		rules.Matches("zip", `[0-9]{5}`).Expect(is(4000)),
		rules.Matches("order_no", `ORD-[0-9]{10}`),
		rules.Sum("amount").Expect(expect.Equal(524261679.89)),
		rules.Avg("amount").Expect(expect.Between(524.52394186, 524.52394187)),
		rules.Min("amount").Expect(expect.Equal(-99.99)),
		rules.Max("amount").Expect(is(250_000)),
		rules.Sum("quantity").Expect(is(5_694_317)),
		rules.Avg("quantity").Expect(expect.Equal(5.694317)),
		rules.Min("quantity").Expect(is(0)),
		rules.Max("quantity").Expect(is(999)),
		rules.Max("customer_id").Expect(is(51_000)),
		rules.Unique("id"),
		rules.Unique("order_no").Surplus(is(500)),
		rules.Unique("email").Surplus(is(4999)),
		rules.References("customer_id").To("customers", "id").Expect(is(1000)),
		rules.Max("created_at").Expect(expect.Equal(expect.Date(2026, 1, 1))),
	}}
}

// benchScript gives the statements of a file in testdata/bench, without comments or psql's own commands.
func benchScript(t testing.TB, name string) (statements []string) {
	text, err := os.ReadFile("testdata/bench/" + name)
	require.NoError(t, err)
	for statement := range strings.SplitSeq(regexp.MustCompile(`(?m)^\s*\\.*$|--.*$`).ReplaceAllString(string(text), ""), ";") {
		statement = strings.TrimSpace(statement)
		if statement != "" {
			statements = append(statements, statement)
		}
	}
	return statements
}

// buildOrders makes the tables of orders.sql in PostgreSQL.
func buildOrders(t testing.TB, db *sql.DB, rows int) {
	for _, statement := range benchScript(t, "orders.sql") {
		_, err := db.ExecContext(t.Context(), strings.ReplaceAll(statement, ":rows", strconv.Itoa(rows)))
		require.NoError(t, err)
	}
}

// copyOrders gives another engine the same tables. Its types stand for the names in braces.
func copyOrders(t testing.TB, from, to *sql.DB, types *strings.Replacer, batch int) {
	for table, columns := range map[string]string{
		"customers": "id integer{key}, name {text}, country {text}",
		"orders": `id bigint{key}, order_no {text}, customer_id integer, status {text}, channel {text}, amount decimal(12,2),
			quantity integer, email {text}, phone {text}, zip {text}, note {text}, created_at {time}`,
	} {
		_, err := to.Exec(types.Replace("CREATE TABLE " + table + " (" + columns + "){storage}"))
		require.NoError(t, err)
		tuple := "concat_ws(',', id, quote_nullable(name), quote_nullable(country))"
		if table == "orders" {
			tuple = types.Replace(`concat_ws(',', id, quote_nullable(order_no), coalesce(customer_id::text, 'NULL'), quote_nullable(status),
				quote_nullable(channel), coalesce(amount::text, 'NULL'), quantity, quote_nullable(email), quote_nullable(phone),
				quote_nullable(zip), quote_nullable(note), '{before time}' || quote_literal(created_at AT TIME ZONE 'UTC'))`)
		}
		insertTuples(t, from, to, table, fmt.Sprintf("SELECT string_agg('(' || %s || ')', ',' ORDER BY id) FROM %s GROUP BY id / %d ORDER BY id / %[3]d", tuple, table, batch))
	}
}

func insertTuples(t testing.TB, from, to *sql.DB, table, query string) {
	rows, err := from.Query(query)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var tuples string
		require.NoError(t, rows.Scan(&tuples))
		_, err := to.Exec("INSERT INTO " + table + " VALUES " + tuples)
		require.NoError(t, err)
	}
	require.NoError(t, rows.Err())
}
