package suitefile_test

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

const current = "testdata/current.yaml"

// currentSuites is what the current fixture holds: the suites of version 1, then any that use later keys.
func currentSuites() []dq.Suite {
	remarked := rules.Unique("id").Owner("ledger").Runbook("https://wiki.example.com/payments?rule=1").Formerly("unique(no, line)").
		Metadata("ticket", "DQ-7").Metadata("tier", "1").Metadata("board", "https://example.com/a, b").Spec()
	remarked.Remarks = map[string]string{"备注": "财务要求", "# Ticket": "7"}
	later := []dq.Suite{{
		Table:      "prices",
		ReadAs:     map[string]string{"since": "yyyyMMdd", "doc.price": "number"},
		TimeColumn: "since", Recheck: 3,
		Rules: specs(
			rules.Unique("sku").AgainstTable().Quarantine(rules.QuarantineNotPassed, "sku", "since"),
			rules.NoGapsEvery("created_at", 15*time.Minute), rules.NoOverlaps("since", "until", "sku").EndInclusive(),
			rules.Drift("price").Of(rules.AspectNulls, rules.AspectNumbers), rules.SchemaChange(),
			rules.Schema(nil).ExactType("price", "decimal(12,2)").Forbid("*_password"),
			rules.FreshnessAsOfPeriod("since"),
			rules.Positive("price").GroupBy("shop").PoolBelow(expect.ValueOf(30)),
			rules.RowCount().GroupBy("shop").SkipBelow(expect.Percent(0.5)),
			rules.Sum("price").Expect(expect.AtLeastForecast()).
				Baseline(expect.BaselineOptions{Tolerance: expect.Percent(12.5)}),
			rules.Avg("price").Expect(expect.And(
				expect.Change(expect.LastRun(), expect.Within(expect.Percent(10))),
				expect.Change(expect.PreviousWorkingDay(), expect.Within(expect.Percent(20))),
			)).WarnIf(expect.Or(
				expect.Delta(expect.PreviousMonthEnd(), expect.Above(1)),
				expect.Delta(expect.YearAgo(), expect.Above(2)),
				expect.Delta(expect.MedianOfDays(7), expect.Above(3)),
			)),
			rules.Matching(rules.ColumnPattern{
				Names: []string{"*_id"}, Types: []rules.ColumnType{rules.TypeInteger, rules.TypeText},
				Except: []string{"parent_id"}, Limit: 5,
			}, rules.NotNull()),
		),
	}, {
		Matching: dq.TablePattern{
			Schema: "sales", Names: []string{"ods_*"}, Except: []string{"*_old"},
			TimeColumns: []string{"created_at", "*_date"},
		},
		Calendar: &expect.Calendar{
			Holidays: []string{"2026-10-01"}, Workdays: []string{"2026-10-10"}, Closed: []string{"2026-12-25"},
			Weekend: []time.Weekday{time.Saturday, time.Sunday},
		},
		Monitor: &dq.Monitor{
			Except: []string{"tmp_*"}, Without: []dq.MonitorKind{dq.MonitorRepeats, dq.MonitorNulls},
			Sensitivity: expect.SensitivityLow,
		},
	}, {
		Table: "visits", Calendar: &expect.Calendar{}, Monitor: &dq.Monitor{},
	}, {
		Table: "shifts", Calendar: &expect.Calendar{Weekend: []time.Weekday{}}, Monitor: &dq.Monitor{},
	}, {
		Table: "payments", Formerly: []string{"pay"}, Disabled: true,
		DependsOn: []string{"visits"},
		Wait:      &dq.Wait{Deadline: 2 * time.Hour, Every: 5 * time.Minute, Until: "EXISTS (SELECT 1 FROM loads WHERE day = ${DATE})"},
		Packs:     2, Merging: new(false), Retries: new(0), RuleTimeout: 30 * time.Second, RunTimeout: 90 * time.Minute,
		Remarks: map[string]string{"备注": "月结"},
		Rules:   specs(remarked),
	}}
	for i := range later {
		later[i].Owner = "data-platform"
		later[i].Timezone = "Asia/Shanghai"
		later[i].Params = map[string]any{"region": "north", "floor": 0}
	}
	return append(version1Suites(), later...)
}

func TestTheCurrentFixtureIsRead(t *testing.T) {
	file, err := suitefile.ReadFile(current)
	require.NoError(t, err)
	assert.Equal(t, currentSuites(), file.Suites)
	assertRoundTrip(t, file)
}

func TestTheCurrentFixtureUsesEveryKey(t *testing.T) {
	text, err := os.ReadFile(current)
	require.NoError(t, err)
	var names []string
	for _, f := range field.OfRule() {
		names = append(names, f.Name)
	}
	for _, f := range field.OfSuite() {
		names = append(names, f.Name)
	}
	for _, name := range names {
		assert.Regexp(t, `\b`+regexp.MustCompile(`\.`).ReplaceAllString(name, `: \{.*\b`)+": ", string(text))
	}
}

// A field that is added to dq.Suite or rules.Spec needs a key, and a fixture that sets it.
func TestEveryGoFieldHasAKey(t *testing.T) {
	set := map[string]bool{}
	var note func(prefix string, v reflect.Value)
	note = func(prefix string, v reflect.Value) {
		for f, value := range v.Fields() {
			if prefix == "Suite." && value.Kind() == reflect.Pointer && !value.IsNil() {
				set[prefix+f.Name] = true
				value = value.Elem()
			}
			if value.Kind() == reflect.Struct && value.Type().Field(0).IsExported() {
				note(prefix+f.Name+".", value)
			} else {
				set[prefix+f.Name] = set[prefix+f.Name] || !value.IsZero()
			}
		}
	}
	for _, suite := range currentSuites() {
		note("Suite.", reflect.ValueOf(suite))
		for _, rule := range suite.Rules {
			note("Spec.", reflect.ValueOf(rule))
		}
	}
	delete(set, "Spec.Args.Func") // No file can have one.
	delete(set, "Suite.Calendar.Func")
	delete(set, "Suite.Wait.Ready")
	maps.DeleteFunc(set, func(_ string, isSet bool) bool { return isSet })
	assert.Empty(t, slices.Sorted(maps.Keys(set)))
}
