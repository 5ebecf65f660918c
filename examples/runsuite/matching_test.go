package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMonitorsOnTheTablesOfAPattern(t *testing.T) {
	db := shop(t)
	execute(t, db, "CREATE TABLE order_notes (id integer)", "INSERT INTO order_notes VALUES (1)",
		"CREATE TABLE orders_old (id integer)", "CREATE TABLE users (id integer)")
	files := folderOf(t, map[string]string{
		"Orders.csv":        "id,day\n1,2026-01-01\n2,2026-01-02\n3,2026-01-02\n",
		"order_notes.jsonl": `{"id": 1}`, "orders_old.csv": "id\n", "users.csv": "id\n",
	})
	file := save(t, "all.yaml", `
suites:
  - matching: {names: ORDER*, except: "*_old", time_columns: [d*]}
    monitor: true`)
	for _, url := range []string{db, files} {
		store := "sqlite:" + filepath.Join(t.TempDir(), "history.db")
		got := runsuite(t, "-db", url, "-history", store, "-at", "2026-01-02", "-format", "json", file)
		require.Equal(t, exitPassed, got.status, got)
		rows := map[string]string{}
		for _, report := range got.reports(t) {
			volume, _ := report.Result("monitor.volume")
			rows[report.Suite] = volume.Metrics["value"].String()
		}
		assert.Equal(t, map[string]string{"order_notes": "1", "orders": "2"}, rows, url)

		got = runsuite(t, "-db", url, file)
		assert.Equal(t, exitCouldNotRun, got.status)
		assert.Contains(t, got.stderr, "-history")

		got = runsuite(t, "-db", url, "-explain", file)
		assert.Equal(t, exitPassed, got.status, got)
		assert.Contains(t, got.stdout, `-- suite "order_notes"`)

		got = runsuite(t, "-db", url, save(t, "none.yaml",
			"suites: [{matching: {names: x*}, rules: {kind: row_count}}, {table: orders, rules: {kind: row_count}}]"))
		assert.Equal(t, exitCouldNotRun, got.status)
		assert.Contains(t, got.stderr, "matches x*")
		assert.Contains(t, got.stdout, "orders")
	}
}

func TestAPatternOfColumnsRefersToAnotherFile(t *testing.T) {
	db := folderOf(t, map[string]string{"2026 sales.csv": "user_id\n1\n", "users.csv": "id\n1\n"})
	got := runsuite(t, "-db", db, save(t, "all.yaml", `
templates: {known: {kind: references, to: {table: users, columns: id}}}
suites: {matching: {names: "*sales"}, rules: {template: known, matching: {names: "*_id"}}}`))
	assert.Equal(t, exitPassed, got.status, got)
	assert.Contains(t, got.stdout, "known(user_id)")
}

// warehouses returns a database and a folder with the same tables. Only orders has a day, which is text.
func warehouses(t *testing.T) []string {
	db := "sqlite:" + filepath.Join(t.TempDir(), "wh.db")
	execute(t, db, "CREATE TABLE orders (id integer, day text)", "CREATE TABLE users (id integer)",
		"INSERT INTO orders VALUES (1, '01/01/2026'), (2, '02/01/2026')", "INSERT INTO users VALUES (1)")
	return []string{db, folderOf(t, map[string]string{"orders.csv": "id,day\n1,01/01/2026\n2,02/01/2026\n", "users.csv": "id\n1\n"})}
}

func TestMistakesInAPatternLeaveTheOtherTablesChecked(t *testing.T) {
	const count = "rules: {kind: row_count}"
	for _, url := range warehouses(t) {
		for _, c := range []struct {
			suites, says string
			ran          []string
		}{
			{"{matching: {names: '*'}, " + count + "}, {table: orders, period: 1d, " + count + "}", "share the history of orders", []string{"users", "orders"}},
			{"{matching: {names: 'u*'}, " + count + "}, {matching: {names: '*'}, " + count + "}", "share the history of users", []string{"users", "orders"}},
			{"{matching: {names: [orders, user]}, " + count + "}", "no table matches user", []string{"orders"}},
			{"{matching: {names: '*', time_columns: dya}, " + count + "}", "matches dya", nil},
			{"{matching: {names: '*'}, read_as: {dya: date}, " + count + "}", "the column dya", []string{"orders", "users"}},
		} {
			file := save(t, "all.yaml", "suites: ["+c.suites+"]")
			got := runsuite(t, "-db", url, "-format", "json", file)
			assert.Equal(t, exitCouldNotRun, got.status, c.suites)
			assert.Contains(t, got.stderr, c.says)
			var ran []string
			for _, report := range got.reports(t) {
				ran = append(ran, report.Suite)
			}
			assert.Equal(t, c.ran, ran, c.suites)

			got = runsuite(t, "-db", url, "-validate", file)
			assert.Equal(t, exitCouldNotRun, got.status, c.suites)
			assert.Contains(t, got.stderr, c.says)
		}
	}
}

func TestARangeSkipsTheTablesOfAPatternThatHaveNoTimeColumn(t *testing.T) {
	for _, url := range warehouses(t) {
		store := "sqlite:" + filepath.Join(t.TempDir(), "history.db")
		backfill := func(suite string) outcome {
			return runsuite(t, "-db", url, "-history", store, "-from", "2026-01-01", "-to", "2026-01-02", "-format", "json",
				save(t, "all.yaml", "suites: [{rules: {kind: row_count, expect: '= 1'}, "+suite+"}]"))
		}
		got := backfill("matching: {names: '*', time_columns: day}, read_as: {day: dd/MM/yyyy}")
		assert.Equal(t, exitPassed, got.status, got)
		assert.Len(t, got.reports(t), 2)
		assert.Contains(t, got.stderr, "skipped users")
		assert.Contains(t, got.stderr, "created a new history")

		got = backfill("matching: {names: users}")
		assert.Equal(t, exitCouldNotRun, got.status)
		assert.Contains(t, got.stderr, "no table could be backfilled")
		assert.NotContains(t, got.stderr, "created")

		got = backfill("matching: {names: users}, where: '${year} > 2000'")
		assert.Len(t, got.reports(t), 2, got)
	}
}

func TestAMonitoredFileThatHasGoneIsAnError(t *testing.T) {
	store := "sqlite:" + filepath.Join(t.TempDir(), "history.db")
	file := save(t, "all.yaml", "suites: {matching: {names: '*'}, monitor: true}")
	got := runsuite(t, "-history", store, "-db", folderOf(t, map[string]string{"a.csv": "id\n1\n", "b.csv": "id\n1\n"}), file)
	assert.Equal(t, exitPassed, got.status, got)
	got = runsuite(t, "-history", store, "-db", folderOf(t, map[string]string{"a.csv": "id\n1\n"}), file)
	assert.Equal(t, exitBlocked, got.status, got)
	assert.Contains(t, got.stderr, `suite "b"`)
}
