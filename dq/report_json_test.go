package dq_test

import (
	"encoding/json"
	"errors"
	"flag"
	"math"
	"math/big"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// version1Report is what testdata/report_version1.json holds. Neither may ever change.
func version1Report(t *testing.T) dq.Report {
	shanghai, err := time.LoadLocation("Asia/Shanghai")
	require.NoError(t, err)
	typed := func(typ expect.Type, text string) expect.Value {
		v, err := typ.Parse(text)
		require.NoError(t, err)
		return v
	}
	of, started := expect.ValueOf, time.Date(2026, 1, 1, 17, 0, 0, 123456789, time.UTC)
	late := dq.Verdict{
		Status: dq.StatusWarned, Message: "late", Measured: "value 1h30m", Notes: []string{"a note"},
		Metrics: map[string]expect.Value{"value": of(90 * time.Minute), "rows": of(120)},
		Comparisons: []expect.Comparison{
			{Metric: "value", Baseline: expect.MeanOfDays(7), Value: of(time.Hour), Delta: of(30 * time.Minute), Change: of(0.5)},
			{Metric: "rows", Baseline: expect.Previous()},
		},
		Forecast: &expect.Band{Metric: "value", Lower: of(time.Minute), Expected: of(time.Hour), Upper: of(2 * time.Hour), Reason: "steady"},
	}
	return dq.Report{
		ID: "RUN1", Suite: "orders", Series: "east", Description: "The day's orders", Owner: "sales", Tags: []string{"daily"},
		Source: "warehouse", Table: "sales.orders", Period: "1d", BusinessTime: time.Date(2026, 1, 1, 0, 0, 0, 0, shanghai),
		Started: started, Finished: started.Add(time.Second), Trigger: "scheduled", Backfill: true, RolledBack: true,
		Status: dq.StatusBlocked, Score: new(55.5), Scores: map[rules.Dimension]float64{"validity": 55.5},
		Problems:   []string{"the notifier failed"},
		Statements: []dq.Statement{{Source: "warehouse", SQL: "SELECT 1 < 2", Rules: []string{"emails"}, Duration: 1234567891, Error: "timeout"}},
		Results: []dq.Result{{
			ID: "emails", Kind: "matches", Columns: []string{"email"}, Description: "Emails are valid", Strength: rules.Weak,
			Dimension: "validity", Weight: 2.5, Tags: []string{"pii"}, Expectation: "fail_rate <= 0.5%", WarnIf: "failed > 0",
			Where: []string{"shop = ${shop}"}, Scope: rules.ScopeTable, Sample: expect.Percent(12.5), Score: new(66.5),
			Verdict: dq.Verdict{Status: dq.StatusFailed, Message: "too many", Metrics: map[string]expect.Value{
				"rows": of(3), "fail_rate": of(big.NewRat(1, 3)), "none": {}, "sum": typed(expect.TypeNumber, "123456789012345678901234567890.0000000001"),
				"nan": of(math.NaN()), "low": of(math.Inf(-1)), "mean": typed(expect.TypeFloat, "0.25"), "label": of("NaN"),
				"day": expect.Date(2026, 1, 1), "latest": of(started),
			}},
			FailingRows: []dq.Row{{
				Columns: []string{"id", "email", "id", "paid", "at"},
				Values:  []expect.Value{of(7), of("<b>\x00 上海"), {}, of(true), typed(expect.TypeTimestamp, "2026-01-01 08:00:00.5")},
			}},
		}, {
			ID: "fresh", Kind: "freshness", Strength: rules.Strong, Verdict: late, GroupBy: []string{"shop", "day"},
			Groups: []dq.Group{
				{Key: map[string]expect.Value{"shop": of("2026-01-01"), "day": expect.Date(2026, 1, 1)}, Verdict: late},
				{Key: map[string]expect.Value{"shop": {}, "day": {}}, Verdict: dq.Verdict{Status: dq.StatusNoData}},
			},
		}, {
			ID: "broken", Kind: "sum", Strength: rules.Strong, Verdict: dq.Verdict{Status: dq.StatusError, Message: "no such column"},
		}},
	}
}

func jsonOf(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return string(data)
}

func TestReportJSONVersion1ReadsWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/report_version1.json")
	require.NoError(t, err)
	var read dq.Report
	require.NoError(t, json.Unmarshal(data, &read))
	assert.Equal(t, version1Report(t), read)
}

