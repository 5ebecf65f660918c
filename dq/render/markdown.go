package render

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

const (
	markdownRules  = 100 // after this many rows, rules that passed are only counted
	markdownDetail = 10  // the most groups, and the most failing rows, shown for a rule
)

// Markdown writes each run as a heading and a table, worst first, in GitHub Flavored Markdown. It lists
// every rule that did not pass. Once the table has 100 rows, it only counts the remaining rules.
// It is in the language of the first report; see [dq.Report.In].
func Markdown(w io.Writer, reports ...*dq.Report) error {
	return inLanguage("", reports, func(l phrase.Language, reports []*dq.Report) error {
		m := markdown{language: l}
		for _, report := range reports {
			m.run(report)
		}
		_, err := w.Write(m.Bytes()[1:])
		return err
	})
}

type markdown struct {
	bytes.Buffer
	language phrase.Language
}

// line writes some markup, and then a text.
func (m *markdown) line(markup string, t phrase.Text) {
	m.WriteString(markup + t.In(m.language) + "\n")
}

// block starts a paragraph, a heading, a list or a table.
func (m *markdown) block(markup string, t phrase.Text) { m.line("\n"+markup, t) }

func (m *markdown) item(t phrase.Text) { m.line("- ", t) }

func (m *markdown) row(cells ...string) { m.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func (m *markdown) run(r *dq.Report) {
	status := strings.ToUpper(statusName(r.Status).In(m.language))
	m.block("## ", phrase.New("%s: %s", code(suiteName(r))+" "+periodName(r), status))
	m.block("", phrase.New("%s: %s.", countRules(len(r.Results)), tallyResults(r.Results).Text()))
	if r.Score != nil {
		var parts []phrase.Text
		for _, dimension := range slices.Sorted(maps.Keys(r.Scores)) {
			name := prose(display.Dimension(dimension).In(m.language))
			parts = append(parts, phrase.Plain(name+" "+display.Score(r.Scores[dimension])))
		}
		m.line("", phrase.New("Score %s (%s).", display.Score(*r.Score), phrase.Clauses(parts...)))
	}
	if r.RolledBack {
		m.line("", phrase.Word("The load was rolled back."))
	}
	if r.Partial {
		m.line("", phrase.Word(display.PartialReport))
	}
	for _, problem := range r.Problems {
		m.block("", phrase.New("Problem: %s", prose(problem)))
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
	l := m.language
	headers := []string{l.Sprintf("Status"), l.Sprintf("Rule"), l.Sprintf("Measured"), l.Sprintf("Expected")}
	cellsOf := m.measuredAndExpected
	if !l.IsEnglish() { // A rule's ID is English, so it is the description that says what was checked.
		headers = append(headers[:2], l.Sprintf("Result"))
		cellsOf = m.described
	}
	m.WriteString("\n")
	m.row(headers...)
	m.row(slices.Repeat([]string{"---"}, len(headers))...)
	for i, r := range results {
		status := statusName(r.Status).In(l)
		if needsAttention(r.Status) {
			status = "**" + status + "**"
		} else if i >= markdownRules {
			m.block("", phrase.New("And %s: %s.", countMoreRules(len(results)-i), tallyResults(results[i:]).Text()))
			return
		}
		if onlyWarns(r) {
			status += l.Sprintf(" (weak)")
		}
		m.row(lists.Map(append([]string{status, code(r.ID)}, cellsOf(r)...), inCell)...)
	}
}

func (m *markdown) measuredAndExpected(r dq.Result) []string {
	return []string{m.withNotes(phrase.Plain(prose(finding(r.Verdict))), r), code(expectation(r, m.language))}
}

// described returns one cell, with the rule's description and its message.
func (m *markdown) described(r dq.Result) []string {
	text := phrase.Plain(prose(cmp.Or(r.Message, r.Measured)))
	if r.Status == dq.StatusPassed && r.Expectation != "" { // The message then has only what was measured.
		r.WarnIf = ""
		text = phrase.New("passed|%s; expected %s", text, prose(expectation(r, m.language)))
	}
	if r.Description != "" {
		text = phrase.New("%s: %s", prose(r.Description), text)
	}
	return []string{m.withNotes(text, r)}
}

func (m *markdown) withNotes(text phrase.Text, r dq.Result) string {
	for _, note := range r.Notes {
		text = phrase.Concat(text, phrase.Word("; "), phrase.New("note: %s", prose(note)))
	}
	return text.In(m.language)
}

func (m *markdown) detail(r dq.Result) {
	m.block("### ", phrase.Plain(code(r.ID)+"\n"))
	for _, a := range attachments(r) {
		value := a.Value.String()
		text := prose(value)
		if value == r.Runbook && display.IsLink(value) && !strings.ContainsAny(value, "<>") {
			text = "<" + display.Line(value) + ">"
		}
		m.item(phrase.New("%s: %s", code(a.Name.In(m.language)), text))
	}
	for _, note := range whyNotes(r) {
		m.item(phrase.New("why: %s", prose(note)))
	}
	groups, rest := worstGroups(r, markdownDetail)
	for _, g := range groups {
		key := code(display.KeyText(r.GroupBy, g.Key).In(m.language))
		name := "**" + statusName(g.Status).In(m.language) + "** " + key
		m.item(phrase.New("%s: %s", name, prose(finding(g.Verdict))))
	}
	if !rest.IsZero() {
		m.item(rest)
	}
	for _, row := range r.FailingRows[:min(len(r.FailingRows), markdownDetail)] {
		m.item(phrase.New("failing row %s", code(display.Row(row.Columns, row.Values))))
	}
	if more := len(r.FailingRows) - markdownDetail; more > 0 {
		m.item(phrase.Count(more, "and %d more failing row", "and %d more failing rows"))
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
