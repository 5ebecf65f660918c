package enginetest_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/history"
	"github.com/assay/assay/history/sqlstore"
	"github.com/assay/assay/internal/enginetest"
)

// oldRun returns the nth run of a suite in Auckland, where a day starts 13 hours before it does in UTC.
func oldRun(n int) history.Run {
	at := time.Date(2025, time.December, 31+n%60, 11, 0, 0, 0, time.UTC)
	return history.Run{
		ID: "old " + strconv.Itoa(n), Key: history.Key{Suite: "订单", Period: "1d"}, BusinessTime: at, Started: at.Add(time.Duration(n) * time.Minute),
		Trigger: "scheduled", Status: "warned", Table: "orders", Tags: []string{"sales"},
		Results: []history.Result{
			{Rule: "count", Status: "passed", Strength: "strong", Definition: `{"kind":"row_count"}`},
			{Rule: "emails", Status: []string{"passed", "failed", "error"}[n%3], Strength: "weak", Definition: `{"columns":["email"],"tags":["pii"]}`},
		},
		Points: []history.Point{{Rule: "count", Metric: "value", Value: decimal.NewFromInt(int64(n)), Type: "number"}},
	}
}

const oldRuns = 130 // more than one step of the migration takes

// version1 returns a database as the first release left it, and the same history in memory. Version 2 only added
// tables and views, so dropping those gives version 1.
func (e historyEngine) version1(t *testing.T) (*sqlstore.Store, enginetest.Database, history.Store) {
	store, database := e.migrated(t)
	want := history.NewMemory()
	for _, s := range []history.Store{store, want} {
		for n := range oldRuns {
			require.NoError(t, s.Save(t.Context(), oldRun(n)))
		}
		require.NoError(t, s.AddNote(t.Context(), history.Note{Topic: "zone", Key: `["订单","","1d"]`, Body: "Pacific/Auckland"}))
	}
	for _, name := range strings.Fields("runs results metrics tags columns") {
		execIn(t, database.DB, "DROP VIEW assay_view_"+name)
	}
	for _, name := range strings.Fields("summaries labels reports renamed alerts leases job_instances") {
		execIn(t, database.DB, "DROP TABLE assay_"+name)
	}
	execIn(t, database.DB, "UPDATE assay_schema SET version = 1")
	return store, database, want
}

func execIn(t *testing.T, db *sql.DB, statement string) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), statement)
	require.NoError(t, err, statement)
}

func TestHistoryOfVersion1OpensWholeThroughInterruptions(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		ctx := t.Context()
		store, database, want := e.version1(t)
		for _, job := range []historyJob{
			{HangBefore: "EXISTS assay_reports"}, {HangBefore: "INTO assay_summaries", HangSkips: 1}, {HangBefore: "SET version = 2"},
		} {
			e.startWriter(t, database, job).killWhenHanging(t)
			require.ErrorIs(t, store.Save(ctx, oldRun(0)), sqlstore.ErrNotMigrated)
		}
		// A process of version 1 still works. It prunes the first day, and has saved a run that has no summary.
		const firstDay = "(SELECT seq FROM assay_runs WHERE business_time <= 1767178800000000)"
		for _, table := range []string{"assay_tags", "assay_results", "assay_points"} {
			execIn(t, database.DB, "DELETE FROM "+table+" WHERE run IN "+firstDay)
		}
		execIn(t, database.DB, "DELETE FROM assay_runs WHERE business_time <= 1767178800000000")
		require.NoError(t, want.Prune(ctx, oldRun(1).BusinessTime))
		execIn(t, database.DB, "DELETE FROM assay_summaries WHERE run = 70")

		writers := []historyWriter{e.startWriter(t, database, historyJob{To: -1}), e.startWriter(t, database, historyJob{To: -1})}
		for _, w := range writers {
			w.begin(t)
		}
		for _, w := range writers {
			output, _ := io.ReadAll(w.output)
			require.NoError(t, w.Wait(), "%s", output)
		}
		read := func(s history.Store) (all []any) {
			keep := func(value any, err error) {
				require.NoError(t, err)
				all = append(all, value)
			}
			keep(s.Runs(ctx, history.RunQuery{}))
			keep(s.Points(ctx, history.PointQuery{Key: oldRun(0).Key}))
			for _, by := range []history.Grouping{history.ByDay, history.ByTag, history.ByColumn} {
				keep(history.Totals(ctx, s, history.Filter{}, by))
			}
			list, err := history.ListRuns(ctx, s, history.Filter{}, history.Page{Size: oldRuns})
			keep(fmt.Sprint(list), err)
			return all
		}
		assert.Equal(t, read(want), read(store))
		assert.Equal(t, []string{"2026-01-02"}, rowsOf(t, database.DB, "SELECT MIN(business_day) FROM assay_view_runs"))

		// The first release stored no zone. The days are corrected when a run notes it.
		zoneless := oldRun(0)
		zoneless.Suite = "other"
		require.NoError(t, store.Save(ctx, zoneless))
		require.NoError(t, store.AddNote(ctx, history.Note{Topic: "zone", Key: `["other","","1d"]`, Body: "Pacific/Auckland"}))
		assert.Equal(t, []string{"2026-01-01"}, rowsOf(t, database.DB, "SELECT MIN(business_day) FROM assay_view_runs"))
	})
}

