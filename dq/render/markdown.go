package render

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
)

const (
	markdownRules  = 100 // after this many rows, rules that passed are only counted
	markdownDetail = 10  // the most groups, and the most failing rows, shown for a rule
)

// Markdown writes each run as a heading and a table, worst first, in GitHub Flavored Markdown. It lists
// every rule that did not pass. Once the table has 100 rows, it only counts the remaining rules.
func Markdown(w io.Writer, reports ...*dq.Report) error {
	if err := checkReports(reports); err != nil {
		return err
	}
	var m markdown
	for _, r := range reports {
		m.run(r)
	}
	_, err := w.Write(m.Bytes()[1:])
	return err
}

type markdown struct{ bytes.Buffer }

func (m *markdown) line(format string, args ...any) { fmt.Fprintf(&m.Buffer, format+"\n", args...) }

// block starts a paragraph, a heading, a list or a table.
func (m *markdown) block(format string, args ...any) { m.line("\n"+format, args...) }

func (m *markdown) run(r *dq.Report) {
	m.block("## %s %s: %s", code(suiteName(r)), periodName(r), strings.ToUpper(statusName(r.Status)))
	m.block("%s: %s.", display.Count(len(r.Results), "rule"), tallyResults(r.Results))
	if r.Score != nil {
		var parts []string
		for _, dimension := range slices.Sorted(maps.Keys(r.Scores)) {
			parts = append(parts, prose(string(dimension))+" "+display.Score(r.Scores[dimension]))
		}
		m.line("Score %s (%s).", display.Score(*r.Score), strings.Join(parts, ", "))
	}
	if r.RolledBack {
		m.line("The load was rolled back.")
	}
	if r.Partial {
		m.line(display.PartialReport)
	}
	for _, problem := range r.Problems {
		m.block("Problem: %s", prose(problem))
	}
	results := r.WorstFirst()
	m.table(results)
	for _, result := range results {
		details := len(result.Groups) + len(result.FailingRows) + len(whyNotes(result)) + len(attachments(result))
		if needsAttention(result.Status) && details > 0 {
			m.detail(result)
		}
	}
}

func (m *markdown) table(results []dq.Result) {
	m.block("| Status | Rule | Measured | Expected |\n| --- | --- | --- | --- |")
	for i, r := range results {
		status := statusName(r.Status)
		if needsAttention(r.Status) {
			status = "**" + status + "**"
		} else if i >= markdownRules {
			m.block("And %s: %s.", display.Count(len(results)-i, "more rule"), tallyResults(results[i:]))
			return
		}
		if onlyWarns(r) {
			status += " (weak)"
		}
		found := prose(finding(r.Verdict))
		for _, note := range r.Notes {
			found += "; note: " + prose(note)
		}
		m.line("| %s | %s | %s | %s |", status, inCell(code(r.ID)), inCell(found), inCell(code(expectation(r))))
	}
}

func (m *markdown) detail(r dq.Result) {
	m.block("### %s\n", code(r.ID))
	for _, a := range attachments(r) {
		text := prose(a.Value)
		if a.Value == r.Runbook && display.IsLink(a.Value) && !strings.ContainsAny(a.Value, "<>") {
			text = "<" + display.Line(a.Value) + ">"
		}
		m.line("- %s: %s", code(a.Name), text)
	}
	for _, note := range whyNotes(r) {
		m.line("- why: %s", prose(note))
	}
	groups, rest := worstGroups(r, markdownDetail)
	for _, g := range groups {
		m.line("- **%s** %s: %s", statusName(g.Status), code(display.Key(r.GroupBy, g.Key)), prose(finding(g.Verdict)))
	}
	if rest != "" {
		m.line("- %s", rest)
	}
	for _, row := range r.FailingRows[:min(len(r.FailingRows), markdownDetail)] {
		m.line("- failing row %s", code(display.Row(row.Columns, row.Values)))
	}
	if more := len(r.FailingRows) - markdownDetail; more > 0 {
		m.line("- and %s", display.Count(more, "more failing row"))
	}
}

// mayBeMarkup matches what some Markdown variant reads as emphasis, HTML, a link, a mention, an emoji or a formula.
var mayBeMarkup = regexp.MustCompile("[\\\\`*\\[\\]<>|~&@#$^{}]|:\\S|\\.\\pL|[^\\pL\\pN]_|_[^\\pL\\pN]|^_|_$")

// prose leaves plain words as they are, and writes anything else as code.
func prose(text string) string {
	text = display.Message(text)
	if mayBeMarkup.MatchString(text) {
		return code(text)
	}
	return text
}

// code writes a code span. Backslashes are not enough, because sites turn even an escaped @name into a mention.
func code(text string) string {
	// Parsers disagree on whether a pipe after a backslash ends a table cell, so such a pipe is put between spans.
	parts := strings.Split(display.Line(text), `\|`)
	for i, part := range parts {
		if i < len(parts)-1 {
			part += `\`
		}
		parts[i] = codeSpan(part)
	}
	return strings.Join(parts, "|")
}

func codeSpan(text string) string {
	if strings.Trim(text, " ") == "" {
		return text
	}
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}

func inCell(markup string) string { return strings.ReplaceAll(markup, "|", `\|`) }
