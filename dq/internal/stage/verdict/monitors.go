package verdict

import (
	"cmp"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/status"
)

// Finding is the judgement on a monitor.
type Finding struct {
	Rule *kinds.Rule
	*Judgement
}

// Fold makes one finding of the failures that one fault causes. A monitor whose failure is explained by that of
// another then passes with a note, and the other says what it found.
func Fold(monitors []Finding) {
	failed := slices.DeleteFunc(slices.Clone(monitors), func(f Finding) bool { return !f.isUnusual() })
	slices.SortStableFunc(failed, func(a, b Finding) int {
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(number(b.Metrics["surprise"]), number(a.Metrics["surprise"])))
	})
	var kept []Finding
	for _, f := range failed {
		if i := slices.IndexFunc(kept, func(k Finding) bool { return k.explains(f) }); i >= 0 {
			kept[i].absorb(f)
		} else {
			kept = append(kept, f)
		}
	}
	const mostColumns = 3 // If more move at once, they most likely have one cause, such as a lost segment.
	ofColumns := slices.DeleteFunc(kept, func(f Finding) bool { return !f.isOfColumn() })
	if len(ofColumns) > mostColumns {
		for _, f := range ofColumns[1:] {
			ofColumns[0].absorb(f)
		}
	}
}

func (f Finding) isUnusual() bool { return f.Reason == reason.NotMet || f.Reason == reason.EmptyScope }

func (f Finding) isOfColumn() bool { return f.Rule.Info.Family == kinds.Drift }

// rank orders the monitors so that a cause comes before its effects.
func (f Finding) rank() int {
	return slices.Index([]kinds.Monitor{
		kinds.OfSchema, kinds.OfRepeats, kinds.OfVolume, kinds.OfFreshness, kinds.OfNulls, kinds.OfDrift,
	}, f.Rule.Monitor)
}

func (f Finding) explains(other Finding) bool {
	switch f.Rule.Monitor {
	case kinds.OfSchema:
		return other.isOfColumn() && slices.ContainsFunc(f.NoteCauses, func(c expect.Cause) bool {
			return c.Details["column"] == expect.ValueOf(other.Rule.Columns[0])
		})
	case kinds.OfRepeats:
		band := other.Forecast
		return other.Rule.Monitor == kinds.OfVolume && band != nil &&
			number(other.Metrics["value"]) > number(band.Upper)
	case kinds.OfVolume:
		return true
	case kinds.OfNulls:
		return other.isOfColumn() && other.Rule.Columns[0] == f.Rule.Columns[0]
	}
	return false
}

func (f Finding) absorb(other Finding) {
	measured := other.wording.Measured(other.Verdict) // A monitor has no groups.
	f.note(cause.New(reason.AlsoFound, cause.Details{"rule": other.Rule.Name, "measured": measured}))
	for _, c := range other.NoteCauses {
		if c.Reason == reason.AlsoFound {
			f.note(c)
		}
	}
	why := cause.New(reason.Explained, cause.Details{"rule": f.Rule.Name})
	other.decide(status.Passed, why)
	other.Score = nil
	other.note(why)
	other.Message = other.wording.Message(other.Verdict, measured).String()
}
