package canonical_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/internal/canonical"
)

func TestOnlyEqualDocumentsAreWrittenAlike(t *testing.T) {
	assert.Equal(t, `{"a":[1,"é"],"b":100}`, canonical.JSON(` {"b": 0, "b": 1e2, "a": [1.0, "\u00e9"]}`))
	for a, b := range map[string]string{
		`9007199254740993`: `9007199254740992`, `"\ud800"`: `"\ud801"`, `[1,2]`: `[2,1]`, `1`: `"1"`, `{} x`: `{} y`,
		`{"a":null}`: `{}`,
	} {
		assert.NotEqual(t, canonical.JSON(a), canonical.JSON(b))
	}
}

func TestSecondsOfClocksAndIntervals(t *testing.T) {
	for text, want := range map[string]string{
		"09:30": "09:30:00", "09:30:00.250": "09:30:00.25", "-838:59:59": "-838:59:59", "1 day": "24:00:00",
		"1 mon -29 days +01:00:00": "25:00:00", "1 year -12 months -00:00:00.5": "-00:00:00.5",
	} {
		seconds, ok := canonical.Seconds(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, canonical.Clock(seconds))
	}
	for _, text := range []string{"", "9", "09:60", "09:30:00+02", "1 week", "P1D", "1 2:03:04"} {
		_, ok := canonical.Seconds(text)
		assert.False(t, ok, text)
	}
}
