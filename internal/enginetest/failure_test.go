package enginetest_test

import (
	"context"
	"database/sql"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// fragile is a PostgreSQL table whose rules all pass until the test breaks something.
type fragile struct {
	*testing.T
	enginetest.Database
	admin *sql.DB // a second pool, to break it with
	suite dq.Suite
}

func newFragile(t *testing.T) fragile {
	t.Parallel()
	f := fragile{T: t, Database: enginetest.Postgres(t)}
	var err error
	f.admin, err = sql.Open(f.Driver, f.DSN)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, f.admin.Close()) })
	f.admin.SetMaxOpenConns(1)
	f.do("CREATE TABLE things AS SELECT 1 AS id, 'x' AS secret; CREATE TABLE parents AS SELECT 1 AS id")
	f.suite = dq.Suite{Table: "things", Rules: []rules.Rule{rules.NotNull("id", "secret"), rules.Unique("id"), rules.References("id").To("parents")}}
	return f
}

func (f fragile) do(statement string) {
	_, err := f.admin.ExecContext(f.Context(), statement)
	assert.NoError(f, err)
}

func (f fragile) killConnections() {
	const kill = "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
	assert.Eventually(f, func() bool {
		var left int
		return f.admin.QueryRowContext(f.Context(), kill).Scan(&left) == nil && left == 0
	}, 10*time.Second, 10*time.Millisecond)
}

// run gives the first letter of each rule's status, and the report.
func (f fragile) run(ctx context.Context, options ...dq.Option) (string, *dq.Report) {
	report, err := dq.NewRunner(dq.SQL(f.DB, postgres.Dialect()), dq.WithConcurrency(1)).Run(ctx, f.suite, options...)
	require.NotNil(f, report, err)
	var letters strings.Builder
	for _, r := range report.Results {
		letters.WriteByte(r.Status[0])
	}
	assert.Equal(f, strings.Trim(letters.String(), "p") == "", err == nil, "%s: %v", letters.String(), err)
	assert.Zero(f, f.DB.Stats().InUse)
	return letters.String(), report
}

// beforeMeasuring acts once the tables' columns are known.
func beforeMeasuring(act func()) dq.Option {
	var once sync.Once
	return dq.WithObserver(dq.ObserverFunc(func(e dq.Event) {
		if e.Kind == dq.EventStatementStarted && len(e.Statement.Rules) > 0 {
			once.Do(act)
		}
	}))
}

func TestATableOrColumnDroppedMidRun(t *testing.T) {
	f := newFragile(t)
	got, _ := f.run(t.Context(), beforeMeasuring(func() { f.do("ALTER TABLE things DROP secret; DROP TABLE parents") }))
	assert.Equal(t, "pepe", got)
	got, report := f.run(t.Context(), beforeMeasuring(func() { f.do("DROP TABLE things") }))
	assert.Equal(t, "eeee", got)
	assert.Contains(t, report.Results[0].Message, "does not exist")
}

func TestAPermissionRevokedMidRun(t *testing.T) {
	f := newFragile(t)
	f.do("GRANT SELECT ON things, parents TO pg_monitor")
	f.suite.Session = []string{"SET ROLE pg_monitor"}
	got, report := f.run(t.Context(), beforeMeasuring(func() { f.do("REVOKE SELECT ON things FROM pg_monitor; GRANT SELECT (id) ON things TO pg_monitor") }))
	assert.Equal(t, "pepp", got)
	assert.Contains(t, report.Results[1].Message, "permission denied")
}

func TestConnectionsKilledWhileIdleAreReplaced(t *testing.T) {
	f := newFragile(t)
	got, _ := f.run(t.Context(), beforeMeasuring(f.killConnections))
	assert.Equal(t, "pppp", got)
}

func TestAConnectionKilledMidStatement(t *testing.T) {
	f := newFragile(t)
	f.suite.Rules = append(f.suite.Rules, rules.SQLValue("select pg_terminate_backend(pg_backend_pid()), pg_sleep(5)"), rules.Median("id"))
	got, report := f.run(t.Context())
	assert.Equal(t, "ppppep", got)
	assert.Contains(t, report.Results[4].Message, "connection was lost")
}

func TestALockThatIsNeverReleased(t *testing.T) {
	f := newFragile(t)
	holder, err := f.admin.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	lock := func(table string) {
		_, err := holder.Exec("LOCK TABLE " + table)
		assert.NoError(t, err)
	}
	lock("parents")
	got, report := f.run(t.Context(), dq.WithRuleTimeout(2*time.Second))
	assert.Equal(t, "pppe", got)
	assert.Contains(t, report.Results[3].Message, "rule timeout")

	// Were the shared statement split, each of its rules would wait out the limit again.
	f.suite.Rules = f.suite.Rules[:1]
	got, report = f.run(t.Context(), dq.WithRuleTimeout(2*time.Second), beforeMeasuring(func() { lock("things") }))
	assert.Equal(t, "ee", got)
	assert.Len(t, report.Statements, 3)

	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	got, _ = f.run(ctx)
	assert.Equal(t, "ee", got)
}