// rowsOf returns each row as its values with | between them. It writes a time as MySQL and SQLite do.
func rowsOf(t *testing.T, db *sql.DB, query string) (all []string) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	require.NoError(t, err, query)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(t, err)
	for rows.Next() {
		values, texts := make([]any, len(columns)), make([]string, len(columns))
		for i := range values {
			values[i] = new(any)
		}
		require.NoError(t, rows.Scan(values...))
		for i, value := range values {
			switch v := (*value.(*any)).(type) {
			case time.Time:
				texts[i] = strings.TrimSuffix(v.UTC().Format(time.DateTime), " 00:00:00")
			case []byte:
				texts[i] = string(v)
			default:
				texts[i] = fmt.Sprint(v)
			}
			texts[i] = strings.TrimSuffix(strings.TrimSuffix(texts[i], ".000000"), ".000")
		}
		all = append(all, strings.Join(texts, "|"))
	}
	require.NoError(t, rows.Err())
	return all
}

func TestHistoryViewsHaveOrdinaryTypes(t *testing.T) {
	t.Parallel()
	onHistoryEngines(t, func(t *testing.T, e historyEngine) {
		ctx := t.Context()
		store, database := e.migrated(t)
		replaced, latest, odd := oldRun(0), oldRun(61), oldRun(2)
		latest.BusinessTime, latest.Zone, latest.Owner = replaced.BusinessTime, "Pacific/Auckland", `销售\😀`
		latest.Started = latest.Started.AddDate(0, 0, 1)
		latest.Points[0].Value = decimal.RequireFromString("-61.5")
		latest.Results[1].Definition = `{"owner":"crm","columns":["email"],"tags":["pii","sales"]}`
		odd.Suite, odd.Results[0].Message, odd.Results[1].Message = "odd", "a\x00b", "\xff\xed\xa0\x80"
		for _, run := range []history.Run{replaced, latest, odd} {
			require.NoError(t, store.Save(ctx, run))
		}
		require.NoError(t, history.RecordRenames(ctx, store, history.Rename{Suite: "订单", Rule: "volume", Former: "count"}))
		const ofLatest = " WHERE is_latest AND suite = '订单' AND business_time < '2026-01-01 00:00:00' AND business_day = '2026-01-01'"
		for query, want := range map[string][]string{
			"SELECT run_id, business_time, status, owner, rules_passed, rules_failed FROM assay_view_runs" + ofLatest: {
				`old 61|2025-12-31 11:00:00|warned|销售\😀|1|1`,
			},
			"SELECT rule_id, status, owner FROM assay_view_results" + ofLatest + " ORDER BY result_number": {
				`volume|passed|销售\😀`, "emails|failed|crm",
			},
			"SELECT rule_id, metric, value FROM assay_view_metrics" + ofLatest + " AND value < -61.4": {"volume|value|-61.5"},
			"SELECT tag, COUNT(*) FROM assay_view_results JOIN assay_view_tags USING (run_number, result_number)" + ofLatest +
				" GROUP BY tag ORDER BY tag": {"pii|1", "sales|2"},
			"SELECT rule_id, column_name FROM assay_view_results JOIN assay_view_columns USING (run_number, result_number)" +
				ofLatest: {"emails|email"},
		} {
			assert.Equal(t, want, rowsOf(t, database.DB, query), query)
		}
		assert.Len(t, rowsOf(t, database.DB, "SELECT * FROM assay_view_results"), 6, "text that is not UTF-8 breaks no query")
		assertViewsAreAsDocumented(t, database.DB)
	})
}

// assertViewsAreAsDocumented keeps the views, which are a stored format, from changing unnoticed.
func assertViewsAreAsDocumented(t *testing.T, db *sql.DB) {
	const shared = "run_number run_id suite series period_length business_time business_day checked_table rolled_back is_latest "
	manual, err := os.ReadFile("../../docs/history-views.md")
	require.NoError(t, err)
	for view, want := range map[string]string{
		"runs": shared + "time_zone started finished triggered_by backfill status row_score source owner batch author " +
			"rules_passed rules_warned rules_failed rules_no_data rules_error rules_disabled",
		"results": shared + "result_number rule_id status strength dimension owner weight row_score message",
		"metrics": shared + "rule_id status group_key sample metric value value_type",
		"tags":    "run_number result_number tag",
		"columns": "run_number result_number column_name",
	} {
		columns := columnsOfView(t, db, "assay_view_"+view)
		assert.Equal(t, strings.Fields(want), columns)
		for _, column := range columns {
			assert.True(t, strings.Contains(string(manual), "`"+column+"`"), "the manual lacks %s", column)
		}
	}
}

func columnsOfView(t *testing.T, db *sql.DB, view string) (names []string) {
	rows, err := db.QueryContext(t.Context(), "SELECT * FROM "+view)
	require.NoError(t, err)
	defer rows.Close()
	types, err := rows.ColumnTypes()
	require.NoError(t, errors.Join(err, rows.Err()))
	for _, column := range types {
		assert.NotRegexp(t, "BLOB|BYTEA|BINARY", column.DatabaseTypeName(), "%s.%s", view, column.Name())
		names = append(names, column.Name())
	}
	return names
}
