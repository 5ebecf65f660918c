package sqlstore

import (
	"fmt"
	"strings"
)

// Text is stored as bytes, so that no collation or encoding affects which texts are equal or allowed.
// Times are microseconds since 1970. A column named …_digest identifies a text of any length. A column
// named …_hash only narrows a search, and the text itself must then be compared. A column named …_id
// that is a number is 63 bits of a digest, which is enough to tell the suites or jobs of a store apart.

// schemaVersion is the version that this code reads and writes.
const schemaVersion = 2

// A released version's statements never change. MySQL commits each separately, so each must be safe to repeat.

// version1 creates the tables that hold what was saved.
func (e *engine) version1() []string {
	return e.create(
		table{name: "assay_runs", columns: `
			seq           {serial},
			id_digest     {digest} NOT NULL UNIQUE,
			suite_hash    BIGINT NOT NULL,
			key_hash      BIGINT NOT NULL,
			business_time BIGINT NOT NULL,
			started       BIGINT NOT NULL,
			finished      BIGINT NOT NULL,
			backfill      BOOLEAN NOT NULL,
			rolled_back   BOOLEAN NOT NULL,
			score         DOUBLE PRECISION,
			id            {bytes} NOT NULL,
			suite         {bytes} NOT NULL,
			series        {bytes} NOT NULL,
			period_length {bytes} NOT NULL,
			triggered_by  {bytes} NOT NULL,
			status        {bytes} NOT NULL,
			checked_table {bytes} NOT NULL,
			author        {bytes} NOT NULL`,
			indexes: []index{
				{"key", "key_hash, business_time"},
				{"suite", "suite_hash, business_time"},
				{"time", "business_time"},
			}},
		table{name: "assay_tags", clustered: true, columns: `
			run     BIGINT NOT NULL,
			ordinal INTEGER NOT NULL,
			tag     {bytes} NOT NULL,
			PRIMARY KEY (run, ordinal)`},
		table{name: "assay_definitions", columns: `
			digest     {digest} NOT NULL PRIMARY KEY,
			definition {bytes} NOT NULL`},
		table{name: "assay_results", clustered: true, columns: `
			run               BIGINT NOT NULL,
			ordinal           INTEGER NOT NULL,
			definition_digest {digest} NOT NULL,
			weight            DOUBLE PRECISION NOT NULL,
			score             DOUBLE PRECISION,
			rule_id           {bytes} NOT NULL,
			status            {bytes} NOT NULL,
			strength          {bytes} NOT NULL,
			dimension         {bytes} NOT NULL,
			message           {bytes} NOT NULL,
			PRIMARY KEY (run, ordinal)`,
			indexes: []index{{"definition", "definition_digest"}}},
		table{name: "assay_points", clustered: true, columns: `
			run         BIGINT NOT NULL,
			rule_hash   BIGINT NOT NULL,
			ordinal     INTEGER NOT NULL,
			metric_hash BIGINT NOT NULL,
			rule_id     {bytes} NOT NULL,
			rule_status {bytes} NOT NULL,
			group_key   {bytes} NOT NULL,
			sample      {bytes} NOT NULL,
			metric      {bytes} NOT NULL,
			value       {bytes} NOT NULL,
			value_type  {bytes} NOT NULL,
			PRIMARY KEY (run, rule_hash, ordinal)`},
		table{name: "assay_notes", columns: `
			seq          {serial},
			token        {digest} NOT NULL UNIQUE,
			topic_digest {digest} NOT NULL,
			key_digest   {digest} NOT NULL,
			added        BIGINT NOT NULL,
			topic        {bytes} NOT NULL,
			note_key     {bytes} NOT NULL,
			author       {bytes} NOT NULL,
			body         {bytes} NOT NULL`,
			indexes: []index{{"key", "topic_digest, key_digest, seq"}}},
	)
}

