package notify

import (
	"cmp"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// causeOf returns a text that is the same for the results of a run that have one cause, or "" for a result whose cause
// is its own. Every rule of an empty table has one cause, and so have the rules that got the very same error.
func causeOf(r *dq.Report, result dq.Result) string {
	isEmpty := func(other dq.Result) bool { return other.Reason == reason.EmptyScope }
	switch {
	case result.Status == dq.StatusError:
		return messageID(string(result.Reason), result.Message)
	case isEmpty(result):
		return string(reason.EmptyScope)
	case result.Metrics["rows"] == expect.ValueOf(0) && slices.ContainsFunc(r.Results, isEmpty):
		return string(reason.EmptyScope)
	}
	return ""
}

// byCause makes one finding of those that have the same cause. The findings must be of one suite.
func byCause(findings []Finding) (merged []Finding) {
	type identity struct {
		cause     string
		recovered bool
	}
	groups := map[identity][]Finding{}
	for _, f := range findings {
		groups[identity{f.cause, f.Recovered}] = append(groups[identity{f.cause, f.Recovered}], f)
	}
	for _, f := range findings {
		id := identity{f.cause, f.Recovered}
		if f.cause == "" {
			merged = append(merged, f)
		} else if groups[id] != nil {
			merged = append(merged, lead(groups[id]))
			groups[id] = nil
		}
	}
	return merged
}

// lead returns the finding that stands for a group. The choice does not depend on their order, so that a reminder
// has the same one.
func lead(group []Finding) Finding {
	explains := func(f Finding) int { return slices.Index([]bool{f.Reason == reason.EmptyScope, true}, true) }
	first := slices.MinFunc(group, func(a, b Finding) int {
		return cmp.Or(explains(a)-explains(b), cmp.Compare(a.Rule, b.Rule))
	})
	for _, f := range group {
		if f.Rule != first.Rule {
			first.Also = append(first.Also, f.Rule)
		}
		if f.blocks() {
			first.Strength = rules.Strong
		}
		first.Runbook = cmp.Or(first.Runbook, f.Runbook)
	}
	return first
}
