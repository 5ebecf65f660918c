package expect_test

import (
	"math"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/expect"
)

const (
	holds     = expect.OutcomeTrue
	fails     = expect.OutcomeFalse
	unknown   = expect.OutcomeUnknown
	undefined = expect.OutcomeUndefined
	unusable  = expect.OutcomeUnusable
)

var march31 = time.Date(2026, 3, 31, 0, 0, 0, 0, time.UTC)

// facts has the given value today, and other values the given numbers of days earlier.
func facts(now any, earlier map[int]int) expect.Facts {
	f := expect.Facts{Metrics: map[string]expect.Value{"value": expect.ValueOf(now)}, BusinessTime: march31, Past: map[string][]expect.Point{}}
	for back := 100; back >= 0; back-- {
		if v, ok := earlier[back]; ok {
			f.Past["value"] = append(f.Past["value"], expect.Point{Time: march31.AddDate(0, 0, -back), Value: expect.ValueOf(v)})
		}
	}
	return f
}

func judge(t *testing.T, text string, f expect.Facts) expect.Verdict {
	t.Helper()
	v, err := parse(t, text).Judge(f)
	require.NoError(t, err, text)
	return v
}

func TestNothingIsRoundedBeforeItIsCompared(t *testing.T) {
	float := func(text string) expect.Value { v, _ := expect.TypeFloat.Parse(text); return v }
	for _, c := range []struct {
		value any
		text  string
		want  expect.Outcome
	}{
		{big.NewRat(3, 2_000_000), "value = 0%", fails},
		{big.NewRat(1, 3e17), "value > 0", holds},
		{big.NewRat(1, 3), "value <= 0.33333333333333333333333333", fails},
		{big.NewRat(1, 200), "value <= 0.5%", holds},
		{uint64(math.MaxUint64), "value > 18446744073709551614", holds},
		{float("0.30000000000000004"), "value = 0.3", holds},
		{float("0.3000001"), "value = 0.3", fails},
		{math.NaN(), "value != 1", unusable},
		{math.Inf(1), "not (value < 0)", unusable},
		{nil, "value > 0", undefined},
		{90 * time.Minute, "value between 1h and 1h30m", holds},
		{march31, "value >= 2026-03-31", holds},
		{-5, "value within 5", holds},
	} {
		assert.Equal(t, c.want, judge(t, c.text, facts(c.value, nil)).Outcome, "%v: %s", c.value, c.text)
	}
}

func TestBaselines(t *testing.T) {
	earlier := map[int]int{0: 999, 1: 100, 2: 200, 7: 300, 31: 400, 32: 999}
	for baseline, want := range map[string]any{
		"previous": 100, "1d": 100, "7d": 300, "3d": nil, "mean 7d": 200, "mean 2 periods": 150,
		"1mo": nil, "mean 1mo": 250, // February has no 31st, so the mean goes back to its last day
	} {
		v := judge(t, "delta(value, "+baseline+") > 0", facts(500, earlier))
		assert.Equal(t, expect.ValueOf(want), v.Comparisons[0].Value, baseline)
	}
}

func TestChangesAndTheirOptions(t *testing.T) {
	for _, c := range []struct {
		now     int
		before  any
		options expect.BaselineOptions
		text    string
		want    expect.Outcome
	}{
		{120, 100, expect.BaselineOptions{}, "change(value, 1d) within 20%", holds},
		{125, 100, expect.BaselineOptions{}, "change(value, 1d) within 20%", fails},
		{-50, -100, expect.BaselineOptions{}, "change(value, 1d) = 50%", holds},
		{-50, -100, expect.BaselineOptions{Signed: true}, "change(value, 1d) between -60% and -40%", holds},
		{5, 0, expect.BaselineOptions{}, "change(value, 1d) = 0", holds},
		{5, 0, expect.BaselineOptions{Zero: expect.ZeroFail}, "not change(value, 1d) > 10%", unusable},
		{0, 0, expect.BaselineOptions{Zero: expect.ZeroFail}, "change(value, 1d) within 1%", holds},
		{5, nil, expect.BaselineOptions{}, "not change(value, 1d) > 0", unknown},
		{5, nil, expect.BaselineOptions{}, "change(value, 1d) > 0 and value > 9", fails},
		{5, nil, expect.BaselineOptions{}, "change(value, 1d) > 0 or value > 1", holds},
		{5, nil, expect.BaselineOptions{}, "change(value, 1d) > 0 or value > 9", unknown},
		{5, nil, expect.BaselineOptions{Missing: expect.MissingZero}, "change(value, 1d) > 0", fails},
		{5, nil, expect.BaselineOptions{Missing: expect.MissingFail}, "change(value, 1d) within 1%", unusable},
		{5, nil, expect.BaselineOptions{}, "forecast(value)", unknown},
	} {
		f := facts(c.now, nil)
		if before, ok := c.before.(int); ok {
			f = facts(c.now, map[int]int{1: before})
		}
		f.Options = c.options
		v := judge(t, c.text, f)
		assert.Equal(t, c.want, v.Outcome, "%+v", c)
		assert.Equal(t, c.before == nil || c.before == 0, len(v.Notes) > 0, "a note for %+v", c)
	}
}

func TestLookbackFollowsTheWallClock(t *testing.T) {
	newYork, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	back := func(month time.Month, day, hour int) (texts []string) {
		times, err := parse(t, "delta(value, 1d) > 0").Lookback(time.Date(2026, month, day, hour, 0, 0, 0, newYork), "1h")
		require.NoError(t, err)
		for _, at := range times {
			texts = append(texts, at.Format(time.RFC3339))
		}
		return texts
	}
	assert.Empty(t, back(3, 9, 2), "the hour was skipped")
	assert.Equal(t, []string{"2026-03-07T12:00:00-05:00"}, back(3, 8, 12))
	assert.Equal(t, []string{"2026-11-01T01:00:00-04:00"}, back(11, 2, 1), "the first of two")
}

func TestAMetricOfAnotherTypeIsAnError(t *testing.T) {
	for text, value := range map[string]any{"value > 1": "text", "value < 2h": 5, "value > 2026-01-01": 5, "valeu > 0": 5} {
		_, err := parse(t, text).Judge(facts(value, nil))
		assert.Error(t, err, text)
	}
}
