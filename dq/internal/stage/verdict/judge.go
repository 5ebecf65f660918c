// Package verdict is the last stage of a run. It judges a rule's metrics against its expectation and its past.
// It does no I/O, and does not modify its arguments.
package verdict

import (
	"iter"
	"math/big"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/points"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/status"
)

// Past is the earlier values of a rule's metrics.
type Past interface {
	// Of returns the earlier values of a group's metrics, keyed by the current names of the metrics.
	Of(group string, metrics kinds.Metrics) map[string][]expect.Point
	// Groups yields each earlier group that has the given columns: its stored key, and its value in each column.
	Groups(columns []string) iter.Seq2[string, map[string]expect.Value]
}

// Judgement is the verdict on a whole rule. If the rule has groups, it has the status of the worst group.
type Judgement struct {
	Verdict
	Err         error
	Description string
	Score       *float64
	Groups      []Group  // worst first
	Records     []Record // what the history should keep
}

// Group is the verdict on one group of a rule's rows.
type Group struct {
	Key map[string]expect.Value
	Verdict
}

// Record is the metrics of one group, with the group's key in the history. The key for all rows is "".
type Record struct {
	Group   string
	Metrics kinds.Metrics
}

// judge judges one rule.
type judge struct {
	*kinds.Rule
	past       Past
	emptyScope bool
	result     Judgement
}

// Judge returns the verdict on a rule's measurements.
func Judge(rule *kinds.Rule, m kinds.Measured, past Past) Judgement {
	j := &judge{Rule: rule, past: past, emptyScope: m.EmptyScope}
	err := m.Err
	switch {
	case rule.Disabled:
		j.result.Verdict = Verdict{Status: status.Disabled, Reason: reason.Disabled, Message: "switched off"}
	case err == nil:
		err = j.judgeMetrics(m)
	}
	if err != nil {
		j.result = Judgement{Verdict: OfError(err), Err: err}
	}
	j.result.Description = j.describe(j.result.Metrics)
	j.result.Score = j.score()
	return j.result
}

func (j *judge) judgeMetrics(m kinds.Measured) error {
	if len(m.Groups) == 0 { // A rule that has no groups at all is judged as one empty group.
		all, err := j.verdict(m.All, "")
		if err != nil {
			return err
		}
		j.result.Verdict = all.Verdict
		j.record("", all)
	} else {
		j.result.Metrics = m.All.Metrics
		j.result.note(m.All.Notes...)
		j.record("", outcome{Verdict: j.result.Verdict})
	}
	if len(j.GroupBy) > 0 {
		if err := j.judgeGroups(m.Groups); err != nil {
			return err
		}
	}
	for _, w := range kinds.Warnings(j.Written) {
		j.result.note(cause.New(reason.Advice, cause.Details{"text": w.Message}))
	}
	if !j.Sample.IsNull() {
		j.result.note(cause.New(reason.Sampled, cause.Details{"sample": j.Sample}))
	}
	return nil
}

func (j *judge) record(group string, o outcome) {
	if !o.noData {
		j.result.Records = append(j.result.Records, Record{group, o.Metrics})
	}
}

func (j *judge) judgeGroups(groups []kinds.Measurement) error {
	present := make(map[string]bool, len(groups))
	j.result.Groups = slices.Grow(j.result.Groups, len(groups))
	for _, m := range groups {
		key := make(map[string]expect.Value, len(m.Key))
		for i, v := range m.Key {
			key[j.GroupBy[i]] = v
		}
		stored := points.Group(key)
		o, err := j.verdict(m, stored)
		if err != nil {
			return err
		}
		present[stored] = true
		j.result.Groups = append(j.result.Groups, Group{key, o.Verdict})
		j.record(stored, o)
	}
	if err := j.judgeMissingGroups(present); err != nil {
		return err
	}
	j.takeWorstGroup()
	return nil
}

// judgeMissingGroups judges the groups that had rows in the past and have none now. If the rule's metric is
// undefined without rows, it only adds a note.
func (j *judge) judgeMissingGroups(present map[string]bool) error {
	var unjudged []string
	for stored, key := range j.past.Groups(j.GroupBy) {
		switch {
		case present[stored]:
		case !j.Info.CountsRows:
			unjudged = append(unjudged, display.Key(j.GroupBy, key))
		default:
			gone := kinds.Measurement{
				Metrics: kinds.Metrics{"value": zero, "rows": zero},
				Notes:   []expect.Cause{{Reason: reason.GroupGone}},
			}
			o, err := j.verdict(gone, stored)
			if err != nil {
				return err
			}
			j.result.Groups = append(j.result.Groups, Group{key, o.Verdict})
		}
	}
	if len(unjudged) > 0 {
		j.result.note(cause.New(reason.GroupsUnjudged, cause.Details{"groups": len(unjudged), "example": unjudged[0]}))
	}
	return nil
}

// takeWorstGroup sorts the groups, worst first, and sets the rule's status to that of the first.
func (j *judge) takeWorstGroup() {
	r := &j.result
	slices.SortStableFunc(r.Groups, func(a, b Group) int { return status.Rank(a.Status) - status.Rank(b.Status) })
	if len(r.Groups) == 0 || (r.Status != "" && status.Rank(r.Status) < status.Rank(r.Groups[0].Status)) {
		return
	}
	worst := r.Groups[0]
	alike := slices.IndexFunc(r.Groups, func(g Group) bool { return g.Status != worst.Status })
	if alike < 0 {
		alike = len(r.Groups)
	}
	// A rule is fully tested only if each of its groups is.
	if i := slices.IndexFunc(r.Groups, Group.passedUntested); worst.Status == status.Passed && i >= 0 {
		worst = r.Groups[i]
	}
	r.decide(worst.Status, cause.New(worst.Reason, cause.Details{"groups": len(r.Groups), "worst_groups": alike}))
	r.Measured, r.Message = j.groupsMessage(alike)
	if r.Status == status.Passed && slices.ContainsFunc(r.Groups, func(g Group) bool { return len(g.Notes) > 0 }) {
		r.note(cause.New(reason.GroupsNoted, nil))
	}
}

// score returns 100 minus the percentage of failing rows if the rule counts them, and otherwise 100 or 0.
func (j *judge) score() *float64 {
	r := j.result
	rate := r.Metrics["fail_rate"].Rat()
	if j.CapsPasses() {
		rate = r.Metrics["pass_rate"].Rat()
	}
	switch {
	case r.Status == status.Disabled || r.Status == status.NoData:
		return nil
	case r.Status == status.Error:
		return new(0.0)
	case rate != nil && j.Info.Main() == "failed":
		good := new(big.Rat).Sub(big.NewRat(1, 1), rate)
		score, _ := good.Mul(good, big.NewRat(100, 1)).Float64()
		return &score
	case r.Status == status.Failed:
		return new(0.0)
	case j.Expect.IsZero():
		return nil
	}
	return new(100.0)
}
