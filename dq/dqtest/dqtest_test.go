package dqtest_test

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/dqtest"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// fakeTest is a test whose failure can be read. Like a real one, it reports the first caller that is not a helper.
type fakeTest struct {
	testing.TB
	failure, file string
	helpers       map[string]bool
	cleanups      []func()
}

func (s *fakeTest) Context() context.Context { return context.Background() }
func (s *fakeTest) Cleanup(f func())         { s.cleanups = append(s.cleanups, f) }
func (s *fakeTest) Helper()                  { s.helpers[callers()[0].Function] = true }

func (s *fakeTest) Fatal(args ...any) { s.stop(fmt.Sprint(args...), callers()) }
func (s *fakeTest) Fatalf(format string, args ...any) {
	s.stop(fmt.Sprintf(format, args...), callers())
}

func (s *fakeTest) stop(failure string, stack []runtime.Frame) {
	for s.helpers[stack[0].Function] {
		stack = stack[1:]
	}
	s.failure = failure
	s.file = filepath.Base(stack[0].File)
	runtime.Goexit()
}

func callers() (stack []runtime.Frame) {
	pcs := make([]uintptr, 20)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		stack = append(stack, frame)
	}
	return stack
}

func runFakeTest(test func(testing.TB)) *fakeTest {
	s := &fakeTest{helpers: map[string]bool{}}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(s)
	}()
	<-done
	for _, f := range s.cleanups {
		f()
	}
	return s
}

func failureOf(test func(testing.TB)) string { return runFakeTest(test).failure }

func orders(list ...rules.Rule) dq.Suite {
	return dq.Suite{Table: "orders", Timezone: "UTC", Rules: list}
}

var ordersFile = dqtest.CSV("orders", "testdata/orders.csv")

func TestAWrongOutcomeStopsTheTestAtTheCallersLine(t *testing.T) {
	fixture := dqtest.Load(t, ordersFile)
	source := fixture.Source
	steady := rules.RowCount().Expect(expect.Change(expect.Previous(), expect.Equal(0)))
	for want, test := range map[string]func(testing.TB){
		"not_null(note) should pass": func(t testing.TB) { dqtest.RequirePass(t, source, orders(rules.NotNull("note").Weak())) },
		"row_count should pass":      func(t testing.TB) { dqtest.RequirePass(t, source, orders(rules.RowCount().WarnIf(expect.Above(1)))) },
		"unique(id) should fail":     func(t testing.TB) { dqtest.RequireFail(t, source, orders(rules.Unique("id")), []string{"unique(id)"}) },
		"unique(day) should pass": func(t testing.TB) {
			dqtest.RequireFail(t, source, orders(rules.Unique("day"), rules.NotNull("note")), []string{"not_null(note)"})
		},
		"could not be measured": func(t testing.TB) { dqtest.RequireFail(t, source, orders(rules.Unique("x")), []string{"unique(x)"}) },
		"has no rule unique":    func(t testing.TB) { dqtest.RequireFail(t, source, orders(rules.Unique("id")), []string{"unique"}) },
		"given no rule":         func(t testing.TB) { dqtest.RequireFail(t, source, orders(rules.Unique("id")), nil) },
		"is invalid":            func(t testing.TB) { dqtest.RequirePass(t, source, orders()) },
		"should pass":           func(t testing.TB) { dqtest.Damage(t, fixture, orders(rules.NotNull("note"))) },
		"no such file":          func(t testing.TB) { dqtest.Load(t, dqtest.CSV("orders", "testdata/absent.csv")) },
		`did you mean "zip"`:    func(t testing.TB) { dqtest.Load(t, ordersFile.Types(map[string]rules.ColumnType{"zipp": "text"})) },
		"with its offset":       func(t testing.TB) { dqtest.Clock(t, "2026-01-05") },
		"has no rule rows":      func(t testing.TB) { dqtest.History(t, orders(steady), "2026-01-05", map[string][]float64{"rows": {1}}) },
		"for each group": func(t testing.TB) {
			dqtest.History(t, orders(steady.GroupBy("day").Named("n")), "2026-01-05", map[string][]float64{"n": {1}})
		},
	} {
		result := runFakeTest(test)
		assert.Contains(t, result.failure, want)
		assert.Equal(t, "dqtest_test.go", result.file, want)
	}
}

