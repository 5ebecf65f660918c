package enginetest_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// measured is a rule with the text of its value, or of its failed rows if it has no value.
type measured struct {
	rule rules.Rule
	want string
}

func runnerOn(e dialecttest.Engine, options ...dq.Option) *dq.Runner {
	return dq.NewRunner(dq.SQL(e.DB, e.Dialect), options...)
}

func assertMeasured(t *testing.T, e dialecttest.Engine, suite dq.Suite, cases ...measured) {
	t.Helper()
	suite.Name = "measured"
	for i, c := range cases {
		spec := c.rule.Spec()
		spec.Name = strconv.Itoa(i)
		suite.Rules = append(suite.Rules, spec)
	}
	report, err := runnerOn(e).Run(t.Context(), suite, dq.On("2026-01-05"))
	require.NotNil(t, report, err)
	for i, result := range report.Results {
		got, ok := result.Metrics["value"]
		if !ok {
			got = result.Metrics["failed"]
		}
		assert.Equal(t, cases[i].want, got.String(), "%s: %s", cases[i].rule.Spec().ID(), result.Message)
	}
}

// No one decimal type holds both sides of these comparisons.
func TestWarehouseWideNumbers(t *testing.T) {
	t.Parallel()
	const query = `SELECT CAST('1.5' AS DECIMAL(38,10)) AS coarse, CAST('1.500000000000000001' AS DECIMAL(38,18)) AS fine,
		CAST('1.5' AS DECIMAL(38,18)) AS same, CAST('16777217' AS BIGINT) AS whole, CAST('16777216' AS %s) AS single`
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{
		"ClickHouse": clickhouseEngine, "Trino": trinoEngine, "Presto": prestoEngine, "Spark": oddSpark, "Hive": hiveEngine,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := engine(t)
			execAll(t, e.DB, "CREATE TABLE wide "+map[string]string{"ClickHouse": "ORDER BY tuple()"}[name]+" AS "+fmt.Sprintf(query, cmp.Or(e.Types[dialecttest.Single], "REAL")))
			assertMeasured(t, e, dq.Suite{Table: "wide"},
				measured{rules.Compare("coarse", "<", "fine"), "0"},
				measured{rules.Compare("coarse", "=", "fine"), "1"},
				measured{rules.Compare("coarse", "=", "same"), "0"},
				measured{rules.Compare("whole", ">", "fine"), "0"},
				measured{rules.Compare("whole", ">", "single"), "0"},
				measured{rules.References("coarse").To("wide", "fine"), "1"},
				measured{rules.References("coarse").To("wide", "same"), "0"},
				measured{rules.References("whole").To("wide", "single"), "1"},
				measured{rules.AtLeast("coarse", decimal.RequireFromString("1.50000000000000000000000000000000001")), "1"},
				measured{rules.Between("fine", -math.MaxFloat64, math.MaxFloat64), "0"},
				measured{rules.Between("whole", -math.MaxFloat64, math.MaxFloat64), "0"},
				measured{rules.Between("single", -math.MaxFloat64, math.MaxFloat64), "0"},
				measured{rules.In("whole", 1e300, 16777217), "0"},
				measured{rules.Sum("fine"), "1.500000000000000001"},
			)
		})
	}
}

