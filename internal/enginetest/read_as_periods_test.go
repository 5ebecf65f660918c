package enginetest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// writtenTime is a way to store times, with values around 2026-01-05 in Shanghai.
type writtenTime struct {
	typ, column, reading                   string
	before, first, last, after, unreadable string
}

var writtenTimes = []writtenTime{
	{"varchar(20)", "dt", "yyyyMMdd", "'20260104'", "'20260105'", "'20260105'", "'20260106'", "'20260105 '"},
	{"bigint", "dt", "epoch_millis", "1767542399999", "1767542400000", "1767628799999", "1767628800000", "17675424000000000"},
	{"json", "dt.at", "yyyyMMdd", `'{"at": "20260104"}'`, `'{"at": "20260105"}'`, `'{"at": 20260105}'`, `'{"at": "20260106"}'`, `'{"at": "x"}'`},
}

// create makes the table payments, in which 2 and 3 are in the period, and returns a suite for it.
func (w writtenTime) create(c gateCase, checks ...rules.Rule) dq.Suite {
	c.exec("DROP TABLE IF EXISTS payments", "CREATE TABLE payments (id integer, dt "+w.typ+", amount varchar(10))",
		fmt.Sprintf("INSERT INTO payments VALUES (1, %s, '1'), (2, %s, '2'), (3, %s, '3'), (4, %s, '4,0'), (5, %s, '5'), (6, NULL, '6')",
			w.before, w.first, w.last, w.after, w.unreadable))
	return dq.Suite{
		Table: "payments", TimeColumn: w.column, Timezone: "Asia/Shanghai", Rules: checks,
		ReadAs: map[string]string{w.column: w.reading, "amount": "number"},
	}
}

func TestAGateFindsItsPeriodInTimesThatAreRead(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		bad := c.quarantine(c.DB)
		for i, w := range writtenTimes {
			suite := w.create(c, rules.Positive("amount").Divert().Named("positive"))
			unplaced := fmt.Sprintf("VALUES (10, %s, '2.5'), (11, %s, '1')", w.first, w.unreadable)
			report, err := txgate.Gate{Runner: c.runner}.Run(c.Context(), suite, stage("payments", unplaced))
			require.ErrorIs(c, err, dq.ErrBlocked)
			assert.Equal(c, "failed 1/2", counted(report, txgate.OutsideID))
			_, err = txgate.Gate{Runner: c.runner, Mode: txgate.Direct}.Run(c.Context(), suite, func(ctx context.Context, tx txgate.Tx) error {
				_, err := tx.ExecContext(ctx, "INSERT INTO payments "+unplaced)
				return err
			})
			require.ErrorIs(c, err, dq.ErrBlocked)

			gate := txgate.Gate{
				Runner: c.runner, Mode: txgate.Replace, Outside: txgate.OutsideDivert, DivertTo: bad, MaxDiverted: expect.Percent(60),
			}
			more := fmt.Sprintf(", (12, %s, '1e1'), (13, %[1]s, '1,5'), (14, %s, '1')", w.last, w.after)
			_, err = gate.Run(c.Context(), suite, stage("payments", unplaced+more))
			require.NoError(c, err)
			assert.Equal(c, []int{1, 4, 5, 6, 10, 12}, c.published(), w)
			assert.Len(c, c.diverted(bad), 3*(i+1))
		}
		assert.Contains(c, fmt.Sprint(c.diverted(bad)), `"1,5"`, "a diverted value is kept as it was written")
	})
}

func TestABackfillOfTimesThatAreReadEqualsSingleRuns(t *testing.T) {
	t.Parallel()
	steady := expect.Change(expect.Previous(), expect.Within(expect.Percent(50)))
	summary := func(report *dq.Report) (all []string) {
		for _, r := range report.Results {
			all = append(all, fmt.Sprint(r.ID, r.Status, r.Metrics, r.Notes))
		}
		return all
	}
	onGateEngines(t, func(c gateCase) {
		for _, w := range writtenTimes {
			suite := w.create(c, rules.RowCount(), rules.Sum("amount").Expect(steady).Named("sum"), rules.Readable(w.column).WholeTable())
			from, to := dq.On("2026-01-04"), dq.On("2026-01-06")
			filled, single := dq.WithHistory(history.NewMemory()), dq.WithHistory(history.NewMemory())
			var found []string
			for report := range c.runner.Backfill(c.Context(), suite, from, to, filled) {
				alone, _ := c.runner.Run(c.Context(), suite, dq.At(report.BusinessTime), single)
				assert.Equal(c, summary(alone), summary(report))
				count, sum, readable := report.Results[0], report.Results[1], report.Results[2]
				found = append(found, fmt.Sprint(count.Metrics["value"], " ", sum.Metrics["value"], " ", sum.Status, " ", readable.Metrics["failed"]))
			}
			assert.Equal(c, []string{"1 1 passed 1", "2 5 failed 1", "1 NaN failed 1"}, found, w)

			var resumed []int
			for report := range c.runner.Backfill(c.Context(), suite, from, dq.On("2026-01-07"), filled, dq.Resume()) {
				resumed = append(resumed, report.BusinessTime.Day())
			}
			assert.Equal(c, []int{7}, resumed)

			replay, err := c.runner.Backtest(c.Context(), suite, from, to, filled)
			require.NoError(c, err)
			assert.Equal(c, 3, replay.Judged["sum"])
			assert.Len(c, replay.Fired, 5)
		}
	})
}
