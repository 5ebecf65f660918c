package dq_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func TestEachResultHasItsReason(t *testing.T) {
	db := openWith(t, "CREATE TABLE t (n INTEGER, dirty INTEGER, shop TEXT, blank INTEGER)", "CREATE TABLE empty (n INTEGER)",
		"INSERT INTO t VALUES (1, 'x', 'a', NULL), (2, 1, 'b', NULL)")
	steady := expect.Delta(expect.Previous(), expect.AtLeast(0))
	for _, c := range []struct {
		rule    rules.Rule
		reason  reason.Code
		details string
		notes   []reason.Code
	}{
		{rules.Positive("n"), reason.Met, "", nil},
		{rules.Positive("blank"), reason.Met, "", []reason.Code{reason.AllSkipped}},
		{rules.Sum("n"), reason.Recorded, "", nil},
		{rules.Sum("n").Expect(steady), reason.Untested, "", []reason.Code{reason.NoBaseline}},
		{rules.Sum("n").Expect(expect.Forecast()).GroupBy("shop"), reason.Untested, "groups:2 worst_groups:2", []reason.Code{reason.GroupsNoted}},
		{rules.Sum("n").WarnIf(expect.Above(0)), reason.WarnIf, "", nil},
		{rules.Sum("n").Disabled(), reason.Disabled, "", nil},
		{rules.Negative("n"), reason.NotMet, "", nil},
		{rules.AtMost("n", 1).GroupBy("shop"), reason.NotMet, "groups:2 worst_groups:1", nil},
		{rules.Sum("dirty"), reason.NotFinite, "metric:value value:NaN", nil},
		{
			rules.Spec{Kind: rules.KindRowCount, Expect: steady, Baseline: expect.BaselineOptions{Missing: expect.MissingFail}},
			reason.BaselineRequired, "condition:expect", []reason.Code{reason.NoBaseline},
		},
		{rules.Sum("blank").Expect(expect.Above(0)), reason.TooFewValues, "undefined:value", nil},
		{rules.Sum("n").Where("n > 2").Expect(expect.Above(0)), reason.NoRows, "undefined:value", nil},
		{rules.SQLValue("SELECT NULL").Expect(expect.Above(0)), reason.NoValue, "undefined:value", nil},
		{
			rules.Sum("blank").Expect(expect.Above(0)).AllowNoData(),
			reason.NoDataAllowed, "because:too_few_values undefined:value", []reason.Code{reason.NoDataAllowed},
		},
		{
			rules.Spec{Kind: rules.KindSameAggregate, Columns: []string{"n"}, Args: rules.Args{Aggregate: rules.KindSum, To: rules.Target{Table: "empty"}}},
			reason.OneSideEmpty, "", nil,
		},
		{rules.Positive("shp"), reason.MissingColumn, `column:shp hint:did you mean "shop"? table:t`, nil},
		{rules.Positive("shop"), reason.WrongType, "column:shop type:text", nil},
		{rules.Satisfies("nonsense(n)"), reason.QueryFailed, "", nil},
		{rules.Freshness("shop"), reason.UnreadableValues, "column:shop rows:2", nil},
		{
			rules.Schema(map[string]rules.ColumnType{"n": rules.TypeText, "gone": rules.TypeAny}),
			reason.NotMet, "", []reason.Code{reason.MissingColumn, reason.WrongType},
		},
	} {
		runner := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(history.NewMemory()))
		report, err := runner.Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{c.rule}})
		require.NotNil(t, report, err)
		r := report.Results[0]
		assert.Equal(t, c.reason, r.Reason, r.ID)
		assert.Equal(t, "map["+c.details+"]", fmt.Sprint(r.Details), r.ID)
		assert.Equal(t, r.Status == dq.StatusError, r.Err != nil, r.ID)
		var notes []reason.Code
		for i, note := range r.NoteCauses {
			notes = append(notes, note.Reason)
			assert.Equal(t, r.Notes[i], note.String())
		}
		assert.Equal(t, c.notes, notes, r.ID)
		assert.Len(t, r.Notes, len(notes), r.ID)
	}
}

