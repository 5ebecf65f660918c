package enginetest_test

import (
	"bufio"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/internal/enginetest"
)

const historyRules = 600 // more than one INSERT takes

// historyRun returns the nth run of a suite. Each brings a new definition, and shares the others.
func historyRun(n int) history.Run {
	at := time.Date(2026, time.January, 1+n, 0, 0, 0, 0, time.UTC)
	run := history.Run{ID: strconv.Itoa(n), Key: history.Key{Suite: "orders", Period: "1d"}, BusinessTime: at, Started: at, Tags: []string{"sales"}}
	for i := range historyRules {
		rule := "rule " + strconv.Itoa(i)
		run.Results = append(run.Results, history.Result{Rule: rule, Status: "passed", Definition: rule})
		run.Points = append(run.Points, history.Point{Rule: rule, Metric: "value", Value: decimal.NewFromInt(int64(n*historyRules + i + 1))})
	}
	run.Results[0].Definition = run.ID
	return run
}

// requireHistory checks that the database holds the first n runs, whole, and no other row.
func requireHistory(t *testing.T, store history.Store, db *sql.DB, n int) {
	t.Helper()
	want := history.NewMemory()
	for i := range n {
		require.NoError(t, want.Save(t.Context(), historyRun(i)))
	}
	read := func(s history.Store) ([]history.Run, []history.Reading) {
		runs, err := s.Runs(t.Context(), history.RunQuery{})
		require.NoError(t, err)
		points, err := s.Points(t.Context(), history.PointQuery{Key: historyRun(0).Key})
		require.NoError(t, err)
		return runs, points
	}
	wantRuns, wantPoints := read(want)
	runs, points := read(store)
	require.True(t, assert.ObjectsAreEqual(wantRuns, runs), "got %d runs, want the first %d unchanged", len(runs), n)
	require.True(t, assert.ObjectsAreEqual(wantPoints, points), "got %d points, want %d unchanged", len(points), len(wantPoints))
	for table, rows := range map[string]int{
		"assay_runs": n, "assay_tags": n, "assay_results": n * historyRules, "assay_points": n * historyRules, "assay_definitions": n + historyRules - 1,
	} {
		var got int
		require.NoError(t, db.QueryRowContext(t.Context(), "SELECT COUNT(*) FROM "+table).Scan(&got))
		require.Equal(t, rows, got, table)
	}
}

// historyJob is what a writer process does: migrate, then save the runs From to To.
type historyJob struct {
	Engine, Driver, DSN string
	From, To            int
	HangBefore          string // part of a statement; the process says "hanging" when it comes to one
	HangSkips           int    // how many such statements to let pass first
}

const historyJobVariable = "ASSAY_TEST_HISTORY_JOB"

// TestHistoryWriterProcess is the body of the processes that the tests below start.
func TestHistoryWriterProcess(t *testing.T) {
	if os.Getenv(historyJobVariable) == "" {
		return
	}
	var job historyJob
	require.NoError(t, json.Unmarshal([]byte(os.Getenv(historyJobVariable)), &job))
	engine := historyEngines()[slices.IndexFunc(historyEngines(), func(e historyEngine) bool { return e.name() == job.Engine })]
	waitForParent := func() { _, _ = os.Stdin.Read(make([]byte, 1)) }
	db := watchedPool(t, job.Driver, job.DSN, func(statement string) {
		if job.HangBefore != "" && strings.Contains(statement, job.HangBefore) {
			job.HangSkips--
			if job.HangSkips < 0 {
				fmt.Println("hanging")
				waitForParent()
			}
		}
	})
	db.SetMaxOpenConns(1)
	store, err := sqlstore.New(db, engine.dialect)
	require.NoError(t, err)
	fmt.Println("ready")
	waitForParent()

	require.NoError(t, store.Migrate(t.Context()))
	for n := job.From; n <= job.To; n++ {
		require.NoError(t, store.Save(t.Context(), historyRun(n)))
		require.NoError(t, store.AddNote(t.Context(), history.Note{Topic: "saved", Key: strconv.Itoa(n)}))
	}
}

