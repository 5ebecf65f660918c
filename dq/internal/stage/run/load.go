package run

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Add adds rules that the suite does not have itself.
func (s *Suite) Add(added ...*kinds.Rule) {
	for _, r := range added {
		s.Rules = append(s.Rules, &Rule{Rule: r, Index: -1})
	}
}

// Replaced returns the condition for the rows that publishing deletes, or "" if it deletes none. Call it before the
// session has a Gate.
func (s *Suite) Replaced(ctx context.Context) (string, error) {
	if !s.Load.Replaces {
		return "", nil
	}
	table, err := s.Session.Table(ctx, s.Relation)
	if err != nil {
		return "", err
	}
	bounds, err := s.Bounds(table)
	if err != nil {
		return "", err
	}
	return s.Session.Conn(s.Source).Writer().SQL(expr.And(expr.Truth(true), bounds.Condition()))
}

// MeasureOutside takes the first measurement of a watch, before the load is written.
func (s *Suite) MeasureOutside(ctx context.Context, w *kinds.OutsideWatch) error {
	lowered, err := w.Lower(ctx, s.Session)
	if err != nil {
		return err
	}
	s.Session.Engine(s.Source).Measure(ctx, lowered.Job.Requests()[:1], func(_ int, answer measure.Result) {
		w.Before = lowered.Job.Pool(0, answer.Groups...).Values
		err = answer.Err
	})
	return err
}

// DivertedRows streams the staged rows that were diverted, whole and unmasked.
func (s *Suite) DivertedRows(ctx context.Context) iter.Seq2[measure.Row, error] {
	return func(yield func(measure.Row, error) bool) {
		table, err := s.Session.Table(ctx, s.Relation)
		if err != nil {
			yield(measure.Row{}, err)
			return
		}
		diverted := table.Staged.Diverted
		rows := s.Session.Engine(s.Source).Rows(ctx, measure.RowQuery{Scope: measure.Scope{Table: diverted}})
		withJSON(diverted, rows)(yield)
	}
}

// maxRounds bounds the work for a long chain of rows, each of which refers to the one before.
const maxRounds = 100

// Divert marks the staged rows that break the diverting rules of some suites, which share a load. Diverting a row
// can break another that refers to it, so references repeat until no row is left to mark. A rule whose rows cannot be
// found gets the error.
func Divert(ctx context.Context, suites []*Suite) error {
	var diverters []diverter
	for _, s := range suites {
		for _, r := range s.ready() {
			if r.Diverts {
				diverters = append(diverters, diverter{s, r})
			}
		}
	}
	for range maxRounds + 2 { // The first round marks the start of a chain, and the last finds that it has ended.
		marked, err := divertOnce(ctx, diverters)
		if err != nil {
			return err
		}
		if !marked {
			return noteUndiverted(ctx, suites)
		}
		diverters = slices.DeleteFunc(diverters, func(d diverter) bool { return d.Err != nil || d.To.Table == "" })
	}
	return phrase.Errorf("each diverted row leads to another, more than %d times over; correct the first of them",
		maxRounds)
}

// noteUndiverted tells the rule that counts a table's diverted rows if a rule could not find those to divert.
func noteUndiverted(ctx context.Context, suites []*Suite) error {
	counters := map[*load.Staging]*Rule{}
	failures := map[*load.Staging]error{}
	for _, s := range suites {
		staging, err := s.Session.Gate.Staging(ctx, s.Relation)
		if err != nil {
			return err
		}
		for _, r := range s.Active() {
			switch {
			case r.Name == load.DivertedID:
				counters[staging] = r
			case r.Diverts && r.Err != nil:
				failures[staging] = phrase.Errorf("the rows that %s should divert are not known: %w", r.Name, r.Err)
			}
		}
	}
	for staging, r := range counters {
		r.Undercounts = failures[staging]
	}
	return nil
}

// diverter is a rule that diverts, with its suite.
type diverter struct {
	suite *Suite
	*Rule
}

// divertOnce finds the rows of every rule before it marks any, so that each row gets all of its reasons.
func divertOnce(ctx context.Context, diverters []diverter) (marked bool, err error) {
	broken := map[*load.Staging]map[string][]string{} // the IDs of rules, by the ID of a row
	for _, d := range diverters {
		staging, err := d.suite.Session.Gate.Staging(ctx, d.suite.Relation)
		if err != nil {
			return false, err
		}
		if broken[staging] == nil {
			broken[staging] = map[string][]string{}
		}
		var ids []string
		ids, d.Err = d.failingIDs(ctx)
		for _, id := range ids {
			broken[staging][id] = append(broken[staging][id], d.Name)
			marked = true
		}
	}
	for staging, rows := range broken {
		if err := mark(ctx, staging, rows); err != nil {
			return false, err
		}
	}
	return marked, nil
}

func (d diverter) failingIDs(ctx context.Context) (ids []string, err error) {
	lowered, err := d.Numbered().Lower(ctx, d.suite.Session)
	if err != nil {
		return nil, err
	}
	for row, err := range d.suite.resumed(ctx, lowered.Job.Rows(ctx, []string{expr.RowID}, 0)) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, row.Values[0].String())
	}
	return ids, nil
}

// mark marks together the rows that broke the same rules.
func mark(ctx context.Context, staging *load.Staging, broken map[string][]string) error {
	alike := map[string][]string{}
	for id, rules := range broken {
		key := strings.Join(rules, "\x00")
		alike[key] = append(alike[key], id)
	}
	for _, key := range slices.Sorted(maps.Keys(alike)) {
		ids := alike[key]
		if err := staging.Mark(ctx, ids, lists.Distinct(broken[ids[0]])); err != nil {
			return err
		}
	}
	return nil
}
