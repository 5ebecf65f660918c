package enginetest_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// conditionWriter writes random conditions that PostgreSQL accepts. It leaves out parentheses where it can, so that
// precedence is tested too.
type conditionWriter struct{ *rand.Rand }

// of fills in one of the templates, in which a capital letter after # is an operand of that sort. The first template
// has no operand that is as complex.
func (w conditionWriter) of(depth int, templates ...string) string {
	template := templates[0]
	if depth > 0 {
		template = pick(w.Rand, templates...)
	}
	return regexp.MustCompile(`#[A-Z]`).ReplaceAllStringFunc(template, func(sort string) string { return w.operand(sort[1], depth-1) })
}

func (w conditionWriter) operand(sort byte, depth int) string {
	switch sort {
	case 'N':
		leaf := pick(w.Rand, "n", "n", "m", "price", "price", "0", "3", "-2", "2.50", "0.1", "7")
		return w.of(depth, leaf, leaf, "#N + #N", "#N - #N", "#N * #N", "(#N) / 3", "(#N) / -0.7", "(#N) % 4", "- (#N)", "abs(#N)",
			"length(#T)", "coalesce(#N, #N)", "case when #B then #N else #N end", "case n when 1 then #N when m then #N end",
			"case when m <> 0 then #N / m end")
	case 'T':
		leaf := pick(w.Rand, "s", "s", "u", "'a'", "''", "'A b'", "' é'")
		return w.of(depth, leaf, leaf, "lower(#T)", "upper(#T)", "trim(#T)", "coalesce(#T, #T)", "(#T || #T)", "case when #B then #T end")
	case 'O':
		return pick(w.Rand, "=", "<>", "!=", "<", "<=", ">", ">=")
	case 'X':
		return pick(w.Rand, "", "not")
	case 'P':
		return pick(w.Rand, `'a%'`, `'%b'`, `'_'`, `'%_%_%'`, `'%a%b%'`, `'%\%'`, `'a!_%' escape '!'`, `'_é'`, "u")
	case 'D':
		return pick(w.Rand, "day", "at", "date '2026-01-05'", "timestamp '2026-01-05 09:00'", "timestamptz '2026-01-05 00:00+00'")
	}
	return w.of(depth, "#N #O #N", "#N #O #N", "#B and #B", "#B or #B", "not #B", "(#B)", "(#B) is #X true", "(#B) is #X false",
		"#N is #X null", "#T is #X null", "#N #X between #N and #N", "#N #X in (1, #N, null)", "n #X in (1, -2, 5)", "s #X in ('a', 'ab')",
		"#T #X like #P", "(s || #T) #O #T", "#D #O #D", "at #O '2026-01-05 09:00'", "n #O '2'", "ok", "ok #O (#B)", "ratio * 2 #O n", "null")
}

func TestConditionsMeanWhatTheyDoInPostgreSQL(t *testing.T) {
	t.Parallel()
	type row struct {
		ID    int
		N, M  *int64
		Price decimal.NullDecimal
		Ratio *float64
		S, U  *string
		OK    *bool
		Day   pgtype.Date
		At    *time.Time
	}
	db := reopened(t, enginetest.Postgres(t), "&timezone=Asia/Tokyo")
	if postgresVersion(t, db) < 17 {
		execAll(t, db, "CREATE COLLATION pg_c_utf8 (locale = 'C.UTF-8')")
	}
	execAll(t, db, `CREATE TABLE t AS SELECT i AS id,
		CAST((ARRAY[NULL, 0, 1, -2, 5, 4000000000])[i % 6 + 1] AS bigint) AS n, CAST((ARRAY[NULL, 0, 1, -7, 3])[i % 5 + 1] AS bigint) AS m,
		CAST((ARRAY[NULL, 0, 2.5, -0.1, 1, 12345.67, 3])[i % 7 + 1] AS numeric(9, 2)) AS price,
		CAST((ARRAY[NULL, '0.5', 'NaN', '-1'])[i % 4 + 1] AS float8) AS ratio,
		(ARRAY[NULL, '', 'a', 'ab', 'A b', ' é', 'a_b', '50%'])[i % 8 + 1] COLLATE pg_c_utf8 AS s,
		(ARRAY[NULL, 'a', '%', 'É ', '_b'])[i / 8 % 5 + 1] COLLATE pg_c_utf8 AS u, (ARRAY[NULL, true, false])[i / 2 % 3 + 1] AS ok,
		DATE '2026-01-04' + nullif(i % 4, 3) AS day, TIMESTAMPTZ '2026-01-05 00:00+09' + nullif(i % 11, 5) * INTERVAL '3 hours' AS at
		FROM generate_series(1, 60) i`)
	found, err := db.QueryContext(t.Context(), "SELECT * FROM t")
	require.NoError(t, err)
	defer found.Close()
	var rows []row
	for found.Next() {
		var r row
		require.NoError(t, found.Scan(&r.ID, &r.N, &r.M, &r.Price, &r.Ratio, &r.S, &r.U, &r.OK, &r.Day, &r.At))
		rows = append(rows, r)
	}
	require.NoError(t, found.Err())

	w := conditionWriter{rand.New(rand.NewPCG(uint64(*differentialSeed), 3))}
	suite := dq.Suite{Table: "t", Timezone: "Asia/Tokyo"}
	for i := range 300 * *differentialFactor {
		condition := w.operand('B', 3)
		suite.Rules = append(suite.Rules, rules.Satisfies(condition).Named(fmt.Sprint(i, " ", condition)),
			rules.Sum("id").Where(condition).Named(fmt.Sprint(i, " where ", condition)))
	}
	want, _ := dq.NewRunner(dq.SQL(db, postgres.Dialect())).Run(t.Context(), suite)
	got, err := dq.NewRunner(dq.Slice(rows)).Run(t.Context(), suite)
	require.NotNil(t, got, "%v", err)
	overflows := 0
	for i, w := range want.Results {
		if dialect.SQLState(w.Err) == "22003" { // In Go, arithmetic never overflows.
			overflows++
			continue
		}
		require.NoError(t, w.Err, w.ID)
		assert.Equal(t, w.Metrics, got.Results[i].Metrics, "%s: %s", w.ID, got.Results[i].Message)
	}
	assert.Less(t, overflows, len(suite.Rules)/10)
}
