package notify

import (
	"slices"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

const defaultTemplate = `{{.Title}}
{{range paragraphs .Summary}}
{{.}}
{{end}}{{$url := ""}}{{range .Findings}}
{{say "%s: %s" .Label .Rule}}` + marks + `
{{say "In %s" .Place}}
{{.Detail}}
{{with .Also}}{{say "Also: %s" (some .)}}
{{end}}{{with heldUp .}}{{.}}
{{end}}{{with .StillBlocking}}{{say "Still blocked by: %s" (some .)}}
{{end}}{{with unrepaired .}}{{say "Not repaired: %s" .}}
{{end}}{{with .Description}}{{say "Rule: %s" .}}
{{end}}{{with .Owner}}{{say "Owner: %s" .}}
{{end}}{{with .Runbook}}{{say "Runbook: %s" .}}
{{end}}{{range $key, $value := .Metadata}}{{say "%s: %s" $key $value}}
{{end}}{{if gt .Failures 1}}{{say "Runs that did not pass: %d" .Failures}}
{{end}}{{with .Why}}{{say "Why: %s" .}}
{{end}}{{range .Rows}}{{say "Row: %s" .}}
{{end}}{{if and .URL (ne .URL $url)}}{{$url = .URL}}{{say "Run: %s" .URL}}
{{end}}{{end}}`

const marks = `{{if eq .Strength "weak"}}{{say " (weak)"}}{{end}}{{if .Reminder}}{{say " (reminder)"}}{{end}}`

func templateFunctions(l phrase.Language) map[string]any {
	return map[string]any{
		"say": l.Sprintf, "some": func(names []string) string { return display.Some(names).In(l) },
		"heldUp": heldUp, "unrepaired": unrepaired, "paragraphs": paragraphs,
	}
}

func heldUp(f Finding) string {
	switch {
	case len(f.HoldsUp) == 0:
		return ""
	case f.Recovered:
		return f.wording.shown.Sprintf("Had held up: %s", display.Some(f.HoldsUp))
	}
	return f.wording.shown.Sprintf("Holds up: %s", display.Some(f.HoldsUp))
}

func unrepaired(f Finding) string {
	nameOf := func(start time.Time) string { return display.Period(start, f.Period) }
	return display.Some(lists.Map(f.Unrepaired, nameOf)).In(f.wording.shown)
}

// paragraphs joins lines a few at a time, because some services limit the length of a paragraph.
func paragraphs(lines []string) (joined []string) {
	for few := range slices.Chunk(lines, 15) {
		joined = append(joined, strings.Join(few, "\n"))
	}
	return joined
}

// maxFindings is more than any service accepts. It limits the search for the number that fits.
const maxFindings = 500

// draft is a message with its text.
type draft struct {
	Message
	text string
}

func (d draft) titleAndBody() (title, body string) {
	title, body, _ = strings.Cut(d.text, "\n")
	return cut(display.Line(title), maxTitle), strings.TrimSpace(body)
}

// sample returns a message for testing a template when a channel is created.
func sample() Message {
	f := Finding{
		Suite: "orders", Rule: "row_count", Status: dq.StatusFailed, Period: "1d", BusinessTime: time.Unix(0, 0),
	}
	return Message{ID: messageID(), Title: "orders", Status: dq.StatusBlocked, Findings: []Finding{f}}
}

// write returns the draft of a message with only its first n findings.
func (c *Channel) write(m Message, n int) (draft, error) {
	m.Omitted += len(m.Findings) - n
	m.Findings = append([]Finding{}, m.Findings[:n]...)
	for i, f := range m.Findings {
		if c.runURL != "" && f.RunID != "" && f.Rule != dq.NotStarted { // Such a run is not recorded.
			m.Findings[i].URL = display.RunURL(c.runURL, f.RunID)
		}
	}
	shown := m
	if c.text == defaultTemplate {
		shown = m.forPeople()
	}
	var text strings.Builder
	t, err := c.template.Clone()
	if err == nil {
		err = t.Funcs(templateFunctions(m.wording.shown)).Execute(&text, shown)
	}
	if err != nil {
		return draft{}, phrase.Errorf("the template: %w", err)
	}
	return draft{m, strings.ToValidUTF8(strings.TrimSpace(text.String()), "\uFFFD")}, nil
}

// counted adds to the text how many findings were left out, with any template.
func (d draft) counted() draft {
	if d.Omitted > 0 {
		d.text += "\n\n" + phrase.Count(d.Omitted, "and %d more finding", "and %d more findings").In(d.wording.shown)
	}
	return d
}

// fit returns the largest draft that the service accepts. It drops findings from the end, and then lines of the
// summary. It truncates the text only if a single finding or line is too large. Size is measured after
// escaping for the service.
func (c *Channel) fit(m Message) (draft, error) {
	if c.fits == nil {
		d, err := c.write(m, len(m.Findings))
		return d.counted(), err
	}
	most := min(len(m.Findings), maxFindings)
	if d, err := c.write(m, most); err != nil || c.fits(d.counted()) {
		return d.counted(), err
	}
	n := sort.Search(most, func(n int) bool {
		d, err := c.write(m, n+1)
		return err != nil || !c.fits(d.counted())
	})
	if n == 0 && len(m.Summary) > 0 && c.showsSummary() {
		return c.fitSummary(m)
	}
	d, err := c.write(m, max(n, min(most, 1)))
	if n > 0 || err != nil {
		return d.counted(), err
	}
	shorten := func(n int) draft { return draft{d.Message, cut(d.text, n)}.counted() }
	n = sort.Search(utf8.RuneCountInString(d.text), func(n int) bool { return !c.fits(shorten(n + 1)) })
	if n == 0 {
		return d, phrase.Errorf("even the shortest message is too large for the service")
	}
	return shorten(n), nil
}

// showsSummary reports whether the channel's template writes the summary. If not, it is no substitute for findings.
func (c *Channel) showsSummary() bool {
	const probe = "a line of the summary"
	d, err := c.write(Message{Summary: []string{probe}}, 0)
	return err == nil && strings.Contains(d.text, probe)
}

// fitSummary returns a draft without findings, that has as many lines of the summary as fit.
func (c *Channel) fitSummary(m Message) (draft, error) {
	all := m.Summary
	withLines := func(n int) (draft, error) {
		m.Summary = slices.Clip(all[:n])
		if n < len(all) {
			more := phrase.Count(len(all)-n, "and %d more suite", "and %d more suites")
			m.Summary = append(m.Summary, more.In(m.wording.shown))
		}
		return c.write(m, 0)
	}
	return withLines(sort.Search(len(all), func(n int) bool {
		d, err := withLines(n + 1)
		return err != nil || !c.fits(d)
	}))
}
