package period_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/internal/period"
)

func TestALayoutWritesEveryPartOfOneTime(t *testing.T) {
	start := time.Date(2026, 1, 31, 0, 0, 0, 0, time.FixedZone("", 8*3600))
	for reference, want := range map[string]string{
		"month-1:yyyyMM":            "202512",
		"month - 1 : yy_MM":         "25_12",
		"month+1:yyyy-MM-dd":        "2026-02-28",
		"year-1:yyyyMMdd":           "20250131",
		"DATE-31:yyyy":              "2025",
		"hour-1:yyyyMMddHH":         "2026013023",
		"last_day-2:dd.MM.yyyy":     "30.11.2025",
		"end:yyyy-MM-ddTHH:mm:ss":   "2026-02-01T00:00:00",
		"timestamp-1:MMdd HH:mm:ss": "0130 23:59:59",
		"month:yyyymm":              "",
		"hour:HH:MM":                "",
		"month:200601":              "",
		"month:-":                   "",
	} {
		v, ok := period.Daily.Variable(start, reference)
		assert.Equal(t, want, v.Text, reference)
		assert.Equal(t, want != "", ok, reference)
	}
}
