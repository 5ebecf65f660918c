package dq

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/rules"
)

// printed is the maximum number of groups, of notes and of failing rows that are printed for a rule.
const printed = 5

// String returns the results as a text table, worst first.
func (r *Report) String() string {
	if r == nil {
		return "no report: the suite did not run"
	}
	rows := [][]string{{"STATUS", "RULE", "MEASURED", "EXPECTED"}}
	for _, run := range alike(r.WorstFirst()) {
		rows = append(rows, resultRows(run)...)
	}
	text := display.Line(r.headline()) + "\n" + display.Table(rows)
	if len(r.HoldsUp) > 0 {
		text += "\nholds up: " + display.Some(r.HoldsUp).String()
	}
	if r.Partial {
		text += "\n" + display.PartialReport
	}
	for _, problem := range r.Problems {
		text += "\nproblem: " + display.Line(problem)
	}
	return text
}

func (r *Report) headline() string {
	text := r.Suite
	if r.Series != "" {
		text += " (" + r.Series + ")"
	}
	text += " " + display.Period(r.BusinessTime, r.Period) + ": " + strings.ToUpper(string(r.Status))
	if r.RolledBack {
		text += ", rolled back"
	}
	if r.Score != nil {
		text += ", score " + display.Score(*r.Score)
	}
	counts := map[Status]int{}
	for _, result := range r.Results {
		counts[result.Status]++
	}
	var parts []string
	for _, s := range []Status{StatusError, StatusFailed, StatusNoData, StatusWarned, StatusPassed, StatusDisabled} {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[s], s))
		}
	}
	return text + " (" + strings.Join(parts, ", ") + ")"
}

// alike groups the results that were not measured for the same reason. Every other result is in a group of its own.
func alike(results []Result) (runs [][]Result) {
	places := map[[2]string]int{}
	for _, r := range results {
		key := [2]string{string(r.Status), r.Message}
		at, seen := places[key]
		if !seen || (r.Status != StatusError && r.Status != StatusNoData) {
			at = len(runs)
			places[key] = at
			runs = append(runs, nil)
		}
		runs[at] = append(runs[at], r)
	}
	return runs
}

func subject(run []Result) string {
	switch len(run) {
	case 1:
		return run[0].ID
	case 2:
		return run[0].ID + ", " + run[1].ID
	}
	return display.Count(len(run), "rule")
}

func resultRows(run []Result) [][]string {
	r := run[0]
	status := string(r.Status)
	if r.Strength == rules.Weak && !r.Status.OK() {
		status += " (weak)"
	}
	expected := r.Expectation
	if r.WarnIf != "" {
		expected = strings.TrimPrefix(expected+"; warn if "+r.WarnIf, "; ")
	}
	rows := [][]string{verdictRow(status, subject(run), r.Verdict, expected)}
	if len(run) > 1 {
		return rows
	}
	var bad []Group
	for _, g := range r.Groups {
		if g.Status != StatusPassed {
			bad = append(bad, g)
		}
	}
	rows = append(rows, some(bad, "group", func(g Group) []string {
		return verdictRow("", "  "+display.Key(r.GroupBy, g.Key), g.Verdict, "")
	})...)
	rows = append(rows, some(r.Notes, "note", func(note string) []string {
		return []string{"", "  note: " + note}
	})...)
	if r.Runbook != "" && r.Status.rank() < StatusPassed.rank() {
		rows = append(rows, []string{"", "  runbook: " + r.Runbook})
	}
	if r.Diagnosis != nil {
		for _, note := range r.Diagnosis.Notes {
			rows = append(rows, []string{"", "  why: " + note})
		}
	}
	return append(rows, some(r.FailingRows, "row", func(row Row) []string {
		return []string{"", "  row: " + display.Row(row.Columns, row.Values)}
	})...)
}

func verdictRow(status, name string, v Verdict, expected string) []string {
	if v.Status == StatusError || v.Status == StatusNoData || v.Status == StatusDisabled {
		return []string{status, name, v.Message}
	}
	return []string{status, name, cmp.Or(v.Measured, v.Message), expected}
}

func some[T any](items []T, thing string, row func(T) []string) (rows [][]string) {
	for _, item := range items[:min(len(items), printed)] {
		rows = append(rows, row(item))
	}
	if more := len(items) - printed; more > 0 {
		rows = append(rows, []string{"", "  and " + display.Count(more, "more "+thing)})
	}
	return rows
}
