package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
)

const (
	pageGroups = 500 // per rule
	batchRules = 200 // a browser lays out only the batches that are expanded
	openRules  = 3   // how many rules of a run start expanded, if they need attention
)

// fact is a labelled piece of text.
type fact struct{ Name, Value string }

func nonEmpty(facts ...fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}

// runView is a report as the page shows it.
type runView struct {
	*dq.Report
	Name, When     string
	Anchor, Notice string
	Tally          tally
	Facts          []fact
	Dimensions     []dimensionView
	Rules          []*ruleView
	Batches        []batch
	SQL            []*statementView
}

type batch struct {
	Rules []*ruleView
	Label string // of its fold; empty if it is not folded
}

type dimensionView struct {
	Name  string
	Score *float64
	Worst dq.Status // a high score can hide a failed rule, and leaves out one that had no data
}

type statementView struct {
	dq.Statement
	Anchor, Took string
	Number       int
}

type ruleView struct {
	dq.Result
	Open, Weak     bool
	HasLink        bool // the runbook is a web address; a report that was read from JSON may have anything there
	Expected       string
	Facts, Numbers []fact
	FirstGroups    []dq.Group
	OtherGroups    string
	Distribution   *distribution
	Charts         []chart
	NoCharts       string // why the rule has no charts
	SQL            []*statementView
}

func newRunView(r *dq.Report, index int) *runView {
	v := &runView{
		Report: r, Name: suiteName(r), When: periodName(r), Tally: tallyResults(r.Results), Facts: runFacts(r),
	}
	v.Anchor = fmt.Sprintf("run-%d", index+1)
	if r.Partial {
		v.Notice = display.PartialReport
	}
	byRule := map[string][]*statementView{}
	for i, s := range r.Statements {
		statement := &statementView{s, fmt.Sprintf("sql-%d-%d", index+1, i+1), took(s.Duration), i + 1}
		v.SQL = append(v.SQL, statement)
		for _, rule := range s.Rules {
			byRule[rule] = append(byRule[rule], statement)
		}
	}
	for i, result := range r.WorstFirst() {
		rule := newRuleView(result)
		rule.SQL = byRule[result.ID]
		rule.Open = i < openRules && needsAttention(result.Status)
		v.Rules = append(v.Rules, rule)
	}
	v.Batches = batchesOf(v.Rules)
	v.Dimensions = dimensions(r)
	return v
}

// batchesOf folds all rules but the first of those that need attention.
func batchesOf(worstFirst []*ruleView) (batches []batch) {
	fine := slices.IndexFunc(worstFirst, func(r *ruleView) bool { return !needsAttention(r.Status) })
	if fine < 0 {
		fine = len(worstFirst)
	}
	for _, part := range [][]*ruleView{worstFirst[:fine], worstFirst[fine:]} {
		for rules := range slices.Chunk(part, batchRules) {
			b := batch{Rules: rules}
			switch {
			case len(batches) > 0:
				b.Label = fmt.Sprintf("%s: %s", display.Count(len(rules), "more rule"), tallyRules(rules))
			case fine == 0:
				b.Label = fmt.Sprintf("%s: %s", display.Count(len(rules), "rule"), tallyRules(rules))
			}
			batches = append(batches, b)
		}
	}
	return batches
}

func tallyRules(rules []*ruleView) tally {
	return tallyOf(rules, func(r *ruleView) dq.Status { return r.Status })
}

func took(d time.Duration) string {
	if d < time.Millisecond {
		return "under 1ms"
	}
	return d.Round(time.Millisecond).String()
}

func runFacts(r *dq.Report) []fact {
	started := ""
	if !r.Started.IsZero() {
		start := r.Started.In(r.BusinessTime.Location()).Format("2006-01-02 15:04:05 -07:00")
		started = start + ", took " + took(r.Finished.Sub(r.Started))
	}
	trigger := string(r.Trigger)
	if r.Backfill {
		trigger += ", backfill"
	}
	return nonEmpty(
		fact{"Table", r.Table},
		fact{"Source", r.Source},
		fact{"Owner", r.Owner},
		fact{"Tags", strings.Join(r.Tags, ", ")},
		fact{"Trigger", trigger},
		fact{"Started", started},
		fact{"Run", r.ID},
		fact{"Batch", r.Batch},
		fact{"Holds up", display.Some(r.HoldsUp).String()},
	)
}

func dimensions(r *dq.Report) []dimensionView {
	byName := map[string]dimensionView{}
	for _, result := range r.Results {
		name := string(result.Dimension)
		if name == "" || result.Status == dq.StatusDisabled {
			continue
		}
		if d, seen := byName[name]; !seen || rank(result.Status) < rank(d.Worst) {
			d = dimensionView{Name: name, Worst: result.Status}
			if score, ok := r.Scores[result.Dimension]; ok {
				d.Score = &score
			}
			byName[name] = d
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b dimensionView) int {
		return cmp.Or(rank(a.Worst)-rank(b.Worst), strings.Compare(a.Name, b.Name))
	})
}

func newRuleView(r dq.Result) *ruleView {
	v := &ruleView{Result: r, Weak: onlyWarns(r), Expected: expectation(r), HasLink: display.IsLink(r.Runbook)}
	v.FirstGroups, v.OtherGroups = firstGroups(r, pageGroups)
	score := ""
	if r.Score != nil {
		score = display.Score(*r.Score)
	}
	v.Facts = nonEmpty(
		fact{"Kind", string(r.Kind)},
		fact{"Columns", strings.Join(r.Columns, ", ")},
		fact{"Where", strings.Join(r.Where, "; ")},
		fact{"Strength", string(r.Strength)},
		fact{"Dimension", string(r.Dimension)},
		fact{"Row score", score},
		fact{"Tags", strings.Join(r.Tags, ", ")},
		fact{"Owner", r.Owner},
	)
	v.Facts = append(v.Facts, metadata(r)...)
	tests := terms(r)
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		var bounds []expect.Value
		for _, t := range tests {
			if t.Function == "" && strings.EqualFold(t.Metric, name) {
				bounds = append(bounds, t.Bounds...)
			}
		}
		v.Numbers = append(v.Numbers, fact{name, display.Metric(name, r.Metrics[name], bounds...)})
	}
	return v
}

// cell quotes text whose problem would otherwise be invisible: it is empty, starts or ends with a space,
// or has control characters.
func cell(v expect.Value) string {
	text := v.String()
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	if text == "" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, unprintable) {
		return display.Quoted(text)
	}
	return display.Value(text)
}
