package enginetest_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

const soakSuites = 400

// soak is a platform whose data and history are both in a database that restarts after 150 runs.
// Every tenth suite has bad data.
type soak struct {
	proxy  *outageProxy
	pool   *sql.DB
	store  history.Store
	router *notify.Router
	runner *dq.Runner
	suites []dq.Suite
	before goleak.Option // ignores the goroutines that were there before the platform

	mu      sync.Mutex
	reports []*dq.Report            // of every attempt
	alerted map[[2]string]dq.Status // the last word on each suite's rule
}

func newSoak(t *testing.T, digest bool) *soak {
	db := enginetest.Postgres(t)
	_, err := db.DB.ExecContext(t.Context(), `CREATE TABLE sales AS
		SELECT n AS id, n % 400 AS shop, CASE WHEN n % 10 > 0 THEN n END AS amount FROM generate_series(1, 4000) n`)
	require.NoError(t, err)
	s := &soak{proxy: newOutageProxy(t, db), alerted: map[[2]string]dq.Status{}}
	s.before = goleak.IgnoreCurrent()
	s.pool = s.proxy.pool()
	s.pool.SetMaxOpenConns(16)
	s.pool.SetMaxIdleConns(16)
	store, err := sqlstore.New(s.pool, postgres.Dialect())
	require.NoError(t, err)
	require.NoError(t, store.Migrate(t.Context()))
	channel, err := notify.Func(s.alert)
	require.NoError(t, err)
	s.router, err = notify.NewRouter(notify.Route{Name: "team", Channel: channel, OnChange: true, Recovery: true, Digest: digest})
	require.NoError(t, err)

	s.store = store
	s.runner = dq.NewRunner(dq.SQL(s.pool, postgres.Dialect()), dq.WithHistory(store), dq.WithNotifier(s.router), dq.WithObserver(dq.ObserverFunc(s.observe)))
	for shop := range soakSuites {
		s.suites = append(s.suites, dq.Suite{
			Name: fmt.Sprint("shop ", shop), Table: "sales", Where: fmt.Sprint("shop = ", shop),
			Rules: []rules.Rule{rules.NotNull("amount"), rules.Unique("id")},
		})
	}
	return s
}

func (s *soak) observe(e dq.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.Kind == dq.EventRunFinished {
		s.reports = append(s.reports, e.Report)
		if len(s.reports) == 150 {
			s.proxy.restart(2 * time.Second)
		}
	}
}

func (s *soak) alert(_ context.Context, m notify.Message, _ string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range m.Findings {
		s.alerted[[2]string{f.Suite, f.Rule}] = f.Status
	}
	return nil
}

// run runs each job once, and gives the last report of each suite.
func (s *soak) run(t *testing.T, groups [][]dq.Suite) map[string]*dq.Report {
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	last, outcomes := map[string]*dq.Report{}, 0
	scheduler, err := schedule.New(schedule.Config{History: s.store, OnOutcome: func(o schedule.Outcome) {
		if assert.NotNil(t, o.Batch, o.Err) {
			assert.Equal(t, o.Batch.Status == dq.StatusPassed, o.Status == schedule.StatusSucceeded)
			for _, report := range o.Batch.Reports {
				assert.NotContains(t, last, report.Suite)
				last[report.Suite] = report
			}
		}
		outcomes++
		if outcomes == len(groups) {
			stop()
		}
	}})
	require.NoError(t, err)
	never := schedule.Timetable{Cron: []string{"@daily"}, From: time.Now().AddDate(1, 0, 0)}
	for _, suites := range groups {
		job := schedule.Job{Name: suites[0].Name, When: never, Work: schedule.Suites(s.runner, suites), Retries: 5, RetryPause: time.Second}
		require.NoError(t, scheduler.Add(ctx, job))
		_, err := scheduler.RunNow(job.Name)
		require.NoError(t, err)
	}
	require.NoError(t, scheduler.Run(ctx))
	return last
}

// This test runs alone, because the goroutines of another would look like leaks.
func TestSoakThroughARestart(t *testing.T) {
	for name, size := range map[string]int{"a job for each suite": 1, "one batch with a digest": soakSuites} {
		t.Run(name, func(t *testing.T) {
			s := newSoak(t, size > 1)
			last := s.run(t, slices.Collect(slices.Chunk(s.suites, size)))
			require.NoError(t, s.router.SendDue(t.Context(), s.store))
			require.Len(t, last, soakSuites)
			require.Greater(t, len(s.reports), soakSuites, "the restart must have cost some attempts")
			s.checkVerdictsAndAlerts(t, last)
			s.checkHistory(t)
			s.checkLeaks(t)
		})
	}
}

func (s *soak) checkVerdictsAndAlerts(t *testing.T, last map[string]*dq.Report) {
	for shop, suite := range s.suites {
		report, want := last[suite.Name], dq.StatusPassed
		if shop%10 == 0 {
			want = dq.StatusFailed
		}
		assert.Equal(t, want, report.Results[0].Status, "%s", report)
		assert.Equal(t, want == dq.StatusFailed, report.Status == dq.StatusBlocked, "%s", report)
	}
	for _, report := range s.reports {
		for i, result := range report.Results {
			if result.Status != dq.StatusPassed {
				assert.Equal(t, last[report.Suite].Results[i].Status, s.alerted[[2]string{report.Suite, result.ID}], "the last alert on %s", report)
			}
		}
	}
}

// checkHistory wants each attempt to be recorded, or to say that it was not.
func (s *soak) checkHistory(t *testing.T) {
	runs, err := s.store.Runs(t.Context(), history.RunQuery{OmitResults: true})
	require.NoError(t, err)
	recorded := map[string]string{}
	for _, run := range runs {
		recorded[run.ID] = run.Status
	}
	for _, report := range s.reports {
		if !slices.ContainsFunc(report.Problems, func(p string) bool { return strings.HasPrefix(p, "recording the run") }) {
			assert.Equal(t, string(report.Status), recorded[report.ID], "%s", report)
		}
	}
	t.Logf("%d attempts, %d recorded, %d rules alerted on", len(s.reports), len(runs), len(s.alerted))
}

func (s *soak) checkLeaks(t *testing.T) {
	assert.Zero(t, s.pool.Stats().InUse)
	require.NoError(t, s.pool.Close())
	assert.Eventually(t, func() bool { return s.proxy.connections() == 0 }, 20*time.Second, 20*time.Millisecond)
	goleak.VerifyNone(t, s.before)
}
