package dq_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

func TestAPatternSelectsColumnsEachTimeItRuns(t *testing.T) {
	runner, db := shopRunner(t)
	pattern := rules.ColumnPattern{Names: []string{"*ID"}, Types: []rules.ColumnType{rules.TypeInteger}, Except: []string{"cust*"}}
	ids := func() []string {
		report := measured(t, runner, dailyOrders(rules.Matching(pattern, rules.NotNull())))
		return lists.Map(report.Results, func(r dq.Result) string { return r.ID + " " + string(r.Status) })
	}
	assert.Equal(t, []string{"not_null(id) passed"}, ids())
	_, err := db.Exec(`ALTER TABLE orders ADD uuid TEXT; ALTER TABLE orders ADD "${a}.id" INTEGER`)
	require.NoError(t, err)
	assert.Equal(t, []string{"not_null(id) passed", "not_null($${a}.id) failed"}, ids())
}

func TestAPatternThatMatchesNothingIsAnErrorAndANameIsNoPattern(t *testing.T) {
	runner, _ := shopRunner(t)
	report := measured(t, runner, dailyOrders(
		rules.Matching(rules.ColumnPattern{Names: []string{"*_key"}}, rules.NotNull()), rules.NotNull("*id")))
	for _, r := range report.Results {
		assert.Equal(t, reason.MissingColumn, r.Reason)
	}
	batch, err := runner.RunAll(t.Context(), []dq.Suite{
		{Matching: dq.TablePattern{Names: []string{"ods_*"}}, Rules: []rules.Rule{rules.RowCount()}},
		dailyOrders(rules.RowCount()),
	})
	require.ErrorIs(t, err, dq.ErrInvalid)
	assert.ErrorContains(t, batch.Errors[0], "no table matches ods_*")
	assert.Equal(t, dq.StatusPassed, batch.Reports[1].Status)
}

func TestATablePatternLeavesOutTheHistoryAndQuotesOddNames(t *testing.T) {
	b := newSalesBook(t)
	b.exec(`CREATE TABLE "My.${table}" (loaded TEXT, "load.${at}" DATE); CREATE TABLE sales_old (n INTEGER); CREATE VIEW v AS SELECT 1`)
	batch, err := b.runner.RunAll(t.Context(), []dq.Suite{{
		Matching: dq.TablePattern{Names: []string{"*"}, Except: []string{"*_old"}, TimeColumns: []string{"load*", "*_at"}},
		Rules:    []rules.Rule{rules.RowCount()},
	}})
	require.NoError(t, err)
	assert.Equal(t, []bool{true, true, false}, lists.Map(batch.Suites, func(s dq.Suite) bool { return s.TimeColumn != "" }))
}

func TestAMonitoredTableOrTimeColumnThatHasGoneFailsUntilItIsAccepted(t *testing.T) {
	store := history.NewMemory()
	runner, db := shopRunner(t, dq.WithHistory(store))
	suite := dq.Suite{
		Matching: dq.TablePattern{Names: []string{"*"}, TimeColumns: []string{"*_at"}},
		Monitor:  &dq.Monitor{Without: []dq.MonitorKind{dq.MonitorSchema}},
	}
	volumes := func() []dq.Status {
		batch, _ := runner.RunAll(t.Context(), []dq.Suite{suite})
		return lists.Map(batch.Reports, func(r *dq.Report) dq.Status { return r.Results[0].Status })
	}
	assert.Equal(t, []dq.Status{dq.StatusPassed, dq.StatusPassed}, volumes())
	_, err := db.Exec("DROP TABLE customers; ALTER TABLE orders DROP created_at")
	require.NoError(t, err)
	for range 2 {
		assert.Equal(t, []dq.Status{dq.StatusError, dq.StatusError}, volumes())
	}
	require.NoError(t, history.Accept(t.Context(), store, history.Acceptance{Key: history.Key{Suite: "*"}, Rule: "matching"}))
	_, err = runner.MatchTables(t.Context(), suite)
	require.ErrorContains(t, err, "matches *_at", "no table has such a column now")
	suite.Matching.TimeColumns = nil
	assert.Equal(t, []dq.Status{dq.StatusPassed}, volumes())
}

