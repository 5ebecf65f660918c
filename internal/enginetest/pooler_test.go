package enginetest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// A pooler gives each transaction another connection, which lacks the statements that pgx has prepared.
// Without a pooler, DEALLOCATE has that effect.
func TestPgxIsToldWhatAPoolerNeeds(t *testing.T) {
	t.Parallel()
	pg := enginetest.Postgres(t)
	execAll(t, pg.DB, "CREATE TABLE t AS SELECT 1 AS id")
	suite := dq.Suite{Table: "t", Rules: []rules.Rule{rules.Positive("id")}}
	address := strings.Replace(pg.URL, "default_query_exec_mode=exec", "default_query_exec_mode=cache_statement", 1)
	db := reopened(t, enginetest.Database{Driver: "pgx", DSN: address}, "")
	db.SetMaxOpenConns(1)
	runner := dq.NewRunner(dq.SQL(db, postgres.Dialect()))
	_, _ = runner.Run(t.Context(), suite) // Behind a pooler, this run may fail too.
	execAll(t, db, "DEALLOCATE ALL")
	report, err := runner.Run(t.Context(), suite)
	require.ErrorContains(t, err, "default_query_exec_mode=exec")
	assert.Equal(t, dq.StatusError, report.Results[0].Status)
}
