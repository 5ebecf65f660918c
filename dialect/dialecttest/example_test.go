package dialecttest_test

import (
	"database/sql"
	"testing"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/mysql"
)

// An engine that uses MySQL's protocol is tested with MySQL's dialect.
func ExampleRun() {
	var t *testing.T // the test's own
	var db *sql.DB   // an empty database

	dialecttest.Run(t, dialecttest.Engine{
		Dialect: mysql.Dialect(),
		DB:      db,
		Types: map[dialecttest.ColumnType]string{
			dialecttest.Text: "TEXT", dialecttest.FoldedText: "VARCHAR(50) COLLATE utf8mb4_unicode_ci",
			dialecttest.Single: "FLOAT", dialecttest.Timestamp: "DATETIME(6)", dialecttest.Instant: "TIMESTAMP(6) NULL",
		},
	})
}