func TestALimitAndAnEmptyScopeHaveTheirReasons(t *testing.T) {
	runner := dq.NewRunner(dq.SQL(openWith(t, "CREATE TABLE t (n INTEGER)", "INSERT INTO t VALUES (1), (2)"), sqlite.Dialect()))
	report, _ := runner.Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{rules.RowCount().GroupBy("n")}}, dq.WithLimits(dq.Limits{Groups: 1}))
	assert.Equal(t, reason.LimitExceeded, report.Results[0].Reason)
	assert.Equal(t, expect.ValueOf(1), report.Results[0].Details["limit"])
	report, _ = runner.Run(t.Context(), dq.Suite{Table: "t", Where: "n > 2", Rules: []rules.Rule{rules.NotNull("n")}})
	assert.Equal(t, reason.EmptyScope, report.Results[0].Reason)
}

func TestRowsWhoseTimeCannotBeReadAreAnError(t *testing.T) {
	rows := []map[string]any{
		{"at": "2026-01-05 10:00:00", "kind": "good"}, {"at": nil, "kind": "good"},
		{"at": "2026/01/05 11:00", "kind": "bad"}, {"at": "20260105", "kind": "bad"}, {"at": 1767607200000, "kind": "bad"},
	}
	db := openWith(t, "CREATE TABLE t (at, kind TEXT)")
	for _, row := range rows {
		_, err := db.Exec("INSERT INTO t VALUES (?, ?)", row["at"], row["kind"])
		require.NoError(t, err)
	}
	suite := dq.Suite{Table: "t", TimeColumn: "at", Timezone: "UTC", AllowNoData: true, Rules: []rules.Rule{
		rules.NotNull("kind").Weak(), rules.RowCount().WholeTable(),
	}}
	database := dq.SQL(db, sqlite.Dialect())
	for _, source := range []dq.Source{database, dq.Slice(rows), dq.Seq(slices.Values(rows))} {
		report, err := dq.NewRunner(source).Run(t.Context(), suite, dq.On("2026-01-05"))
		require.ErrorContains(t, err, "in 3 rows")
		assert.Equal(t, reason.UnreadableValues, report.Results[0].Reason)
		assert.Equal(t, expect.ValueOf(3), report.Results[0].Details["rows"])
		assert.Equal(t, dq.StatusPassed, report.Results[1].Status)
	}
	for _, err := range dq.NewRunner(database).Backfill(t.Context(), suite, dq.On("2026-01-04"), dq.On("2026-01-05")) {
		assert.ErrorContains(t, err, "in 3 rows")
	}
	suite.Where = "kind = 'good'"
	_, err := dq.NewRunner(database).Run(t.Context(), suite, dq.On("2026-01-05"))
	assert.NoError(t, err)
}

func TestADateCannotPickAnHour(t *testing.T) {
	runner := dq.NewRunner(dq.SQL(openWith(t, "CREATE TABLE t (day DATE)", "INSERT INTO t VALUES ('2026-01-05')"), sqlite.Dialect()))
	suite := dq.Suite{Table: "t", TimeColumn: "day", Period: "1h", AllowNoData: true, Rules: []rules.Rule{rules.NotNull("day").Weak()}}
	_, err := runner.Run(t.Context(), suite, dq.On("2026-01-05 10:00"))
	assert.ErrorContains(t, err, "has no time of day")
	assert.ErrorIs(t, runner.Validate(t.Context(), suite), dq.ErrInvalid)

	type row struct{ Day *string }
	db := openWith(t, "CREATE TABLE t (day TEXT)", "INSERT INTO t VALUES ('2026-01-05'), (NULL)")
	for _, source := range []dq.Source{
		dq.SQL(db, sqlite.Dialect()), dq.Slice([]row{{new("2026-01-05")}, {}}), dq.Slice([]map[string]any{{"day": "2026-01-05"}}),
	} {
		_, err = dq.NewRunner(source).Run(t.Context(), suite, dq.On("2026-01-05 10:00"))
		assert.ErrorContains(t, err, "has no time of day")
	}
	mixed := dq.Slice([]map[string]any{{"day": "2026-01-05"}, {"day": time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)}})
	_, err = dq.NewRunner(mixed).Run(t.Context(), suite, dq.On("2026-01-05 10:00"))
	assert.NoError(t, err)
}