type historyWriter struct {
	*exec.Cmd
	input  io.Writer
	output *bufio.Reader
}

// startWriter returns once the process waits for begin.
func (e historyEngine) startWriter(t *testing.T, database enginetest.Database, job historyJob) historyWriter {
	t.Helper()
	job.Engine, job.Driver, job.DSN = e.name(), database.Driver, database.DSN
	text, err := json.Marshal(job)
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestHistoryWriterProcess$")
	cmd.Env = append(os.Environ(), historyJobVariable+"="+string(text))
	input, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	w := historyWriter{cmd, input, bufio.NewReader(output)}
	w.await(t, "ready")
	return w
}

func (w historyWriter) await(t *testing.T, word string) {
	t.Helper()
	line, _ := w.output.ReadString('\n')
	require.Equal(t, word+"\n", line)
}

func (w historyWriter) begin(t *testing.T) {
	t.Helper()
	_, err := w.input.Write([]byte{0})
	require.NoError(t, err)
}

func (w historyWriter) killWhenHanging(t *testing.T) {
	t.Helper()
	w.begin(t)
	w.await(t, "hanging")
	require.NoError(t, w.Process.Kill())
	require.Error(t, w.Wait())
}

func TestHistoryEightProcessesMigrateAndWriteAtOnce(t *testing.T) {
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		store, database := e.unmigrated(t)
		var writers []historyWriter
		for w := range 8 { // neighbours save the same run at the same time
			writers = append(writers, e.startWriter(t, database, historyJob{From: w / 2 * 2, To: w/2*2 + 1}))
		}
		for _, w := range writers {
			w.begin(t)
		}
		for _, w := range writers {
			output, _ := io.ReadAll(w.output)
			require.NoError(t, w.Wait(), "%s", output)
		}
		requireHistory(t, store, database.DB, 8)
		notes, err := store.Notes(t.Context(), history.NoteQuery{Topic: "saved"})
		require.NoError(t, err)
		require.Len(t, notes, 16)
	})
}

func TestHistoryAKilledWriterLeavesNothing(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		store, database := e.migrated(t)
		require.NoError(t, store.Save(t.Context(), historyRun(0)))
		if e.name() == "SQLite" { // with a tiny cache, uncommitted pages reach the file
			database.DSN += "?_pragma=cache_size(2)"
		}
		for i, job := range []historyJob{
			{HangBefore: "INTO assay_tags"}, {HangBefore: "INTO assay_definitions"}, {HangBefore: "INTO assay_results"},
			{HangBefore: "INTO assay_points"}, {HangBefore: "INTO assay_points", HangSkips: 1},
		} {
			n := i + 1
			job.From, job.To = n, n
			e.startWriter(t, database, job).killWhenHanging(t)
			requireHistory(t, store, database.DB, n)
			require.NoError(t, store.Save(t.Context(), historyRun(n)))
		}
		// Killed after its commit, a writer has lost nothing, and trying again doubles nothing.
		e.startWriter(t, database, historyJob{From: 6, To: 6, HangBefore: "INTO assay_notes"}).killWhenHanging(t)
		requireHistory(t, store, database.DB, 7)
		require.NoError(t, store.Save(t.Context(), historyRun(6)))
		requireHistory(t, store, database.DB, 7)
	})
}

func TestHistoryAKilledMigrationIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		store, database := e.unmigrated(t)
		e.startWriter(t, database, historyJob{HangBefore: "EXISTS assay_results"}).killWhenHanging(t)
		require.ErrorIs(t, store.Save(t.Context(), historyRun(0)), sqlstore.ErrNotMigrated)
		require.NoError(t, store.Migrate(t.Context()))
		require.NoError(t, store.Save(t.Context(), historyRun(0)))
		requireHistory(t, store, database.DB, 1)
	})
}
