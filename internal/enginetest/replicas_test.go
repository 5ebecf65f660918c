//go:build unix

package enginetest_test

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/schedule"
	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/rules"
)

// The warehouse has 20 suites at the top, 60 below those, and 120 below those. Its periods are minutes that have
// ended, so that the replicas catch up on one after the other.
const (
	layeredSuites  = 200
	layeredPeriods = 6
	lateSuite      = 3 // its rows of latePeriod arrive during the test
	missingSuite   = 4 // its rows of latePeriod never do
	latePeriod     = 1
)

func upstreamOf(suite int) (int, bool) {
	if suite >= 80 {
		return 20 + suite%60, true
	}
	return suite % 20, suite >= 20
}

func hasBadRow(suite, period int) bool { return (suite+7*period)%37 == 0 }

// expectedReason says what a suite's run of a period must find.
func expectedReason(suite, period int) string {
	upstream, isBelow := upstreamOf(suite)
	switch {
	case isBelow && expectedReason(upstream, period) != "met":
		return "held_up"
	case suite == missingSuite && period == latePeriod:
		return "deadline_missed"
	case hasBadRow(suite, period):
		return "not_met"
	}
	return "met"
}

// replicaSetup is what a replica's process is told.
type replicaSetup struct {
	DSN, Receiver string
	First         time.Time // the start of the first period
}

const replicaVariable = "ASSAY_TEST_REPLICA"

func (s replicaSetup) job(runner *dq.Runner) schedule.Job {
	var suites []dq.Suite
	for i := range layeredSuites {
		suite := dq.Suite{
			Name: fmt.Sprint(i), Table: "events", Where: fmt.Sprint("suite = ", i), TimeColumn: "at", Period: "1m", Timezone: "UTC",
			Rules: []rules.Rule{rules.NotNull("amount")}, Wait: &dq.Wait{Deadline: time.Hour, Every: 300 * time.Millisecond},
		}
		if upstream, isBelow := upstreamOf(i); isBelow {
			suite.DependsOn, suite.Wait = []string{fmt.Sprint(upstream)}, nil
		} else if i == missingSuite {
			suite.Wait.Deadline = time.Second
		}
		suites = append(suites, suite)
	}
	when := schedule.Timetable{Cron: []string{"* * * * *"}, Timezone: "UTC", Until: s.First.Add(layeredPeriods * time.Minute)}
	return schedule.Job{Name: "checks", When: when, Work: schedule.Suites(runner, suites), CatchUp: layeredPeriods}
}

// TestReplicaProcess is the body of the processes that the test below starts. It prints whenever it becomes active.
func TestReplicaProcess(t *testing.T) {
	if os.Getenv(replicaVariable) == "" {
		return
	}
	var setup replicaSetup
	require.NoError(t, json.Unmarshal([]byte(os.Getenv(replicaVariable)), &setup))
	ctx, stop := signal.NotifyContext(t.Context(), syscall.SIGTERM)
	defer stop()
	db, err := sql.Open("pgx", setup.DSN)
	require.NoError(t, err)
	defer db.Close()
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	store, err := sqlstore.New(db, postgres.Dialect())
	require.NoError(t, err)
	var routes []notify.Route
	for _, name := range []string{"digest", "each"} {
		channel, err := notify.Webhook(setup.Receiver+"/"+name, strings.Repeat("a", 32), notify.WithRetries(0, 0))
		require.NoError(t, err)
		routes = append(routes, notify.Route{Name: name, Channel: channel, Digest: name == "digest"})
	}
	router, err := notify.NewRouter(routes...)
	require.NoError(t, err)
	runner := dq.NewRunner(dq.SQL(db, postgres.Dialect()), dq.WithHistory(store), dq.WithNotifier(router), dq.WithConcurrency(3))
	scheduler, err := schedule.New(schedule.Config{History: store, Lease: "checks", LeaseTime: 3 * time.Second, OnOutcome: func(schedule.Outcome) {}})
	require.NoError(t, err)
	require.NoError(t, scheduler.Add(ctx, setup.job(runner)))
	require.NoError(t, scheduler.Add(ctx, schedule.Job{
		Name: "alerts", When: schedule.Timetable{Cron: []string{"@yearly"}}, Overlap: schedule.OverlapSkip,
		Work: func(ctx context.Context, _ schedule.Run) error { return router.SendDue(ctx, store) },
	}))
	go func() {
		wasActive := false
		for tick := 0; ctx.Err() == nil; tick++ {
			if isActive := scheduler.IsActive(); isActive != wasActive {
				wasActive = isActive
				fmt.Println("active", isActive)
			}
			if tick%20 == 0 { // Both fail if it is on standby, or has just ended.
				_ = scheduler.Replace(setup.job(runner))
				_, _ = scheduler.RunNow("alerts")
			}
			time.Sleep(20 * time.Millisecond)
		}
	}()
	require.NoError(t, scheduler.Run(ctx))
}

