package expect_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/expect"
)

func TestAValueReadsBackFromJSON(t *testing.T) {
	of := expect.ValueOf
	for _, v := range []expect.Value{
		{}, of(true), of(-1.5), of(uint64(math.MaxUint64)), of(""), of("12"), of("1h"), of("true"), of("5.0%"), of("nan"),
		of(math.NaN()), of(math.Inf(-1)), expect.Percent(0.5), expect.Date(2026, 1, 5), expect.Param("floor"),
		of(time.Date(2026, 1, 5, 8, 0, 0, 1, time.FixedZone("", 8*3600))),
	} {
		data, err := json.Marshal(v)
		require.NoError(t, err)
		back := of("as it was")
		require.NoError(t, json.Unmarshal(data, &back))
		assert.Equal(t, v, back)
	}
	assert.ErrorContains(t, json.Unmarshal([]byte("[1]"), new(expect.Value)), "[1] is not a value")
}

func TestAccessorsRefuseWhatTheyCannotGiveExactly(t *testing.T) {
	of := expect.ValueOf
	centuries, err := expect.ParseValue("200000d")
	require.NoError(t, err)
	for v, want := range map[expect.Value]string{
		{}:                         "0 false, 0 false, 0s false, false false",
		of(7):                      "7 true, 7 true, 0s false, false false",
		of(1.5):                    "0 false, 1.5 true, 0s false, false false",
		of(uint64(math.MaxUint64)): "0 false, 1.8446744073709552e+19 true, 0s false, false false",
		of(math.Inf(1)):            "0 false, +Inf true, 0s false, false false",
		of(time.Minute):            "0 false, 60 true, 1m0s true, false false",
		centuries:                  "0 false, 1.728e+10 true, 0s false, false false",
		of("7"):                    "0 false, 0 false, 0s false, false false",
		of(true):                   "0 false, 0 false, 0s false, true true",
	} {
		got := []string{fmt.Sprint(v.Int64()), fmt.Sprint(v.Float64()), fmt.Sprint(v.Duration()), fmt.Sprint(v.Bool())}
		assert.Equal(t, want, strings.Join(got, ", "), v)
	}
}

func TestEqualIgnoresSpellingButNotUnits(t *testing.T) {
	of, now := expect.ValueOf, time.Now()
	half, err := expect.TypeFloat.Parse("0.50")
	require.NoError(t, err)
	assert.True(t, half.Equal(of(0.5)))
	assert.True(t, half.Equal(expect.Percent(50)))
	assert.True(t, of(now.UTC()).Equal(of(now.In(time.FixedZone("", 3600)))))
	assert.False(t, of(time.Second).Equal(of(1)))
	assert.False(t, of("1").Equal(of(1)))
}

func TestCaps(t *testing.T) {
	for text, want := range map[string]bool{
		"passed = 0": true, "passed < 5 and rows > 0": true, "not (passed > 0)": true, "passed between 0 and 3": true,
		"passed >= 0 and PASSED <= 3": true, "not (passed != 0)": true,
		"passed = 3": false, "passed between 1 and 3": false, "passed != 0": false, "not (passed < 5)": false,
		"failed = 0": false, "delta(passed, 1d) <= 0": false, "forecast(passed)": false, "passed < 1 or passed > 9": false,
	} {
		c, err := expect.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, c.Caps("passed"), text)
	}
}

func TestATimeOfDayIsTheDurationSinceMidnight(t *testing.T) {
	c, err := expect.Parse("value between -0:30 and 17:30:00.5")
	require.NoError(t, err)
	assert.Equal(t, "value between -30m and 17h30m0.5s", c.String())
	_, err = expect.ParseValue("9:60")
	assert.Error(t, err)
}

func ExampleValue_Duration() {
	age, _ := expect.ParseValue("1d2h")
	fmt.Println(age.Duration())
	// Output: 26h0m0s true
}
