package dq

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// A batch decides about the suites that it checks for the same period. The history decides about all others that a name
// in DependsOn stands for: another series, another table of the same suite, or other hours.

// upstream is one suite and series that a name in DependsOn stands for.
type upstream struct {
	key       history.Key
	isEnabled bool
	isInBatch bool
	vouches   bool // its run in the batch checks what the suite below builds on
	isDecided bool // no other run of it concerns the suite below
}

func (p *prepared) span() past.Span { return past.Span{Start: p.work.Start, Length: p.work.Length} }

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
	if p.work.IsOnClosedDays() { // No data is due, so none is missing.
		return nil
	}
	return unchecked
}

// upstreamOf lists what a name stands for. If some have the series of p, it lists only those.
func (r *batchRun) upstreamOf(ctx context.Context, p *prepared, name string) (all []upstream, err error) {
	for _, i := range r.graph.byName[name] {
		u, span := upstream{key: r.graph.keys[i], isEnabled: !r.Suites[i].Disabled, isInBatch: true}, r.graph.spans[i]
		u.isDecided = p.history == nil || span.Equal(p.span())
		u.vouches = u.isDecided || !u.isEnabled || span.Vouches(p.span())
		all = append(all, u)
	}
	if p.history == nil && all == nil {
		return nil, p.suite.invalidSetting("depends_on",
			"it depends on %q, which is not in the batch, and there is no history to find its runs in", name)
	}
	recent, err := r.recentSuites(ctx, p)
	if err != nil && all == nil { // Otherwise an outage of the history would block suites that the batch can vouch for.
		return nil, err
	}
	for _, s := range recent {
		isSame := func(u upstream) bool { return u.key.Suite == s.Key.Suite && u.key.Series == s.Key.Series }
		isNamed := s.Key.Suite == name || strings.HasPrefix(s.Key.Suite, name+"(")
		if isNamed && s.Key.Suite != p.key.Suite && !slices.ContainsFunc(all, isSame) {
			all = append(all, upstream{key: s.Key, isEnabled: s.IsEnabled})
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
		answer.suites, answer.err = past.RecentSuites(ctx, p.history, p.deliveryTimeout, p.span())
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
	var missing history.Key
	isChecked := false
	for _, u := range all {
		hasRun := u.vouches
		if !u.isDecided {
			found, err := p.findUpstreamRun(ctx, u.key)
			if err != nil {
				return err
			}
			hasRun = hasRun || found
		}
		isChecked = isChecked || hasRun
		if !hasRun && u.isEnabled && (u.isInBatch || !batchHasSome) {
			missing = u.key
		}
	}
	if isChecked && missing.Suite == "" {
		return nil
	}
	name = cmp.Or(missing.Suite, name)
	const format = "it depends on %s, which has no run for this period"
	details := cause.Details{"suite": name}
	return cause.Errorf(reason.UpstreamUnchecked, details, format, display.Suite(name, missing.Series))
}

// findUpstreamRun returns an error if the history shows a suite as blocked in p's period.
func (p *prepared) findUpstreamRun(ctx context.Context, key history.Key) (found bool, err error) {
	reports := map[string]*Report{}
	wasStopped := func(run history.Run) bool {
		reports[run.ID], _ = FindReport(ctx, p.history, run.ID) // Without its report, a blocked run counts.
		return reports[run.ID] != nil && reports[run.ID].hasReason(reason.Stopped)
	}
	run, err := past.Upstream(ctx, p.history, p.deliveryTimeout, key, p.span(), wasStopped)
	if err != nil || run.Status != status.Blocked {
		return run.ID != "", err
	}
	name := display.Suite(run.Suite, run.Series)
	root, why := run.Key, heldUp(run.Key)
	if report := reports[run.ID]; report != nil && report.hasReason(reason.HeldUp) {
		root = report.root()
		why = phrase.Errorf("held up by %s, which was held up by %s", name, root.Suite)
	}
	details := detailsOf(root)
	details["other_batch"] = true // Its alert was sent before this suite ran, and so could not name it.
	return true, cause.Mark(cause.New(reason.HeldUp, details), why)
}

// detailsOf names the blocked suite at the root of a hold-up. past.RootOf reads them.
func detailsOf(root history.Key) cause.Details {
	return cause.Details{"suite": root.Suite, "series": root.Series, "period": root.Period}
}

func heldUp(root history.Key) error {
	name := display.Suite(root.Suite, root.Series)
	return cause.Errorf(reason.HeldUp, detailsOf(root), "held up by %s, which is blocked", name)
}

// root returns the suite that holds a run up. The run must be held up.
func (r *Report) root() history.Key {
	at := slices.IndexFunc(r.Results, func(result Result) bool { return result.Reason == reason.HeldUp })
	return past.RootOf(r.Results[at].Details)
}
