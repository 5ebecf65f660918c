package sqlstore

import (
	"fmt"
	"regexp"
)

// The views are for BI tools. Their names and columns are a stored format, which docs/history-views.md describes.
// In their definitions, {text x} and the like convert a stored column to an ordinary type.

// viewSyntax has the format of each conversion.
type viewSyntax struct {
	create      string
	conversions map[string]string // "word" is for text that Assay itself chooses, which is ASCII
}

var sqliteViews = viewSyntax{"CREATE VIEW IF NOT EXISTS", map[string]string{
	"text":   "CAST(%s AS TEXT)",
	"word":   "CAST(%s AS TEXT)",
	"number": "CAST(CAST(%s AS TEXT) AS REAL)",
	"time":   "strftime('%%Y-%%m-%%d %%H:%%M:%%f', %s / 1e6, 'unixepoch')",
	"date":   "date(%s * 86400, 'unixepoch')",
}}

// validUTF8 matches the hexadecimal form of UTF-8 text without NUL. Any other value would make convert_from
// fail, and with it the whole query. It has no question mark, which would become a placeholder.
const validUTF8 = "^(0[^0]|[1-7].|(c[^01]|d.|e0[ab].|e[^0d][89ab].|ed[89]." +
	"|(f0[9ab]|f[1-3][89ab]|f48).[89ab].)[89ab].)*$"

var postgresViews = viewSyntax{"CREATE OR REPLACE VIEW", map[string]string{
	"text": "CASE WHEN octet_length(encode(%[1]s, 'escape')) > octet_length(%[1]s) " +
		"AND getdatabaseencoding() = 'UTF8' AND encode(%[1]s, 'hex') ~ '" + validUTF8 + "' " +
		"THEN convert_from(%[1]s, 'UTF8') ELSE encode(%[1]s, 'escape') END",
	"word":   "encode(%s, 'escape')",
	"number": "CAST(encode(%s, 'escape') AS NUMERIC)",
	"time":   "TIMESTAMP WITH TIME ZONE 'epoch' + %s * INTERVAL '1 microsecond'",
	"date":   "DATE 'epoch' + %s",
}}

var mysqlViews = viewSyntax{"CREATE OR REPLACE VIEW", map[string]string{
	"text":   "CONVERT(%s USING utf8mb4) COLLATE utf8mb4_bin",
	"word":   "CONVERT(%s USING utf8mb4) COLLATE utf8mb4_bin",
	"number": "%s + 0e0",
	"time":   "TIMESTAMPADD(MICROSECOND, %s, TIMESTAMP '1970-01-01 00:00:00.000000')",
	"date":   "DATE '1970-01-01' + INTERVAL %s DAY",
}}

const (
	viewedRuns = "assay_summaries s JOIN assay_runs r ON r.seq = s.run"

	viewedRunColumns = `s.run AS run_number, {text r.id} AS run_id, {text s.suite} AS suite, {text r.series} AS series,
		{word r.period_length} AS period_length, {time s.business_time} AS business_time,
		{date s.day_number} AS business_day, {text r.checked_table} AS checked_table, r.rolled_back,
		(s.counted AND NOT EXISTS (` + laterRuns + `)) AS is_latest`
)

func (e *engine) views() []string {
	definitions := []string{
		`assay_view_runs AS SELECT ` + viewedRunColumns + `,
			{word s.time_zone} AS time_zone, {time r.started} AS started, {time r.finished} AS finished,
			{word r.triggered_by} AS triggered_by, r.backfill, {word r.status} AS status, r.score AS row_score,
			{text s.source} AS source, {text s.owner} AS owner, {text s.batch} AS batch, {text r.author} AS author,
			s.passed AS rules_passed, s.warned AS rules_warned, s.failed AS rules_failed, s.no_data AS rules_no_data,
			s.errors AS rules_error, s.disabled AS rules_disabled
		FROM ` + viewedRuns,

		`assay_view_results AS SELECT ` + viewedRunColumns + `,
			x.ordinal AS result_number, {text ` + currentRule + `} AS rule_id, {word x.status} AS status,
			{word x.strength} AS strength, {word x.dimension} AS dimension, {text ` + ownerOfRule + `} AS owner,
			x.weight, x.score AS row_score, {text x.message} AS message
		FROM ` + viewedRuns + withResults + withOwners + withRenamed,

		`assay_view_metrics AS SELECT ` + viewedRunColumns + `,
			{text COALESCE(m.rule_id, p.rule_id)} AS rule_id, {word p.rule_status} AS status,
			{text p.group_key} AS group_key, {word p.sample} AS sample, {text p.metric} AS metric,
			{number p.value} AS value, {word p.value_type} AS value_type
		FROM ` + viewedRuns + ` JOIN assay_points p ON p.run = s.run
			LEFT JOIN assay_renamed m ON m.run = p.run AND m.stored_id = p.rule_id`,

		`assay_view_tags AS
		SELECT x.run AS run_number, x.ordinal AS result_number, {text t.tag} AS tag
		FROM assay_summaries s` + withResults + withSuiteTags + `
		UNION ALL SELECT x.run, x.ordinal, {text g.label} FROM assay_summaries s` + withResults + withRuleTags,

		`assay_view_columns AS SELECT x.run AS run_number, x.ordinal AS result_number, {text c.label} AS column_name
		FROM assay_results x` + withColumns,
	}
	conversion := regexp.MustCompile(`\{(\w+) ([^}]+)\}`)
	convert := func(found string) string {
		parts := conversion.FindStringSubmatch(found)
		return fmt.Sprintf(e.view.conversions[parts[1]], parts[2])
	}
	statements := make([]string, len(definitions))
	for i, definition := range definitions {
		statements[i] = e.view.create + " " + conversion.ReplaceAllStringFunc(definition, convert)
	}
	return statements
}
