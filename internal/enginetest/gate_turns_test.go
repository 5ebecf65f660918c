package enginetest_test

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/dq/txgate"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// raceForOneKey runs two loads of one key. Each waits a little for the other to be checked before it commits.
func raceForOneKey(t *testing.T, db *sql.DB, runner *dq.Runner) {
	execAll(t, db, "CREATE TABLE raced (id integer)")
	suite := dq.Suite{Table: "raced", Rules: []rules.Rule{rules.PrimaryKey("id")}}
	errs := make([]error, 2)
	meet := dq.WithRowSink(make(meeting))
	var running sync.WaitGroup
	for i := range errs {
		running.Go(func() {
			_, errs[i] = txgate.Run(t.Context(), runner, suite, func(ctx context.Context, tx txgate.Tx) error {
				_, err := tx.ExecContext(ctx, "INSERT INTO raced VALUES (1)")
				return err
			}, meet)
		})
	}
	running.Wait()
	assert.Equal(t, []int{1}, firstColumn[int](t, db, "SELECT id FROM raced"))
	assert.ErrorIs(t, errors.Join(errs...), dq.ErrBlocked)
}

// meeting is a sink, so it is called between the checks and the commit.
type meeting chan struct{}

func (m meeting) Collect(context.Context, dq.JudgedRun) (func(context.Context) error, error) {
	select {
	case m <- struct{}{}:
	case <-m:
	case <-time.After(300 * time.Millisecond):
	}
	return nil, nil
}

// postgresAt gives a database with another default isolation. A pooler would reject that as a parameter.
func postgresAt(t testing.TB, isolation string) enginetest.Database {
	d := enginetest.Postgres(t)
	address, err := url.Parse(d.URL)
	require.NoError(t, err)
	address.Path = "/postgres" // A connection to the database itself would keep the old default.
	admin := reopened(t, enginetest.Database{Driver: d.Driver, DSN: address.String()}, "")
	execAll(t, admin, "ALTER DATABASE "+d.Name+" SET default_transaction_isolation = '"+isolation+"'")
	return d
}

func TestTwoGatesCannotBothAdmitOneKey(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) { raceForOneKey(c.T, c.DB, c.runner) })
	t.Run("PostgreSQL with snapshots", func(t *testing.T) {
		db := postgresAt(t, "repeatable read").DB
		var busy sync.WaitGroup
		for range 5 { // A pooler then has several connections to choose from.
			busy.Go(func() { execAll(t, db, "SELECT pg_sleep(0.2)") })
		}
		busy.Wait()
		raceForOneKey(t, db, dq.NewRunner(dq.SQL(db, postgres.Dialect())))
		assert.Equal(t, []int{0}, firstColumn[int](t, db, "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database"+
			" WHERE locktype = 'advisory' AND datname = current_database()"))
	})
}

func TestAGateWithSnapshotsThatStopsWaitingKeepsNoLock(t *testing.T) {
	t.Parallel()
	db := postgresAt(t, "repeatable read").DB
	execAll(t, db, "CREATE TABLE a (id integer)")
	gate := txgate.Gate{Runner: dq.NewRunner(dq.SQL(db, postgres.Dialect()))}
	suite := dq.Suite{Table: "a", Rules: []rules.Rule{rules.NotNull("id")}}
	_, err := gate.Run(t.Context(), suite, func(ctx context.Context, tx txgate.Tx) error {
		brief, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
		defer cancel()
		_, err := gate.Run(brief, suite, stage("a", "VALUES (1)"))
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		return stage("a", "VALUES (2)")(ctx, tx)
	})
	require.NoError(t, err)
	patient, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err = gate.Run(patient, suite, stage("a", "VALUES (3)"))
	require.NoError(t, err)
	assert.Equal(t, []int{2, 3}, firstColumn[int](t, db, "SELECT id FROM a ORDER BY id"))
}

func TestAGateWaitsForItsNameUntilItIsCancelled(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		if c.engine.name() == "SQLite" { // Its driver waits for the whole of this time before it looks at the context.
			db, err := sqlite.Open(c.DSN + "?_pragma=busy_timeout(20)")
			require.NoError(c, err)
			defer db.Close()
			c.runner = dq.NewRunner(dq.SQL(db, c.engine.dialect))
		}
		c.exec("CREATE TABLE a (id integer)", "CREATE TABLE b (id integer)")
		gate := txgate.Gate{Runner: c.runner, Lock: "both"}
		on := func(table string) dq.Suite { return dq.Suite{Table: table, Rules: []rules.Rule{rules.NotNull("id")}} }
		_, err := gate.Run(c.Context(), on("a"), func(ctx context.Context, tx txgate.Tx) error {
			brief, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
			defer cancel()
			_, err := gate.Run(brief, on("b"), stage("b", "VALUES (1)"))
			assert.ErrorIs(c, err, context.DeadlineExceeded)
			return stage("a", "VALUES (1)")(ctx, tx)
		})
		require.NoError(c, err)
		_, err = gate.Run(c.Context(), on("b"), stage("b", "VALUES (2)"))
		require.NoError(c, err)
		assert.Equal(c, []int{2}, c.numbers("SELECT id FROM b"))
	})
}

