package notify

import (
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// setTitle gives the message a heading, followed by the tally of some findings.
func (m *Message) setTitle(heading func(phrase.Language) string, counted []Finding) {
	title := versionsOf(func(l phrase.Language) string { return heading(l) + tally(counted, l) })
	m.Title = title[phrase.English]
	m.wording.Texts = []versions{title}
}

// heading returns the title without the tally of the findings.
func (m Message) heading(l phrase.Language) string {
	title := m.wording.translate(m.Title, l)
	// An earlier release stored only the English title.
	return strings.TrimSuffix(strings.TrimSuffix(title, tally(m.Findings, l)), tally(m.Findings, phrase.English))
}

// shortName names a suite, and leaves room for the rest of a title.
func shortName(suite, series string) string { return cut(display.Suite(suite, series), maxTitle/2) }

func headingOfRun(r *dq.Report) phrase.Text {
	name := shortName(r.Suite, r.Series)
	if !r.BusinessTime.IsZero() {
		name += " " + display.Period(r.BusinessTime, r.Period)
	}
	parts := []phrase.Text{phrase.New("%s: %s", display.Line(name), display.LoudStatus(r.Status).Map(display.Line))}
	if r.RolledBack {
		parts = append(parts, phrase.Word("rolled back"))
	}
	if r.Trigger == dq.TriggerTrial {
		parts = append(parts, phrase.Word("trial run"))
	}
	return phrase.Clauses(parts...)
}

// tally counts findings by their label, for the end of a title.
func tally(findings []Finding, l phrase.Language) string {
	if len(findings) == 0 {
		return ""
	}
	labels := labelsOf(findings, l)
	counts := map[string]int{}
	for _, label := range labels {
		counts[label]++
	}
	counted := func(label string) phrase.Text { return phrase.New("findings|%s: %d", label, counts[label]) }
	return l.Sprintf(" (%s)", phrase.Clauses(lists.Map(lists.Distinct(labels), counted)...))
}

// labelsOf returns the label of each finding, as it is written inside a line.
func labelsOf(findings []Finding, l phrase.Language) []string {
	return lists.Map(findings, func(f Finding) string { return strings.ToLower(f.label().In(l)) })
}
