package suitefile_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

func calendarOf(t *testing.T, text string) *expect.Calendar {
	return read(t, "suites: {table: t, monitor: true, calendar: "+text+"}").Suites[0].Calendar
}

func TestACalendarAsItIsTyped(t *testing.T) {
	for _, date := range []string{
		"2026-10-01", "2026/10/1", "2026.10.1", "2026年10月1日", "２０２６－１０－０１", "20261001", "2026/10/1 0:00",
		"'2026-10-01T00:00:00'", "1 Oct 2026", "01-OCT-2026", "'October 1, 2026'", "{date: 2026-10-01}",
	} {
		assert.Equal(t, []string{"2026-10-01"}, calendarOf(t, "{holidays: ["+date+"]}").Holidays, date)
	}
	for text, want := range map[string][]time.Weekday{
		"[Fri., SATURDAY]": {time.Friday, time.Saturday}, "[周六, 星期天]": {time.Saturday, time.Sunday},
		"礼拜一": {time.Monday}, "[]": {}, "none": {}, "null": nil,
	} {
		assert.Equal(t, want, calendarOf(t, "{weekend: "+text+"}").Weekend, text)
	}
}

func TestASuiteReplacesANestedDefaultWhole(t *testing.T) {
	suites := read(t, `
defaults: {monitor: {except: a, sensitivity: low}, calendar: {holidays: 2026-10-01, weekend: sun}}
suites:
  - tables: [a, b]
  - table: c
  - {table: d, monitor: {without: drift}, calendar: {}}
  - {table: e, monitor: true, calendar: null}
  - {table: f, monitor: false, calendar: false, rules: {kind: row_count}}`).Suites
	suites[0].Monitor.Except[0] = "changed"
	suites[0].Calendar.Holidays[0] = "changed"
	suites[0].Calendar.Weekend[0] = time.Monday
	for _, s := range suites[1:3] {
		assert.Equal(t, &dq.Monitor{Except: []string{"a"}, Sensitivity: expect.SensitivityLow}, s.Monitor)
		assert.Equal(t, &expect.Calendar{Holidays: []string{"2026-10-01"}, Weekend: []time.Weekday{0}}, s.Calendar)
	}
	assert.Equal(t, []dq.Suite{
		{Table: "d", Monitor: &dq.Monitor{Without: []dq.MonitorKind{dq.MonitorDrift}}, Calendar: &expect.Calendar{}},
		{Table: "e", Monitor: &dq.Monitor{}},
		{Table: "f", Rules: specs(rules.RowCount())},
	}, suites[3:])
}

func TestMistakesInNestedKeys(t *testing.T) {
	const monitored = "suites:\n- monitor: true\n  "
	const dated = monitored + "table: t\n  calendar: "
	for _, c := range []struct{ text, place, says string }{
		{dated + "{holidays: [2026-02-30]}", "4:25", "where a date"},
		{dated + "{holidays: [10/01/2026]}", "4:25", "starts with its year"},
		{dated + "{holidays: [2026-10-01 09:00]}", "4:25", "where a date"},
		{dated + "{weekend: [sat, sunn]}", "4:29", "a day of the week"},
		{dated + "[2026-10-01]", "4:13", "{holidays: [2026-10-01]}"},
		{dated + "{holiday: []}", "4:14", `did you mean "holidays"`},
		{dated + "{closed: 2026-10-01, workdays: 2026-10-01}", "4:3", "as a workday and as a day off"},
		{"suites:\n- table: t\n  monitor:", "3:11", "found nothing where true or false"},
		{"suites:\n- table: t\n  wait: 2h\n  rules: [{kind: row_count}]", "3:9", "such as {deadline: 2h}"},
		{"suites:\n- table: t\n  monitor: false", "2:3", "has no rules"},
		{"suites:\n- table: t\n  monitor: {without: [volumes]}", "3:23", `did you mean "volume"`},
		{"suites:\n- table: t\n  monitor:\n    except: '[a'\n    without: drift", "4:5", "not a pattern"},
		{"defaults: {monitor: {except: '['}}\nsuites: [{table: a}, {table: b}]", "1:22", "not a pattern"},
		{"defaults: {matching: {names: a}}", "1:12", `no key "matching"`},
		{monitored + "matching: {}", "3:3", "matching is empty"},
		{monitored + "matching: ods_*", "3:13", "the keys of matching"},
		{monitored + "matching: {schema: s}", "3:3", "needs the names of tables"},
		{monitored + "matching: {names: a}\n  table: t", "3:3", "only one of"},
		{monitored + "matching: {names: a}\n  tables: [t]", "4:3", "not both"},
		{monitored + "matching: {names: a}\n- {monitor: true, matching: {names: a}}", "4:3", `also named "a"`},
		{withRules("{kind: not_null, matching: {}}"), "4:22", "matching is empty"},
		{withRules("{kind: not_null, column: a, matching: {names: []}}"), "4:33", "matching is empty"},
		{withRules("{kind: not_null, column: a, matching: {names: a}}"), "4:33", "not both"},
		{withRules("{kind: not_null, matching: {names: a, except: '['}}"), "4:43", "not a pattern"},
		{withRules("{kind: not_null, matching: {types: int}}"), "4:40", "no column type"},
		{withRules("{kind: not_null, matching: {limit: 0}}"), "4:40", "from 1 up"},
		{withRules("{kind: drift, column: a, of: [number]}"), "4:35", `did you mean "numbers"`},
		{withRules("{kind: row_count, group_by: a, pool_below: 0.5}"), "4:48", "a number of rows"},
		{withRules("{kind: row_count, baseline: {tolerance: 10, zero: fail}}"), "4:45", "such as 10%"},
		{withRules("{kind: row_count, baseline: {tolerance: -1%}}"), "4:45", "from 0% up"},
		{withRules("{kind: row_count, group_by: a, pool_below: 0}"), "4:36", "a number of rows"},
		{withRules("{kind: row_count, group_by: a, skip_below: 1.000}"), "4:48", "such as 1500"},
		{withRules("{kind: schema, forbidden: '*_pin, *_key'}"), "4:31", "one pattern or several"},
		{withRules("{kind: schema, forbidden: '['}"), "4:20", "not a pattern"},
	} {
		_, err := suitefile.Read(strings.NewReader(c.text))
		mistakes := mistakesOf(t, err)
		if assert.Len(t, mistakes, 1, c.text) {
			assert.Equal(t, c.place, fmt.Sprintf("%d:%d", mistakes[0].Line, mistakes[0].Column), c.text)
			assert.Contains(t, mistakes[0].Message, c.says, c.text)
		}
	}
}

