package drift

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// positives returns the distribution of some numbers above zero.
func positives(n int, next func() float64) Distribution {
	byCode := map[int64]int64{}
	for range n {
		byCode[CodeOfOne+int64(Magnitude(next()))]++
	}
	return Distribution{Rows: int64(n), Numbers: NewSpans(byCode)}
}

func surpriseOf(t *testing.T, all []Distribution) float64 {
	periods := make([]Period, len(all))
	for i, d := range all {
		periods[i] = Period{Distribution: d, Slot: strconv.Itoa(i % 7)}
	}
	f, ok := Compare(periods, Options{})
	require.True(t, ok && f.IsJudged)
	return f.Surprise
}

func TestChanceAloneIsNoSurprise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{3, 30, 1000} {
		var all []Distribution
		for day := range 70 {
			all = append(all, positives(size, random.ExpFloat64))
			if day >= fewestUsual+settled {
				assert.Less(t, surpriseOf(t, all), 1.0, "%d values on day %d", size, day)
			}
		}
	}
}

func TestAShiftInANarrowColumnIsSeen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kelvin := func(mean float64) Distribution {
		return positives(500, func() float64 { return mean + 3*random.NormFloat64() })
	}
	var all []Distribution
	for range 20 {
		all = append(all, kelvin(285))
	}
	assert.Greater(t, surpriseOf(t, append(all, kelvin(295))), 1.0)
}

func TestAWeeklyRhythmIsNoSurprise(t *testing.T) {
	weekday := Distribution{Rows: 1000, Categories: Counts{"shop": 900, "web": 100}}
	sunday := Distribution{Rows: 1000, Categories: Counts{"web": 1000}}
	var all []Distribution
	for range 6 {
		all = append(all, weekday, weekday, weekday, weekday, weekday, weekday, sunday)
	}
	assert.Less(t, surpriseOf(t, all), 1.0)
	assert.Greater(t, surpriseOf(t, append(all, weekday, weekday, sunday)), 1.0, "a Wednesday must not look like a Sunday")
}

func TestEarlierFaultsDoNotHideTheNext(t *testing.T) {
	var all []Distribution
	for day := 1; day <= 80; day++ {
		nulls := int64(10 + day%5)
		if day%15 == 0 {
			nulls = 400
		}
		all = append(all, Distribution{Rows: 1000, Nulls: &nulls})
		if day > 14 {
			assert.Equal(t, day%15 == 0, surpriseOf(t, all) > 1, day)
		}
	}
}

func TestEpisodesOfEverySizeAreUsual(t *testing.T) {
	surpriseAfter := func(episodes ...int64) float64 {
		all := make([]Distribution, 60)
		for day := range all {
			all[day] = Distribution{Rows: 1000, Nulls: new(int64(30 + 40*(day%2)))}
		}
		for i, nulls := range episodes {
			all[10+9*i].Nulls = &nulls
		}
		return surpriseOf(t, append(all, Distribution{Rows: 1000, Nulls: new(int64(550))}))
	}
	assert.Less(t, surpriseAfter(100, 140, 210, 330, 500), 1.0)
	assert.Greater(t, surpriseAfter(500, 500, 500, 500, 500), 1.0)
}

func TestValuesFarAboveTheirRangeAreSeenInAColumnThatMovesALot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	around := func(mean float64) Distribution {
		return positives(100, func() float64 { return mean + 4*random.Float64() })
	}
	var all []Distribution
	for range 60 {
		all = append(all, around(30+50*random.Float64()))
	}
	assert.Less(t, surpriseOf(t, append(all, around(85))), 1.0)
	assert.Greater(t, surpriseOf(t, append(all, around(200))), 1.0)
}

func TestTheStoredFormOfADistribution(t *testing.T) {
	const stored = `{"rows":9,"nulls":1,"numbers":[[100000,2,8]],"lengths":[[0,0,8]],"shapes":{"empty":8},` +
		`"categories":{"a":5},"others":3}`
	d, err := Parse(stored)
	require.NoError(t, err)
	assert.Equal(t, Distribution{9, new(int64(1)), Spans{{100000, 2, 8}}, Spans{{0, 0, 8}}, Counts{"empty": 8}, Counts{"a": 5}, 3, false}, d)
	assert.Equal(t, stored, d.String())
}

func TestRangesThatMoveTheSameWayAreOneMove(t *testing.T) {
	buckets := []Bucket{
		{"up to 5", 0.5, 0}, {"above 5 up to 9", 0.25, 0.125}, {"above 9 up to 80", 0.25, 0.5}, {"above 80", 0, 0.375},
	}
	want := []Bucket{{"up to 9", 0.75, 0.125}, {"above 9", 0.25, 0.875}}
	assert.Equal(t, want, Finding{Aspect: Numbers, Buckets: buckets}.Moves())
	assert.Equal(t, buckets, Finding{Aspect: Categories, Buckets: buckets}.Moves())
}

func TestALongPastShowsThatAFewNewValuesAreNoChance(t *testing.T) {
	surpriseAfter := func(days int) float64 {
		all := slices.Repeat([]Distribution{{Rows: 12, Shapes: Counts{positive: 12}}}, days)
		return surpriseOf(t, append(all, Distribution{Rows: 12, Shapes: Counts{positive: 10, negative: 2}}))
	}
	assert.Greater(t, surpriseAfter(Window), 1.2)
	assert.Less(t, surpriseAfter(fewestUsual+settled), 1.0)
}
