package quarantine_test

import (
	"database/sql"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// keeper creates a sink, and a function that lists the sink's rows as "day rule id".
type keeper func(*testing.T, *sql.DB, quarantine.Options) (dq.RowSink, func() []string)

func inTable(t *testing.T, db *sql.DB, options quarantine.Options) (dq.RowSink, func() []string) {
	table, err := quarantine.NewTable(t.Context(), db, sqlite.Dialect(), "bad rows", options)
	require.NoError(t, err)
	return table, func() []string {
		var all string
		require.NoError(t, db.QueryRow(`SELECT coalesce(group_concat(substr(dqc_business_time, 9, 2) || ' ' || dqc_rule_id || ' ' || (dqc_row ->> 'id'), '|'), '')
			FROM "bad rows"`).Scan(&all))
		return slices.Sorted(strings.FieldsFuncSeq(all, func(r rune) bool { return r == '|' }))
	}
}

func inFiles(t *testing.T, _ *sql.DB, options quarantine.Options) (dq.RowSink, func() []string) {
	path := t.TempDir()
	directory, err := quarantine.NewDirectory(path, quarantine.CSV, options)
	require.NoError(t, err)
	return directory, func() (all []string) {
		files, _ := filepath.Glob(filepath.Join(path, "*", "*", "*"))
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
			require.NoError(t, err)
			for _, r := range records[1:] {
				all = append(all, r[1][8:10]+" "+r[2]+" "+r[4])
			}
		}
		slices.Sort(all)
		return all
	}
}

func eachKeeper(t *testing.T, options quarantine.Options, test func(t *testing.T, db *sql.DB, runner *dq.Runner, held func() []string)) {
	for name, keep := range map[string]keeper{"table": inTable, "files": inFiles} {
		t.Run(name, func(t *testing.T) {
			db := payments()
			defer db.Close()
			db.SetMaxOpenConns(1)
			sink, held := keep(t, db, options)
			test(t, db, dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithRowSink(sink), dq.On("2026-01-05")), held)
		})
	}
}

func run(t *testing.T, runner *dq.Runner, suite dq.Suite, options ...dq.Option) []string {
	report, err := runner.Run(t.Context(), suite, options...)
	require.NotNil(t, report, err)
	return report.Problems
}

func exec(t *testing.T, db *sql.DB, statement string) {
	_, err := db.Exec(statement)
	require.NoError(t, err)
}

func TestARerunReplacesItsPeriodButNotWhatItCouldNotMeasure(t *testing.T) {
	eachKeeper(t, quarantine.Options{}, func(t *testing.T, db *sql.DB, runner *dq.Runner, held func() []string) {
		assert.Empty(t, run(t, runner, paymentRules, dq.On("2026-01-04")))
		assert.Empty(t, run(t, runner, paymentRules))
		assert.Empty(t, run(t, runner, paymentRules))
		earlier := []string{"04 not_null(note) 3", "04 positive(amount) 2"}
		assert.Equal(t, append(earlier, "05 not_null(note) 3", "05 positive(amount) 2"), held())

		exec(t, db, "UPDATE payments SET amount = 1; ALTER TABLE payments DROP COLUMN note")
		assert.Empty(t, run(t, runner, paymentRules, dq.WithTrigger(dq.TriggerTrial)))
		assert.Len(t, held(), 4, "a trial replaces nothing")
		assert.Empty(t, run(t, runner, paymentRules))
		assert.Equal(t, append(earlier, "05 not_null(note) 3"), held())
	})
}

func TestRowsExpireAfterFifteenDays(t *testing.T) {
	eachKeeper(t, quarantine.Options{}, func(t *testing.T, _ *sql.DB, runner *dq.Runner, held func() []string) {
		suite := dq.Suite{Table: "payments", Timezone: "UTC", Rules: []rules.Rule{rules.Positive("amount").Named("p").Expect(expect.AtMost(5))}}
		for _, day := range []int{1, 2, 17} {
			now := time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)
			assert.Empty(t, run(t, runner, suite, dq.At(now), dq.WithClock(func() time.Time { return now })))
		}
		assert.Equal(t, []string{"02 p 2", "17 p 2"}, held())
	})
}

func TestManyRowsAreKeptUpToTheLimitAndOneRulesFailureSparesTheOthers(t *testing.T) {
	eachKeeper(t, quarantine.Options{MaxRows: 3000}, func(t *testing.T, db *sql.DB, runner *dq.Runner, held func() []string) {
		exec(t, db, `WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 4000) INSERT INTO payments SELECT i, 'x', -1 FROM n`)
		breaksMidway := "select id, abs(-9223372036854775807 - (id = 900)) from payments"
		problems := run(t, runner, dq.Suite{Name: "../up", Table: "payments", Rules: []rules.Rule{
			rules.SQLRows("select 1").FailedRowsSQL(breaksMidway), rules.Positive("amount").Named("../../x"),
		}})
		require.Len(t, problems, 1)
		assert.Contains(t, problems[0], "integer overflow")
		assert.Contains(t, problems[0], "only the first 3000")
		assert.Len(t, held(), 3000)
	})
}

