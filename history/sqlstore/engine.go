package sqlstore

import (
	"database/sql"
	"strings"

	"github.com/Masterminds/squirrel"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/phrase"
)

// engine holds everything that differs between databases.
type engine struct {
	placeholders   squirrel.PlaceholderFormat
	batchRows      int  // the maximum number of rows in one INSERT
	tries          uint // the maximum number of attempts at a transaction; 0 to limit only the time
	readIsolation  sql.IsolationLevel
	writeIsolation sql.IsolationLevel
	logsStatements string // a query that returns whether the server rejects writeIsolation; empty if it never does

	locks      map[access]string // statements that lock the row of assay_schema
	insertNew  string            // the format of an INSERT that skips rows whose key exists
	pointsJoin string            // joins runs r to their points p; without a hint, MySQL may scan all points
	noLimit    string            // the limit that asks for every row, overriding MySQL's sql_select_limit

	now          string // the server's time in microseconds since 1970; empty if it has the process's own clock
	bytesLiteral string // the format of a literal for a column of bytes, from a word in ASCII
	view         viewSyntax

	types             *strings.Replacer // fills in a table's definition
	inlineIndexes     bool              // indexes are part of CREATE TABLE
	countSchemaTables string            // a query that returns 1 if assay_schema exists, else 0
	migrationLock     string            // a query that waits for other migrations, and returns 1
	lockOutlivesTx    bool              // only closing the connection is sure to release migrationLock
}

const lockSchemaRow = "UPDATE assay_schema SET version = version"

func engineFor(features dialect.Features) (engine, error) {
	switch features.EffectiveFamily() {
	case dialect.FamilySQLite:
		return engine{
			placeholders: squirrel.Question,
			batchRows:    20,
			// SQLite waits for the file's lock only if a transaction requests it before its first read.
			locks:        map[access]string{writing: lockSchemaRow, sweeping: lockSchemaRow},
			insertNew:    "INSERT INTO %s ON CONFLICT DO NOTHING",
			pointsJoin:   "CROSS JOIN assay_points p ON p.run = r.seq",
			bytesLiteral: "X'%x'",
			view:         sqliteViews,
			types: strings.NewReplacer(
				"{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT",
				"{bytes}", "BLOB", "{digest}", "BLOB",
				"{table}", "", "{clustered}", "WITHOUT ROWID"),
			countSchemaTables: "SELECT COUNT(*) FROM sqlite_master WHERE name = 'assay_schema'",
			migrationLock:     "SELECT 1", // if two migrations write, one fails and is retried
		}, nil
	case dialect.FamilyPostgreSQL:
		return engine{
			placeholders:   squirrel.Dollar,
			batchRows:      500,
			tries:          6,
			readIsolation:  sql.LevelRepeatableRead,
			writeIsolation: sql.LevelReadCommitted,
			locks:          map[access]string{writing: "SELECT 1 FROM assay_schema FOR SHARE", sweeping: lockSchemaRow},
			insertNew:      "INSERT INTO %s ON CONFLICT DO NOTHING",
			pointsJoin:     "JOIN assay_points p ON p.run = r.seq",
			now:            "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)",
			bytesLiteral:   "'%s'",
			view:           postgresViews,
			types: strings.NewReplacer(
				"{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
				"{bytes}", "BYTEA", "{digest}", "BYTEA",
				"{table}", "", "{clustered}", ""),
			countSchemaTables: "SELECT COUNT(*) FROM pg_catalog.pg_class " +
				"WHERE relname = 'assay_schema' AND pg_table_is_visible(oid)",
			migrationLock: "SELECT 1 FROM pg_advisory_xact_lock(418548769145)", // "assay" in ASCII
		}, nil
	case dialect.FamilyMySQL:
		const shareSchemaRow = "SELECT 1 FROM assay_schema LOCK IN SHARE MODE"
		return engine{
			placeholders:   squirrel.Question,
			batchRows:      500,
			tries:          6,
			readIsolation:  sql.LevelRepeatableRead,
			writeIsolation: sql.LevelReadCommitted,
			logsStatements: "SELECT @@log_bin AND @@binlog_format = 'STATEMENT'",
			locks:          map[access]string{writing: shareSchemaRow, sweeping: lockSchemaRow},
			insertNew:      "INSERT IGNORE INTO %s",
			pointsJoin:     "STRAIGHT_JOIN assay_points p FORCE INDEX (PRIMARY) ON p.run = r.seq",
			noLimit:        "18446744073709551615",
			now:            "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))",
			bytesLiteral:   "X'%x'",
			view:           mysqlViews,
			types: strings.NewReplacer(
				"{serial}", "BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY",
				"{bytes}", "LONGBLOB", "{digest}", "BINARY(32)",
				"{table}", "ENGINE=InnoDB", "{clustered}", "ENGINE=InnoDB"),
			inlineIndexes: true,
			countSchemaTables: "SELECT COUNT(*) FROM information_schema.tables " +
				"WHERE table_schema = DATABASE() AND table_name = 'assay_schema'",
			migrationLock:  "SELECT GET_LOCK('assay_history_migration', 3600)",
			lockOutlivesTx: true,
		}, nil
	}
	return engine{}, phrase.Errorf("history cannot be kept in %s; use SQLite, PostgreSQL, MySQL or MariaDB",
		features.Name)
}
