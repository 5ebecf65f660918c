package enginetest_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// Before version 14, extract returns a double, in which neighbouring microseconds can be one number.
func TestPostgresKeepsTheLastMicrosecond(t *testing.T) {
	t.Parallel()
	for typ, value := range map[string]string{
		"timestamp": "9999-12-31 23:59:59.999998", "timestamptz": "0100-01-01 00:00:00.000001+00", "interval": "40000 days 0.000001 seconds",
	} {
		t.Run(typ, func(t *testing.T) {
			e := postgresEngine(t)
			execAll(t, e.DB, fmt.Sprintf("CREATE TABLE t AS SELECT 1 AS id, %s '%s' AS at", typ, value),
				"CREATE TABLE u AS SELECT id, at + INTERVAL '1 microsecond' AS at FROM t")
			everyRoute(t, e, allByID, "failed=1")
			if typ == "interval" {
				assertAnswers(t, e, dq.Suite{Table: "t"}, []answer{{rules.AtMost("at", 40000*24*time.Hour), "failed=1"}})
			}
		})
	}
}

func TestPostgresChecksumsTellNumbersAndInfinitiesApart(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	execAll(t, e.DB, "CREATE TABLE t (id int, n numeric, at timestamp, day date)", "CREATE TABLE u (LIKE t)",
		"INSERT INTO t VALUES (1, 100, NULL, NULL), (2, 10.00, 'infinity', NULL), (3, 'NaN', NULL, 'infinity'), (4, 0.0, NULL, '2026-01-05')",
		"INSERT INTO u VALUES (1, 1, NULL, NULL), (2, 10, '-infinity', NULL), (3, 'NaN', NULL, '-infinity'), (4, 0, NULL, '2026-01-05')")
	for _, column := range []string{"n", "at", "day"} {
		everyRoute(t, e, func(to rules.Target) rules.Rule { return rules.SameRows(to, "id").Columns(column) }, "failed=1")
	}
}

// The SQL for the versions that cannot validate JSON runs on every version, so the server's own cast can judge it.
func TestOldPostgresReadsAsJSONExactlyWhatItCanCast(t *testing.T) {
	t.Parallel()
	e := postgresEngine(t)
	execAll(t, e.DB, "CREATE TABLE docs (doc text)", `CREATE FUNCTION cast_or_null(doc text) RETURNS jsonb LANGUAGE plpgsql
		AS 'BEGIN RETURN CAST(doc AS jsonb); EXCEPTION WHEN data_exception THEN RETURN NULL; END'`)
	valid := []string{
		`{"a": [1, -0.5e+10, true, null], "": {"b": {}, "c": [[], [""]]}}`, ` [ "é\n\"\\\/", "\u00e9\ud83d\ude00\u0001" ] `, "false", "10", `"[,]"`,
	}
	pieces := []string{"", "", `"`, `\`, ",", ":", "[", "]", "{", "}", "0", "-", ".", "e", " ", "\n", "\f", "\u00a0", `\u0000`, `\ud83d`, `\ude00`, "true", `""`, "٣"}
	random := rand.New(rand.NewPCG(1, 2))
	docs := valid
	for range 3000 {
		doc := []rune(valid[random.IntN(len(valid))])
		at := random.IntN(len(doc))
		docs = append(docs, string(doc[:at])+pieces[random.IntN(len(pieces))]+string(doc[min(at+random.IntN(3), len(doc)):]))
	}
	for _, doc := range docs {
		_, err := e.DB.ExecContext(t.Context(), "INSERT INTO docs VALUES ($1)", doc)
		require.NoError(t, err)
	}
	read, err := e.Dialect.Render(dialect.Operation{
		Op: dialect.OpJSON, Text: "120003", Args: []dialect.Operand{{SQL: "doc", Type: dialect.Type{Kind: dialect.Text}}},
	})
	require.NoError(t, err)
	assert.NotContains(t, read, "pg_input_is_valid")
	assert.Empty(t, scanStrings(t, e, "SELECT doc FROM docs WHERE cast_or_null(doc) IS DISTINCT FROM "+read))
	assert.InDelta(t, 1500, scanInt(t, e, "SELECT count(cast_or_null(doc)) FROM docs"), 1200, "many are valid, and many are not")
}
