package enginetest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

func TestASessionStatementCanPickABackfillsPeriod(t *testing.T) {
	t.Parallel()
	runner := dq.NewRunner(dq.SQL(enginetest.Postgres(t).DB, postgres.Dialect()))
	suite := dq.Suite{
		Name: "days", Query: "SELECT current_setting('shop.day')::date AS day", Timezone: "UTC",
		Session: []string{"SET shop.day = '${DATE}'"}, Rules: []rules.Rule{rules.Max("day")},
	}
	var days []string
	for report, err := range runner.Backfill(t.Context(), suite, dq.On("2026-01-04"), dq.On("2026-01-05")) {
		require.NoError(t, err)
		days = append(days, report.Results[0].Metrics["value"].String())
	}
	require.Equal(t, []string{"2026-01-04", "2026-01-05"}, days)

	suite.Session = []string{"SET shop.day = '2026-01-04'"}
	for _, err := range runner.Backfill(t.Context(), suite, dq.On("2026-01-04"), dq.On("2026-01-05")) {
		require.ErrorIs(t, err, dq.ErrInvalid)
	}
}
