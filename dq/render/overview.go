package render

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

const (
	worstTables = 6
	openTables  = 20 // the grid folds the others
	openShares  = 8  // likewise for owners
	namedRules  = 2  // of those that a table fails now
)

// overview is the top of a page about several runs.
type overview struct {
	When     phrase.Text    // the day, or the range of days, of the latest periods
	Rules    history.Counts // of the latest periods
	Untested int            // those of the Rules that passed with nothing to compare with
	Suites   history.Counts
	Tally    tally // of the suites
	Behind   []runLink
	Trend    *chart

	Days               []string
	Worst              []*tableView
	Grid, FoldedGrid   grid
	Owners, Dimensions split
}

// runLink leads to a run.
type runLink struct {
	Status dq.Status
	Label  phrase.Text
	Href   string
}

// tableView is one table over the days of the overview.
type tableView struct {
	history.Total
	Name     string
	Now      runLink // the worst of its suites' latest runs
	IsBehind bool
	Failing  []phrase.Text // the rules that do not pass now
	Cells    []*runLink    // the worst run of each day, or nil
}

type grid struct {
	Days   []string
	Tables []*tableView
}

// split is the latest results by owner or by dimension, worst first.
type split struct {
	Title         phrase.Text
	Shares, Other []share
}

type share struct {
	Name  phrase.Text
	Rules history.Counts
	Worst dq.Status
}

// passRate is a percentage that is rounded down, so that it is 100 only if everything passed.
func passRate(c history.Counts) decimal.Decimal {
	return decimal.New(int64(c.Passed)*1000/int64(max(c.Checked(), 1)), -1)
}

func newOverview(b board, link func(history.Run) string) *overview {
	o := &overview{Days: b.days, Trend: trendOf(b)}
	var days []string
	for _, r := range b.current {
		o.Rules = o.Rules.Plus(summaryOf(r).Rules)
		o.Untested += countUntested(r)
		o.Suites.Add(string(countedStatus(r)), 1)
		if !r.BusinessTime.IsZero() {
			days = append(days, dayOf(r.BusinessTime))
		}
	}
	if len(days) > 0 {
		o.When = phrase.Between(lists.Distinct([]string{slices.Min(days), slices.Max(days)}), "days| to ")
	}
	o.Tally = tallyOf(b.current, countedStatus)
	for _, r := range b.behind {
		o.Suites.Errors++
		label := phrase.New("%s (last: %s, %s)", suiteName(r), periodName(r), statusName(r.Status))
		o.Behind = append(o.Behind, runLink{r.Status, label, link(summaryOf(r).Run)})
	}
	tables := tablesOf(b, link)
	for _, t := range tables[:min(len(tables), worstTables)] {
		if t.Runs.Passed < t.Runs.Checked() || t.IsBehind {
			o.Worst = append(o.Worst, t)
		}
	}
	open := min(len(tables), openTables)
	o.Grid, o.FoldedGrid = grid{b.days, tables[:open]}, grid{b.days, tables[open:]}
	ownerOf := func(r *dq.Report, x dq.Result) phrase.Text { return phrase.Plain(cmp.Or(x.Owner, r.Owner)) }
	o.Owners = splitBy("Owner", b.current, ownerOf, func(_ *dq.Report, x dq.Result) dq.Status { return x.Status })
	dimensionOf := func(_ *dq.Report, x dq.Result) phrase.Text { return display.Dimension(x.Dimension) }
	o.Dimensions = splitBy("Dimension", b.current, dimensionOf, statusInDimension)
	return o
}

func countUntested(r *dq.Report) (n int) {
	for _, result := range r.Results {
		if result.Status == dq.StatusPassed && result.Reason == reason.Untested {
			n++
		}
	}
	return n
}

// trendOf returns nil if only one day has runs.
func trendOf(b board) *chart {
	byDay := map[string]history.Counts{}
	for _, r := range b.runs {
		day := dayOf(r.BusinessTime)
		byDay[day] = byDay[day].Plus(r.Rules)
	}
	slots := lists.Map(b.days, func(day string) slot {
		s := slot{name: day, zone: time.UTC}
		if c := byDay[day]; c.Checked() > 0 {
			s.value = expect.ValueOf(passRate(c).Shift(-2))
		}
		return s
	})
	c, ok := draw("pass_rate", slots)
	if !ok {
		return nil
	}
	c.Title, c.Legend = phrase.Word("Rules that passed, by day"), nil
	return &c
}

func tableName(r history.Run) string {
	name := cmp.Or(r.Table, r.Suite)
	if r.Source != "" {
		return r.Source + ": " + name
	}
	return name
}