func TestLoadedStructsGiveTheNumbersOfASlice(t *testing.T) {
	type row struct {
		Name   sql.NullString
		Count  *int
		Price  decimal.Decimal
		Weight float64
		Gift   bool
		At     time.Time
	}
	night := time.Date(2026, 1, 5, 1, 0, 0, 5, time.FixedZone("", 8*3600))
	rows := []row{
		{sql.NullString{String: "007", Valid: true}, new(3), decimal.New(125, -2), math.NaN(), true, night},
		{At: night.Add(time.Hour), Weight: math.Inf(1)},
	}
	suite := orders(
		rules.Count("Name", "Count", "Weight"), rules.MaxLength("Name"), rules.Sum("Count", "Gift"), rules.Max("At"),
		rules.AtLeast("Weight", 0), rules.Between("Price", 1.25, 2),
	)
	suite.Table = "sales.orders"
	fixture := dqtest.Load(t, dqtest.Rows("sales.orders", rows), dqtest.Rows("sales.days", rows).Types(map[string]rules.ColumnType{"At": "date"}))
	failing := []string{"between(Weight, min=0)", "between(Price, min=1.25, max=2)"}
	stored, direct := dqtest.RequireFail(t, fixture.Source, suite, failing), dqtest.RequireFail(t, dq.Slice(rows), suite, failing)
	for i, result := range direct.Results {
		assert.Equal(t, result.Metrics, stored.Results[i].Metrics, result.ID)
	}
	days := dq.Suite{Table: "sales.days", Where: "At = ${DATE}", Rules: []rules.Rule{rules.RowCount().Expect(expect.Equal(2))}}
	dqtest.RequirePass(t, fixture.Source, days, dq.On("2026-01-05"))
}

