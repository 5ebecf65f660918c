package enginetest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dialect/sqlite"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/datafile"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

type visit struct {
	ID  int `json:"id"`
	Doc struct {
		Day   string   `json:"day"`
		App   string   `json:"app"`
		Price *float64 `json:"price"`
		Paid  string   `json:"paid"`
		Items any      `json:"items"`
	} `json:"doc"`
}

const visitedDays = 12

// visits has ordinary days, and then one on which the app ios has no prices, a bad item, and an unreadable flag.
func visits() (all []visit) {
	for day := 1; day <= visitedDays; day++ {
		for n := range map[bool]int{false: 8, true: 24}[day == visitedDays] {
			v := visit{ID: n}
			d := &v.Doc
			d.Day, d.App = fmt.Sprintf("202601%02d", day), []string{"ios", "web"}[n%2]
			d.Price, d.Paid, d.Items = new(2.5), "yes", []int{1}
			if day == visitedDays && d.App == "ios" {
				d.Price, d.Paid, d.Items = nil, "oui", []int{-1}
			}
			all = append(all, v)
		}
	}
	return all
}

// onVisits runs a test with the same documents in each kind of source.
func onVisits(t *testing.T, test func(*testing.T, dq.Source)) {
	var values, lines []string
	var maps []map[string]any
	for _, v := range visits() {
		doc, err := json.Marshal(v.Doc)
		require.NoError(t, err)
		var fields map[string]any
		require.NoError(t, json.Unmarshal(doc, &fields))
		values = append(values, fmt.Sprintf("(%d, '%s')", v.ID, doc))
		lines = append(lines, fmt.Sprintf(`{"id": %d, "doc": %s}`, v.ID, doc))
		maps = append(maps, map[string]any{"id": v.ID, "doc": fields})
	}
	table := func(t *testing.T, e dialecttest.Engine, typ string) dq.Source {
		execAll(t, e.DB, "CREATE TABLE visits (id integer, doc "+typ+")", "INSERT INTO visits VALUES "+strings.Join(values, ", "))
		return dq.SQL(e.DB, e.Dialect)
	}
	for name, open := range map[string]func(*testing.T) dq.Source{
		"PostgreSQL": func(t *testing.T) dq.Source { return table(t, postgresEngine(t), "jsonb") },
		"MySQL":      func(t *testing.T) dq.Source { return table(t, mysqlEngine(t), "json") },
		"SQLite": func(t *testing.T) dq.Source {
			return table(t, dialecttest.Engine{DB: historyFile(t).DB, Dialect: sqlite.Dialect()}, "json")
		},
		"structs": func(*testing.T) dq.Source { return dq.Slice(visits()) },
		"maps":    func(*testing.T) dq.Source { return dq.Slice(maps) },
		"JSON Lines": func(t *testing.T) dq.Source {
			path := filepath.Join(t.TempDir(), "visits.jsonl")
			require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
			return datafile.JSONLines(path)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

func visitsSuite(checks ...rules.Rule) dq.Suite {
	return dq.Suite{Table: "visits", TimeColumn: "doc.day", Timezone: "UTC", Rules: checks, ReadAs: map[string]string{
		"doc.day": "yyyyMMdd", "doc.app": "text", "doc.price": "number", "doc.paid": "boolean", "doc.items[*]": "integer",
	}}
}

var lastVisits = dq.On(fmt.Sprint("2026-01-", visitedDays))

// statuses has each ID in lower case, because a struct's fields have capitals.
func statuses(report *dq.Report) (all []string) {
	for _, r := range report.Results {
		all = append(all, strings.ToLower(r.ID)+" "+string(r.Status))
	}
	return all
}

func TestMonitorsWatchThePathsThatReadAsNames(t *testing.T) {
	t.Parallel()
	onVisits(t, func(t *testing.T, source dq.Source) {
		runner := dq.NewRunner(source, dq.WithHistory(history.NewMemory()))
		suite := visitsSuite(rules.Drift("doc.items").Of(rules.AspectCategories).Named("items").Weak())
		suite.Monitor = &dq.Monitor{Except: []string{"id", "*.app"}}
		for report, err := range runner.Backfill(t.Context(), suite, dq.On("2026-01-01"), dq.On("2026-01-11")) {
			require.NoError(t, err)
			require.Equal(t, dq.StatusPassed, report.Status, report)
		}
		report, err := runner.Run(t.Context(), suite, lastVisits)
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{
			"items failed", "monitor.volume passed", "monitor.freshness passed", "monitor.schema passed", "monitor.repeats passed",
			"monitor.nulls(doc) passed", "monitor.nulls(doc.paid) passed", "monitor.nulls(doc.price) failed",
			"monitor.drift(doc.paid) failed", "monitor.drift(doc.price) passed",
		}, statuses(report))
		assert.Contains(t, report.String(), "(unreadable): 0% to 50%")

		suite.Rules, suite.Monitor = nil, &dq.Monitor{Except: []string{"doc"}}
		report, err = runner.Run(t.Context(), suite, lastVisits)
		require.NoError(t, err)
		assert.NotContains(t, fmt.Sprint(statuses(report)), "(doc", "a column is left out with its paths")
	})
}

func TestAWrongReadAsDoesNotBlindTheMonitors(t *testing.T) {
	t.Parallel()
	onVisits(t, func(t *testing.T, source dq.Source) {
		runner := dq.NewRunner(source, dq.WithHistory(history.NewMemory()))
		suite := visitsSuite()
		suite.Monitor, suite.ReadAs["doc.app"] = &dq.Monitor{}, "number"
		if !strings.HasSuffix(t.Name(), "structs") { // A struct has only its own fields.
			suite.ReadAs["doc.absent"] = "number"
		}
		report, _ := runner.Run(t.Context(), suite, lastVisits)
		for _, r := range report.Results {
			switch strings.ToLower(r.ID) {
			case "monitor.drift(doc.app)":
				assert.Equal(t, reason.UnreadableValues, r.Reason)
			case "monitor.repeats":
				assert.Equal(t, "0 24", fmt.Sprint(r.Metrics["surplus"], " ", r.Metrics["distinct"]), r.Message)
			default:
				assert.Equal(t, dq.StatusPassed, r.Status, r.ID)
			}
		}
		assert.Equal(t, dq.StatusWarned, report.Status)
	})
}

func TestMonitorsThatReadAsKeepsFromRunningAreAnError(t *testing.T) {
	t.Parallel()
	db := historyFile(t).DB
	execAll(t, db, "CREATE TABLE events (body text)")
	suite := dq.Suite{Table: "events", ReadAs: map[string]string{"payload.price": "number"}, Monitor: &dq.Monitor{}}
	_, err := dq.NewRunner(dq.SQL(db, sqlite.Dialect()), dq.WithHistory(history.NewMemory())).Run(t.Context(), suite)
	assert.ErrorContains(t, err, "could not run: read_as")
}

func TestADiagnosisHasPathsAsSegments(t *testing.T) {
	t.Parallel()
	onVisits(t, func(t *testing.T, source dq.Source) {
		for _, named := range [][]string{nil, {"doc.app", "doc.absent", "doc.items[*]"}} {
			suite := visitsSuite(rules.NotNull("doc.price"), rules.Positive("doc.items[*]"))
			if named != nil {
				delete(suite.ReadAs, "doc.app")
			}
			options := diagnose.Options{Columns: named, Except: []string{"id", "*.paid", "*.price"}}
			report, _ := dq.NewRunner(source).Run(t.Context(), suite, lastVisits, dq.WithDiagnosis(diagnose.New(options)))
			require.Empty(t, report.Problems)
			for _, r := range report.Results {
				require.NotEmpty(t, r.Diagnosis.Segments, r.Diagnosis.Notes)
				s := r.Diagnosis.Segments[0]
				assert.Equal(t, "map[doc.app:ios] 12", strings.ToLower(fmt.Sprint(s.Key, " ", s.Value)))
				if s.SQL != "" {
					rows := rules.SQLRows(s.SQL).Expect(expect.Metric("failed", expect.Equal(12)))
					_, err := dq.NewRunner(source).Run(t.Context(), dq.Suite{Table: "visits", Rules: []rules.Rule{rows}})
					assert.NoError(t, err, s.SQL)
				}
			}
		}
	})
}

func TestAMisspeltPathToTheTimeIsNoEmptyPeriod(t *testing.T) {
	t.Parallel()
	onVisits(t, func(t *testing.T, source dq.Source) {
		for _, readAs := range []map[string]string{nil, {"doc.dai": "yyyyMMdd"}} {
			suite := visitsSuite(rules.NotNull("doc.price"), rules.RowCount().Expect(expect.AtMost(5)))
			suite.TimeColumn, suite.ReadAs, suite.AllowNoData = "doc.dai", readAs, true
			report, _ := dq.NewRunner(source).Run(t.Context(), suite, lastVisits)
			for _, r := range report.Results {
				assert.Equal(t, reason.MissingColumn, r.Reason, r.Message)
			}
		}
	})
}