// currentReport has a value for every field that a report has today. testdata/report.json holds it.
func currentReport(t *testing.T) dq.Report {
	report, of := version1Report(t), expect.ValueOf
	report.Results[0].Terms = []expect.Term{
		{Metric: "fail_rate", Bounds: []expect.Value{expect.Percent(0.5)}},
		{Metric: "failed", Function: expect.FuncDelta, Baseline: expect.DaysAgo(7), Bounds: []expect.Value{of(0)}},
	}
	report.Batch, report.Partial, report.HoldsUp = "BATCH1", true, []string{"revenue"}
	report.Results[0].Owner, report.Results[0].Runbook = "crm", "https://wiki.example.com/emails"
	report.Results[0].Metadata = map[string]string{"ticket": "DQ-7"}
	report.Results[0].FailingRows[0].JSONColumns = []string{"email"}
	report.Results[0].Drift = &dq.Drift{Aspect: rules.AspectCategories, Buckets: []dq.Bucket{
		{Label: "paid", Before: 1, Now: 0.75}, {Label: "lost", Now: 0.25},
	}}
	report.Results[0].Diagnosis = &dq.Diagnosis{
		Notes: []string{"a note"}, NoteCauses: []expect.Cause{{Reason: reason.RuleAdded}}, Since: report.Started,
		Segments: []dq.Segment{{
			Key:  map[string]expect.Value{"shop": of("7"), "day": expect.Date(2026, 1, 1)},
			Rows: 9, Value: of(2), Baseline: of(1), Explains: 0.5, AddsLittle: true, SQL: "SELECT 1",
		}},
		Values: []dq.ValueCount{{Value: expect.Date(2026, 1, 1), Rows: 2}}, Shapes: []dq.ValueCount{{Value: of("a9"), Rows: 2}},
	}
	report.Rechecked = []*dq.Report{{Suite: "orders", BusinessTime: report.BusinessTime.AddDate(0, 0, -1), Status: dq.StatusPassed}}
	report.Language = dq.Chinese
	hidden.Set(&report, phrase.Book{phrase.Word("notifying")})
	hidden.Set(&report.Results[0], phrase.Book{phrase.New("%s is NULL", "email")})
	report.Results[0].Diagnosis.NoteCauses[0] = cause.New(reason.Advice, cause.Details{"text": phrase.Word("no rows")})
	late := &report.Results[1]
	late.Reason, late.Details = reason.WarnIf, map[string]expect.Value{"groups": of(2)}
	late.NoteCauses = []expect.Cause{{Reason: reason.FutureTime, Details: map[string]expect.Value{"latest": of(report.Started)}}}
	broken := &report.Results[2]
	broken.Reason = reason.Unavailable
	broken.Err = cause.Outage(errors.New(broken.Message))
	return report
}

var update = flag.Bool("update", false, "write testdata/report.json from currentReport")

// A field added to a report fails this test until it has a value in currentReport, and survives the trip.
func TestReportJSONCarriesEveryField(t *testing.T) {
	report := currentReport(t)
	written, err := json.MarshalIndent(report, "", "  ")
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("testdata/report.json", append(written, '\n'), 0o644))
	}
	stored, err := os.ReadFile("testdata/report.json")
	require.NoError(t, err)
	assert.JSONEq(t, string(stored), string(written), "run go test ./dq -run CarriesEveryField -update")
	var read dq.Report
	require.NoError(t, json.Unmarshal(stored, &read))
	assert.Equal(t, report, read)
	assert.ErrorIs(t, read.Results[2].Err, dq.ErrUnavailable)

	first, second := report.Results[0], report.Results[1]
	first.GroupBy, first.Groups, first.Err = second.GroupBy, second.Groups, report.Results[2].Err
	for _, part := range []any{report, first, second.Verdict, second.Groups[0], first.FailingRows[0], report.Statements[0], *second.Forecast, second.Comparisons[0], *first.Diagnosis, first.Diagnosis.Segments[0]} {
		for field, value := range reflect.ValueOf(part).Fields() {
			assert.False(t, value.IsZero(), "%T.%s is not tried", part, field.Name)
		}
	}
}

