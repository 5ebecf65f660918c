package enginetest_test

import (
	"regexp"
	"slices"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

type orderRow struct {
	ID         int64               `db:"id"`
	OrderNo    *string             `db:"order_no"`
	CustomerID *int                `db:"customer_id"`
	Status     *string             `db:"status"`
	Channel    *string             `db:"channel"`
	Amount     decimal.NullDecimal `db:"amount"`
	Quantity   *int                `db:"quantity"`
	Email      *string             `db:"email"`
	Phone      *string             `db:"phone"`
	Zip        *string             `db:"zip"`
	Note       *string             `db:"note"`
	CreatedAt  *time.Time          `db:"created_at"`
}

// orderRows gives the rows of orders.sql as structs, and the database that they came from.
func orderRows(t testing.TB, n int) (orders []orderRow, database dq.Source) {
	db := enginetest.Postgres(t).DB
	buildOrders(t, db, n)
	rows, err := db.QueryContext(t.Context(), "SELECT * FROM orders ORDER BY id")
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var o orderRow
		require.NoError(t, rows.Scan(&o.ID, &o.OrderNo, &o.CustomerID, &o.Status, &o.Channel, &o.Amount, &o.Quantity,
			&o.Email, &o.Phone, &o.Zip, &o.Note, &o.CreatedAt))
		orders = append(orders, o)
	}
	require.NoError(t, rows.Err())
	return orders, dq.SQL(db, postgres.Dialect())
}

// orderRowRules gives the row rules of orders.yaml, less references.
func orderRowRules(t testing.TB) dq.Suite {
	file, err := suitefile.ReadFile("testdata/bench/orders.yaml")
	require.NoError(t, err)
	suite := file.Suites[0]
	suite.Rules = slices.DeleteFunc(suite.Rules, func(r rules.Rule) bool {
		kinds := []rules.Kind{rules.KindNotNull, rules.KindNotEmpty, rules.KindLength, rules.KindBetween, rules.KindIn, rules.KindMatches}
		return !slices.Contains(kinds, r.Spec().Kind)
	})
	return suite
}

var (
	emailShape   = regexp.MustCompile(`^[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}$`)
	phoneShape   = regexp.MustCompile(`^\+1-[0-9]{3}-[0-9]{3}-[0-9]{4}$`)
	zipShape     = regexp.MustCompile(`^[0-9]{5}$`)
	orderNoShape = regexp.MustCompile(`^ORD-[0-9]{10}$`)
	mostAmount   = decimal.New(100_000_00, -2) // at the column's scale, so that comparing allocates nothing
)

// failuresByHand counts the rows that fail each of orderRowRules, as a careful programmer would.
func failuresByHand(orders []orderRow) (failed [25]int) {
	count := func(rule int, fails bool) {
		if fails {
			failed[rule]++
		}
	}
	for i := range orders {
		o := &orders[i]
		count(0, o.OrderNo == nil)
		count(1, o.CustomerID == nil)
		count(2, o.Status == nil)
		count(3, o.Channel == nil)
		count(4, !o.Amount.Valid)
		count(5, o.Quantity == nil)
		count(6, o.Email == nil)
		count(7, o.Phone == nil)
		count(8, o.Zip == nil)
		count(9, o.CreatedAt == nil)
		count(10, o.Email != nil && *o.Email == "")
		count(11, o.Note != nil && utf8.RuneCountInString(*o.Note) > 100)
		count(12, o.Zip != nil && utf8.RuneCountInString(*o.Zip) != 5)
		count(13, o.Amount.Valid && o.Amount.Decimal.IsNegative())
		count(14, o.Amount.Valid && o.Amount.Decimal.GreaterThan(mostAmount))
		count(15, o.Quantity != nil && (*o.Quantity < 1 || *o.Quantity > 100))
		count(16, o.CustomerID != nil && (*o.CustomerID < 1 || *o.CustomerID > 999_999))
		count(17, o.ID < 1)
		s, c := o.Status, o.Channel
		count(18, s != nil && *s != "new" && *s != "paid" && *s != "shipped" && *s != "delivered" && *s != "cancelled")
		count(19, c != nil && *c != "web" && *c != "app" && *c != "store" && *c != "phone")
		count(20, o.Quantity != nil && (*o.Quantity < 1 || *o.Quantity > 10))
		count(21, o.Email != nil && !emailShape.MatchString(*o.Email))
		count(22, o.Phone != nil && !phoneShape.MatchString(*o.Phone))
		count(23, o.Zip != nil && !zipShape.MatchString(*o.Zip))
		count(24, o.OrderNo != nil && !orderNoShape.MatchString(*o.OrderNo))
	}
	return failed
}

