package database_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/DATA-DOG/go-sqlmock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/plan"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/expect/reason"
)

// counted is an engine that counts its attempts to read rows.
type counted struct {
	*database.Engine
	scans int
}

func newEngine(db *sql.DB, d dialect.Dialect) *counted {
	e := new(counted)
	e.Engine = &database.Engine{
		Handle: &database.Handle{DB: db}, Planner: plan.Planner{Writer: expr.NewWriter(d, "UTC"), MaxGroups: 2},
		Zone: time.UTC, Slots: semaphore.NewWeighted(1),
		Trace: func(ctx context.Context, st plan.Statement, _ []string) (context.Context, func(error)) {
			if st.Purpose != dialect.PurposeDescribe {
				e.scans++
			}
			return ctx, func(error) {}
		},
	}
	return e
}

// onThreeRows has a table in which n is 1, 2 and 3.
func onThreeRows(t *testing.T) *counted {
	db, err := sqlite.Open(":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	_, err = db.ExecContext(t.Context(), "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1), (2), (3)")
	require.NoError(t, err)
	return newEngine(db, sqlite.Dialect())
}

// counting asks how many rows of the scope meet each condition.
func counting(scope string, conditions ...string) []measure.Request {
	table := &expr.Table{Relation: expr.Relation{Name: "t", SQL: "t"}}
	requests := make([]measure.Request, len(conditions))
	for i, condition := range conditions {
		requests[i] = measure.Request{
			Shape: measure.Totals, Scope: measure.Scope{Table: table, Where: expr.SQL(scope)},
			Aggregates: []*expr.Expr{expr.Count(), expr.CountIf(expr.SQL(condition))},
		}
	}
	return requests
}

// answers returns the count of each request, or the reason of its error. A duplicate answer is included too.
func (e *counted) answers(ctx context.Context, requests []measure.Request) string {
	got := make([]string, len(requests))
	e.Measure(ctx, requests, func(i int, r measure.Result) {
		if r.Err != nil {
			got[i] += string(cause.Of(r.Err).Reason)
			return
		}
		got[i] += requests[i].Pool(r.Groups...).Values[1].String()
	})
	return strings.Join(got, " ")
}

func TestAFailureIsNarrowedDownToItsRequest(t *testing.T) {
	const (
		rejected  = "absent > 0"
		overflows = "abs(-9223372036854775807 - n / n) > 0" // only when a row is read
	)
	for name, c := range map[string]struct {
		requests []measure.Request
		want     string
		scans    int
	}{
		"no failure": {counting("", "n > 0", "n > 1", "n > 2"), "3 2 1", 1},
		"rejected SQL costs one more scan": {
			counting("", "n > 0", rejected, "n > 2", "other > 0"), "3 query_failed 1 query_failed", 2,
		},
		// The scans are the whole, the scope, both halves, and both quarters of the bad half.
		"an error in the data is found by halving": {
			counting("", "n > 0", "n > 1", overflows, "n > 2"), "3 2 query_failed 1", 6,
		},
		"a rejected scope is not searched": {counting(rejected, "n > 0", "n > 1"), "query_failed query_failed", 1},
		"a failing scope is not searched":  {counting(overflows, "n > 0", "n > 1"), "query_failed query_failed", 2},
	} {
		e := onThreeRows(t)
		assert.Equal(t, c.want, e.answers(t.Context(), c.requests), name)
		assert.Equal(t, c.scans, e.scans, name)
	}
}

func TestTooManyGroupsFailOnlyTheRequestThatHasThem(t *testing.T) {
	requests := counting("", "n > 0", "n > 1")
	for i := range requests {
		requests[i].Groups = []*expr.Expr{expr.Column("n", dialect.Type{Kind: dialect.Integer})}
	}
	requests[1].Filter = expr.SQL("n < 3")
	assert.Equal(t, "limit_exceeded 1", onThreeRows(t).answers(t.Context(), requests))
}

func TestCheckReadsNoRows(t *testing.T) {
	e, refused := onThreeRows(t), map[int]bool{}
	e.Check(t.Context(), counting("", "n > 0", "absent > 0"), func(i int, r measure.Result) {
		refused[i] = r.Err != nil
	})
	assert.Equal(t, map[int]bool{0: false, 1: true}, refused)
	assert.Zero(t, e.scans)
}

func TestACancelledRunStillAnswersEveryRequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, "canceled canceled", onThreeRows(t).answers(ctx, counting("", "n > 0", "n > 1")))
}

type sqlState string

func (s sqlState) Error() string    { return "SQLSTATE " + string(s) }
func (s sqlState) SQLState() string { return string(s) }

const (
	deadlock  = sqlState("40001")
	badSyntax = sqlState("42601")
)

// onMock runs a test with two retries, on a fake clock.
func onMock(t *testing.T, name string, test func(*testing.T, *counted, sqlmock.Sqlmock)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			db, mock, err := sqlmock.New()
			require.NoError(t, err)
			defer db.Close()
			e := newEngine(db, dialect.Standard{})
			e.Retries = 2
			test(t, e, mock)
			assert.NoError(t, mock.ExpectationsWereMet())
		})
	})
}

func oneRow() *sqlmock.Rows { return sqlmock.NewRows([]string{"n"}).AddRow(1) }

func (e *counted) query(ctx context.Context, once bool) error {
	return e.Query(ctx, plan.Statement{SQL: "SELECT n"}, once)
}

func TestOnlyTemporaryErrorsAreRetried(t *testing.T) {
	for name, c := range map[string]struct {
		failures []error
		want     error
		waited   time.Duration
	}{
		"a lasting error":     {[]error{badSyntax}, badSyntax, 0},
		"one deadlock":        {[]error{deadlock}, nil, 250 * time.Millisecond},
		"two deadlocks":       {[]error{deadlock, deadlock}, nil, 750 * time.Millisecond},
		"the retries run out": {[]error{deadlock, deadlock, deadlock}, deadlock, 750 * time.Millisecond},
	} {
		onMock(t, name, func(t *testing.T, e *counted, mock sqlmock.Sqlmock) {
			for _, failure := range c.failures {
				mock.ExpectQuery("SELECT n").WillReturnError(failure)
				mock.ExpectQuery("SELECT 1").WillReturnRows(oneRow())
			}
			if c.want == nil {
				mock.ExpectQuery("SELECT n").WillReturnRows(oneRow())
			}
			started := time.Now()
			assert.ErrorIs(t, e.query(t.Context(), false), c.want)
			assert.Equal(t, c.waited, time.Since(started))
		})
	}
}

func TestAStatementThatIsInterrupted(t *testing.T) {
	onMock(t, "a stream that has begun is not repeated", func(t *testing.T, e *counted, mock sqlmock.Sqlmock) {
		mock.ExpectQuery("SELECT n").WillReturnRows(oneRow().AddRow(2).RowError(1, deadlock))
		mock.ExpectQuery("SELECT 1").WillReturnRows(oneRow())
		assert.ErrorIs(t, e.query(t.Context(), true), measure.ErrCutOff)
		assert.Equal(t, 1, e.scans)
	})
	onMock(t, "a slow one is a timeout and not an outage", func(t *testing.T, e *counted, mock sqlmock.Sqlmock) {
		e.TimeLimit = time.Minute
		mock.ExpectQuery("SELECT n").WillDelayFor(time.Hour).WillReturnRows(oneRow())
		assert.Equal(t, reason.Timeout, cause.Of(e.query(t.Context(), false)).Reason)
		assert.Equal(t, 1, e.scans)
	})
	// The mock has one connection, so the pool cannot connect again after it is discarded.
	onMock(t, "a dead database is given up", func(t *testing.T, e *counted, mock sqlmock.Sqlmock) {
		mock.ExpectQuery("count").WillReturnError(errors.New("connection reset"))
		mock.ExpectQuery("SELECT 1").WillReturnError(errors.New("connection reset"))
		for range 2 {
			assert.Equal(t, "unavailable unavailable", e.answers(t.Context(), counting("", "n > 0", "n > 1")))
			assert.Equal(t, 3, e.scans, "there are two retries, no search, and no further attempts")
		}
	})
}
