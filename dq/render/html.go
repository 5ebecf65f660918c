package render

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed overview.html
	overviewTemplate string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// HTMLOptions configures the page. The zero value gives a page without charts.
type HTMLOptions struct {
	// Title is the page's title. The default is the suite and period, or for several runs their number.
	Title string
	// History, if set, is read to draw a chart of each tested metric, and the earlier days of the overview.
	History history.Store
	// Days is how many days the overview shows, up to 92. The default is 14.
	Days int
	// RunURL, if set, is the address of a run's own page, in which {id} stands for the run's ID, as in /runs/{id}.
	// The overview links to it for each run that is not on this page.
	RunURL string
	// Language is the language of the page, whatever the runs were in. The default is that of the first report.
	// If Assay does not have it, that is an error, and nothing is written.
	Language dq.Language
}

const (
	defaultDays = 14
	mostDays    = 92
)

func (o HTMLOptions) check() error {
	switch {
	case o.Days < 0 || o.Days > mostDays:
		return phrase.Errorf("an overview shows up to %d days, not %d", mostDays, o.Days)
	case o.RunURL != "" && !strings.Contains(o.RunURL, display.RunPlaceholder):
		return phrase.Errorf("the URL of a run must contain %s", display.RunPlaceholder)
	}
	return nil
}

func (o HTMLOptions) days() int { return cmp.Or(o.Days, defaultDays) }

// HTML writes one page about the runs, worst first. With several runs, it opens with an overview of them. The page is
// self-contained, and its content security policy forbids any network request. It shows every rule, and the worst 500
// groups of each.
//
// If the history cannot be read, HTML writes the page with a notice about that, and returns the error.
func HTML(ctx context.Context, w io.Writer, options HTMLOptions, reports ...*dq.Report) error {
	return inLanguage(options.Language, reports, func(l phrase.Language, reports []*dq.Report) error {
		if err := options.check(); err != nil {
			return err
		}
		p := newPage(l, reports, nil)
		var historyErr error
		if len(reports) > 1 {
			var b board
			b, historyErr = boardOfReports(ctx, options.History, reports, options.days())
			p.Overview = newOverview(b, p.linker(options))
		}
		return p.write(ctx, w, options, historyErr)
	})
}

type page struct {
	Language     phrase.Language
	Title        phrase.Text
	Notices      []phrase.Text // about the limits that were applied
	LacksHistory bool
	Policy       string
	Style        template.CSS
	Script       template.JS
	Overview     *overview
	Runs         []*runView
	Earlier      []*runView // runs that are only there for the overview to lead to
	RuleTally    tally
}

func newPage(l phrase.Language, reports, earlier []*dq.Report) page {
	const policy = "default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'"
	// A browser normalizes line endings before it hashes the text.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	style += `:root { --expected: "` + l.Sprintf("label|expected") + ` "; }`
	p := page{
		Language: l, Title: phrase.Count(len(reports), "%d run", "%d runs"),
		Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf(policy, hashSource(style), hashSource(script)),
	}
	if len(reports) == 1 {
		p.Title = phrase.Plain(suiteName(reports[0]) + " " + periodName(reports[0]))
	}
	worstFirst := slices.SortedStableFunc(slices.Values(reports), func(a, b *dq.Report) int {
		return cmp.Or(rank(a.Status)-rank(b.Status), b.BusinessTime.Compare(a.BusinessTime))
	})
	var runs []*runView
	var results []*ruleView
	for i, r := range slices.Concat(worstFirst, earlier) {
		runs = append(runs, newRunView(r, i))
		results = append(results, runs[i].Rules...)
	}
	p.Runs, p.Earlier = runs[:len(reports)], runs[len(reports):]
	p.RuleTally = tallyRules(results)
	p.Notices = append(p.Notices, addDistributions(results))
	return p
}

// linker returns a function that gives the address of a run, or "" if it has none.
func (p page) linker(options HTMLOptions) func(history.Run) string {
	type identity struct { // A report that a program made may have no ID.
		id string
		checkedPeriod
	}
	anchors := map[identity]string{}
	for _, run := range slices.Concat(p.Runs, p.Earlier) {
		anchors[identity{run.ID, periodOf(summaryOf(run.Report).Run)}] = "#" + run.Anchor
	}
	return func(run history.Run) string {
		if anchor := anchors[identity{run.ID, periodOf(run)}]; anchor != "" || options.RunURL == "" {
			return anchor
		}
		return display.RunURL(options.RunURL, run.ID)
	}
}

// write adds the charts, unless the history has already failed, and then writes the page.
func (p page) write(ctx context.Context, w io.Writer, options HTMLOptions, historyErr error) error {
	t, err := template.New("page").Funcs(pageFunctions(p.Language)).Parse(pageTemplate + overviewTemplate)
	if err != nil {
		return err
	}
	if options.Title != "" {
		p.Title = phrase.Plain(options.Title)
	}
	var notice phrase.Text
	if options.History != nil && historyErr == nil {
		notice, historyErr = addCharts(ctx, options.History, p.Runs)
	}
	if historyErr != nil {
		p.LacksHistory = true
		historyErr = phrase.Errorf("reading the history for the page: %w", historyErr)
	}
	p.Notices = append(p.Notices, notice)
	buffered := bufio.NewWriter(w)
	err = t.Execute(buffered, p)
	if err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, historyErr)
}

// pageFunctions returns the functions of the templates. They must show every phrase.Text, or it would be in English.
func pageFunctions(l phrase.Language) template.FuncMap {
	show := func(t phrase.Text) string { return display.Message(t.In(l)) }
	count := func(one, other phrase.Format) func(int) string {
		return func(n int) string { return show(phrase.Count(n, one, other)) }
	}
	return template.FuncMap{
		"say": l.Sprintf, "show": show, "line": display.Message, "block_text": blockText, "cell": cell,
		"class": statusClass, "score": display.Score, "pass_rate": passRate, "finding": finding,
		"key": display.KeyText, "dimension": display.Dimension[rules.Dimension],
		"status":      func(s dq.Status) string { return show(statusName(s)) },
		"expectation": func(r dq.Result) string { return expectation(r, l) },
		// A rule's ID is English, so in any other language its description is shown with it.
		"is_translated": func() bool { return !l.IsEnglish() },

		"rules": countRules, "suites": count("%d suite", "%d suites"), "groups": count("%d group", "%d groups"),
		"statements":  count("%d statement", "%d statements"),
		"more_tables": count("%d more table", "%d more tables"),
		"sample":      count("A sample of %d failing row", "A sample of %d failing rows"),
	}
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func statusClass(s dq.Status) string { return strings.ReplaceAll(statusName(s).String(), " ", "-") }

// blockText is [display.Line] for text that keeps its line breaks.
func blockText(text string) string {
	parts := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, part := range parts {
		parts[i] = display.Line(part)
	}
	return strings.Join(parts, "\n")
}