// counted returns a suite that counts the rows of the tables with some names.
func counted(names ...string) dq.Suite {
	return dq.Suite{Matching: dq.TablePattern{Names: names}, Timezone: "UTC", Rules: []rules.Rule{rules.RowCount()}}
}

// verdictsOf lists the suite and the status of each report.
func verdictsOf(b *dq.Batch) string {
	return strings.Join(lists.Map(b.Reports, func(r *dq.Report) string { return r.Suite + " " + string(r.Status) }), ", ")
}

func TestATableOfAPatternNeverSharesTheHistoryOfAnotherSuite(t *testing.T) {
	runner, db := shopRunner(t, dq.WithHistory(history.NewMemory()))
	_, err := db.Exec("CREATE TABLE 订单 (id INTEGER)")
	require.NoError(t, err)
	written := dailyOrders(rules.NotNull("email"))
	named, weekly, quoted := written, written, counted()
	named.Name, weekly.Period, quoted.Table = "mine", "1w", `"订单"`
	monitored := counted("cust*")
	monitored.Monitor = &dq.Monitor{}
	for _, c := range []struct {
		suites     []dq.Suite
		want, says string
	}{
		{[]dq.Suite{counted("*s"), written}, "customers passed, *s blocked, orders blocked", "share the history of orders"},
		{[]dq.Suite{counted("ord*"), counted("*s")}, "orders passed, customers passed, *s blocked", "except"},
		{[]dq.Suite{counted("订*"), quoted}, `订* blocked, "订单" passed`, "share the history of 订单"},
		{[]dq.Suite{monitored, monitored}, "customers passed, cust* blocked", "has the same name"},
		{[]dq.Suite{counted("ord*"), named}, "orders passed, mine blocked", ""},
		{[]dq.Suite{counted("ord*"), weekly}, "orders passed, orders blocked", ""},
		{[]dq.Suite{dailyOrders(rules.RowCount()), written}, "orders passed, orders blocked", ""},
	} {
		batch, err := runner.RunAll(t.Context(), c.suites)
		assert.Equal(t, c.want, verdictsOf(batch))
		assert.ErrorContains(t, err, c.says)
		assert.Equal(t, c.says != "", errors.Is(err, dq.ErrInvalid), err)
	}

	// A pattern that could not be matched at first is held to the same rule in a retry.
	suites := []dq.Suite{counted("*s"), written}
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	first, _ := runner.RunAll(stopped, suites)
	second, _ := runner.RunAll(t.Context(), suites, dq.Attempt{Earlier: first, Retry: true})
	assert.Equal(t, "customers passed, orders blocked, *s blocked", verdictsOf(second))
}

func TestAMatchingColumnOfAnyTypeBecomesTheTimeColumn(t *testing.T) {
	runner, db := shopRunner(t)
	_, err := db.Exec(`CREATE TABLE t_both (day TEXT, made_at DATE); CREATE TABLE t_number (day INTEGER);
		CREATE TABLE t_read (day TEXT, seen_at INTEGER); CREATE TABLE t_text (day TEXT); CREATE TABLE t_whole (id INTEGER);
		INSERT INTO t_text VALUES ('2026-01-04'), ('2026-01-05')`)
	require.NoError(t, err)
	suite := counted("t_*")
	suite.Matching.TimeColumns = []string{"day", "*_at"}
	suite.ReadAs = map[string]string{"SEEN_AT": "epoch_seconds"}
	batch, _ := runner.RunAll(t.Context(), []dq.Suite{suite})
	require.Equal(t, "t_both passed, t_number blocked, t_read passed, t_text passed, t_whole passed", verdictsOf(batch))
	assert.Equal(t, []string{"made_at", "day", "seen_at", "day", ""}, lists.Map(batch.Suites, func(s dq.Suite) string { return s.TimeColumn }))
	assert.ErrorContains(t, batch.Errors[1], "read_as")
	assert.Equal(t, "1", batch.Reports[3].Results[0].Metrics["value"].String())
}

