package enginetest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// asReader gives a PostgreSQL database with the table people, and a runner whose account has only some grants.
func asReader(t *testing.T, grants ...string) *dq.Runner {
	db := enginetest.Postgres(t)
	execAll(t, db.DB, "CREATE ROLE "+db.Name, "CREATE TYPE mood AS ENUM ('ok')",
		"CREATE TABLE people (id int, feels mood, salary int)", "INSERT INTO people VALUES (1, 'ok', 5), (-2, 'ok', 6)")
	t.Cleanup(func() {
		_, err := db.DB.Exec("DROP OWNED BY " + db.Name + " CASCADE; DROP ROLE " + db.Name)
		require.NoError(t, err)
	})
	for _, grant := range grants {
		execAll(t, db.DB, strings.ReplaceAll(grant, "reader", db.Name))
	}
	return dq.NewRunner(dq.SQL(reopened(t, db, "&role="+db.Name), postgres.Dialect()))
}

func assertOnlyGrantedColumnsAreChecked(t *testing.T, runner *dq.Runner) {
	suite := dq.Suite{Table: "people", Rules: []rules.Rule{
		rules.Positive("id"), rules.In("feels", "ok"), rules.RowCount(), rules.Positive("salary"), rules.Satisfies("salary > 0"),
		rules.Schema(map[string]rules.ColumnType{"id": rules.TypeAny, "feels": rules.TypeAny}).Exact(),
		rules.Spec{Kind: rules.KindSameRows, Args: rules.Args{To: rules.Target{Table: "people"}}},
	}}
	report, _ := runner.Run(t.Context(), suite, dq.WithFailingRows(dq.RowOptions{Limit: 5}))
	assert.Equal(t, []reason.Code{reason.NotMet, reason.Met, reason.Recorded, reason.Denied, reason.Denied, reason.Denied, reason.Denied},
		reasonsOf(report), report)
	assert.Equal(t, `[id=-2 feels="ok"]`, fmt.Sprint(report.Results[0].FailingRows))
}

func reasonsOf(report *dq.Report) (codes []reason.Code) {
	for _, r := range report.Results {
		codes = append(codes, r.Reason)
	}
	return codes
}

func TestAnAccountWithSomeColumns(t *testing.T) {
	t.Parallel()
	t.Run("PostgreSQL", func(t *testing.T) {
		assertOnlyGrantedColumnsAreChecked(t, asReader(t, "GRANT SELECT (id, feels) ON people TO reader"))
	})
	onMySQLDatabases(t, func(t *testing.T, db enginetest.Database, of dialect.Dialect) {
		user := "'" + db.Name + "'@'127.0.0.1'"
		execAll(t, db.DB, "CREATE TABLE people (id int, feels CHAR(2), salary int)", "INSERT INTO people VALUES (1, 'ok', 5), (-2, 'ok', 6)",
			"CREATE USER "+user, "GRANT SELECT (id, feels), INSERT (salary) ON people TO "+user)
		t.Cleanup(func() {
			_, err := db.DB.Exec("DROP USER " + user)
			require.NoError(t, err)
		})
		db.DSN = strings.Replace(db.DSN, "root", db.Name, 1)
		assertOnlyGrantedColumnsAreChecked(t, dq.NewRunner(dq.SQL(reopened(t, db, ""), of)))
	})
}

func TestRowLevelSecurityIsNoted(t *testing.T) {
	t.Parallel()
	view := "CREATE VIEW seen WITH (security_invoker) AS SELECT * FROM people"
	if postgresVersion(t, enginetest.Postgres(t).DB) < 15 {
		view = "CREATE VIEW seen AS SELECT * FROM people; ALTER VIEW seen OWNER TO reader"
	}
	runner := asReader(t, "CREATE TABLE open AS SELECT * FROM people", view,
		"GRANT SELECT ON people, open, seen TO reader", "ALTER TABLE people ENABLE ROW LEVEL SECURITY", "CREATE POLICY own ON people USING (id > 0)")
	for _, suite := range []dq.Suite{{Table: "people"}, {Table: "seen"}, {Name: "query", Query: "SELECT id FROM people"}} {
		suite.Rules = []rules.Rule{rules.Positive("id")}
		report, err := runner.Run(t.Context(), suite)
		require.NoError(t, err)
		require.Len(t, report.Results[0].NoteCauses, 1)
		assert.Equal(t, reason.RowSecurity, report.Results[0].NoteCauses[0].Reason)
	}
	report, _ := runner.Run(t.Context(), dq.Suite{Table: "open", Rules: []rules.Rule{rules.Positive("id"), rules.References("id").To("people")}})
	assert.Empty(t, report.Results[0].Notes)
	assert.Equal(t, []string{"row-level security applies to people, so rows that this account cannot see were not checked"}, report.Results[1].Notes)
}
