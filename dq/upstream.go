package dq

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/status"
)

// A batch decides about the suites that it checks for the same period. The history decides about all others that a name
// in DependsOn stands for: another series, another table of the same suite, or other hours.

// upstream is one suite and series that a name in DependsOn stands for.
type upstream struct {
	key       history.Key
	isInBatch bool
	isDecided bool // the batch has checked it for the whole period
	isRunning bool // it is in the batch, or it has checked the period before
}

// checkUpstream returns why the history does not allow a suite of the batch to be measured, or nil.
func (r *batchRun) checkUpstream(ctx context.Context, p *prepared) (unchecked error) {
	for _, name := range p.suite.DependsOn {
		all, err := r.upstreamOf(ctx, p, name)
		if err == nil {
			err = p.checkRunsOf(ctx, name, all)
		}
		if err != nil && cause.Of(err).Reason != reason.UpstreamUnchecked {
			return err
		}
		unchecked = cmp.Or(unchecked, err)
	}
	return unchecked
}

// upstreamOf lists what a name stands for. If some have the series of p, it lists only those.
func (r *batchRun) upstreamOf(ctx context.Context, p *prepared, name string) (all []upstream, err error) {
	for _, i := range r.graph.byName[name] {
		key := r.graph.keys[i]
		length, _ := period.Parse(key.Period)
		isShorter := length.Next(p.work.Start).Before(p.work.End())
		isDecided := !isShorter || r.Suites[i].Disabled || p.history == nil
		all = append(all, upstream{key: key, isInBatch: true, isDecided: isDecided, isRunning: true})
	}
	if p.history == nil && all == nil {
		const format = "it depends on %q, which is not in the batch, and there is no history to find its runs in"
		return nil, p.suite.invalid(mistakes{{Index: ofSuite, Field: "depends_on", Message: fmt.Sprintf(format, name)}})
	}
	recent, err := r.recentSuites(ctx, p)
	if err != nil && all == nil { // Otherwise an outage of the history would block suites that the batch can vouch for.
		return nil, err
	}
	for _, s := range recent {
		isSame := func(u upstream) bool { return u.key.Suite == s.Key.Suite && u.key.Series == s.Key.Series }
		isNamed := s.Key.Suite == name || strings.HasPrefix(s.Key.Suite, name+"(")
		if isNamed && s.Key.Suite != p.key.Suite && !slices.ContainsFunc(all, isSame) {
			all = append(all, upstream{key: s.Key, isRunning: s.IsRunning})
		}
	}
	isOtherSeries := func(u upstream) bool { return u.key.Series != p.key.Series }
	if same := slices.DeleteFunc(slices.Clone(all), isOtherSeries); len(same) > 0 {
		return same, nil
	}
	return all, nil
}

// recentSuites asks the history once for each period of the batch.
func (r *batchRun) recentSuites(ctx context.Context, p *prepared) ([]past.RecentSuite, error) {
	if p.history == nil {
		return nil, nil
	}
	span := [2]time.Time{p.work.Start.UTC(), p.work.End().UTC()}
	r.reading.Lock()
	defer r.reading.Unlock()
	answer, isKnown := r.recent[span]
	if !isKnown {
		answer.suites, answer.err = past.RecentSuites(ctx, p.history, p.deliveryTimeout, p.work.Start, p.work.End())
		r.recent[span] = answer
	}
	return answer.suites, answer.err
}

type recentSuites struct {
	suites []past.RecentSuite
	err    error
}

// checkRunsOf returns an error if one of the suites that a name stands for is blocked or unchecked in p's period.
func (p *prepared) checkRunsOf(ctx context.Context, name string, all []upstream) error {
	// If the batch has some of them, one that is missing has probably been removed.
	batchHasSome := slices.ContainsFunc(all, func(u upstream) bool { return u.isInBatch })
	var missing string
	isChecked := false
	for _, u := range all {
		hasRun := u.isDecided
		if !hasRun {
			var err error
			if hasRun, err = p.findUpstreamRun(ctx, u.key); err != nil {
				return err
			}
		}
		isChecked = isChecked || hasRun
		if !hasRun && u.isRunning && (u.isInBatch || !batchHasSome) {
			missing = u.key.Suite
		}
	}
	if isChecked && missing == "" {
		return nil
	}
	missing = cmp.Or(missing, name)
	const format = "it depends on %s, which has no run for this period"
	return cause.Errorf(reason.UpstreamUnchecked, cause.Details{"suite": missing}, format, missing)
}

// findUpstreamRun returns an error if the history shows a suite as blocked in p's period.
func (p *prepared) findUpstreamRun(ctx context.Context, key history.Key) (found bool, err error) {
	reports := map[string]*Report{}
	wasStopped := func(run history.Run) bool {
		reports[run.ID], _ = FindReport(ctx, p.history, run.ID) // Without its report, a blocked run counts.
		return reports[run.ID] != nil && reports[run.ID].hasReason(reason.Stopped)
	}
	run, err := p.past().Upstream(ctx, key, p.work.Start, p.work.End(), wasStopped)
	if err != nil || run.Status != status.Blocked {
		return run.ID != "", err
	}
	root := run.Key
	if report := reports[run.ID]; report != nil {
		root = report.rootOr(root)
	}
	return true, heldUp(root, true)
}

// heldUp names the blocked suite at the root. If that is in another batch, its alert could not name this suite.
func heldUp(root history.Key, isInOtherBatch bool) error {
	details := cause.Details{"suite": root.Suite, "series": root.Series, "period": root.Period}
	if isInOtherBatch {
		details["other_batch"] = true
	}
	return cause.Errorf(reason.HeldUp, details, "held up by %s, which is blocked", root.Suite)
}

// rootOr returns the suite that holds a run up, or the given one if none does.
func (r *Report) rootOr(own history.Key) history.Key {
	for _, result := range r.Results {
		if result.Reason == reason.HeldUp {
			return past.RootOf(result.Details)
		}
	}
	return own
}
