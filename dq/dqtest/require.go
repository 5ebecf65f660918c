// Package dqtest checks data in unit tests, and tests the suites themselves.
//
// A [Fixture] is a set of test tables. [Load] creates one from structs and CSV files, in embedded
// SQLite, where every kind of rule can run.
//
// [RequirePass] and [RequireFail] run a suite on any source, and stop the test if the outcome is not
// the expected one. [Damage] corrupts a fixture, or a table in your own database, in common ways, and shows
// which ones a suite would miss.
//
// [RequireRows] and [RequireQuery] compare the output of a transform with the rows that you expect.
//
// [Clock] fixes the time of a run, [History] supplies earlier values for baselines, and a [Recorder]
// records notifications.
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

// shownRows is how many of a rule's failing rows a report prints.
const shownRows = 5

// RequirePass runs a suite and stops the test unless every rule, including weak rules, passes without a warning.
func RequirePass(t testing.TB, source dq.Source, suite dq.Suite, options ...dq.Option) *dq.Report {
	t.Helper()
	return require(t, source, suite, nil, options)
}

// RequireFail runs a suite and stops the test unless exactly the rules with the given IDs fail, warn
// or have no data. It always stops the test if a rule could not be measured, or has no data because
// the suite has no rows to check, since such a rule has not detected anything.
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
	mismatches := mismatches(report, failing)
	if len(mismatches) == 0 && err != nil && !errors.Is(err, dq.ErrBlocked) {
		mismatches = append(mismatches, err.Error())
	}
	if len(mismatches) > 0 {
		mismatches = append(mismatches, tagHints(source, report)...)
		t.Fatal(strings.Join(mismatches, "\n") + "\n" + report.String())
	}
	return report
}

// mismatches lists how a report differs from one in which only the given rules fail.
func mismatches(report *dq.Report, failing []string) (found []string) {
	if report.Status == dq.StatusDisabled {
		return []string{"the suite is disabled, so nothing was checked"}
	}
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
			found = append(found, "the suite has no rule "+id+"; "+nearest.Hint(id, ids).String())
		}
	}
	return found
}

func fired(r dq.Result) bool { return r.Status != dq.StatusPassed && r.Status != dq.StatusDisabled }
