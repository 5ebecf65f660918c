package enginetest_test

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dialect/trino"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/profile"
	"github.com/assay/assay/internal/enginetest"
)

func TestProfilesAndCatalogs(t *testing.T) {
	t.Parallel()
	const columns = "ods_visits (id INT, code VARCHAR(20), price DECIMAL(8, 2), dated DATE, tag VARCHAR(20))"
	const byRange = " PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (3), PARTITION high VALUES LESS THAN MAXVALUE)"
	for name, e := range map[string]struct {
		open       func(testing.TB) enginetest.Database
		dialect    dialect.Dialect
		schema     string // if it is not the database's name
		create     string
		partitions []string // nil if it has none to list
	}{
		"PostgreSQL": {enginetest.Postgres, postgres.Dialect(), "Public", columns + " PARTITION BY RANGE (id)" +
			"; CREATE TABLE ods_low PARTITION OF ods_visits FOR VALUES FROM (0) TO (3); CREATE TABLE ods_high PARTITION OF ods_visits DEFAULT",
			[]string{"ods_high", "ods_low"}},
		"MySQL":   {enginetest.MySQL, mysql.Dialect(), "", columns + byRange, []string{"high", "low"}},
		"MariaDB": {enginetest.MariaDB, mysql.MariaDB(), "", columns + byRange, []string{"high", "low"}},
		"DuckDB":  {enginetest.DuckDB, duckdb.Dialect(), "main", columns, nil},
		"Trino":   {enginetest.Trino, trino.Dialect(), "", columns, nil},
		"Presto":  {enginetest.Presto, trino.Presto(), "", columns, nil},
		"Spark":   {enginetest.Spark, spark.Dialect(), "", columns + " USING parquet PARTITIONED BY (dated)", []string{"dated=2026-01-04", "dated=2026-01-05"}},
		"ClickHouse": {enginetest.ClickHouse, clickhouse.Dialect(), "", strings.Replace(columns, "tag VARCHAR(20)", "tag Nullable(String)", 1) +
			" ENGINE = MergeTree PARTITION BY dated ORDER BY id", []string{"2026-01-04", "2026-01-05"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := e.open(t)
			source, other := dq.SQL(d.DB, e.dialect), strings.NewReplacer("ods_visits", "dim_shops", "ods_low", "dim_low", "ods_high", "dim_high")
			execAll(t, d.DB, strings.Split("CREATE TABLE "+e.create+"; CREATE TABLE "+other.Replace(e.create), "; ")...)
			execAll(t, d.DB, "INSERT INTO ods_visits (id, code, price, dated, tag) VALUES (1, 'A-01', -1.5, DATE '2026-01-04', 'a'), "+
				"(2, 'A-02', 2.25, DATE '2026-01-05', 'A'), (3, 'A-03', 2.25, DATE '2026-01-05', 'a'), (4, '', 9.00, DATE '2026-01-05', NULL)")

			if e.schema == "" {
				e.schema = d.Name
			}
			for schema, table := range map[string]string{"": "ods_visits", e.schema: e.schema + ".ods_visits"} {
				tables, err := profile.Tables(t.Context(), source, schema, "ODS_*")
				require.NoError(t, err)
				assert.Equal(t, []string{table}, tables)
				partitions, err := profile.Partitions(t.Context(), source, table)
				assert.Equal(t, e.partitions, partitions)
				assert.Equal(t, e.partitions == nil, errors.Is(err, errors.ErrUnsupported), "%v", err)
			}
			if e.partitions != nil {
				plain, _, _ := strings.Cut(strings.Replace(e.create, "ods_visits", "plain", 1), " PARTITION")
				execAll(t, d.DB, "CREATE TABLE "+strings.Replace(plain, "MergeTree", "MergeTree ORDER BY id", 1))
				if name == "ClickHouse" { // whose partitions appear with their rows
					execAll(t, d.DB, "INSERT INTO plain (id) VALUES (1)")
				}
				none, err := profile.Partitions(t.Context(), source, "plain")
				assert.Equal(t, name == "Spark", err != nil, "%v", err)
				assert.Empty(t, none)
			}
			_, err := profile.Tables(t.Context(), source, "absent", "*")
			assert.Error(t, err)
			_, err = profile.Partitions(t.Context(), source, "absent")
			assert.Error(t, err)

			p, err := profile.Table(t.Context(), source, "ods_visits", profile.Options{})
			require.NoError(t, err)
			var figures []string
			for _, c := range p.Columns {
				figures = append(figures, fmt.Sprintln(c.Name, c.Nulls, c.Distinct, c.Min, c.Max, c.Negative, c.MaxLength, c.Empty, c.Frequent[0], c.Formats))
			}
			assert.ElementsMatch(t, []string{
				"id 0 4 1 4 0 0 0 {1 1} []\n", `code 0 4 NULL NULL 0 4 1 { 1} [A-\d{2} A-\d+]` + "\n", "price 0 3 -1.5 9 1 0 0 {2.25 2} []\n",
				"dated 0 2 2026-01-04 2026-01-05 0 0 0 {2026-01-05 3} []\n", "tag 1 2 NULL NULL 0 1 0 {a 2} []\n",
			}, figures)
		})
	}
}

func TestASuiteSuggestedFromHalfOfTheOrdersGuardsTheRest(t *testing.T) {
	t.Parallel()
	const rows = 20_000
	db := enginetest.Postgres(t).DB
	buildOrders(t, db, rows)
	p, err := profile.Table(t.Context(), dq.SQL(db, postgres.Dialect()), "orders", profile.Options{Where: fmt.Sprint("id <= ", rows/2)})
	require.NoError(t, err)
	suite := p.Suggest().Suite()
	suite.Where = fmt.Sprint("id > ", rows/2)

	for plant, want := range map[string][]string{
		"id = id":                            nil,
		"channel = NULL":                     {"not_null(channel)"},
		"id = id + 1":                        {"primary_key(id)"},
		"status = 'unknown'":                 {"in(status"},
		"status = 'lost'":                    {"in(status"},
		"quantity = -1 - quantity":           {"between(quantity, min=0)"},
		"phone = translate(phone, '-', ' ')": {"matches(phone"},
	} {
		report := withPlanted(t, db, suite, plant)
		fired := slices.DeleteFunc(report.Results, func(r dq.Result) bool { return r.Status == dq.StatusPassed })
		require.Len(t, fired, len(want), "%s: %v", plant, fired)
		for i, r := range fired {
			assert.Equal(t, dq.StatusBlocked, report.Status, plant)
			assert.Equal(t, dq.StatusFailed, r.Status, plant)
			assert.Contains(t, r.ID, want[i])
		}
	}
}

// withPlanted runs a suite with a change made to one in twenty of its rows.
func withPlanted(t *testing.T, db *sql.DB, suite dq.Suite, change string) *dq.Report {
	tx, err := db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer func() { require.NoError(t, tx.Rollback()) }()
	_, err = tx.Exec("ALTER TABLE orders DROP CONSTRAINT orders_pkey; UPDATE orders SET " + change + " WHERE id % 20 = 4 AND " + suite.Where)
	require.NoError(t, err)
	report, err := dq.NewRunner(dq.SQL(tx, postgres.Dialect())).Run(t.Context(), suite)
	require.NotNil(t, report, "%v", err)
	return report
}
