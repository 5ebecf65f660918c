package dq

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// printed is the maximum number of groups, of notes and of failing rows that are printed for a rule.
const printed = 5

// String returns the results as a text table, worst first, in the report's language.
func (r *Report) String() string {
	if r == nil {
		return "no report: the suite did not run"
	}
	p := printer{r.Language.tag()}
	rows := [][]string{{p.Sprintf("STATUS"), p.Sprintf("RULE"), p.Sprintf("MEASURED"), p.Sprintf("EXPECTED")}}
	for _, run := range alike(r.WorstFirst()) {
		rows = append(rows, p.resultRows(run)...)
	}
	lines := []string{display.Line(r.headline().In(p.Language)), display.Table(rows)}
	if len(r.HoldsUp) > 0 {
		lines = append(lines, p.Sprintf("holds up: %s", display.Some(r.HoldsUp)))
	}
	if r.Partial {
		lines = append(lines, phrase.Word(display.PartialReport).In(p.Language))
	}
	for _, problem := range r.Problems {
		lines = append(lines, p.Sprintf("problem: %s", display.Line(problem)))
	}
	return strings.Join(lines, "\n")
}

func (r *Report) headline() phrase.Text {
	verdict := []phrase.Text{display.LoudStatus(r.Status)}
	if r.RolledBack {
		verdict = append(verdict, phrase.Word("rolled back"))
	}
	if r.Score != nil {
		verdict = append(verdict, phrase.New("score %s", display.Score(*r.Score)))
	}
	counts := map[Status]int{}
	for _, result := range r.Results {
		counts[result.Status]++
	}
	var tallies []phrase.Text
	for _, s := range []Status{StatusError, StatusFailed, StatusNoData, StatusWarned, StatusPassed, StatusDisabled} {
		if counts[s] > 0 {
			tallies = append(tallies, display.Tally(counts[s], s))
		}
	}
	run := display.Suite(r.Suite, r.Series) + " " + display.Period(r.BusinessTime, r.Period)
	return phrase.New("%s: %s (%s)", run, phrase.Clauses(verdict...), phrase.Clauses(tallies...))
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

func subject(run []Result) phrase.Text {
	if len(run) > 2 {
		return phrase.New("%d rules", len(run))
	}
	return phrase.List(lists.Map(run, func(r Result) string { return r.ID }))
}

// printer makes the rows of the table.
type printer struct{ phrase.Language }

func (p printer) resultRows(run []Result) [][]string {
	r := run[0]
	status := display.Status(r.Status)
	if r.Strength == rules.Weak && !r.Status.OK() {
		status = phrase.New("%s (weak)", status)
	}
	l := p.Language
	expected := kinds.Named(r.Kind).Expected(r.Expectation, r.WarnIf, l)
	rows := [][]string{verdictRow(status.In(l), subject(run).In(l), r.Verdict, expected)}
	if len(run) > 1 {
		return rows
	}
	if !p.IsEnglish() && r.Description != "" && r.Status.rank() < StatusPassed.rank() {
		rows = append(rows, detailRow(r.Description)) // An ID is made of English words, so it says little here.
	}
	bad := slices.DeleteFunc(slices.Clone(r.Groups), func(g Group) bool { return g.Status == StatusPassed })
	rows = append(rows, some(p, bad, "and %d more group", "and %d more groups", func(g Group) []string {
		return verdictRow("", "  "+display.KeyText(r.GroupBy, g.Key).In(p.Language), g.Verdict, "")
	})...)
	rows = append(rows, some(p, r.Notes, "and %d more note", "and %d more notes", func(note string) []string {
		return detailRow(p.Sprintf("note: %s", note))
	})...)
	if r.Runbook != "" && r.Status.rank() < StatusPassed.rank() {
		rows = append(rows, detailRow(p.Sprintf("runbook: %s", r.Runbook)))
	}
	if r.Diagnosis != nil {
		for _, note := range r.Diagnosis.Notes {
			rows = append(rows, detailRow(p.Sprintf("why: %s", note)))
		}
	}
	return append(rows, some(p, r.FailingRows, "and %d more row", "and %d more rows", func(row Row) []string {
		return detailRow(p.Sprintf("row: %s", display.Row(row.Columns, row.Values)))
	})...)
}

func detailRow(text string) []string { return []string{"", "  " + text} }

func verdictRow(status, name string, v Verdict, expected string) []string {
	if v.Status == StatusError || v.Status == StatusNoData || v.Status == StatusDisabled {
		return []string{status, name, v.Message}
	}
	return []string{status, name, cmp.Or(v.Measured, v.Message), expected}
}

func some[T any](p printer, items []T, oneMore, severalMore phrase.Format, row func(T) []string) (rows [][]string) {
	for _, item := range items[:min(len(items), printed)] {
		rows = append(rows, row(item))
	}
	if more := len(items) - printed; more > 0 {
		rows = append(rows, detailRow(phrase.Count(more, oneMore, severalMore).In(p.Language)))
	}
	return rows
}