func TestACalendarThatCannotBeWritten(t *testing.T) {
	for says, calendar := range map[string]*expect.Calendar{
		"Go function":        {Func: func(time.Time) expect.Day { return "" }},
		"no day of the week": {Weekend: []time.Weekday{7}},
	} {
		file := suitefile.File{Suites: []dq.Suite{{Table: "t", Monitor: &dq.Monitor{}, Calendar: calendar}}}
		err := file.WriteYAML(io.Discard)
		assert.ErrorIs(t, err, dq.ErrInvalid)
		assert.ErrorContains(t, err, says)
	}
}

func TestImportOfPatterns(t *testing.T) {
	const text = `
elements: {code: [{kind: not_null}, {kind: %s}]}
suites:
  - matching: {names: "ods_*"}
    monitor: {sensitivity: %s}
    rules:
      - {kind: not_null, matching: {names: "*_id"}}
      - {kind: not_null, matching: {names: "%s"}}
      - {name: amounts, kind: positive, matching: {types: number, except: %s}}
      - {element: code, matching: {names: "*_code"}}
      - {name: twice, kind: zero, matching: {names: a}}
      - {name: twice, kind: zero, matching: {names: b}}
  - {matching: {names: "dim_*"}, monitor: true}`
	old := read(t, fmt.Sprintf(text, "not_empty", "low", "*_at", "a")).Suites
	incoming := read(t, fmt.Sprintf(text, "no_whitespace", "high", "*_on", "b")).Suites
	merged, changes, err := suitefile.Import(old, incoming, suitefile.Overwrite)
	require.NoError(t, err)
	var lines []string
	for _, c := range changes {
		lines = append(lines, c.String())
	}
	assert.Equal(t, []string{
		"changed ods_* (monitor.sensitivity)",
		"unchanged ods_*: not_null(*_id)",
		"added ods_*: not_null(*_on)",
		"changed ods_*: amounts (matching.except)",
		"changed ods_*: code(*_code) (element)",
		"unchanged ods_*: twice(a)",
		"unchanged ods_*: twice(b)",
		"kept ods_*: not_null(*_at)",
		"unchanged dim_*",
	}, lines)
	assert.ElementsMatch(t, append(incoming[0].Rules, old[0].Rules[1]), merged[0].Rules)
	assert.Equal(t, incoming[1], merged[1])
}

func TestABundleAndACopyOfAPattern(t *testing.T) {
	file := read(t, `suites: [{matching: {schema: s, names: [a*, b*]}, monitor: true}, {table: t, monitor: true}]`)
	bundle, err := file.Bundle(dq.Selection{Names: []string{"s.a* or b*"}})
	require.NoError(t, err)
	assert.Equal(t, file.Suites[:1], bundle.Suites)
	assertRoundTrip(t, bundle)
	bundle.Suites[0].Matching.Names[0] = "changed"
	assert.Equal(t, "a*", file.Suites[0].Matching.Names[0])
	assert.Equal(t, file.Suites[1], suitefile.CopyTo(file.Suites[0], "t"))
}

func TestTheWarningOfAPatternHasItsPlace(t *testing.T) {
	var lines []int
	text := withRules("{kind: row_count}", "{kind: not_null, matching: {names: a*}, warn_if: failed > 0}") +
		"  monitor: true"
	warn := suitefile.WithWarnings(func(m suitefile.Mistake) { lines = append(lines, m.Line) })
	_, err := suitefile.Read(strings.NewReader(text), warn)
	require.NoError(t, err)
	assert.Equal(t, []int{5}, lines)
}

func TestAForbiddenPatternInAnotherSyntaxGivesAWarning(t *testing.T) {
	for pattern, want := range map[string]int{
		"%_pin": 1, ".*pin": 1, "pin|key": 1, "＊_pin": 1, "*_pin *_key": 1, "pin* key*": 1,
		"*_pin": 0, "*card number*": 0, `rate\%`: 0,
	} {
		warned := 0
		warn := suitefile.WithWarnings(func(suitefile.Mistake) { warned++ })
		_, err := suitefile.Read(strings.NewReader(withRules("{kind: schema, forbidden: '"+pattern+"'}")), warn)
		require.NoError(t, err)
		assert.Equal(t, want, warned, pattern)
	}
}