func TestReportJSONSpelling(t *testing.T) {
	report := version1Report(t)
	text := jsonOf(t, report)
	assert.Equal(t, text, jsonOf(t, &report))
	for _, part := range []any{report.Results[0], &report.Results[1], report.Results[1].Groups[0], report.Results[0].FailingRows[0], report.Statements[0]} {
		assert.Contains(t, text, jsonOf(t, part))
	}
	for _, want := range []string{
		`{"version":1,`, `"suite":"orders"`, `"business_time":"2026-01-01T00:00:00+08:00"`, `"status":"blocked","score":55.5`,
		`{"id":"emails","kind":"matches","columns":["email"]`, `"strength":"weak"`, `"expectation":"fail_rate \u003c= 0.5%"`,
		`"fail_rate":0.33333333333333333333,`, `"none":null`, `"sum":123456789012345678901234567890.0000000001`, `"sample":0.125`,
		`"metrics":{"rows":120,"value":5400}`, `"lower":60,"expected":3600,"upper":7200`, `"groups":[{"key":{"day":"2026-01-01","shop":"2026-01-01"}`,
	} {
		assert.Contains(t, text, want)
	}
}

func TestReportJSONHasNoNullLists(t *testing.T) {
	assert.JSONEq(t, `{"version":1,"suite":"","business_time":"0001-01-01T00:00:00Z","timezone":"UTC","status":"","score":null,"problems":[],"results":[]}`,
		jsonOf(t, dq.Report{Score: new(math.NaN())}))
	assert.JSONEq(t, `{"id":"","kind":"","columns":[],"strength":"","weight":null,"expectation":"","status":"","message":"","notes":[],"metrics":{},"score":null}`,
		jsonOf(t, dq.Result{Weight: math.Inf(1)}))
}

func TestReportJSONFromAnotherWriter(t *testing.T) {
	var r dq.Report
	require.NoError(t, json.Unmarshal([]byte(`{"version": 1, "colour": {"a": 1}, "status": "passed",
		"business_time": "2026-01-01T00:00:00+08:00", "timezone": "Europe/Paris",
		"results": [{"id": "a", "later": [], "metrics": {"rate": 5e-1}, "metric_fractions": {"rate": "1/3", "gone": "1/0"},
			"forecast": {"lower": 1, "upper": 2}, "failing_rows": [{"columns": ["n"], "values": [1]}]}]}`), &r))
	assert.Equal(t, "2026-01-01T00:00:00+08:00", r.BusinessTime.Format(time.RFC3339))
	assert.Equal(t, map[string]expect.Value{"rate": expect.ValueOf(0.5)}, r.Results[0].Metrics)
	assert.Equal(t, &expect.Band{Lower: expect.ValueOf(1), Upper: expect.ValueOf(2)}, r.Results[0].Forecast)
	assert.Equal(t, "n=1", r.Results[0].FailingRows[0].String())
}

func TestReportJSONRefusals(t *testing.T) {
	result := func(fields string) string { return `{"version":1,"results":[{"id":"a",` + fields + `}]}` }
	for text, want := range map[string]string{
		`{"version":2,"results":"elsewhere"}`: "has version 2, and this release of Assay reads up to version 1",
		`{"status":"passed"}`:                 `no "version"`,
		`[]`:                                  "the report's version",
		result(`"metrics":{"value":1e999999999}`):                            `the result "a": value: "1e999999999" is not a valid number`,
		result(`"metrics":{"value":"soon"},"metric_types":{"value":"date"}`): `"soon" is not a valid date`,
		result(`"groups":[{"key":{"shop":[1]}}]`):                            `the result "a": shop:`,
		result(`"failing_rows":[{"columns":["a","b"],"values":[1]}]`):        "2 columns, but 1 values",
	} {
		r := dq.Report{Suite: "as it was"}
		assert.ErrorContains(t, json.Unmarshal([]byte(text), &r), want)
		assert.Equal(t, dq.Report{Suite: "as it was"}, r)
	}
}

func FuzzReportJSON(f *testing.F) {
	data, err := os.ReadFile("testdata/report_version1.json")
	require.NoError(f, err)
	f.Add(strings.Join(strings.Fields(string(data)), " "))
	// The fuzzer explores short inputs much faster, so each result is also a report of its own.
	var whole struct{ Results []json.RawMessage }
	require.NoError(f, json.Unmarshal(data, &whole))
	for _, result := range whole.Results {
		f.Add(`{"version":1,"results":[` + strings.Join(strings.Fields(string(result)), " ") + `]}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var first, second dq.Report
		if json.Unmarshal([]byte(text), &first) != nil {
			return
		}
		written, err := json.Marshal(first)
		if err != nil {
			return // a time whose offset Go reads but does not write
		}
		require.NoError(t, json.Unmarshal(written, &second))
		assert.Equal(t, first.String(), second.String())
	})
}
