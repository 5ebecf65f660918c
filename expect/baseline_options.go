package expect

import (
	"errors"

	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// BaselineOptions control how a rule uses its history. They apply to [Change], [Delta] and [Forecast].
// A zero field selects its default.
type BaselineOptions struct {
	// Runs selects the runs that may supply a baseline. The default is [RunsAll].
	Runs Runs `json:"runs,omitzero"`
	// Missing sets the outcome of a test that has no baseline. The default is [MissingUnknown].
	Missing Missing `json:"missing,omitzero"`
	// Zero sets the outcome of a [Change] whose baseline is 0. The default is [ZeroUnchanged].
	Zero Zero `json:"zero,omitzero"`
	// Signed makes a [Change] divide by the baseline itself. By default it divides by the absolute value
	// of the baseline. The two differ only if the baseline is negative.
	Signed bool `json:"signed,omitzero"`
	// Sensitivity sets the width of a [Forecast] band. The default is [SensitivityMedium].
	Sensitivity Sensitivity `json:"sensitivity,omitzero"`
	// Tolerance is a [Percent] by which a value may always differ from a [Forecast], however steady the metric is.
	// It is a share of the expected value, and cannot be a parameter. The default is 0.
	Tolerance Value `json:"tolerance,omitzero"`
}

// Runs says which runs may supply a baseline. Trial runs and rolled-back loads never do.
type Runs string

// The choices of runs.
const (
	RunsAll    Runs = "all"    // the latest run that measured a value; the default
	RunsPassed Runs = "passed" // only scheduled runs in which the rule passed
)

// Missing says what a test does when it has no baseline.
type Missing string

// The choices for a missing baseline.
const (
	MissingUnknown Missing = "unknown" // the outcome is unknown, so the rule passes with a note; the default
	MissingZero    Missing = "zero"    // the change counts as 0
	MissingFail    Missing = "fail"    // the test fails, even inside Not
)

// Zero says what a change does when its baseline is 0.
type Zero string

// The choices for a baseline of zero.
const (
	ZeroUnchanged Zero = "unchanged" // the change counts as 0, with a note; the default
	ZeroFail      Zero = "fail"      // the test fails, even inside Not, unless the value is 0 too
)

// Sensitivity sets the width of a [Forecast] band. A higher sensitivity gives a narrower band.
type Sensitivity string

// The sensitivities. The default is medium.
const (
	SensitivityLow    Sensitivity = "low"
	SensitivityMedium Sensitivity = "medium"
	SensitivityHigh   Sensitivity = "high"
)

// Validate returns an error for each option that is neither empty nor one of its constants.
func (o BaselineOptions) Validate() error {
	return errors.Join(
		nearest.OneOf(phrase.Word("baseline runs"), o.Runs, RunsAll, RunsPassed),
		nearest.OneOf(phrase.Word("baseline missing"), o.Missing, MissingUnknown, MissingZero, MissingFail),
		nearest.OneOf(phrase.Word("baseline zero"), o.Zero, ZeroUnchanged, ZeroFail),
		nearest.OneOf(phrase.Word("baseline sensitivity"), o.Sensitivity,
			SensitivityLow, SensitivityMedium, SensitivityHigh),
		o.checkTolerance(),
	)
}

func (o BaselineOptions) checkTolerance() error {
	t := o.Tolerance
	if t.IsNull() || t.isZero() || (t.typ == TypePercent && t.Rat().Sign() >= 0) {
		return nil
	}
	return phrase.Errorf("baseline tolerance must be a percent that is not negative, such as 10%%, not %s", t)
}