func TestALoadThatFailsAfterItsDeadlineReportsTheDeadline(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.exec("CREATE TABLE a (id integer)")
		brief, cancel := context.WithTimeout(c.Context(), 300*time.Millisecond)
		defer cancel()
		suite := dq.Suite{Table: "a", Rules: []rules.Rule{rules.NotNull("id")}}
		_, err := txgate.Gate{Runner: c.runner}.Run(brief, suite, func(ctx context.Context, _ txgate.Tx) error {
			<-ctx.Done()
			return sql.ErrTxDone // This is what a statement without a context gets now.
		})
		assert.ErrorIs(c, err, context.DeadlineExceeded)
	})
}

// loader tells a process where to load.
type loader struct{ Engine, Driver, DSN string }

const (
	loaderVariable = "ASSAY_TEST_LOADER"
	rowsInBatch    = 20 // Every fifth of them is diverted.
)

func (l loader) open(t *testing.T) (*sql.DB, historyEngine) {
	open := func(dsn string) (*sql.DB, error) { return sql.Open(l.Driver, dsn) }
	if l.Engine == "SQLite" {
		open = sqlite.Open
	}
	db, err := open(l.DSN)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	engines := gateEngines()
	return db, engines[slices.IndexFunc(engines, func(e historyEngine) bool { return e.name() == l.Engine })]
}

// loadForever has two gates that both try to load the next batch. It prints a line for each that is published.
func (l loader) loadForever(t *testing.T) {
	db, engine := l.open(t)
	own := db
	if l.Engine != "DuckDB" { // Another pool on the same database must still give one transaction.
		own, _ = l.open(t)
	}
	bad, err := quarantine.NewTable(t.Context(), own, engine.dialect, "bad", quarantine.Options{})
	require.NoError(t, err)
	gate := txgate.Gate{Runner: dq.NewRunner(dq.SQL(db, engine.dialect)), DivertTo: bad, MaxDiverted: expect.Percent(20)}
	suite := dq.Suite{Table: "batches", Rules: []rules.Rule{rules.Positive("amount").Divert(), rules.PrimaryKey("id").AgainstTable()}}
	var running sync.WaitGroup
	for range 2 {
		running.Go(func() {
			for {
				var next int
				assert.NoError(t, db.QueryRow("SELECT coalesce(max(id) + 1, 0) FROM batches").Scan(&next))
				var tuples []string
				for id := next; id < next+rowsInBatch; id++ {
					tuples = append(tuples, fmt.Sprintf("(%d, %d)", id, id%5))
				}
				switch _, err := gate.Run(t.Context(), suite, stage("batches", "VALUES "+strings.Join(tuples, ", "))); {
				case err == nil:
					fmt.Println("published")
				case !errors.Is(err, dq.ErrBlocked):
					fmt.Println(err)
					return
				}
			}
		})
	}
	running.Wait()
}

// killWhileLoading starts a process, and kills it a moment after it has published a batch.
func (l loader) killWhileLoading(t *testing.T, after time.Duration) {
	settings, _ := json.Marshal(l)
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledGatesLoseAndDoubleNoRow$")
	cmd.Env = append(os.Environ(), loaderVariable+"="+string(settings))
	out, err := cmd.StdoutPipe()
	if !assert.NoError(t, errors.Join(err, cmd.Start())) {
		return
	}
	var kill sync.Once
	for lines := bufio.NewScanner(out); lines.Scan(); {
		assert.Equal(t, "published", lines.Text())
		kill.Do(func() { time.AfterFunc(after, func() { _ = cmd.Process.Kill() }) })
	}
	assert.ErrorContains(t, cmd.Wait(), "killed")
}

func TestKilledGatesLoseAndDoubleNoRow(t *testing.T) {
	if settings := os.Getenv(loaderVariable); settings != "" {
		var l loader
		require.NoError(t, json.Unmarshal([]byte(settings), &l))
		l.loadForever(t)
		return
	}
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		l, processes := loader{c.engine.name(), c.Driver, c.DSN}, 2
		if l.Engine == "DuckDB" { // Only one process at a time can open its file.
			l.Driver, l.DSN, processes = "duckdb", filepath.Join(c.TempDir(), "loads.duckdb"), 1
		}
		db, _ := l.open(c.T)
		execAll(c.T, db, "CREATE TABLE batches (id integer, amount integer)", "CREATE INDEX by_id ON batches (id)")
		c.quarantine(db)
		require.NoError(c, db.Close())

		var running sync.WaitGroup
		for seed := range processes {
			running.Go(func() {
				random := rand.New(rand.NewPCG(uint64(seed), 9))
				for range *kills {
					l.killWhileLoading(c.T, time.Duration(random.IntN(150_000))*time.Microsecond)
				}
			})
		}
		running.Wait()

		db, _ = l.open(c.T)
		var ids []int // One statement reads both, because the server may still be finishing a commit.
		for _, object := range firstColumn[string](c.T, db, `SELECT dqc_row FROM bad UNION ALL SELECT concat('{"id":', id, '}') FROM batches`) {
			var row struct{ ID int }
			require.NoError(c, json.Unmarshal([]byte(object), &row))
			ids = append(ids, row.ID)
		}
		slices.Sort(ids)
		require.GreaterOrEqual(c, len(ids), processes**kills*rowsInBatch)
		require.Zero(c, len(ids)%rowsInBatch)
		for i, id := range ids {
			require.Equal(c, i, id)
		}
	})
}

var kills = flag.Int("kills", 3, "how often TestKilledGatesLoseAndDoubleNoRow kills each of its processes")
