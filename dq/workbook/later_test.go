package workbook_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/rules"
)

func TestALaterHeaderNeedsItsPrefix(t *testing.T) {
	want := rules.NoGapsEvery("at", time.Hour).Spec().ID()
	for _, header := range []string{"rule.step", "Rule . Step", "规则.步长", "规则．step"} {
		f := read(t, sheetOf(t, "table¦column¦kind¦"+header, "t¦at¦连续¦1h").bytes())
		assert.Equal(t, want, f.Suites[0].Rules[0].Spec().ID(), header)
	}
	requireMistakes(t, sheetOf(t, "table¦column¦kind¦step", "t¦id¦no_gaps¦10").bytes(), `D1: write "rule.step"`)
}

func TestLaterWordsRemainTheAuthorsOwn(t *testing.T) {
	b := sheetOf(t, "table¦column¦kind¦Step¦步长¦Steps", "t¦id¦not_null¦3¦连续¦no_gaps", "¦¦¦4¦no_overlaps")
	f := read(t, b.sheet("Notes", "1¦连续", "2¦no gaps").bytes())
	assert.Equal(t, []rules.Rule{rules.NotNull("id").Spec()}, f.Suites[0].Rules)
}