// tablesOf puts the tables that are in the worst state now first, and ranks equal ones by their pass rates.
func tablesOf(b board, link func(history.Run) string) []*tableView {
	byName := map[string]*tableView{}
	for _, r := range b.runs {
		name := tableName(r.Run)
		if byName[name] == nil {
			now := runLink{Status: dq.StatusDisabled}
			byName[name] = &tableView{Name: name, Now: now, Cells: make([]*runLink, len(b.days))}
		}
		byName[name].addRun(r, b.days, link)
	}
	for i, r := range slices.Concat(b.current, b.behind) {
		run := summaryOf(r).Run
		byName[tableName(run)].addLatest(r, link(run), i >= len(b.current))
	}
	return slices.SortedFunc(maps.Values(byName), func(x, y *tableView) int {
		return cmp.Or(x.urgency()-y.urgency(), x.Compare(y.Total), cmp.Compare(x.Name, y.Name))
	})
}

// addRun fills the cell of each day that the run's period covers, unless a worse run has it.
func (t *tableView) addRun(r history.RunSummary, days []string, link func(history.Run) string) {
	t.Rules = t.Rules.Plus(r.Rules)
	t.Runs.Add(r.Status, 1)
	status := dq.Status(r.Status)
	length, _ := period.Parse(r.Period)
	first, last := dayOf(r.BusinessTime), dayOf(length.Next(r.BusinessTime).Add(-time.Second))
	for i, day := range days {
		if day >= first && day <= last && (t.Cells[i] == nil || rank(status) < rank(t.Cells[i].Status)) {
			label := phrase.New("%s: %s, %d of %d rules passed",
				day, statusName(status), r.Rules.Passed, r.Rules.Checked())
			t.Cells[i] = &runLink{status, label, link(r.Run)}
		}
	}
}

func (t *tableView) addLatest(r *dq.Report, href string, isBehind bool) {
	t.IsBehind = t.IsBehind || isBehind
	if status := countedStatus(r); rank(status) <= rank(t.Now.Status) {
		t.Now = runLink{Status: status, Href: href}
	}
	for _, result := range r.WorstFirst() {
		switch { // No rule is at fault in a suite that was not measured.
		case result.Reason == reason.HeldUp, result.Reason == reason.UpstreamUnchecked:
			t.Failing = withCause(t.Failing, phrase.New("held up by %s", result.Details["suite"].String()))
		case result.Reason == reason.DeadlineMissed:
			t.Failing = withCause(t.Failing, phrase.Word("late data"))
		case needsAttention(result.Status):
			t.Failing = append(t.Failing, phrase.Plain(result.ID))
		}
	}
}

func withCause(failing []phrase.Text, cause phrase.Text) []phrase.Text {
	if slices.ContainsFunc(failing, func(known phrase.Text) bool { return known.String() == cause.String() }) {
		return failing
	}
	return append(failing, cause)
}

// IsUnchecked reports whether the table is shown as not checked. Only being blocked is worse.
func (t *tableView) IsUnchecked() bool {
	return t.IsBehind && rank(t.Now.Status) > rank(dq.StatusBlocked)
}

func (t *tableView) urgency() int {
	if t.IsUnchecked() {
		return rank(dq.StatusNoData)
	}
	return rank(t.Now.Status)
}

// FailingText names the first few rules that do not pass now.
func (t *tableView) FailingText() phrase.Text {
	named := t.Failing[:min(len(t.Failing), namedRules)]
	return display.AndMore(phrase.Join(named, phrase.Word("list|, ")), len(t.Failing)-len(named))
}

func splitBy(
	title phrase.Format, reports []*dq.Report,
	nameOf func(*dq.Report, dq.Result) phrase.Text, statusOf func(*dq.Report, dq.Result) dq.Status,
) split {
	byName := map[string]share{}
	for _, r := range reports {
		for _, result := range r.Results {
			result.Status = statusOf(r, result)
			if result.Status == dq.StatusDisabled {
				continue
			}
			name := nameOf(r, result)
			s, known := byName[name.String()]
			if !known || rank(result.Status) < rank(s.Worst) {
				s.Name, s.Worst = name, result.Status
			}
			s.Rules.Add(string(result.Status), 1)
			byName[name.String()] = s
		}
	}
	shares := slices.SortedFunc(maps.Values(byName), func(a, b share) int {
		return cmp.Or(cmp.Compare(a.Rules.PassRate(), b.Rules.PassRate()),
			cmp.Compare(a.Name.String(), b.Name.String()))
	})
	open := min(len(shares), openShares)
	return split{phrase.Word(title), shares[:open], shares[open:]}
}
