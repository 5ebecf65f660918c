package dialect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/clickhouse"
	"github.com/assay/assay/dialect/duckdb"
	"github.com/assay/assay/dialect/hive"
	"github.com/assay/assay/dialect/mysql"
	"github.com/assay/assay/dialect/postgres"
	"github.com/assay/assay/dialect/spark"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dialect/trino"
)

func TestAFamilyFollowsFromEitherTheFieldOrTheName(t *testing.T) {
	for want, members := range map[dialect.Family][]dialect.Dialect{
		dialect.FamilySQLite:     {sqlite.Dialect()},
		dialect.FamilyPostgreSQL: {postgres.Dialect()},
		dialect.FamilyMySQL:      {mysql.Dialect(), mysql.MariaDB()},
		dialect.FamilyDuckDB:     {duckdb.Dialect()},
		"":                       {dialect.Standard{}, clickhouse.Dialect(), hive.Dialect(), spark.Dialect(), trino.Dialect(), trino.Presto()},
	} {
		for _, d := range members {
			f := d.Features()
			assert.Equal(t, want, dialect.Features{Name: "Renamed", Family: f.Family}.EffectiveFamily(), f.Name)
			assert.Equal(t, want, dialect.Features{Name: f.Name}.EffectiveFamily(), f.Name)
		}
	}
}

func TestAKnownNameOverridesAnInheritedFamily(t *testing.T) {
	f := postgres.Dialect().Features()
	f.Name = "DuckDB"
	assert.Equal(t, dialect.FamilyDuckDB, f.EffectiveFamily())
}
