package notify

import (
	"cmp"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// isOfWholeSuite reports whether a cause leaves nothing to say about each rule.
func isOfWholeSuite(cause string) bool {
	codes := []reason.Code{reason.EmptyScope, reason.HeldUp, reason.DeadlineMissed, reason.UpstreamUnchecked}
	return slices.Contains(codes, reason.Code(cause))
}

// causeOf returns the Cause of a result's finding.
func causeOf(r *dq.Report, result dq.Result) string {
	isEmpty := func(other dq.Result) bool { return other.Reason == reason.EmptyScope }
	switch {
	case isOfWholeSuite(string(result.Reason)):
		return string(result.Reason)
	case result.Status == dq.StatusError:
		return string(result.Reason) + " " + hashOf(result.Message)
	case result.Metrics["rows"] == expect.ValueOf(0) && slices.ContainsFunc(r.Results, isEmpty):
		return string(reason.EmptyScope)
	}
	return ""
}

// bySuiteCause makes one finding of those with a cause that concerns the whole suite. A program gets a message in this
// form, so it still has a finding for each rule that got an error.
func bySuiteCause(findings []Finding) []Finding { return merge(findings, isOfWholeSuite) }

// byCause makes one finding of those that have the same cause, for a person to read.
func byCause(findings []Finding) []Finding {
	return merge(findings, func(cause string) bool { return cause != "" })
}

func merge(findings []Finding, isShared func(cause string) bool) (merged []Finding) {
	type identity struct {
		place, cause string
		recovered    bool
	}
	identityOf := func(f Finding) identity { return identity{f.Place(), f.Cause, f.Recovered} }
	groups := map[identity][]Finding{}
	for _, f := range findings {
		groups[identityOf(f)] = append(groups[identityOf(f)], f)
	}
	for _, f := range findings {
		if id := identityOf(f); !isShared(f.Cause) {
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
			first.Also = slices.Concat(first.Also, []string{f.Rule}, f.Also)
			first.HoldsUp = append(slices.Clip(first.HoldsUp), f.HoldsUp...)
			first.StillBlocking = slices.Concat(first.StillBlocking, f.StillBlocking)
		}
		if f.blocks() {
			first.Strength = rules.Strong
		}
		first.Runbook = cmp.Or(first.Runbook, f.Runbook)
	}
	return first
}

// forPeople returns a message as the default text and the default mail show it.
func (m Message) forPeople() Message {
	m.Findings = lists.Map(byCause(m.Findings), Finding.forPeople)
	return m
}

// forPeople counts the rules of a suite that was late or held up. To name one would suggest that it is at fault.
func (f Finding) forPeople() Finding {
	l := f.wording.shown
	if f.Status == dq.StatusError && isOfWholeSuite(f.Cause) && f.Rule != dq.NotStarted {
		f.Rule = phrase.Count(1+len(f.Also), "%d unchecked rule", "%d unchecked rules").In(l)
		f.Also, f.Description, f.Metadata = nil, "", nil
	}
	if f.Rule == dq.NotStarted {
		f.Rule = l.Sprintf(dq.NotStarted)
	}
	// A rule's ID is English, so in any other language it is the description that says what was checked.
	if !l.IsEnglish() && f.Description != "" && f.Detail != "" && len(f.Also) == 0 {
		f.Description, f.Detail = "", l.Sprintf("%s: %s", f.Description, f.Detail)
	}
	return f
}