func TestEachEntryOfATablePatternMustMatch(t *testing.T) {
	runner, _ := shopRunner(t)
	times, read := counted("*"), counted("*")
	times.Matching.TimeColumns = []string{"day", "*_att"}
	read.ReadAs = map[string]string{"emial": "text"}
	for _, c := range []struct {
		suite      dq.Suite
		want, says string
	}{
		{counted("orders", "customer"), "orders passed, orders or customer blocked", "no table matches customer"},
		{times, "orders passed, * blocked", "matches *_att"},
		{read, "customers passed, orders passed, * blocked", "the column emial"},
	} {
		batch, err := runner.RunAll(t.Context(), []dq.Suite{c.suite})
		assert.Equal(t, c.want, verdictsOf(batch))
		assert.ErrorIs(t, err, dq.ErrInvalid)
		assert.ErrorContains(t, err, c.says)
		assert.ErrorContains(t, runner.Validate(t.Context(), c.suite), c.says)
	}
}

func TestEachTableReadsItsOwnColumnsAndAMonitoredOneCannotLoseThem(t *testing.T) {
	store := history.NewMemory()
	runner, db := shopRunner(t, dq.WithHistory(store))
	_, err := db.Exec(`CREATE TABLE a (id INTEGER, doc TEXT); CREATE TABLE b (id INTEGER, doc TEXT);
		INSERT INTO a VALUES (1, '{"n": 1}'); INSERT INTO b SELECT * FROM a`)
	require.NoError(t, err)
	suite := dq.Suite{
		Name: "all", Matching: dq.TablePattern{Names: []string{"?", "customers"}}, ReadAs: map[string]string{"doc.n": "integer"},
		Monitor: &dq.Monitor{Without: []dq.MonitorKind{dq.MonitorSchema}},
	}
	batch, err := runner.RunAll(t.Context(), []dq.Suite{suite})
	require.NoError(t, err)
	assert.Equal(t, []int{1, 1, 0}, lists.Map(batch.Suites, func(s dq.Suite) int { return len(s.ReadAs) }))

	_, err = db.Exec("ALTER TABLE b DROP doc")
	require.NoError(t, err)
	for range 2 {
		batch, _ = runner.RunAll(t.Context(), []dq.Suite{suite})
		assert.Equal(t, "all(a) passed, all(b) warned, all(customers) passed", verdictsOf(batch))
		assert.Equal(t, reason.MissingColumn, batch.Reports[1].Results[0].Reason)
	}
	require.NoError(t, history.Accept(t.Context(), store, history.Acceptance{Key: history.Key{Suite: "all"}, Rule: "matching"}))
	batch, _ = runner.RunAll(t.Context(), []dq.Suite{suite})
	assert.Equal(t, dq.StatusPassed, batch.Status)
}

// This puts every table of a schema under watch.
func ExampleTablePattern() {
	ctx, db := context.Background(), shop()
	defer db.Close()

	runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(history.NewMemory()))
	everything := dq.TablePattern{Names: []string{"*"}, TimeColumns: []string{"*_at"}}
	batch, err := runner.RunAll(ctx, []dq.Suite{{Matching: everything, Monitor: &dq.Monitor{}}}, dq.On("2026-01-04"))
	if err != nil {
		log.Fatal(err)
	}
	for _, report := range batch.Reports {
		fmt.Println(report.Suite, report.Status, len(report.Results))
	}
	// Output:
	// customers passed 5
	// orders passed 15
}

func Example_columnPattern() {
	db := shop()
	defer db.Close()
	suite := dq.Suite{Table: "orders", Rules: []rules.Rule{
		rules.Matching(rules.ColumnPattern{Types: []rules.ColumnType{rules.TypeText}}, rules.NotNull()),
	}}
	report, _ := dq.NewRunner(dq.SQL(db, sqlite.Dialect())).Run(context.Background(), suite)
	for _, r := range report.Results {
		fmt.Println(r.ID, r.Status)
	}
	// Output:
	// not_null(shop) passed
	// not_null(email) failed
}
