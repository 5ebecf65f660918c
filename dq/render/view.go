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
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

const (
	pageGroups = 500 // per rule
	batchRules = 200 // a browser lays out only the batches that are expanded
	openRules  = 3   // how many rules of a run start expanded, if they need attention
)

// fact is a labelled piece of text.
type fact struct{ Name, Value phrase.Text }

func factOf(name phrase.Format, value phrase.Text) fact { return fact{phrase.Word(name), value} }

func plainFact(name phrase.Format, value string) fact { return factOf(name, phrase.Plain(value)) }

func nonEmpty(facts ...fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value.IsZero() })
}

// runView is a report as the page shows it.
type runView struct {
	*dq.Report
	Name, When string
	Anchor     string
	Notice     phrase.Text
	Tally      tally
	Facts      []fact
	Dimensions []dimensionView
	Rules      []*ruleView
	Batches    []batch
	SQL        []*statementView
}

type batch struct {
	Rules []*ruleView
	Label phrase.Text // of its fold; empty if it is not folded
}

type dimensionView struct {
	Name  rules.Dimension
	Score *float64
	Worst dq.Status // a high score can hide a failed rule, and leaves out one that had no data
}

type statementView struct {
	dq.Statement
	Anchor string
	Took   phrase.Text
	Number int
}

type ruleView struct {
	dq.Result
	Open, Weak     bool
	HasLink        bool // the runbook is a web address; a report that was read from JSON may have anything there
	Facts, Numbers []fact
	FirstGroups    []dq.Group
	OtherGroups    phrase.Text
	Distribution   *distribution
	Charts         []chart
	NoCharts       phrase.Text // why the rule has no charts
	SQL            []*statementView
}

func newRunView(r *dq.Report, index int) *runView {
	v := &runView{
		Report: r, Name: suiteName(r), When: periodName(r), Tally: tallyResults(r.Results), Facts: runFacts(r),
	}
	v.Anchor = fmt.Sprintf("run-%d", index+1)
	if r.Partial {
		v.Notice = phrase.Word(display.PartialReport)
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
				b.Label = phrase.New("%s: %s", countMoreRules(len(rules)), tallyRules(rules).Text())
			case fine == 0:
				b.Label = phrase.New("%s: %s", countRules(len(rules)), tallyRules(rules).Text())
			}
			batches = append(batches, b)
		}
	}
	return batches
}

func tallyRules(rules []*ruleView) tally {
	return tallyOf(rules, func(r *ruleView) dq.Status { return r.Status })
}

func took(d time.Duration) phrase.Text {
	if d < time.Millisecond {
		return phrase.Word("under 1ms")
	}
	return phrase.Duration(d.Round(time.Millisecond).String())
}

func runFacts(r *dq.Report) []fact {
	var started phrase.Text
	if !r.Started.IsZero() {
		start := r.Started.In(r.BusinessTime.Location()).Format("2006-01-02 15:04:05 -07:00")
		started = phrase.New("%s, took %s", start, took(r.Finished.Sub(r.Started)))
	}
	trigger := display.Trigger(r.Trigger)
	if r.Backfill {
		trigger = phrase.New("%s, backfill", trigger)
	}
	return nonEmpty(
		plainFact("Table", r.Table),
		plainFact("Source", r.Source),
		plainFact("Owner", r.Owner),
		factOf("Tags", phrase.List(r.Tags)),
		factOf("Trigger", trigger),
		factOf("Started", started),
		plainFact("fact|Run", r.ID),
		plainFact("Batch", r.Batch),
		factOf("Holds up", display.Some(r.HoldsUp)),
	)
}

// statusInDimension keeps a dimension from looking fine because a monitor of another one has the finding. A monitor
// that had no rows to look at says nothing about its dimension, like a disabled rule.
func statusInDimension(r *dq.Report, result dq.Result) dq.Status {
	switch {
	case result.Reason == reason.Explained:
		finding, _ := r.Result(result.Details["rule"].String())
		return cmp.Or(finding.Status, result.Status)
	case result.Reason == reason.NoDataAllowed && result.Score == nil:
		return dq.StatusDisabled
	}
	return result.Status
}

func dimensions(r *dq.Report) []dimensionView {
	byName := map[rules.Dimension]dimensionView{}
	for _, result := range r.Results {
		name := result.Dimension
		result.Status = statusInDimension(r, result)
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
		return cmp.Or(rank(a.Worst)-rank(b.Worst), cmp.Compare(a.Name, b.Name))
	})
}

func newRuleView(r dq.Result) *ruleView {
	v := &ruleView{Result: r, Weak: onlyWarns(r), HasLink: display.IsLink(r.Runbook)}
	v.FirstGroups, v.OtherGroups = firstGroups(r, pageGroups)
	score := ""
	if r.Score != nil {
		score = display.Score(*r.Score)
	}
	v.Facts = nonEmpty(
		factOf("Kind", display.Kind(r.Kind)),
		factOf("Columns", phrase.List(r.Columns)),
		plainFact("Where", strings.Join(r.Where, "; ")),
		factOf("Strength", display.Strength(r.Strength)),
		factOf("Dimension", display.Dimension(r.Dimension)),
		plainFact("Row score", score),
		factOf("Tags", phrase.List(r.Tags)),
		plainFact("Owner", r.Owner),
	)
	v.Facts = append(v.Facts, metadata(r)...)
	tests, kind := terms(r), kinds.Named(r.Kind)
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		var bounds []expect.Value
		for _, t := range tests {
			if t.Function == "" && strings.EqualFold(t.Metric, name) {
				bounds = append(bounds, t.Bounds...)
			}
		}
		v.Numbers = append(v.Numbers, fact{kind.MetricText(name), display.MetricText(name, r.Metrics[name], bounds...)})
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