func failuresIn(t testing.TB, source dq.Source, suite dq.Suite) (failed [25]int) {
	report, err := dq.NewRunner(source).Run(t.Context(), suite)
	require.NotNil(t, report, "%v", err)
	require.Len(t, report.Results, len(failed))
	for i, r := range report.Results {
		failed[i] = int(r.Metrics["failed"].Rat().Num().Int64())
	}
	return failed
}

func TestTheBenchmarksRulesAgreeOnStructsAndInSQL(t *testing.T) {
	t.Parallel()
	orders, database := orderRows(t, 4000)
	require.Equal(t, failuresByHand(orders), failuresIn(t, dq.Slice(orders), orderRowRules(t)))

	broken, suite := map[string]int{}, orderRowRules(t)
	report, _ := dq.NewRunner(dq.Stream(orders, func(_ orderRow, v dq.RowVerdict) error {
		for _, id := range v.Broken {
			broken[id]++
		}
		return nil
	})).Run(t.Context(), suite)
	for i, want := range failuresByHand(orders) {
		require.Equal(t, want, broken[report.Results[i].ID], report.Results[i].ID)
	}

	whole := speedSuite()
	inSQL, _ := dq.NewRunner(database).Run(t.Context(), whole)
	type customer struct{ ID int }
	customers := make([]customer, 50_000)
	for i := range customers {
		customers[i].ID = i + 1
	}
	inGo, _ := dq.NewRunner(dq.Seq(slices.Values(orders)), dq.WithSource("customers", dq.Slice(customers))).Run(t.Context(), whole)
	for i, want := range inSQL.Results {
		require.NotEmpty(t, want.Metrics, want.ID)
		require.Equal(t, want.Metrics, inGo.Results[i].Metrics, want.ID)
	}
}

// BenchmarkStructs runs the row rules on a slice, a stream and a checker, in turn with a hand-written loop.
// It reports the median ratios of their CPU times, and what each further passing row allocates.
func BenchmarkStructs(b *testing.B) {
	orders, _ := orderRows(b, 50_000)
	suite, want := orderRowRules(b), failuresByHand(orders)
	stream := func(rows []orderRow) dq.Source {
		return dq.Stream(rows, func(orderRow, dq.RowVerdict) error { return nil })
	}
	checker, err := dq.NewChecker[orderRow](b.Context(), suite)
	require.NoError(b, err)
	checkEach := func(rows []orderRow) (broken int) {
		for _, row := range rows {
			verdict, _ := checker.Check(row)
			broken += len(verdict.Broken)
		}
		return broken
	}
	total := 0
	for _, n := range want {
		total += n
	}
	var byHand, slice, streamed, checked []float64
	for b.Loop() {
		hand := cpuTime(b, func() { require.Equal(b, want, failuresByHand(orders)) })
		byHand = append(byHand, hand)
		slice = append(slice, cpuTime(b, func() { require.Equal(b, want, failuresIn(b, dq.Slice(orders), suite)) })/hand)
		streamed = append(streamed, cpuTime(b, func() { require.Equal(b, want, failuresIn(b, stream(orders), suite)) })/hand)
		checked = append(checked, cpuTime(b, func() { require.Equal(b, total, checkEach(orders)) })/hand)
	}
	b.ReportMetric(median(checked), "checker/hand")
	b.ReportMetric(median(byHand)*1e9/float64(len(orders)), "hand-ns/row")
	b.ReportMetric(median(slice), "slice/hand")
	b.ReportMetric(median(streamed), "stream/hand")

	passing := slices.DeleteFunc(slices.Clone(orders), func(o orderRow) bool { return failuresByHand([]orderRow{o}) != [25]int{} })
	allocations := func(rows []orderRow) float64 {
		return testing.AllocsPerRun(1, func() { failuresIn(b, dq.Slice(rows), suite); failuresIn(b, stream(rows), suite) })
	}
	half := len(passing) / 2
	b.ReportMetric(max(allocations(passing)-allocations(passing[:half]), 0)/float64(half), "allocs/row")
	b.ReportMetric(testing.AllocsPerRun(1, func() { checkEach(passing) })/float64(len(passing)), "allocs/check")
}

// cpuTime gives the seconds of processor time that f takes, on which other programs have little effect.
func cpuTime(t testing.TB, f func()) float64 {
	used := func() float64 {
		var usage syscall.Rusage
		require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	before := used()
	f()
	return used() - before
}
