package run

import (
	"context"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// HasPatterns reports whether any rule still stands in for those of a pattern.
func (s *Suite) HasPatterns() bool {
	return slices.ContainsFunc(s.Rules, func(r *Rule) bool { return r.Pattern != nil && !r.Disabled })
}

// MatchColumns replaces each rule that stands in for a pattern by the rules for the columns that it selects. If that
// fails, the rule stays and has the error. The table is described through the given session.
func (s *Suite) MatchColumns(ctx context.Context, through *session.Session) {
	table, unreadable := through.Table(ctx, s.Relation)
	isWritten := map[string]bool{} // by ID; false for the rules of patterns
	for _, r := range s.Rules {
		if r.Pattern == nil {
			isWritten[r.Name] = true
		}
	}
	var all []*Rule
	for _, r := range s.Rules {
		if r.Pattern == nil || r.Disabled {
			all = append(all, r)
			continue
		}
		var matched []*Rule
		r.Err = unreadable
		if unreadable == nil {
			matched, r.Err = s.rulesOf(r, table, isWritten)
		}
		if r.Err != nil {
			matched = []*Rule{r}
		}
		all = append(all, matched...)
	}
	s.Rules = all
}

// rulesOf returns the rules of one pattern. It leaves out any whose ID a rule without a pattern has.
func (s *Suite) rulesOf(standIn *Rule, table *expr.Table, isWritten map[string]bool) (matched []*Rule, err error) {
	names, err := kinds.Match(table, standIn.Pattern.Matching)
	if standIn.Monitor != "" && cause.Of(err).Reason == reason.MissingColumn { // It has nothing to watch.
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	specs, err := kinds.Expand(kinds.OnColumns(*standIn.Pattern, names), s.Limits.Rules-len(isWritten))
	if err != nil {
		return nil, phrase.Errorf("with the %d columns that match: %w", len(names), err)
	}
	for i := range specs {
		written, isTaken := isWritten[specs[i].Name]
		if written {
			continue
		}
		if isTaken {
			return nil, phrase.Errorf("an earlier pattern also makes the rule %s; give one of them a name",
				specs[i].Name)
		}
		isWritten[specs[i].Name] = false
		if err := s.Checker.Check(&specs[i]); err != nil {
			return nil, err
		}
		rule, err := s.BindMonitor(&specs[i], standIn.Monitor)
		if err != nil {
			return nil, err
		}
		matched = append(matched, &Rule{Rule: rule, Index: standIn.Index})
	}
	return matched, nil
}

// CountDrifts tells the rules that look for drift how many of them share the budget for false alarms.
func (s *Suite) CountDrifts() {
	s.Drifts = len(slices.DeleteFunc(s.Active(), func(r *Rule) bool { return r.Info.Family != kinds.Drift }))
}
