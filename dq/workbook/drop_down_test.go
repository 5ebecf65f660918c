package workbook

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
)

func stored[T any](t *testing.T, f field.Field[T], text string) (into T) {
	if f.Set != nil {
		require.NoError(t, f.Set(&into, field.Word(text)), f.Name)
	}
	return into
}

func TestEveryChineseOfferMeansItsKeyword(t *testing.T) {
	r := newReader(settings{})
	r.book = xlsx.NewBook("any", r.budget)
	for _, h := range r.headers {
		for i, offer := range Chinese.offers(h) {
			if h.name == formatHeader {
				format, _ := r.formats.use(field.Word(offer), place{})
				require.NotNil(t, format, offer)
				assert.Equal(t, h.choices[i], format.Name)
				continue
			}
			assert.Equal(t, stored(t, h.rule, h.choices[i]), stored(t, h.rule, offer))
			assert.Equal(t, stored(t, h.suite, h.choices[i]), stored(t, h.suite, offer))
			assert.NotRegexp(t, "^[a-z_0-9]+$", offer, h.name)
		}
	}
}
