package expect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/internal/phrase"
)

func TestInEnglishAConditionsWordsAreItsTextForm(t *testing.T) {
	for _, form := range []string{
		"value = 1 or (value != 2 and value < 3)", "not (value <= 1h30m or value >= 2d)", `"a b" not between 1 and 2`,
		"forecast(value) and rows >= forecast and rows <= forecast", "default > 0", "change(value, 1d) within 5%",
		"delta(value, 3d) between -1 and 1", "delta(value, 7d) > 0", "delta(value, 1mo) > 0", "delta(value, 1y) > 0",
		"delta(value, previous) > 0", "delta(value, last run) > 0", "delta(value, previous working day) > 0",
		"delta(value, previous month end) > 0", "delta(value, mean 1mo) > 0", "delta(value, median 1mo) > 0",
		"delta(value, mean 7d) > 0", "delta(value, median 7d) > 0", "delta(value, mean 1 periods) > 0",
		"delta(value, median 9 periods) > 0",
	} {
		c, err := Parse(form)
		require.NoError(t, err)
		words := wording{}.Condition(c, func(_, spelled string) phrase.Text { return phrase.Plain(spelled) })
		assert.Equal(t, form, words.String())
		assert.NotRegexp(t, `[a-z]{2}`, strings.NewReplacer("value", "", "rows", "", "default", "").Replace(words.In("zh")))
	}
}
