package enginetest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/enginetest"
	"github.com/assay/assay/rules"
)

// keyedRow has keys that only an exact comparison tells apart.
type keyedRow struct {
	N      int
	Day    int
	Code   *string
	Part   *int
	Parent *string
	Shop   *int
}

func randomKeyedRows(seed uint64, n int) (rows []keyedRow) {
	random := rand.New(rand.NewPCG(seed, 17))
	text := func() *string {
		return []*string{nil, new("a"), new("A"), new("a "), new("é"), new("e"), new(""), new(fmt.Sprint(random.IntN(30)))}[min(random.IntN(16), 7)]
	}
	number := func(n int) *int { return []*int{nil, new(random.IntN(n))}[min(random.IntN(6), 1)] }
	for i := range n {
		rows = append(rows, keyedRow{i, 1 + random.IntN(3), text(), number(40), text(), number(2)})
	}
	return rows
}

func keyedValues(rows []keyedRow) string {
	var tuples []string
	for _, r := range rows {
		tuples = append(tuples, fmt.Sprintf("(%d, %d, %s, %s, %s, %s)", r.N, r.Day,
			orNull("'%s'", r.Code), orNull("%d", r.Part), orNull("'%s'", r.Parent), orNull("%d", r.Shop)))
	}
	return " VALUES " + strings.Join(tuples, ", ")
}

func orNull[T any](format string, value *T) string {
	if value == nil {
		return "NULL"
	}
	return fmt.Sprintf(format, *value)
}

// createKeyed makes a table whose collations ignore letter case wherever the engine can index such a column.
func createKeyed(c gateCase, table string, isIndexed bool) {
	text := map[string]string{
		"SQLite": "TEXT COLLATE NOCASE", "PostgreSQL": `text COLLATE "C"`, "DuckDB": "VARCHAR COLLATE NOCASE",
		"MySQL": "VARCHAR(9) CHARACTER SET latin1", "MariaDB": "VARCHAR(9) COLLATE utf8mb4_unicode_ci",
	}[c.engine.name()]
	c.exec("CREATE TABLE " + table + " (n integer, day integer, code " + text + ", part integer, parent varchar(9), shop integer)")
	for i, columns := range []string{"code", "part", "shop, code"} {
		if isIndexed {
			c.exec(fmt.Sprintf("CREATE INDEX %s_%d ON %[1]s (%[3]s)", table, i, columns))
		}
	}
}

func keyRules() []rules.Rule {
	parents := func(where string) rules.Target {
		return rules.Target{Table: "${table}", Columns: []string{"code"}, Where: where}
	}
	return []rules.Rule{
		rules.Unique("code").AgainstTable(), rules.PrimaryKey("code").AgainstTable(),
		rules.Unique("part").AgainstTable().Nulls(rules.NullsFail), rules.Unique("part").AgainstTable().Where("shop = 1"),
		rules.Unique("code", "shop").AgainstTable(), rules.PrimaryKey("code", "shop").AgainstTable(),
		rules.Unique("code").AgainstTable().GroupBy("shop"),
		rules.References("parent").ToTarget(parents("")), rules.References("parent").ToTarget(parents("shop = 0")).GroupBy("shop"),
		rules.References("parent").ToTarget(parents("")).Nulls(rules.NullsFail).Where("part > 9"),
		rules.References("parent", "shop").To("${table}", "code", "shop"), rules.References("n").To("${table}", "part"),
		rules.Unique("code").WholeTable(), rules.RowCount().WholeTable(), rules.RowCount(),
	}
}

// outcomeOfKeys prints every number and failing row of the rules that the suite has itself.
func outcomeOfKeys(t *testing.T, report *dq.Report) (lines []string) {
	require.Empty(t, report.Problems)
	for _, r := range report.Results[:len(keyRules())] {
		require.NoError(t, r.Err)
		var rows, groups []string
		for _, row := range r.FailingRows {
			rows = append(rows, row.Values[0].String())
		}
		for _, g := range r.Groups {
			groups = append(groups, fmt.Sprint(g.Key, g.Metrics))
		}
		lines = append(lines, fmt.Sprint(r.ID, r.Metrics, slices.Sorted(slices.Values(rows)), groups))
	}
	return lines
}

var allRowNumbers = dq.WithFailingRows(dq.RowOptions{Limit: 1000, Columns: []string{"n"}})

func keySuite(table string) dq.Suite {
	return dq.Suite{Table: table, Where: "day = 3", Rules: keyRules()}
}

func outcomeInGo(t *testing.T, rows []keyedRow) []string {
	report, _ := dq.NewRunner(dq.Slice(rows), allRowNumbers).Run(t.Context(), keySuite("rows"))
	return outcomeOfKeys(t, report)
}