// version2 only adds tables and views, so that a process of version 1 can keep working until they are filled.
func (e *engine) version2() []string {
	tables := e.create(
		// It has the suite's current name, and all that most totals need. See summary.go.
		table{name: "assay_summaries", clustered: true, columns: `
			run           BIGINT NOT NULL PRIMARY KEY,
			suite_id      BIGINT NOT NULL,
			key_id        BIGINT NOT NULL,
			business_time BIGINT NOT NULL,
			started       BIGINT NOT NULL,
			day_number    INTEGER NOT NULL,
			passed        INTEGER NOT NULL,
			warned        INTEGER NOT NULL,
			failed        INTEGER NOT NULL,
			no_data       INTEGER NOT NULL,
			errors        INTEGER NOT NULL,
			disabled      INTEGER NOT NULL,
			effect        SMALLINT,
			counted       BOOLEAN NOT NULL,
			has_owners    BOOLEAN NOT NULL,
			has_tags      BOOLEAN NOT NULL,
			repeats_tags  BOOLEAN NOT NULL,
			suite         {bytes} NOT NULL,
			time_zone     {bytes} NOT NULL,
			owner         {bytes} NOT NULL,
			source        {bytes} NOT NULL,
			batch         {bytes} NOT NULL`,
			indexes: []index{
				{"key", "key_id, business_time"},
				{"suite", "suite_id, business_time"},
				{"time", "business_time, started, run"},
				{"day", "day_number"},
			}},
		table{name: "assay_labels", clustered: true, columns: `
			definition_digest {digest} NOT NULL,
			kind              SMALLINT NOT NULL,
			ordinal           INTEGER NOT NULL,
			label             {bytes} NOT NULL,
			PRIMARY KEY (definition_digest, kind, ordinal)`},
		table{name: "assay_reports", columns: `
			run  BIGINT NOT NULL,
			part INTEGER NOT NULL,
			body {bytes} NOT NULL,
			PRIMARY KEY (run, part)`},
		table{name: "assay_renamed", clustered: true, columns: `
			run       BIGINT NOT NULL,
			ordinal   INTEGER NOT NULL,
			stored_id {bytes} NOT NULL,
			rule_id   {bytes} NOT NULL,
			PRIMARY KEY (run, ordinal)`},
		table{name: "assay_alerts", clustered: true, columns: `
			run            BIGINT NOT NULL,
			ordinal        INTEGER NOT NULL,
			message_digest {digest} NOT NULL,
			day_number     INTEGER NOT NULL,
			sent           BIGINT NOT NULL,
			message_id     {bytes} NOT NULL,
			route          {bytes} NOT NULL,
			PRIMARY KEY (run, ordinal, message_digest)`,
			indexes: []index{{"day", "day_number"}}},
		table{name: "assay_leases", columns: `
			name_digest {digest} NOT NULL PRIMARY KEY,
			expires     BIGINT NOT NULL,
			name        {bytes} NOT NULL,
			holder      {bytes} NOT NULL`},
		table{name: "assay_job_instances", columns: `
			seq       {serial},
			id_digest {digest} NOT NULL UNIQUE,
			job_id    BIGINT NOT NULL,
			planned   BIGINT NOT NULL,
			status    {bytes} NOT NULL,
			body      {bytes} NOT NULL`,
			indexes: []index{{"job", "job_id, planned"}, {"time", "planned"}}},
	)
	return append(tables, e.views()...)
}

// createSchemaTable creates the table whose only row holds the version. Its columns are the same in every version.
func (e *engine) createSchemaTable() []string {
	schema := table{name: "assay_schema", columns: "id INTEGER NOT NULL PRIMARY KEY, version INTEGER NOT NULL"}
	return append(e.create(schema), fmt.Sprintf(e.insertNew, "assay_schema (id, version) VALUES (1, 0)"))
}

type table struct {
	name, columns string
	clustered     bool // rows are stored in the order of the primary key, if the engine can do that
	indexes       []index
}

type index struct{ name, columns string }

func (e *engine) create(tables ...table) []string {
	var statements []string
	for _, t := range tables {
		parts, options := []string{t.columns}, "{table}"
		if t.clustered {
			options = "{clustered}"
		}
		var separate []string
		for _, i := range t.indexes {
			if e.inlineIndexes {
				parts = append(parts, fmt.Sprintf("INDEX %s_by_%s (%s)", t.name, i.name, i.columns))
			} else {
				const format = "CREATE INDEX IF NOT EXISTS %[1]s_by_%[2]s ON %[1]s (%[3]s)"
				separate = append(separate, fmt.Sprintf(format, t.name, i.name, i.columns))
			}
		}
		create := fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s) %s", t.name, strings.Join(parts, ", "), options)
		statements = append(statements, e.types.Replace(create))
		statements = append(statements, separate...)
	}
	return statements
}