func TestClickHouseOwnTypes(t *testing.T) {
	t.Parallel()
	e := clickhouseEngine(t)
	execAll(t, e.DB,
		`CREATE TABLE own (level Enum8('z' = 1, 'a' = 2), tag LowCardinality(Nullable(String)), ip IPv4, signed Int64, unsigned UInt64,
			huge Int256, cents Decimal(38, 2), day Date, far Date32, at DateTime('Asia/Tokyo'), list Array(Int8),
			doubled Int64 MATERIALIZED signed * 2, named String ALIAS 'x', one UInt64 ALIAS 1, signed_one Int64 ALIAS 1) ORDER BY day`,
		`INSERT INTO own SELECT 'z', if(number = 0, NULL, 'b'), '10.0.0.1', -1, 18446744073709551615, toInt256(repeat('9', 76)),
			toDecimal128(repeat('9', 36), 2), '2026-01-05', '2299-12-31', '2026-01-05 00:30:00', [1] FROM numbers(6)`)
	assertMeasured(t, e, dq.Suite{Table: "own", Timezone: "Asia/Tokyo", TimeColumn: "at", Where: "at >= ${start} AND day >= ${start} // it's\n AND 1"},
		measured{rules.RowCount(), "6"},
		measured{rules.In("level", "z", "not a level"), "0"},
		measured{rules.NotNull("tag"), "1"},
		measured{rules.Matches("ip", rules.IPv4), "0"},
		measured{rules.References("unsigned").To("own", "signed"), "6"},
		measured{rules.SameRows(rules.Target{Table: "own", Key: []string{"one"}, Where: "1=1"}, "signed_one"), "0"},
		measured{rules.In("unsigned", -1), "6"},
		measured{rules.In("unsigned", uint64(math.MaxUint64)), "0"},
		measured{rules.Sum("unsigned"), "110680464442257309690"},
		measured{rules.Sum("cents"), "5999999999999999999999999999999999994"},
		measured{rules.Sum("huge"), "NaN"},
		measured{rules.AtMost("far", expect.Date(9999, 12, 31)).ExcludeMax(), "0"},
		measured{rules.In("far", expect.Date(9999, 12, 31)), "6"},
		measured{rules.In("day", expect.Date(2026+179, 6, 11)), "6"}, // 65,536 days on
		measured{rules.Between("at", expect.Date(1, 1, 2), expect.Date(9999, 12, 30)), "0"},
		measured{rules.In("at", time.Date(2026, 1, 4, 15, 30, 0, 0, time.UTC)), "0"},
		measured{rules.Compare("day", "<", "at"), "0"},
		measured{rules.DistinctCount("list"), "1"},
		measured{rules.Sum("doubled"), "-12"},
		measured{rules.MaxLength("named"), "1"},
	)
}

func TestTrinoOwnTypes(t *testing.T) {
	t.Parallel()
	const query = `SELECT UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' AS "Id", ARRAY[1] AS list, JSON '{}' AS doc,
		TIMESTAMP '2026-03-08 02:30:00' AS skipped, TIMESTAMP '2026-01-05 00:00:00.123456789 Asia/Tokyo' AS at`
	assertMeasured(t, trinoEngine(t), dq.Suite{Query: query, Timezone: "UTC"},
		measured{rules.Matches("id", rules.UUID), "0"},
		measured{rules.Unique("list", "doc"), "0"},
		measured{rules.In("skipped", "2026-03-08 02:30:00"), "0"},
		measured{rules.AtLeast("skipped", time.Date(2026, 3, 8, 2, 30, 0, 1e6, time.UTC)), "1"},
		measured{rules.Max("at"), "2026-01-04T15:00:00.123456789Z"},
	)
}

func TestWarehouseSubtypesCompareByValue(t *testing.T) {
	t.Parallel()
	const id = "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"
	clocks := []measured{
		{rules.Max("early"), "9h30m0.5s"},
		{rules.Compare("early", ">=", "late"), "1"},
		{rules.Between("early", 9*time.Hour, 9*time.Hour+30*time.Minute), "1"},
		{rules.In("late", "10:00"), "0"},
	}
	ids := []measured{{rules.NotIn("id", id), "1"}, {rules.Compare("id", "!=", "written"), "1"}}
	t.Run("ClickHouse", func(t *testing.T) {
		t.Parallel()
		const query = "SELECT toTime64('09:30:00.5', 3) AS early, toTime64('10:00:00', 0) AS late, toUUID('" + id + "') AS id, '" +
			id + "' AS written, toIPv6('9::a') AS ip"
		assertMeasured(t, clickhouseEngine(t), dq.Suite{Query: query}, slices.Concat(clocks, ids, []measured{{rules.NotIn("ip", "0009:0::A"), "1"}})...)
	})
	onTrinoAndPresto(t, func(t *testing.T, e dialecttest.Engine) {
		const query = "SELECT TIME '09:30:00.5' AS early, INTERVAL '10' HOUR AS late, UUID '" + id + "' AS id, '" + id + "' AS written"
		assertMeasured(t, e, dq.Suite{Query: query}, slices.Concat(clocks, ids)...)
	})
	t.Run("Spark", func(t *testing.T) {
		t.Parallel()
		const query = "SELECT INTERVAL '9:30:00.5' HOUR TO SECOND AS early, INTERVAL '10' HOUR AS late"
		assertMeasured(t, sparkEngine(t), dq.Suite{Query: query}, clocks...)
	})
}