func TestACellNeverBecomesAFormula(t *testing.T) {
	row := dq.Row{Columns: strings.Fields("=a b b c d e f g h i j")}
	for _, v := range []any{"=1+1", " @x", "\tx", "＋1", "-1", -1, "'q", nil, "", `a"b`, math.Inf(-1)} {
		row.Values = append(row.Values, expect.ValueOf(v))
	}
	var out strings.Builder
	require.NoError(t, quarantine.CSV.Write(&out, func(yield func(dq.Row, error) bool) { yield(row, nil) }))
	assert.Equal(t, `"'=a","b","b_2","c","d","e","f","g","h","i","j"`+"\r\n"+
		`"'=1+1","' @x","'`+"\t"+`x","'＋1","'-1",-1,"''q",,"","a""b","'-Inf"`+"\r\n", out.String())
}

func TestAByteOrderMarkIsOnlyInCSVFilesThatAskForIt(t *testing.T) {
	db := payments()
	defer db.Close()
	suite := dq.Suite{Table: "payments", Rules: []rules.Rule{rules.Positive("amount")}}
	for _, c := range []struct {
		format quarantine.Format
		asks   bool
		start  string
	}{{quarantine.CSV, true, "\ufeff\"dqc"}, {quarantine.CSV, false, `"dqc`}, {quarantine.JSONLines, true, `{"dqc`}} {
		path := t.TempDir()
		sink, err := quarantine.NewDirectory(path, c.format, quarantine.Options{ByteOrderMark: c.asks})
		require.NoError(t, err)
		require.Empty(t, run(t, dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithRowSink(sink)), suite))
		files, err := filepath.Glob(filepath.Join(path, "*", "*", "*"))
		require.NoError(t, err)
		require.Len(t, files, 1)
		text, err := os.ReadFile(files[0])
		require.NoError(t, err)
		assert.Regexp(t, "^"+c.start+"[^\ufeff]*$", string(text))
	}
}

func TestAnUnfitTableIsRefused(t *testing.T) {
	db := payments()
	defer db.Close()
	_, err := quarantine.NewTable(t.Context(), db, sqlite.Dialect(), "payments", quarantine.Options{})
	assert.ErrorContains(t, err, "cannot be used as a quarantine table")
	_, err = quarantine.NewTable(t.Context(), db, dialect.Standard{}, "bad", quarantine.Options{})
	assert.ErrorContains(t, err, "on standard SQL")
}

// Users have tables like this one, so every later version must read and replace its rows.
func TestATableOfTheFirstVersionStillServes(t *testing.T) {
	db := payments()
	defer db.Close()
	script, err := os.ReadFile("testdata/version1.sql")
	require.NoError(t, err)
	exec(t, db, string(script))
	sink, held := inTable(t, db, quarantine.Options{Retention: math.MaxInt64})
	assert.Equal(t, []string{"04 positive(amount) 8", "05 positive(amount) 9"}, held())
	assert.Empty(t, run(t, dq.NewRunner(dq.SQL(db, sqlite.Dialect())), paymentRules, dq.WithRowSink(sink), dq.On("2026-01-05")))
	assert.Equal(t, []string{"04 positive(amount) 8", "05 not_null(note) 3", "05 positive(amount) 2"}, held())
}

// liteDB embeds the dialect of SQLite under another name, and records the limits that it writes.
type liteDB struct {
	dialect.Dialect
	limits []string
}

func (d *liteDB) Features() dialect.Features {
	f := d.Dialect.Features()
	f.Name = "LiteDB"
	return f
}

func (d *liteDB) Render(o dialect.Operation) (string, error) {
	if o.Op == dialect.OpLimit {
		d.limits = append(d.limits, o.Text)
	}
	return d.Dialect.Render(o)
}

func TestARenamedDialectCanHoldATable(t *testing.T) {
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "shop.db"))
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec("CREATE TABLE orders (id INTEGER); INSERT INTO orders VALUES (1), (NULL)")
	require.NoError(t, err)

	renamed := &liteDB{Dialect: sqlite.Dialect()}
	table, err := quarantine.NewTable(t.Context(), db, renamed, "bad_rows", quarantine.Options{})
	require.NoError(t, err)
	assert.Contains(t, renamed.limits, "0")

	suite := dq.Suite{Name: "orders", Table: "orders", Rules: []rules.Rule{rules.NotNull("id").Weak()}}
	_, err = dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithRowSink(table)).Run(t.Context(), suite)
	require.NoError(t, err)
	var row string
	require.NoError(t, db.QueryRow("SELECT dqc_row FROM bad_rows").Scan(&row))
	assert.JSONEq(t, `{"id": null}`, row)
}
