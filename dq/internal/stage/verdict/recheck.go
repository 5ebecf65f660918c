package verdict

import (
	"cmp"
	"math/big"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
	"github.com/assay/assay/rules"
)

// Rechecked is the result of a rule in an earlier period, now and in the history.
type Rechecked struct {
	Rule        *kinds.Rule
	Status      string
	Measured    phrase.Text
	Err         error
	Now, Before kinds.Metrics
	// StatusBefore is empty if the history has no result.
	StatusBefore string
}

// Recheck sums up the earlier periods that a run has checked again.
type Recheck struct {
	Err error // why a strong rule could not be checked again

	failed, failedWeak, moved int
	failures, moves           []expect.Cause
}

// Add adds the results of one period.
func (c *Recheck) Add(results []Rechecked) {
	var moves []expect.Cause
	for _, r := range results {
		if r.isNewFailure() {
			c.addFailure(r)
		}
		if move, ok := r.move(r.Rule.Info.Main()); ok {
			moves = append(moves, move)
		}
	}
	for _, r := range results { // Every rule would say that the rows have moved, so one does if nothing else has.
		if move, ok := r.move("rows"); ok && len(moves) == 0 {
			moves = append(moves, move)
		}
	}
	c.moved += min(len(moves), 1)
	c.moves = append(c.moves, moves...)
}

func (c *Recheck) addFailure(r Rechecked) {
	switch {
	case r.Rule.Strength == rules.Weak:
		c.failedWeak++
	case r.Err != nil:
		c.Err = cmp.Or(c.Err, phrase.Errorf("checking %s again for %s: %w", r.Rule.Name, r.period(), r.Err))
	default:
		c.failed++
	}
	c.failures = append(c.failures, cause.New(reason.PeriodFailed, cause.Details{
		"period": r.period(), "rule": r.Rule.Name, "status": r.Status, "measured": r.Measured,
	}))
}

// Measurement returns the metrics and notes of the rule that stands for all the periods.
func (c *Recheck) Measurement() (kinds.Measurement, error) {
	return kinds.Measurement{
		Metrics: kinds.Metrics{
			"failed": expect.ValueOf(c.failed), "failed_weak": expect.ValueOf(c.failedWeak),
			"moved": expect.ValueOf(c.moved),
		},
		Notes: append(c.failures, c.moves...),
	}, c.Err
}

func (r Rechecked) period() string {
	return display.Period(r.Rule.Suite.Start, r.Rule.Suite.Length.String())
}

// isNewFailure leaves out a period that has no rows and was never checked, such as one before the first load.
func (r Rechecked) isNewFailure() bool {
	isOK := func(s string) bool { return s == status.Passed || s == status.Warned }
	switch {
	case isOK(r.Status):
		return false
	case r.Status == status.Error:
		return true
	case r.StatusBefore == "":
		return r.Status != status.NoData && r.Now["rows"] != zero
	}
	return r.Status != r.StatusBefore || r.mayBeWorse()
}

// mayBeWorse reports whether a known failure has changed, other than by having fewer failing rows.
func (r Rechecked) mayBeWorse() bool {
	metric := r.Rule.Info.Main()
	_, hasMoved := r.move(metric)
	return hasMoved && (metric != "failed" || measure.Order(r.Now[metric], r.Before[metric]) > 0)
}

// move says how far a metric has moved, if it has.
func (r Rechecked) move(metric string) (expect.Cause, bool) {
	before, now := r.Before[metric], r.Now[metric]
	if before.IsNull() || r.Err != nil || !r.isRepeatable() || isSame(before, now) {
		return expect.Cause{}, false
	}
	details := cause.Details{
		"period": r.period(), "rule": r.Rule.Name, "metric": r.Rule.Info.MetricText(metric),
		"before": before, "now": now,
	}
	if from, to := before.Rat(), now.Rat(); from != nil && to != nil && from.Sign() != 0 {
		change := to.Quo(to.Sub(to, from), new(big.Rat).Abs(from))
		details["change"] = display.Signed(display.Percent(expect.ValueOf(change)))
	}
	return cause.New(reason.PeriodMoved, details), true
}

// isRepeatable reports whether the same rows would give the metrics that were recorded.
func (r Rechecked) isRepeatable() bool {
	return r.Rule.Sample.IsNull() && r.Rule.Kind != rules.KindFreshness && r.Rule.Quarantine != rules.QuarantineDivert
}

// isSame reports whether a metric equals the one in the history, which keeps a limited number of digits. A sum of
// floats also depends on the order of the rows.
func isSame(before, now expect.Value) bool {
	a, b := before.Rat(), now.Rat()
	if a == nil || b == nil || (a.IsInt() && b.IsInt() && now.Type() != expect.TypeFloat) {
		return !now.IsNull() && measure.Order(before, now) == 0
	}
	gap := new(big.Rat).Sub(a, b)
	return gap.Abs(gap).Cmp(a.Mul(a.Abs(a), big.NewRat(1, 1e12))) <= 0
}
