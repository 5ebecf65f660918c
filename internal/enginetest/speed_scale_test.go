package enginetest_test

import (
	"database/sql"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

const wideColumns = 500

// createWide makes a table of 500 columns whose one row passes wideSuite.
func createWide(t testing.TB, db *sql.DB) {
	var columns, values []string
	for i := range wideColumns {
		columns = append(columns, fmt.Sprintf("c%d %s", i, [...]string{"integer", "varchar(2)"}[i%2]))
		values = append(values, [...]string{"1", "'a1'"}[i%2])
	}
	for _, statement := range []string{
		"CREATE TABLE wide (" + strings.Join(columns, ", ") + ")", "INSERT INTO wide VALUES (" + strings.Join(values, ", ") + ")",
	} {
		_, err := db.Exec(statement)
		require.NoError(t, err)
	}
}

// wideSuite has n different rules of eight kinds.
func wideSuite(n int) dq.Suite {
	suite := dq.Suite{Table: "wide"}
	for i := range n {
		number, text, round := fmt.Sprint("c", i/8*2%wideColumns), fmt.Sprint("c", i/8*2%wideColumns+1), i/8/(wideColumns/2)
		where := fmt.Sprint(number, " < ", 2+round)
		suite.Rules = append(suite.Rules, [...]rules.Rule{
			rules.NotNull(number).Where(where), rules.Between(number, 0, 5+round), rules.In(number, 1, 2+round),
			rules.Sum(number).Where(where).Expect(expect.Above(0)), rules.NotEmpty(text).Where(where), rules.Length(text, 1, 8+round),
			rules.NotIn(text, "x", fmt.Sprint("y", round)), rules.Matches(text, fmt.Sprintf(`[a-z]\d{1,%d}`, 2+round)),
		}[i%8])
	}
	return suite
}

// BenchmarkPlanning times a run of 2,000 rules, less what it spends in statements and in judging their
// answers. That leaves validating the rules, planning, and writing the SQL.
func BenchmarkPlanning(b *testing.B) {
	db := enginetest.Postgres(b).DB
	createWide(b, db)
	runner := dq.NewRunner(dq.SQL(db, postgres.Dialect()), dq.WithConcurrency(1), dq.WithLimits(dq.Limits{Rules: 20_000}))
	own := func(suite dq.Suite) (planning, all float64) {
		var inStatements, judging time.Duration
		var answered time.Time
		watch := dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
			switch e.Kind {
			case dq.EventStatementFinished:
				inStatements, answered = inStatements+e.Statement.Duration, time.Now()
			case dq.EventRuleFinished, dq.EventRunFinished:
				judging, answered = judging+time.Since(answered), time.Now()
			}
		}))
		runtime.GC()
		all = timed(func() {
			_, err := runner.Run(b.Context(), suite, watch)
			require.NoError(b, err)
		}) - inStatements.Seconds()
		return all - judging.Seconds(), all
	}
	var seconds, withJudging, ratios []float64
	for b.Loop() {
		planning, all := own(wideSuite(2000)) // neither suite outlives its run, to weigh on the other's collections
		tenfold, _ := own(wideSuite(20_000))
		seconds, withJudging, ratios = append(seconds, planning), append(withJudging, all), append(ratios, tenfold/planning)
	}
	b.ReportMetric(median(seconds)*1e9, "ns/op")
	b.ReportMetric(median(withJudging)*1e3, "ms-with-judging")
	b.ReportMetric(median(ratios), "x-for-tenfold")
}

func eachLocalEngine(t *testing.T, test func(*testing.T, *sql.DB, *dq.Runner)) {
	t.Parallel()
	for _, e := range speedEngines() {
		if e.fraction == 1 {
			t.Run(e.name, func(t *testing.T) {
				db := e.open(t)
				test(t, db, dq.NewRunner(dq.SQL(db, e.dialect)))
			})
		}
	}
}

func TestOneBrokenRuleAmongTwoThousandCostsFewStatementsAndNoScan(t *testing.T) {
	eachLocalEngine(t, func(t *testing.T, db *sql.DB, runner *dq.Runner) {
		createWide(t, db)
		suite := wideSuite(2000)
		plan, err := runner.Explain(t.Context(), suite)
		require.NoError(t, err)
		suite.Rules[777] = rules.Satisfies("gone > 0")
		report, _ := runner.Run(t.Context(), suite)

		assert.Equal(t, dq.StatusError, report.Results[777].Status)
		assert.Len(t, slices.DeleteFunc(report.Results, func(r dq.Result) bool { return r.Status == dq.StatusPassed }), 1)
		assert.LessOrEqual(t, len(report.Statements)-1-len(plan.Merged), 25)
		scans := slices.DeleteFunc(report.Statements, func(s dq.Statement) bool { return s.Error != "" || strings.HasSuffix(s.SQL, "LIMIT 0") })
		assert.Len(t, scans, len(plan.Merged))
	})
}

func TestAHundredThousandGroups(t *testing.T) {
	eachLocalEngine(t, func(t *testing.T, db *sql.DB, runner *dq.Runner) {
		for _, statement := range []string{
			"CREATE TABLE digits (d integer)", "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)", "CREATE TABLE many (n integer)",
			"INSERT INTO many SELECT a.d + b.d * 10 + c.d * 100 + d.d * 1000 + e.d * 10000 FROM digits a, digits b, digits c, digits d, digits e",
		} {
			_, err := db.Exec(statement)
			require.NoError(t, err)
		}
		report, _ := runner.Run(t.Context(), dq.Suite{Table: "many", Rules: []rules.Rule{rules.Max("n").GroupBy("n").Expect(expect.Below(99_999))}})
		assert.Equal(t, "1 of 100000 groups", report.Results[0].Measured, report.Results[0].Message)
	})
}