func TestWhenPassesAreCappedTheyAreTheOffenders(t *testing.T) {
	type row struct{ N *int }
	rows := []row{{new(10)}, {new(20)}, {new(-5)}, {nil}}
	db := openWith(t, "CREATE TABLE t (N INTEGER)", "INSERT INTO t VALUES (10), (20), (-5), (NULL)",
		"CREATE TABLE banned (N INTEGER)", "INSERT INTO banned VALUES (-5)")
	database := dq.SQL(db, sqlite.Dialect())
	none := expect.Metric("pass_rate", expect.Equal(0))
	banned := rules.References("N").ToTarget(rules.Target{Source: "other", Table: "banned"})
	for _, source := range []dq.Source{database, dq.Slice(rows)} {
		runner := dq.NewRunner(source, dq.WithSource("other", database), dq.WithFailingRows(dq.RowOptions{Limit: 5}))
		report, _ := runner.Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{
			rules.Negative("N").Expect(none), banned.Expect(expect.Metric("passed", expect.Below(1))),
			rules.Negative("N").Expect(none).Nulls(rules.NullsPass), rules.Zero("N").Expect(none),
			rules.Positive("N").Expect(expect.Metric("pass_rate", expect.Equal(expect.Percent(100)))),
		}})
		var got []string
		for _, r := range report.Results {
			got = append(got, fmt.Sprint(*r.Score, r.FailingRows))
		}
		assert.Equal(t, []string{"75 [N=-5]", "75 [N=-5]", "50 [N=-5 N=NULL]", "100 []", "75 [N=-5]"}, got)
	}
}

func TestTimesOfDayAndDurationsHaveAnOrder(t *testing.T) {
	type job struct{ Took, Limit time.Duration }
	jobs := dq.Slice([]job{{9 * time.Minute, 10 * time.Minute}, {90 * time.Minute, time.Hour}})
	shops := dq.SQL(openWith(t, "CREATE TABLE t (opens TIME)", "INSERT INTO t VALUES ('9:30'), ('10:00:00.1'), ('10:00:00')"), sqlite.Dialect())
	unreadable := "INSERT INTO t VALUES ('9:30 AM'), ('10:99'), ('10:00:5'), (12), (NULL), ('00:00')"
	dirty := dq.SQL(openWith(t, "CREATE TABLE t (opens TIME)", unreadable), sqlite.Dialect())
	for _, c := range []struct {
		source       dq.Source
		rule         rules.Rule
		metric, want string
	}{
		{jobs, rules.Between("took", 0, time.Hour), "failed", "1"},
		{jobs, rules.AtMost("took", int64(time.Hour)), "failed", "1"},
		{jobs, rules.Compare("took", "<=", "limit"), "failed", "1"},
		{jobs, rules.Max("took").Expect(expect.Below(2 * time.Hour)), "value", "1h30m"},
		{jobs, rules.Min("took").Expect(expect.Above(1000)), "value", "540000000000"},
		{shops, rules.AtMost("opens", expect.ValueOf("10:00")), "failed", "1"},
		{shops, rules.In("opens", "09:30:00"), "passed", "1"},
		{dirty, rules.AtLeast("opens", time.Duration(0)), "failed", "4"},
		{shops, rules.In("opens", "10:00:00.1"), "passed", "1"},
		{shops, rules.Max("opens"), "value", "10h0.1s"},
		{shops, rules.Min("opens"), "value", "9h30m"},
	} {
		report, err := dq.NewRunner(c.source).Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{c.rule}})
		require.NotNil(t, report, err)
		assert.Equal(t, c.want, report.Results[0].Metrics[c.metric].String(), report)
	}
}

func TestSQLiteReadsTextPastANUL(t *testing.T) {
	db := openWith(t, "CREATE TABLE t (s TEXT, a, b)", "INSERT INTO t VALUES ('中' || char(0) || 'bcdef', 10, '9')")
	report, _ := dq.NewRunner(dq.SQL(db, sqlite.Dialect())).Run(t.Context(), dq.Suite{Table: "t", Rules: []rules.Rule{
		rules.Length("s", 0, 3), rules.Matches("s", "中"), rules.NotContains("s", "def"), rules.In("s", "中"),
		rules.MaxLength("s").Expect(expect.NotEqual(7)), rules.Compare("a", "<", "b"),
	}})
	for _, r := range report.Results {
		assert.Equal(t, dq.StatusFailed, r.Status, r.ID)
	}
}
