package expect_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/expect"
)

func TestANumberLongerThanAnyEngineHoldsIsRefused(t *testing.T) {
	longest := strings.Repeat("7", 131072) + "." + strings.Repeat("7", 1000)
	v, err := expect.ParseValue(longest)
	assert.NoError(t, err)
	assert.True(t, v.String() == longest)
	for _, unit := range []string{"", "%", "ns"} {
		_, err := expect.ParseValue(strings.Repeat("7", 200_000) + unit)
		assert.Error(t, err, unit)
		_, err = expect.ParseValue("0." + strings.Repeat("7", 9999) + unit)
		assert.Error(t, err, unit)
	}
}
