package layout_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/internal/base/layout"
)

// Package time is the reference, for each layout that it can also express.
func TestALayoutReadsWhatPackageTimeReads(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, reference := range map[string]string{
		"yyyy-MM-dd": "2006-01-02", "ddMMyyyy": "02012006", "M/d/yyyy h:mm a": "1/2/2006 3:04 PM", "yyyyMM": "200601",
		"d MMMM yyyy": "2 January 2006", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX": "2006-01-02T15:04:05.000Z07:00",
		"MMM dd, yyyy HH:mm Z": "Jan 02, 2006 15:04 -0700", "yyyy年M月d日": "2006年1月2日",
	} {
		l, err := layout.Parse(name)
		require.NoError(t, err)
		valid := regexp.MustCompile(`\A` + l.Pattern() + `\z`)
		for range 500 {
			zone := time.FixedZone("", (random.IntN(49)-24)*1800)
			text := time.Unix(random.Int64N(4e9), random.Int64N(1e9)).In(zone).Format(reference)
			want, _ := time.Parse(reference, text)
			require.True(t, valid.MatchString(text), "%s in %s", text, name)
			require.Equal(t, want.UTC(), l.Time(text), "%s in %s", text, name)
			if l.IsFixed() {
				require.Equal(t, text, l.Format(want))
			}
		}
	}
}

func TestAPatternFollowsTheCalendar(t *testing.T) {
	for name, reference := range map[string]string{"yyyy-MM-dd": "%[1]s-%02[2]d-%02[3]d", "d.M.yyyy": "%[3]d.%[2]d.%[1]s"} {
		source, err := layout.Pattern(name)
		require.NoError(t, err)
		valid := regexp.MustCompile(`\A` + source + `\z`)
		for _, year := range []string{"0004", "0100", "0400", "1900", "2000", "2023", "2024", "9996"} {
			for n := range 14 * 40 {
				_, err := time.Parse(time.DateOnly, fmt.Sprintf("%s-%02d-%02d", year, n/40, n%40))
				text := fmt.Sprintf(reference, year, n/40, n%40)
				require.Equal(t, err == nil, valid.MatchString(text), text)
			}
		}
	}
}

func TestAMistakenLayoutSaysWhy(t *testing.T) {
	for name, want := range map[string]string{
		"YYYY-MM-DD":             "unknown field YYYY",
		"yyyy-mm-dd":             "MM is the month",
		"yyyy-MM-dd HH:MM":       "MM twice",
		"yyyyMd":                 "does not show where M ends",
		"yyyy-MM-dd hh:mm":       "both h and a",
		"yyyy-dd":                "skips a field",
		"yyyy-MM-dd 'at HH":      "never closed",
		"XXX yyyy-MM-dd HH":      "must end with its offset",
		"2006-01-02":             "neither a type nor a layout",
		"epoch_ms":               "epoch_millis",
		strings.Repeat("y", 101): "exceeds the limit",
	} {
		_, err := layout.ParseReading(name)
		assert.ErrorContains(t, err, want, name)
	}
}