// cluster is the replicas, and the receiver of their messages.
type cluster struct {
	*testing.T
	setup  replicaSetup
	db     *sql.DB
	leader atomic.Pointer[exec.Cmd] // the one that became active last
	isDown atomic.Bool

	mu       sync.Mutex
	refused  int
	contents map[string]string          // by the ID of a message
	told     map[string]map[string]bool // the IDs of the messages, by route, suite, period and reason
}

func (c *cluster) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var event struct{ Data notify.Message }
	if err := json.NewDecoder(r.Body).Decode(&event); err != nil || c.isDown.Load() {
		c.refused++
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	var content string
	for _, f := range event.Data.Findings {
		key := fmt.Sprint(r.URL.Path, " ", f.Suite, " ", int(f.BusinessTime.Sub(c.setup.First).Minutes()), " ", f.Reason)
		if c.told[key] == nil {
			c.told[key] = map[string]bool{}
		}
		c.told[key][event.Data.ID] = true
		content += key + "; "
	}
	if earlier, isRepeat := c.contents[event.Data.ID]; isRepeat {
		assert.Equal(c, earlier, content, "a receiver would drop this message")
	}
	c.contents[event.Data.ID] = content
}

func (c *cluster) startReplica() {
	text, err := json.Marshal(c.setup)
	require.NoError(c, err)
	cmd := exec.Command(os.Args[0], "-test.run=^TestReplicaProcess$")
	cmd.Env = append(os.Environ(), replicaVariable+"="+string(text))
	output, err := cmd.StdoutPipe()
	require.NoError(c, err)
	require.NoError(c, cmd.Start())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if lines.Text() == "active true" {
				c.leader.Store(cmd)
			} else {
				c.Log(cmd.Process.Pid, lines.Text())
			}
		}
		_ = cmd.Wait() // Most are killed.
	}()
	c.Cleanup(func() {
		_ = cmd.Process.Kill() // It may have ended.
		<-ended
	})
}

func (c *cluster) await(what string, isTrue func() bool) {
	c.Helper()
	require.Eventually(c, isTrue, 3*time.Minute, 20*time.Millisecond, what)
}

func (c *cluster) count(query string) (n int) {
	assert.NoError(c, c.db.QueryRowContext(c.Context(), "SELECT count(*) FROM "+query).Scan(&n))
	return n
}

func (c *cluster) awaitRuns(n int) {
	c.Helper()
	c.await(fmt.Sprint(n, " runs"), func() bool { return c.count("assay_runs") >= n && c.leader.Load() != nil })
}

// signalLeader returns the replica that it signalled, once another has taken over.
func (c *cluster) signalLeader(s syscall.Signal) *exec.Cmd {
	leader := c.leader.Load()
	require.NoError(c, leader.Process.Signal(s))
	c.await("a takeover", func() bool { return c.leader.Load() != leader })
	return leader
}

func (c *cluster) load(period int, suites ...int) {
	for _, suite := range suites {
		amount := sql.Null[int]{V: 1, Valid: !hasBadRow(suite, period)}
		_, err := c.db.ExecContext(c.Context(), "INSERT INTO events VALUES ($1, $2, $3)", suite, c.setup.First.Add(time.Duration(period)*time.Minute), amount)
		require.NoError(c, err)
	}
}

