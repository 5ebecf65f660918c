package dq_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

// printedPeriods gives the period of a suite's only run, as each query of the history prints it.
func printedPeriods(t *testing.T, store history.Store, key history.Key) (printed []string) {
	ctx := t.Context()
	runs, err := history.Runs(ctx, store, history.RunQuery{})
	require.NoError(t, err)
	failing, err := history.FailingRules(ctx, store, history.Selection{})
	require.NoError(t, err)
	failures, err := history.Failures(ctx, store, history.Selection{})
	require.NoError(t, err)
	scores, err := history.Scores(ctx, store, history.Selection{})
	require.NoError(t, err)
	series, err := history.MetricSeries(ctx, store, history.PointQuery{Key: key})
	require.NoError(t, err)
	for _, at := range []time.Time{
		runs[0].BusinessTime, failing[0].Since, failing[0].Run.BusinessTime,
		failures[0].Run.BusinessTime, scores[0].BusinessTime, series[0].BusinessTime,
	} {
		printed = append(printed, at.Format("2006-01-02 15:04"))
	}
	return printed
}

func failingOn(t *testing.T, zone, length, on string, options ...dq.Option) (*salesBook, history.Key) {
	b := newSalesBook(t, rules.RowCount().Expect(expect.Above(5)))
	b.suite.Timezone, b.suite.Period = zone, length
	b.check(on, 1, options...)
	return b, history.Key{Suite: "sales", Period: length}
}

func TestHistoryPrintsThePeriodThatWasChecked(t *testing.T) {
	for _, c := range [][3]string{
		{"Asia/Shanghai", "1d", "2026-01-26 00:00"}, {"Asia/Shanghai", "1h", "2026-01-26 03:00"},
		{"Pacific/Auckland", "1mo", "2026-01-01 00:00"}, {"America/New_York", "1h", "2026-01-26 23:00"},
		{"+05:45", "1w", "2026-01-26 00:00"}, {"UTC", "1h", "2026-01-26 16:00"},
	} {
		b, key := failingOn(t, c[0], c[1], c[2])
		for _, printed := range printedPeriods(t, b.store, key) {
			assert.Equal(t, c[2], printed, c)
		}
	}
}

func TestTheZoneIsNotedOnceAndServesMarksToo(t *testing.T) {
	b, key := failingOn(t, "Asia/Shanghai", "1d", "2026-01-26")
	b.check("2026-01-27", 1)
	notes, err := b.store.Notes(t.Context(), history.NoteQuery{Topic: "zone"})
	require.NoError(t, err)
	require.Len(t, notes, 1)
	assert.Equal(t, `["sales","","1d"] Asia/Shanghai`, notes[0].Key+" "+notes[0].Body, "the stored format")

	mark := history.Mark{Key: key, BusinessTime: time.Date(2026, time.January, 25, 16, 0, 0, 0, time.UTC)}
	require.NoError(t, history.ExcludePeriod(t.Context(), b.store, mark))
	marks, err := history.Marks(t.Context(), b.store, key)
	require.NoError(t, err)
	assert.Equal(t, 26, marks[0].BusinessTime.Day())
}

// withoutZones is a store as the first release left it. Nor is it a [history.PointScanner].
type withoutZones struct{ history.Store }

func (withoutZones) AddNote(context.Context, history.Note) error { return nil }

func TestADayRecordedWithoutItsZonePrintsAsThatDay(t *testing.T) {
	zones := []string{"Asia/Shanghai", "Asia/Kathmandu", "Europe/Paris", "UTC", "America/New_York", "Pacific/Honolulu"}
	for _, zone := range zones {
		store := withoutZones{history.NewMemory()}
		_, key := failingOn(t, zone, "1d", "2026-01-26", dq.WithHistory(store))
		for _, printed := range printedPeriods(t, store, key) {
			assert.Contains(t, printed, "2026-01-26", zone)
		}
	}
}

func TestAStoreThatOnlyListsPointsGivesTheLatestRunAsABaseline(t *testing.T) {
	b := newSalesBook(t, salesTotal(t, "change(value, mean 3000 periods) within 20%"))
	b.runner = b.runner.With(dq.WithHistory(withoutZones{history.NewMemory()}))
	b.check("2026-01-02", 900)
	b.check("2026-01-01", 100)
	b.check("2026-01-02", 300)
	assert.Equal(t, "200", baselineOf(t, b.check("2026-01-04", 200).Verdict))
}
