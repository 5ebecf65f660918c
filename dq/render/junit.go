package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

const junitGroups = 50

// These types use only what both Ant's schema and Jenkins's schema allow.
type junitSuites struct {
	XMLName xml.Name     `xml:"testsuites"`
	Suites  []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	ID         int             `xml:"id,attr"`
	Package    string          `xml:"package,attr"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Hostname   string          `xml:"hostname,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
	Out        string          `xml:"system-out"`
	Err        string          `xml:"system-err"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	Time      int           `xml:"time,attr"` // rules share statements, so none has a time of its own
	Failure   *junitOutcome `xml:"failure"`
	Error     *junitOutcome `xml:"error"`
	Skipped   *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// JUnit writes a test suite for each run and a test case for each rule. A rule that failed is a failure,
// even if it is weak. A rule that could not be measured or had no data is an error. A disabled rule
// is skipped. Warnings and notes are written to the test suite's output.
//
// Messages and output are in the language of the first report. Names, types and properties are never translated.
func JUnit(w io.Writer, reports ...*dq.Report) error {
	return inLanguage("", reports, func(l phrase.Language, reports []*dq.Report) error {
		return writeJUnit(w, l, reports)
	})
}

func writeJUnit(w io.Writer, l phrase.Language, reports []*dq.Report) error {
	runs := map[string]int{}
	for _, r := range reports {
		runs[suiteName(r)]++
	}
	var all junitSuites
	for i, r := range reports {
		suite := junitSuiteOf(r, l, runs[suiteName(r)] > 1)
		suite.ID = i
		all.Suites = append(all.Suites, suite)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

// junitSuiteOf adds the period to the name only when needed. A CI server tracks a test across builds by
// its name, but merges two tests with the same name in one build.
func junitSuiteOf(r *dq.Report, l phrase.Language, namePeriod bool) junitSuite {
	name := cmp.Or(strings.TrimSpace(display.Line(suiteName(r))), "suite")
	if namePeriod {
		name += " " + periodName(r)
	}
	s := junitSuite{
		Package: "assay", Name: name, Tests: len(r.Results), Hostname: "localhost",
		Time:      fmt.Sprintf("%.3f", max(r.Finished.Sub(r.Started), 0).Seconds()),
		Timestamp: r.Started.UTC().Format("2006-01-02T15:04:05"),
		Properties: []junitProperty{
			{"status", statusName(r.Status).String()},
			{"business_time", r.BusinessTime.Format(time.RFC3339)},
		},
		Err: lines(r.Problems),
	}
	if r.Score != nil {
		s.Properties = append(s.Properties, junitProperty{"score", display.Score(*r.Score)})
	}
	var out []string
	for _, result := range r.Results {
		c := junitCase{Name: display.Line(result.ID), Classname: name}
		switch result.Status {
		case dq.StatusPassed:
		case dq.StatusWarned:
			out = append(out, l.Sprintf("%s: warned: %s", result.ID, result.Message))
		case dq.StatusDisabled:
			c.Skipped = &junitOutcome{Message: display.Line(result.Message)}
			s.Skipped++
		case dq.StatusFailed:
			c.Failure = junitOutcomeOf(result, l)
			s.Failures++
		default:
			c.Error = junitOutcomeOf(result, l)
			s.Errors++
		}
		for _, note := range result.Notes {
			out = append(out, l.Sprintf("%s: %s", result.ID, phrase.New("note: %s", note)))
		}
		s.Cases = append(s.Cases, c)
	}
	s.Out = lines(out)
	return s
}

func junitOutcomeOf(r dq.Result, l phrase.Language) *junitOutcome {
	message := r.Message
	if onlyWarns(r) {
		message = l.Sprintf("(weak) %s", message)
	}
	detail := []string{message}
	if r.Description != "" {
		detail = append(detail, l.Sprintf("rule: %s", r.Description))
	}
	for _, a := range attachments(r) {
		detail = append(detail, l.Sprintf("%s: %s", a.Name, a.Value))
	}
	for _, note := range whyNotes(r) {
		detail = append(detail, l.Sprintf("why: %s", note))
	}
	groups, rest := worstGroups(r, junitGroups)
	for _, g := range groups {
		name := statusName(g.Status).In(l) + " " + display.KeyText(r.GroupBy, g.Key).In(l)
		detail = append(detail, l.Sprintf("%s: %s", name, g.Message))
	}
	if !rest.IsZero() {
		detail = append(detail, rest.In(l))
	}
	for _, row := range r.FailingRows {
		detail = append(detail, l.Sprintf("failing row: %s", display.Row(row.Columns, row.Values)))
	}
	status := cmp.Or(string(r.Status), "unknown")
	return &junitOutcome{Type: status, Message: display.Message(message), Detail: lines(detail)}
}

// lines puts each text on exactly one line, even if it contains line breaks.
func lines(texts []string) string {
	clean := make([]string, len(texts))
	for i, text := range texts {
		clean[i] = display.Message(text)
	}
	return strings.Join(clean, "\n")
}
