// Package dqtest checks data in unit tests, and tests the suites themselves.
//
// [Load] puts structs and CSV files into embedded SQLite, where every kind of rule runs.
// [RequirePass] and [RequireFail] run a suite on any source and stop the test if the outcome is
// another. [Damage] shows which of the usual faults a suite would miss.
package dqtest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/nearest"
)

// shownRows is as many of a rule's failing rows as a report prints.
const shownRows = 5

// RequirePass runs a suite and stops the test unless every rule passes, weak ones too, without a warning.
func RequirePass(t testing.TB, source dq.Source, suite dq.Suite, options ...dq.Option) *dq.Report {
	t.Helper()
	return require(t, source, suite, nil, options)
}

// RequireFail runs a suite and stops the test unless exactly the rules with the given IDs fail, warn
// or have no data. A rule that could not be measured, or that has no data because the suite's whole
// scope is empty, has found nothing, so it always stops the test.
func RequireFail(t testing.TB, source dq.Source, suite dq.Suite, ids []string, options ...dq.Option) *dq.Report {
	t.Helper()
	if len(ids) == 0 {
		t.Fatal("RequireFail was given no rule; name one, or use RequirePass")
	}
	return require(t, source, suite, ids, options)
}

func require(t testing.TB, source dq.Source, suite dq.Suite, failing []string, options []dq.Option) *dq.Report {
	t.Helper()
	runner := dq.NewRunner(source, dq.WithFailingRows(dq.RowOptions{Limit: shownRows}))
	report, err := runner.Run(t.Context(), suite, options...)
	if report == nil {
		t.Fatal(err)
		return nil
	}
	surprises := surprises(report, failing)
	if len(surprises) == 0 && err != nil && !errors.Is(err, dq.ErrBlocked) {
		surprises = append(surprises, err.Error())
	}
	if len(surprises) > 0 {
		t.Fatal(strings.Join(surprises, "\n") + "\n" + report.String())
	}
	return report
}

// surprises lists how a report differs from one in which just the given rules fail.
func surprises(report *dq.Report, failing []string) (found []string) {
	var ids []string
	for _, r := range report.Results {
		ids = append(ids, r.ID)
		switch wanted := slices.Contains(failing, r.ID); {
		case r.Status == dq.StatusError:
			found = append(found, r.ID+" could not be measured")
		case r.Reason == reason.EmptyScope:
			found = append(found, r.ID+" had no rows to check; if the suite checks a period, choose it with dq.On")
		case wanted && !fired(r):
			found = append(found, r.ID+" should fail")
		case !wanted && fired(r):
			found = append(found, r.ID+" should pass")
		}
	}
	for _, id := range failing {
		if !slices.Contains(ids, id) {
			found = append(found, "the suite has no rule "+id+"; "+nearest.Hint(id, ids))
		}
	}
	return found
}

func fired(r dq.Result) bool { return r.Status != dq.StatusPassed && r.Status != dq.StatusDisabled }