func TestHiveCountsRowsThatItsStatisticsMiss(t *testing.T) {
	t.Parallel()
	e, folder := hiveEngine(t), t.TempDir()
	execAll(t, e.DB,
		"CREATE TABLE landed (n INT) STORED AS TEXTFILE LOCATION '"+folder+"'",
		"INSERT INTO landed SELECT 1", "ANALYZE TABLE landed COMPUTE STATISTICS")
	require.NoError(t, os.WriteFile(filepath.Join(folder, "late"), []byte("2\n3\n"), 0o600))
	require.Equal(t, []int{1}, firstColumn[int](t, e.DB, "SELECT count(*) FROM landed"), "Hive's own count is stale")
	assertMeasured(t, e, dq.Suite{Table: "landed"}, measured{rules.RowCount(), "3"})
}

// On Spark, a stack overflow in Java's matcher would end the server.
func TestJavaPatternsSurviveLongValues(t *testing.T) {
	t.Parallel()
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{"Spark": sparkEngine, "Hive": hiveEngine} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e, long := engine(t), strings.Repeat("a.", 20_000)
			e.Load(t, "mail", dialecttest.Column{
				Name: "address", Type: dialecttest.Text, Values: []any{long + "a@b.cc", long, long[:494] + "a@b.cc"},
			})
			email := rules.Matches("address", rules.Email).Named("email")
			suite := dq.Suite{Table: "mail", Rules: []rules.Rule{email, rules.RowCount()}}
			report, err := runnerOn(e).Run(t.Context(), suite, dq.WithFailingRows(dq.RowOptions{Limit: 5}))
			require.ErrorIs(t, err, dq.ErrBlocked)
			result := report.Results[0]
			assert.Equal(t, expect.ValueOf(1), result.Metrics["failed"], result.Message)
			assert.Len(t, result.FailingRows, 1)
			assert.Equal(t, dq.StatusPassed, report.Results[1].Status)

			assertMeasured(t, e, dq.Suite{Table: "mail", Where: "length(address) = 500"}, measured{email, "0"})
		})
	}
}

// Checksums save work only if they agree with another engine's.
func TestWarehouseChecksumsAgreeWithDuckDB(t *testing.T) {
	t.Parallel()
	columns := []dialecttest.Column{
		oneInteger(1, -2),
		{Name: "s", Type: dialecttest.Text, Values: []any{"a中"}},
		{Name: "price", Type: dialecttest.Decimal, Values: []any{"1.50", "100.00"}},
		{Name: "ratio", Type: dialecttest.Double, Values: []any{0.1, 20.0}},
		{Name: "single", Type: dialecttest.Single, Values: []any{0.1}},
		{Name: "paid", Type: dialecttest.Boolean, Values: []any{true}},
		{Name: "born", Type: dialecttest.Date, Values: []any{"1969-12-31", "2026-01-05"}},
		{Name: "moment", Type: dialecttest.Instant, Values: []any{"1969-12-31 23:59:58.000001", "2026-01-05 01:02:03.5"}},
		{Name: "coarse", Type: dialecttest.Instant, Values: []any{"1969-12-31 23:59:58.001", "2026-01-05 01:02:03.5"}},
	}
	for name, engine := range map[string]func(testing.TB) dialecttest.Engine{
		"ClickHouse": clickhouseEngine, "Trino": trinoEngine, "Presto": prestoEngine, "Spark": oddSpark,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e, other := engine(t), duckdbEngine(t)
			e.Load(t, "twin", columns...)
			other.Load(t, "twin", columns...)
			same := rules.SameRows(rules.Target{Source: "other", Table: "twin"}, "n").Columns("*")
			report, err := runnerOn(e, dq.WithSource("other", dq.SQL(other.DB, other.Dialect)), dq.WithChecksums(true)).
				Run(t.Context(), dq.Suite{Table: "twin", Rules: []rules.Rule{same}})
			require.NoError(t, err)
			assert.Contains(t, report.Results[0].Notes, "checksums showed 2 rows to be equal without reading them")
		})
	}
}
