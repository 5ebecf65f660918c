package workbook_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
	want := rules.NotNull("id").Spec()
	want.Remarks = map[string]string{"Step": "3", "步长": "连续", "Steps": "no_gaps"}
	assert.Equal(t, []rules.Rule{want}, f.Suites[0].Rules)
}

func TestAHeaderThatIsNearlyALaterOneGivesAWarning(t *testing.T) {
	for header, meant := range map[string]string{
		"Monitor": "suite.monitor", "节假日": "suite.calendar.holidays", "calendar.closed": "suite.calendar.closed",
		"pool_below": "rule.pool_below", "rule.forbiden": "rule.forbidden", "rule.skip_belo": "rule.skip_below",
	} {
		f, warnings := readWithWarnings(t, sheetOf(t, "table¦kind¦"+header, "t¦row_count¦1", "u¦row_count¦1").bytes())
		assert.Equal(t, fromYAML(t, "suites: {tables: [t, u], rules: {kind: row_count, remarks: {"+header+": 1}}}"), f, header)
		require.Len(t, warnings, 1, header)
		assert.Contains(t, warnings[0], `C1: the column is not read under this header; write "`+meant+`"`)
	}
	for _, header := range []string{"#monitor", "Monitored by", "Step", "Quarantine", "ticket_no", "Runbook"} {
		_, warnings := readWithWarnings(t, sheetOf(t, "table¦kind¦"+header, "t¦row_count¦1").bytes())
		assert.Empty(t, warnings, header)
	}
}

func TestASheetOfSuitesWithoutPrefixesGivesAWarning(t *testing.T) {
	for _, header := range []string{"monitor", "suite.monitr", "监控"} {
		b := sheetOf(t, "table¦kind", "t¦row_count").sheet("Watched", "table¦"+header, "u¦yes")
		f, warnings := readWithWarnings(t, b.bytes())
		assert.Len(t, f.Suites, 1, header)
		require.Len(t, warnings, 1, header)
		assert.Regexp(t, `^Watched!B1: .*"suite.monitor"`, warnings[0])
	}
}

func TestARejectedHeaderNamesTheLaterOneThatItIsLike(t *testing.T) {
	for header, meant := range map[string]string{
		"baseline.tolerance": "rule.baseline.tolerance", "suite.monitr": "suite.monitor",
		"exact_types": "rule.exact_types", "suite.calendar.holiday": "suite.calendar.holidays",
	} {
		requireMistakes(t, sheetOf(t, "table¦kind¦"+header, "t¦row_count¦1").bytes(), `C1: is like "`+meant+`"`)
	}
}