func TestAKeyAgainstTheTableCountsWhatTheManualSays(t *testing.T) {
	for seed := range uint64(50) {
		rows := randomKeyedRows(seed, 40)
		inScope, inTable := map[string]int{}, map[string]int{}
		for _, r := range rows {
			if r.Code != nil {
				inTable[*r.Code]++
				if r.Day == 3 {
					inScope[*r.Code]++
				}
			}
		}
		var failed, duplicated, surplus int
		for key, n := range inScope {
			if inTable[key] > 1 {
				failed += n
				duplicated++
				surplus += min(n, inTable[key]-1)
			}
		}
		report, _ := dq.NewRunner(dq.Slice(rows), allRowNumbers).Run(t.Context(), keySuite("rows"))
		got := report.Results[0]
		require.Equal(t, fmt.Sprint(failed, failed, len(inScope), duplicated, surplus), fmt.Sprint(len(got.FailingRows),
			got.Metrics["failed"], got.Metrics["distinct"], got.Metrics["duplicated"], got.Metrics["surplus"]))
	}
}

func TestAnIndexChangesNoResult(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		for seed := range uint64(4) {
			table, rows, isIndexed := fmt.Sprint("keyed", seed), randomKeyedRows(seed, 60), seed > 0
			createKeyed(c, table, isIndexed)
			c.exec("INSERT INTO " + table + keyedValues(rows))
			report, _ := c.runner.Run(c.Context(), keySuite(table), allRowNumbers)
			assert.Equal(c, outcomeInGo(c.T, rows), outcomeOfKeys(c.T, report), "seed %d", seed)

			seeking := map[string]bool{}
			for _, s := range report.Statements {
				if len(s.Rules) > 0 && strings.Contains(s.SQL, "EXISTS") {
					seeking[s.Rules[0]] = true
				}
			}
			if isIndexed && c.engine.name() != "DuckDB" {
				assert.Len(c, seeking, 12, "every key and reference uses an index")
			} else {
				assert.Empty(c, seeking)
			}
		}
	})
}

func TestAFilterOfTheOtherTableCannotTakeAColumnFromThisOne(t *testing.T) {
	t.Parallel()
	onGateEngines(t, func(c gateCase) {
		c.exec("CREATE TABLE shops (id integer PRIMARY KEY)", "INSERT INTO shops VALUES (1)",
			"CREATE TABLE sales (shop integer, active integer)", "INSERT INTO sales VALUES (1, 1)")
		to := rules.Target{Table: "shops", Columns: []string{"id"}, Where: "active = 1"}
		report, err := c.runner.Run(c.Context(), dq.Suite{Table: "sales", Rules: []rules.Rule{rules.References("shop").ToTarget(to)}})
		require.ErrorIs(c, err, dq.ErrBlocked)
		assert.Equal(c, dq.StatusError, report.Results[0].Status)
	})
}

func TestAnIndexOnSQLiteFindsTextThatIsStoredAsBytes(t *testing.T) {
	db := historyFile(t).DB
	execAll(t, db, "CREATE TABLE t (day, code TEXT)", "CREATE INDEX i ON t (code)",
		"INSERT INTO t VALUES (1, CAST('a' AS BLOB)), (2, 'a'), (1, 'b'), (2, CAST('b' AS BLOB)), (2, 'c')")
	suite := dq.Suite{Table: "t", Where: "day = 2", Rules: []rules.Rule{rules.Unique("code").AgainstTable()}}
	report, _ := dq.NewRunner(dq.SQL(db, sqlite.Dialect())).Run(t.Context(), suite)
	assert.Equal(t, "2", report.Results[0].Metrics["failed"].String())
}

func TestPostgresUsesAnIndexForADayAndAHashForEverything(t *testing.T) {
	t.Parallel()
	db := enginetest.Postgres(t).DB
	execAll(t, db,
		`CREATE TABLE t AS SELECT i / 10 AS day, i AS n, md5(i::text)::uuid AS id, 'k' || i AS code,
			('k' || i)::`+foldedText(t, db)+` AS loose, 'K' || i AS upper FROM generate_series(0, 29999) i`,
		"CREATE INDEX ON t (day)", "CREATE INDEX ON t (n)", "CREATE INDEX ON t (id)", "CREATE INDEX ON t (code)",
		"CREATE INDEX ON t (loose)", "ANALYZE t")
	runner := dq.NewRunner(dq.SQL(db, postgres.Dialect()))
	plans := func(where string, rule rules.Rule) (text string) {
		explained, err := runner.Explain(t.Context(), dq.Suite{Table: "t", Where: where, Rules: []rules.Rule{rule}})
		require.NoError(t, err)
		for _, s := range explained.Merged {
			text += strings.Join(firstColumn[string](t, db, "EXPLAIN "+s.SQL), "\n")
		}
		return text
	}
	for _, key := range []string{"n", "id", "code"} {
		for _, rule := range []rules.Rule{rules.References(key).To("t"), rules.PrimaryKey(key).AgainstTable()} {
			assert.NotContains(t, plans("day = 7", rule), "Seq Scan", rule.Spec().ID())
			assert.Regexp(t, "Hash (Right )?(Anti|Semi) Join", plans("day % 2 = 0 OR day > 1500", rule), rule.Spec().ID())
		}
	}
	report, _ := runner.Run(t.Context(), dq.Suite{Table: "t", Where: "day = 7", Rules: []rules.Rule{
		rules.References("upper").To("t", "loose"), rules.References("loose").To("t", "code"),
	}})
	assert.Equal(t, "10 0", fmt.Sprint(report.Results[0].Metrics["failed"], report.Results[1].Metrics["failed"]))
}
