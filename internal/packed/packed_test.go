package packed

import (
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
)

func TestEntriesComeBackWithEveryDigit(t *testing.T) {
	texts := []string{"0", "1", "-1", "0.10", "256", "-18446744073709551617.000000000000000001", "4.9e-324", "1e308"}
	var data []byte
	for i, text := range texts {
		data = Append(data, i*1000, decimal.RequireFromString(text))
	}
	for i, text := range texts {
		var entry Entry
		entry, data = Next(data)
		want := decimal.RequireFromString(text)
		assert.Equal(t, i*1000, entry.Label)
		assert.Equal(t, want.String(), entry.Value().String())
		assert.Equal(t, want.Exponent(), entry.Value().Exponent())
	}
	assert.Empty(t, data)
}
