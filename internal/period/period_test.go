package period

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func zone(t *testing.T, name string) *time.Location {
	z, err := LoadZone(name)
	require.NoError(t, err)
	return z
}

func length(t *testing.T, text string) Length {
	l, err := Parse(text)
	require.NoError(t, err)
	return l
}

func TestVariables(t *testing.T) {
	now := time.Date(2019, 1, 2, 8, 10, 0, 0, zone(t, "Asia/Shanghai"))
	for name, byLength := range map[string]string{
		"DATE": "2019-01-01|2019-01-02|2019-01-02", "date": "20190101|20190102|20190102", "bizdate": "20190101|20190102|20190102",
		"year": "2019|2019|2019", "month": "01|01|01", "day": "01|02|02",
		"HOUR": "0|7|8", "hour": "00|07|08", "MINUTE": "0|0|5", "minute": "00|00|05",
		"timestamp": "1546272000|1546383600|1546387500",
		"last_DATE": "2019-01-31|2019-01-31|2019-01-31", "last_date": "20190131|20190131|20190131", "last_day": "31|31|31",
		"start":    "2019-01-01 00:00:00|2019-01-02 07:00:00|2019-01-02 08:05:00",
		"end":      "2019-01-02 00:00:00|2019-01-02 08:00:00|2019-01-02 08:10:00",
		"planTime": "2019-01-02 00:00:00|2019-01-02 08:00:00|2019-01-02 08:10:00",
		"DATE-1":   "2018-12-31", "last_date-1": "20181231", "last_day-2": "30", "hour-1": "23|06|07", "month + 1": "02",
		"start_tz": "2019-01-01 00:00:00+08:00", "end-1": "2019-01-01 00:00:00|2019-01-02 07:00:00",
	} {
		for i, want := range strings.Split(byLength, "|") {
			l := length(t, [...]string{"1d", "1h", "5m"}[i])
			v, ok := l.Variable(l.Previous(now), name)
			assert.True(t, ok, name)
			assert.Equal(t, want, v.Text, "%s every %s", name, l)
		}
	}
}

func TestWeeksStartOnMondayAndMonthsOnTheFirst(t *testing.T) {
	sunday := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	assert.Equal(t, "2026-02-23", length(t, "1w").Floor(sunday).Format(time.DateOnly))
	assert.Equal(t, "2026-02-01", length(t, "1mo").Previous(sunday).Format(time.DateOnly))
}

func TestLengthsHaveOneSpelling(t *testing.T) {
	for text, want := range map[string]string{"": "1d", "24h": "1d", "60M": "1h", "90m": "90m", " 1MO": "1mo"} {
		assert.Equal(t, want, length(t, text).String())
	}
	for _, text := range []string{"2d", "0m", "25h", "1y", "-1h", "1.5h"} {
		_, err := Parse(text)
		assert.Error(t, err, text)
	}
}

func TestPeriodsTileTimeThroughClockChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe", "America/Havana", "Pacific/Apia"} {
		for range 600 {
			_, change := time.Date(2005+random.IntN(12), time.Month(random.IntN(12)), 1, 0, 0, 0, 0, zone(t, name)).ZoneBounds()
			at := change.Add(time.Duration(random.IntN(6000)-3000) * time.Minute)
			l := length(t, [...]string{"5m", "7m", "1h", "5h", "1d", "1w", "1mo"}[random.IntN(7)])
			start, end := l.Floor(at), l.Next(at)
			require.True(t, !start.After(at) && end.After(at), "%s at %s", l, at)
			require.True(t, l.Floor(end).Equal(end) && l.Previous(end).Equal(start), "%s at %s", l, at)
		}
	}
}

func TestSkippedAndRepeatedWallTimes(t *testing.T) {
	newYork := zone(t, "America/New_York")
	_, exists := Instant(time.Date(2026, 3, 8, 2, 30, 0, 0, time.UTC), newYork)
	assert.False(t, exists)
	first, _ := Instant(time.Date(2026, 11, 1, 1, 30, 0, 0, time.UTC), newYork)
	assert.Equal(t, "2026-11-01T01:30:00-04:00", first.Format(time.RFC3339))
}

func TestAddingManyPeriodsBackIsSteppingBack(t *testing.T) {
	for _, zoneName := range []string{"UTC", "America/New_York", "Australia/Lord_Howe", "America/Sao_Paulo", "Pacific/Apia"} {
		zone, err := time.LoadLocation(zoneName)
		require.NoError(t, err)
		for _, text := range []string{"7m", "30m", "1h", "5h", "12h", "23h", "1d", "1w", "1mo"} {
			length, err := Parse(text)
			require.NoError(t, err)
			start := length.Floor(time.Date(2012, time.April, 3, 10, 0, 0, 0, zone))
			stepped, next := start, 1
			for n := 1; stepped.After(start.AddDate(0, -7, 0)); n++ {
				stepped = length.Previous(stepped)
				if n == next {
					next += 1 + n/8
					require.Equal(t, stepped, length.Add(start, -n), "%d periods of %s in %s", n, text, zone)
				}
			}
		}
	}
}
