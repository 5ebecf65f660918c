package enginetest_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// patientDatabase has one parcel, a function that takes an hour, and one that fails with a given
// SQLSTATE while there is a row in trouble.
func patientDatabase(t *testing.T) (enginetest.Database, *dq.Runner) {
	db := enginetest.Postgres(t)
	_, err := db.DB.ExecContext(t.Context(), `
		CREATE TABLE parcels AS SELECT 1 AS id, NULL::text AS note;
		CREATE FUNCTION slow() RETURNS boolean LANGUAGE sql AS 'SELECT pg_sleep(3600) IS NOT NULL';
		CREATE FUNCTION flaky(state text) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
			IF EXISTS (SELECT FROM trouble) THEN RAISE EXCEPTION 'not yet' USING ERRCODE = state; END IF;
			RETURN true;
		END $$`)
	require.NoError(t, err)
	return db, dq.NewRunner(dq.SQL(db.DB, postgres.Dialect()))
}

func parcelChecks(checks ...rules.Rule) dq.Suite { return dq.Suite{Table: "parcels", Rules: checks} }

func ruleStatuses(report *dq.Report) (statuses []dq.Status) {
	for _, r := range report.Results {
		statuses = append(statuses, r.Status)
	}
	return statuses
}

func requireNothingSleeps(t *testing.T, db enginetest.Database) {
	require.Eventually(t, func() bool {
		var n int
		const sleeping = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
		return db.DB.QueryRowContext(t.Context(), sleeping).Scan(&n) == nil && n == 0
	}, 10*time.Second, 50*time.Millisecond, "a query was left running on the server")
	assert.Zero(t, db.DB.Stats().InUse)
}

func TestPostgresRuleTimeoutCostsOnlyTheSlowRule(t *testing.T) {
	db, runner := patientDatabase(t)
	suite := parcelChecks(rules.NotNull("id"), rules.Satisfies("slow()"), rules.NotNull("note"))
	report, err := runner.Run(t.Context(), suite, dq.WithRuleTimeout(time.Second), dq.WithRetries(5))
	assert.ErrorIs(t, err, dq.ErrBlocked)
	assert.Equal(t, []dq.Status{dq.StatusPassed, dq.StatusError, dq.StatusFailed}, ruleStatuses(report))
	assert.Contains(t, report.Results[1].Message, "rule timeout of 1s")
	requireNothingSleeps(t, db)
}

func TestPostgresRunTimeoutIsRecordedAndNeverAPass(t *testing.T) {
	db, runner := patientDatabase(t)
	store := history.NewMemory()
	suite := parcelChecks(rules.NotNull("id"), rules.Satisfies("slow()").Weak())
	report, err := runner.Run(t.Context(), suite, dq.WithRunTimeout(2*time.Second), dq.WithMerging(false), dq.WithHistory(store))
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, []dq.Status{dq.StatusPassed, dq.StatusError}, ruleStatuses(report))
	runs, err := store.Runs(t.Context(), history.RunQuery{})
	require.NoError(t, err)
	assert.Len(t, runs, 1)
	requireNothingSleeps(t, db)
}

func TestPostgresRetriesOnlyWhatMayPass(t *testing.T) {
	const deadlock, divisionByZero = "40P01", "22012"
	db, runner := patientDatabase(t)
	for _, c := range []struct {
		state   string
		retries int
		want    dq.Status
	}{{deadlock, 2, dq.StatusPassed}, {deadlock, 1, dq.StatusError}, {divisionByZero, 5, dq.StatusError}} {
		_, err := db.DB.ExecContext(t.Context(), "DROP TABLE IF EXISTS trouble; CREATE TABLE trouble AS SELECT 1")
		require.NoError(t, err)
		failures := 0
		endTroubleAfterTwo := dq.ObserverFunc(func(e dq.Event) {
			if e.Kind != dq.EventStatementFinished || e.Err == nil {
				return
			}
			failures++
			if failures == 2 {
				_, err := db.DB.ExecContext(t.Context(), "DELETE FROM trouble")
				assert.NoError(t, err)
			}
		})
		report, _ := runner.Run(t.Context(), parcelChecks(rules.Satisfies("flaky('"+c.state+"')")), dq.WithRetries(c.retries), dq.WithObserver(endTroubleAfterTwo))
		assert.Equal(t, c.want, report.Results[0].Status, "%+v", c)
	}

	report, _ := runner.Run(t.Context(), parcelChecks(rules.NotNull("note")), dq.WithRetries(5))
	assert.Equal(t, dq.StatusFailed, report.Results[0].Status)
	assert.Len(t, slices.DeleteFunc(report.Statements, func(s dq.Statement) bool { return len(s.Rules) == 0 }), 1)
}

func TestPostgresRetriesOutlastARestart(t *testing.T) {
	db, _ := patientDatabase(t)
	proxy := newOutageProxy(t, db)
	runner := dq.NewRunner(dq.SQL(proxy.pool(), postgres.Dialect()))
	for _, c := range []struct {
		retries int
		outage  time.Duration
		want    dq.Status
	}{{5, 500 * time.Millisecond, dq.StatusPassed}, {0, time.Hour, dq.StatusError}} {
		restart := sync.OnceFunc(func() { proxy.restart(c.outage) })
		report, _ := runner.Run(t.Context(), parcelChecks(rules.NotNull("id")), dq.WithRetries(c.retries), dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
			if e.Kind == dq.EventStatementStarted && len(e.Statement.Rules) > 0 {
				restart()
			}
		})))
		assert.Equal(t, c.want, report.Results[0].Status, report.Results[0].Message)
		assert.True(t, slices.ContainsFunc(report.Statements, func(s dq.Statement) bool { return s.Error != "" }))
	}
}