func csvOf(t *testing.T, text string) dqtest.Table {
	path := filepath.Join(t.TempDir(), "orders.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return dqtest.CSV("orders", path)
}

func TestACSVIsReadHoweverItWasSaved(t *testing.T) {
	file, err := os.ReadFile("testdata/orders.csv")
	require.NoError(t, err)
	clean := string(file)
	suite := orders(
		rules.Schema(map[string]rules.ColumnType{
			"id": "integer", "customer_id": "integer", "status": "text", "amount": "number", "zip": "text",
			"gift": "boolean", "day": "date", "created_at": "timestamp", "note": "text",
		}).Exact(),
		rules.RowCount().Expect(expect.Equal(4)), rules.Count("note").Expect(expect.Equal(2)),
		rules.Sum("amount").Expect(expect.Equal(1317.75)), rules.Sum("gift").Expect(expect.Equal(2)),
		rules.Length("zip", 5, 5), rules.MaxLength("note").Expect(expect.Equal(17)),
	)
	for name, text := range map[string]string{
		"clean":       clean,
		"Windows":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"classic Mac": strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":  strings.ReplaceAll(clean, ",", ";"),
		"tabs":        strings.ReplaceAll(clean, ",", "\t"),
		"spreadsheet": ",,,,,,,,,\n" + strings.ReplaceAll(clean, "\n", ",\n") + ",,,,,,,,,\n\n",
	} {
		t.Run(name, func(t *testing.T) { dqtest.RequirePass(t, dqtest.Load(t, csvOf(t, text)).Source, suite) })
	}
	for want, text := range map[string]string{
		"line 2 has 9 cells and the first has 1": "Orders\n" + clean,
		"not UTF-8":                              "name\nM\xfcller\n",
		"two columns":                            "a,A\n1,2\n",
		"column 2 has no name":                   "a,\n1,2\n",
		"it is empty":                            "\n",
	} {
		table := csvOf(t, text)
		assert.Contains(t, failureOf(func(t testing.TB) { dqtest.Load(t, table) }), want)
	}
}

func TestACSVCanDeclareItsTypesAndNulls(t *testing.T) {
	table := csvOf(t, "n,name\n1,\nNA,NA\nten,x\n").Nulls("NA").Types(map[string]rules.ColumnType{"n": rules.TypeInteger})
	dqtest.RequirePass(t, dqtest.Load(t, table).Source, orders(
		rules.Positive("n").Expect(expect.Equal(1), expect.Metric("skipped", expect.Equal(1))), rules.NotEmpty("name").Expect(expect.Equal(1)),
	))
}

func TestDamageStaysInTheSuitesScopeAndIsUndone(t *testing.T) {
	type customer struct{ ID int }
	fixture := dqtest.Load(t, ordersFile, dqtest.Rows("customers", []customer{{7}, {8}}))
	suite := orders(
		rules.RowCount().Expect(expect.Equal(1)), rules.PrimaryKey("id"), rules.In("status", "new", "paid").Weak(),
		rules.References("customer_id").To("customers", "id").Named("known"),
	)
	suite.TimeColumn = "day"
	var sent dqtest.Recorder
	coverage := dqtest.Damage(t, fixture, suite, dq.On("2026-01-04"), dq.WithNotifier(&sent))

	assert.Equal(t, []string{"row_count", "primary_key(id)"}, coverage.Caught["duplicates"])
	assert.Equal(t, []string{"known"}, coverage.Caught["orphans(customer_id)"])
	assert.Len(t, coverage.Caught["garbage(status)"], 1)
	assert.Subset(t, coverage.Uncaught, []string{"nulls(customer_id)", "too_high(amount)", "stale(created_at)"})
	assert.NotContains(t, coverage.Uncaught, "nulls(note)", "that day has no note to lose")
	assert.Empty(t, sent.Notifications())
	dqtest.RequirePass(t, fixture.Source, suite, dq.On("2026-01-04"))
}

func TestAnEmptyScopeIsNoFinding(t *testing.T) {
	fixture := dqtest.Load(t, ordersFile)
	for _, rule := range []rules.Rule{
		rules.Positive("id").Named("r"), rules.Unique("id").GroupBy("status").Named("r"),
		rules.Sum("id").Expect(expect.Above(0)).Named("r"), rules.Sum("id").Where("id > 0").Expect(expect.Above(0)).Named("r"),
	} {
		suite := orders(rule)
		suite.TimeColumn = "day"
		assert.Contains(t, failureOf(func(t testing.TB) { dqtest.RequireFail(t, fixture.Source, suite, []string{"r"}) }), "r had no rows to check")
		assert.Contains(t, dqtest.Damage(t, fixture, suite, dq.On("2026-01-04")).Uncaught, "stale(day)")
	}
	none := dqtest.Load(t, dqtest.Rows("orders", []struct{ ID int }{}))
	assert.Contains(t, failureOf(func(t testing.TB) {
		dqtest.RequireFail(t, none.Source, orders(rules.Unique("id")), []string{"unique(id)"})
	}), "had no rows")

	filtered := orders(rules.Sum("id").Where("id < 0").Expect(expect.Above(0)).Named("r"))
	assert.Equal(t, dq.StatusNoData, dqtest.RequireFail(t, fixture.Source, filtered, []string{"r"}).Results[0].Status)

	counted := orders(rules.RowCount().Expect(expect.Above(0)), rules.Positive("id"))
	counted.TimeColumn = "day"
	assert.Equal(t, []string{"row_count"}, dqtest.Damage(t, fixture, counted, dq.On("2026-01-04")).Caught["stale(day)"])
}
