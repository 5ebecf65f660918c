// Package verdict is the last stage of a run. It judges a rule's metrics against its expectation and its past.
// It does no I/O, and does not modify its arguments.
package verdict

import (
	"cmp"
	"iter"
	"math/big"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/drift"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// Past is the earlier values of a rule's metrics.
type Past interface {
	// Of returns the earlier values of a group's metrics, keyed by the current names of the metrics.
	Of(group string, metrics kinds.Metrics) map[string][]expect.Point
	// Groups yields each earlier group that has the given columns: its stored key, and its value in each column.
	Groups(columns []string) iter.Seq2[string, map[string]expect.Value]
	// Since returns the first period of a group that Groups has yielded.
	Since(group string) time.Time
	// Distributions returns the earlier distributions, oldest first, with the starts of their periods.
	Distributions() ([]drift.Distribution, []time.Time)
	// State returns what earlier runs have found, and what has been accepted.
	State() accepted.State
}

// Judgement is the verdict on a whole rule. If the rule has groups, it has the status of the worst group.
type Judgement struct {
	Verdict
	Err         error
	Description phrase.Text
	Phrases     phrase.Book // the reasons of its forecasts
	wording     *Wording
	Score       *float64
	Groups      []Group // worst first
	Drift       *drift.Finding
	Records     []Record        // what the history should keep
	State       *accepted.State // set if the history should keep a new one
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
	wording    *Wording
	past       Past
	emptyScope bool
	lacksPast  bool // a metric is undefined because the history is too short
	result     Judgement
}

// Judge returns the verdict on a rule's measurements.
func Judge(rule *kinds.Rule, m kinds.Measured, past Past) Judgement {
	j := &judge{Rule: rule, past: past, emptyScope: m.EmptyScope}
	j.wording = NewWording(rule.Info, rule.Expect, rule.WarnIf, rule.GroupBy)
	err := m.Err
	switch {
	case rule.Disabled:
		j.result.Verdict = Verdict{Status: status.Disabled, Reason: reason.Disabled}
		j.result.Message = j.wording.Message(j.result.Verdict, phrase.Text{}).String()
	case err == nil:
		err = cmp.Or(j.judgeMetrics(m), rule.Suite.Calendar.Err())
	}
	if err != nil {
		j.result = Judgement{Verdict: OfError(err), Err: err}
	}
	j.result.wording = j.wording
	j.result.Description = j.describe(j.result.Metrics)
	j.result.Score = j.score()
	return j.result
}

func (j *judge) judgeMetrics(m kinds.Measured) (err error) {
	switch {
	case m.All.Distributions != nil:
		err = j.judgeDrift(m.All)
	case m.All.Columns != nil:
		err = j.judgeSchemaChange(m.All.Columns)
	case len(j.GroupBy) > 0:
		err = j.judgeGroups(m)
	default:
		err = j.judgeAll(m.All)
	}
	if err != nil {
		return err
	}
	for _, w := range kinds.Warnings(j.Written) {
		j.result.note(cause.New(reason.Advice, cause.Details{"text": w.Message}))
	}
	if !j.Sample.IsNull() {
		j.result.note(cause.New(reason.Sampled, cause.Details{"sample": j.Sample}))
	}
	return nil
}

// judgeAll judges all of the rule's rows as one group.
func (j *judge) judgeAll(m kinds.Measurement) error {
	o, err := j.verdict(m, j.past.Of("", m.Metrics))
	j.result.Verdict = o.Verdict
	j.record("", o)
	return err
}

func (j *judge) record(group string, o outcome) {
	if !o.noData {
		j.result.Records = append(j.result.Records, Record{group, o.Metrics})
	}
}

// keep sets the rule's new state, unless it is the same as before.
func (j *judge) keep(state accepted.State) {
	if !state.Equal(j.past.State()) {
		j.result.State = &state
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
	case j.Monitor != "" && r.Reason == reason.NoDataAllowed: // It only left the empty period to another monitor.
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
