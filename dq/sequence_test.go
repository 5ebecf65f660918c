package dq_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// untyped returns the same rows as an iterator of maps, and as a table of SQLite whose columns have no type.
func untyped(t *testing.T, rows ...[2]any) map[string]dq.Source {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	_, err = db.ExecContext(t.Context(), "CREATE TABLE t (a, b)")
	require.NoError(t, err)
	var maps []map[string]any
	for _, row := range rows {
		maps = append(maps, map[string]any{"a": row[0], "b": row[1]})
		_, err = db.ExecContext(t.Context(), "INSERT INTO t VALUES (?, ?)", row[0], row[1])
		require.NoError(t, err)
	}
	return map[string]dq.Source{"maps": dq.Seq(slices.Values(maps)), "SQLite": dq.SQL(db, sqlite.Dialect())}
}

func TestSequencesOfUntypedValues(t *testing.T) {
	gaps, daily, overlaps := rules.NoGaps("a"), rules.NoGapsEvery("a", 24*time.Hour), rules.NoOverlaps("a", "b")
	for name, c := range map[string]struct {
		rows [][2]any
		rule rules.Rule
		want string
	}{
		"whole floats":       {[][2]any{{1}, {2.0}, {5.0}}, gaps, "gaps 1 (2 missing)"},
		"a fraction":         {[][2]any{{1}, {1.5}, {2}}, gaps, "1 values that are not whole numbers"},
		"text among numbers": {[][2]any{{1}, {"x"}, {2}}, gaps, "1 values that are not whole numbers"},
		"days as text":       {[][2]any{{"2026-01-04"}, {"2026-01-01"}}, daily, "gaps 1 (2 missing)"},
		"days and no step":   {[][2]any{{"2026-01-04"}}, gaps, "dates and times need a step"},
		"an impossible day":  {[][2]any{{"2026-02-28"}, {"2026-02-30"}}, daily, "not finite dates or times"},
		"ranges of numbers":  {[][2]any{{9, 10.5}, {10, 11}, {11, nil}}, overlaps, "failed 1 of 3"},
		"ranges across offsets": {
			[][2]any{{nil, "2026-01-01T23:00:00-05:00"}, {"2026-01-02T01:00:00Z", nil}}, overlaps, "failed 1 of 2",
		},
		"numbers among times": {[][2]any{{1, 2}, {"2026-01-01", "2026-01-02"}}, overlaps, "failed 1 of 2"},
		"unreadable ends":     {[][2]any{{nil, "soon"}, {"then", nil}, {1, 2}}, overlaps, "failed 2 of 3"},
	} {
		for engine, source := range untyped(t, c.rows...) {
			suite := dq.Suite{Table: "t", Timezone: "UTC", Rules: []rules.Rule{c.rule}}
			report, err := dq.NewRunner(source).Run(t.Context(), suite)
			require.ErrorIs(t, err, dq.ErrBlocked, "%s on %s", name, engine)
			assert.Contains(t, report.Results[0].Message, c.want, "%s on %s", name, engine)
		}
	}
}

func TestGapsInGoValuesAreExact(t *testing.T) {
	d := decimal.RequireFromString
	for want, source := range map[string]dq.Source{
		"18446744073709551614": sliceOf[int64](math.MaxInt64, math.MinInt64),
		"2":                    sliceOf[uint64](math.MaxUint64, math.MaxUint64-3),
		"3":                    sliceOf(d("1e30"), d("1000000000000000000000000000004.00")),
	} {
		assert.Equal(t, want, onValues(t, source, rules.NoGaps("v")).Metrics["missing"].String())
	}
}

func TestAStepMustSuitItsColumn(t *testing.T) {
	for _, c := range []struct {
		source dq.Source
		rule   rules.Rule
		want   string
	}{
		{sliceOf(time.Now()), rules.NoGaps("v"), "needs a step with a unit"},
		{sliceOf(time.Now()), rules.NoGapsEvery("v", 60), "needs a step with a unit"},
		{sliceOf(1), rules.NoGapsEvery("v", time.Hour), "needs a step without a unit"},
		{sliceOf(1.0), rules.NoGaps("v"), "needs an integer"},
	} {
		result := onValues(t, c.source, c.rule)
		assert.Equal(t, reason.WrongType, result.Reason)
		assert.Contains(t, result.Message, c.want)
	}
	for _, rule := range []rules.Rule{
		rules.NoGapsEvery("v", 0), rules.NoGapsEvery("v", -1), rules.NoGapsEvery("v", 0.5), rules.NoGapsEvery("v", 1e19),
		rules.NoGapsEvery("v", time.Nanosecond), rules.NoGapsEvery("v", expect.Percent(100)),
	} {
		_, err := dq.NewRunner(sliceOf(1)).Run(t.Context(), valueSuite(rule))
		require.ErrorIs(t, err, dq.ErrInvalid, rule.Spec().ID())
		assert.ErrorContains(t, err, "the step must be")
	}
}

func TestSequencesNeverPassUnmeasured(t *testing.T) {
	type span struct{ From, Until *int }
	spans := []span{{new(1), new(2)}, {new(2), new(3)}, {new(3), nil}}
	for _, rule := range []rules.Rule{rules.NoGaps("From"), rules.NoOverlaps("From", "Until")} {
		assert.Equal(t, dq.StatusPassed, onValues(t, dq.Slice(spans), rule).Status)
		assert.Equal(t, dq.StatusNoData, onValues(t, dq.Slice(spans[:0]), rule).Status)
		tooMany := onValues(t, dq.Slice(spans), rule, dq.WithLimits(dq.Limits{HeldValues: 2}))
		assert.Equal(t, reason.LimitExceeded, tooMany.Reason)
	}
	onlyNulls := onValues(t, dq.Slice(spans[2:]), rules.NoGaps("Until"))
	assert.Equal(t, reason.AllSkipped, onlyNulls.NoteCauses[0].Reason)
}

func TestAStreamJudgesGapsInTheReportAndRefusesOverlaps(t *testing.T) {
	type span struct{ From, Until int }
	var statuses []dq.Status
	stream := func() dq.Source {
		return dq.Stream([]span{{1, 5}, {3, 4}}, func(_ span, v dq.RowVerdict) error {
			statuses = append(statuses, v.Status)
			return nil
		})
	}
	_, err := dq.NewRunner(stream()).Run(t.Context(), valueSuite(rules.NoOverlaps("From", "Until").Weak()))
	require.ErrorContains(t, err, "only after it has seen all of them")
	assert.Empty(t, statuses)

	assert.Equal(t, dq.StatusFailed, onValues(t, stream(), rules.NoGaps("From")).Status)
	assert.Equal(t, []dq.Status{dq.StatusPassed, dq.StatusPassed}, statuses)
}