func TestThreeReplicasThroughKillsStallsAndDeploys(t *testing.T) {
	t.Parallel()
	store, database := historyEngines()[1].migrated(t)
	c := &cluster{T: t, db: database.DB, contents: map[string]string{}, told: map[string]map[string]bool{}}
	receiver := httptest.NewServer(c)
	t.Cleanup(receiver.Close)
	c.setup = replicaSetup{database.DSN, receiver.URL, time.Now().UTC().Truncate(time.Minute).Add(-(layeredPeriods + 1) * time.Minute)}
	execIn(t, c.db, "CREATE TABLE events (suite integer, at timestamptz, amount integer)")
	wantTold := map[string]int{}
	for period := range layeredPeriods {
		for suite := range layeredSuites {
			if period != latePeriod || (suite != lateSuite && suite != missingSuite) {
				c.load(period, suite)
			}
			if why := expectedReason(suite, period); why != "met" && why != "held_up" {
				wantTold[fmt.Sprint("/digest ", suite, " ", period, " ", why)] = 1
				wantTold[fmt.Sprint("/each ", suite, " ", period, " ", why)] = 1
			}
		}
	}
	progress := fmt.Sprintf(`{"version":1,"through":%q}`, c.setup.First.Format(time.RFC3339)) // as the first release stored it
	require.NoError(t, store.AddNote(t.Context(), history.Note{Topic: "schedule", Key: "checks", Body: progress}))

	for range 3 {
		c.startReplica()
	}
	c.awaitRuns(100)
	c.signalLeader(syscall.SIGKILL)
	c.startReplica()
	c.awaitRuns(330)
	stalled := c.signalLeader(syscall.SIGSTOP)
	c.awaitRuns(450)
	require.NoError(t, stalled.Process.Signal(syscall.SIGCONT))
	c.isDown.Store(true)
	c.awaitRuns(700)
	c.signalLeader(syscall.SIGTERM)
	c.startReplica()
	c.awaitRuns(900)
	c.isDown.Store(false)
	c.load(latePeriod, lateSuite)

	c.await("the end of every run", func() bool {
		notes, err := store.Notes(t.Context(), history.NoteQuery{Topic: "schedule", Key: "checks", Latest: true})
		return err == nil && strings.Contains(notes[0].Body, c.setup.First.Add(layeredPeriods*time.Minute).Format(time.RFC3339))
	})
	c.await("the last messages", func() bool {
		return c.count(`(SELECT DISTINCT ON (topic_digest, key_digest) body FROM assay_notes ORDER BY topic_digest, key_digest, seq DESC) n
			WHERE position('"unsent"' IN body) > 0`) == 0
	})
	requireEveryPeriodChecked(t, store, c.setup.First)
	crashed, err := history.JobInstances(t.Context(), store, history.JobQuery{Job: "checks", Statuses: []string{"crashed"}})
	require.NoError(t, err)
	assert.NotEmpty(t, crashed)

	c.mu.Lock()
	defer c.mu.Unlock()
	told := map[string]int{}
	for finding, ids := range c.told {
		told[finding] = len(ids)
	}
	assert.Equal(t, wantTold, told, "each fault is told under one ID, and nothing else is told")
	assert.Positive(t, c.refused)
	t.Log(c.count("assay_runs"), "runs,", len(wantTold)/2, "faults,", len(c.contents), "messages,", c.refused, "refused")
}

func requireEveryPeriodChecked(t *testing.T, store history.Store, first time.Time) {
	list, err := history.ListRuns(t.Context(), store, history.Filter{LatestPerPeriod: true}, history.Page{Size: 10_000})
	require.NoError(t, err)
	require.Equal(t, layeredSuites*layeredPeriods, list.Count)
	for _, run := range list.Items {
		report, err := dq.FindReport(t.Context(), store, run.ID)
		require.NoError(t, err)
		suite, err := strconv.Atoi(run.Suite)
		require.NoError(t, err)
		period := int(run.BusinessTime.Sub(first).Minutes())
		assert.Equal(t, expectedReason(suite, period), string(report.Results[0].Reason), "suite %d, period %d", suite, period)
	}
}
