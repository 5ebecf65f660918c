// Package render writes reports for people and for other programs: [HTML] and [Markdown] for reading,
// [JUnit] for a CI server, and [OpenLineage] for a data catalog. For JSON, marshal the [dq.Report] itself.
//
// [Overview] writes the page of a whole warehouse from its history alone.
//
// A report describes one run of a suite, with a result for each rule. Each function here writes to an
// io.Writer, and HTML, Markdown and JUnit accept several reports. A missing or nil report is an error.
//
// Every format distinguishes a rule that could not be measured, or had no data, from a rule that passed.
// Names and values are always shown as text, even if they contain markup or control characters.
//
// A format for people is in the language of its first report. Use [WithLanguage] to choose another.
package render

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// checkReports rejects runs that did not happen, because output with no failures would look like a pass.
func checkReports(reports []*dq.Report) error {
	if len(reports) == 0 || slices.Contains(reports, nil) {
		return phrase.Errorf("there is no report to write: the suite did not run")
	}
	return nil
}

// rank orders statuses worst first. An unknown status comes before all others.
func rank(s dq.Status) int {
	return slices.Index([]dq.Status{
		dq.StatusBlocked, dq.StatusError, dq.StatusFailed, dq.StatusNoData,
		dq.StatusWarned, dq.StatusPassed, dq.StatusDisabled,
	}, s)
}

func needsAttention(s dq.Status) bool { return rank(s) < rank(dq.StatusPassed) }

func statusName(s dq.Status) phrase.Text {
	switch {
	case rank(s) < 0:
		return phrase.Word("status|unknown")
	case s == dq.StatusNoData:
		return phrase.Word("status|no data")
	}
	return display.Status(s)
}

// statusCount is how many rules, groups or runs have one status.
type statusCount struct {
	Status dq.Status
	N      int
}

type tally []statusCount

func tallyOf[T any](items []T, status func(T) dq.Status) (t tally) {
	for _, item := range items {
		s := status(item)
		if i := slices.IndexFunc(t, func(c statusCount) bool { return rank(c.Status) == rank(s) }); i >= 0 {
			t[i].N++
		} else {
			t = append(t, statusCount{s, 1})
		}
	}
	slices.SortFunc(t, func(a, b statusCount) int { return rank(a.Status) - rank(b.Status) })
	return t
}

func tallyResults(results []dq.Result) tally {
	return tallyOf(results, func(r dq.Result) dq.Status { return r.Status })
}

func (t tally) Text() phrase.Text {
	textOf := func(c statusCount) phrase.Text { return phrase.New("tally|%d %s", c.N, statusName(c.Status)) }
	return phrase.Clauses(lists.Map(t, textOf)...)
}

func countRules(n int) phrase.Text { return phrase.Count(n, "%d rule", "%d rules") }

func countMoreRules(n int) phrase.Text { return phrase.Count(n, "%d more rule", "%d more rules") }

// firstGroups returns up to n of a rule's groups, which are sorted worst first, and a line about the rest.
func firstGroups(r dq.Result, n int) (first []dq.Group, rest phrase.Text) {
	if len(r.Groups) <= n {
		return r.Groups, phrase.Text{}
	}
	others := tallyOf(r.Groups[n:], func(g dq.Group) dq.Status { return g.Status })
	more := phrase.Count(len(r.Groups)-n, "and %d more group", "and %d more groups")
	return r.Groups[:n], phrase.New("%s: %s", more, others.Text())
}

// worstGroups is firstGroups without those that passed.
func worstGroups(r dq.Result, n int) (worst []dq.Group, rest phrase.Text) {
	if passed := slices.IndexFunc(r.Groups, func(g dq.Group) bool { return !needsAttention(g.Status) }); passed >= 0 {
		n = min(n, passed)
	}
	return firstGroups(r, n)
}

func suiteName(r *dq.Report) string { return display.Suite(r.Suite, r.Series) }

func periodName(r *dq.Report) string { return display.Period(r.BusinessTime, r.Period) }

// finding says what was measured, or why nothing was.
func finding(v dq.Verdict) string {
	if v.Status == dq.StatusFailed || v.Status == dq.StatusWarned || v.Status == dq.StatusPassed {
		return cmp.Or(v.Measured, v.Message)
	}
	return v.Message
}

func expectation(r dq.Result, l phrase.Language) string {
	return kinds.Named(r.Kind).Expected(r.Expectation, r.WarnIf, l)
}

// onlyWarns reports whether a rule would have blocked the run if it were not weak.
func onlyWarns(r dq.Result) bool { return r.Strength == rules.Weak && !r.Status.OK() }

// terms lists the tests of a rule's expectation and warning. A result from a version 1 report has no
// reason, and has its tests only as text.
func terms(r dq.Result) (all []expect.Term) {
	if r.Reason != "" {
		return r.Terms
	}
	for _, text := range []string{r.Expectation, r.WarnIf} {
		if c, err := expect.Parse(text); err == nil {
			all = append(all, c.Terms()...)
		}
	}
	return all
}

// metadata returns a rule's metadata, sorted by key.
func metadata(r dq.Result) (facts []fact) {
	for _, key := range slices.Sorted(maps.Keys(r.Metadata)) {
		facts = append(facts, fact{phrase.Plain(key), phrase.Plain(r.Metadata[key])})
	}
	return facts
}

// attachments returns what people have attached to a rule.
func attachments(r dq.Result) []fact {
	facts := nonEmpty(plainFact("attached|owner", r.Owner), plainFact("attached|runbook", r.Runbook))
	return append(facts, metadata(r)...)
}
