package dq

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/status"
)

func (s Suite) checkDependencies() error {
	if slices.Contains(s.DependsOn, s.name()) {
		return cause.Mistakef("depends_on", "the suite depends on itself; remove %q from depends_on", s.name())
	}
	return kinds.CheckNames("depends_on", s.DependsOn)
}

// graph is the dependencies among the suites of a batch, by their positions.
type graph struct {
	suites          []Suite
	byName          map[string][]int
	needs, neededBy [][]int
	outside         [][]string // the names that no suite of the batch has
}

func newGraph(suites []Suite) graph {
	n := len(suites)
	g := graph{suites, map[string][]int{}, make([][]int, n), make([][]int, n), make([][]string, n)}
	for i, s := range suites {
		g.byName[s.name()] = append(g.byName[s.name()], i)
		if family, isMember := strings.CutSuffix(s.Name, "("+s.Table+")"); isMember {
			g.byName[family] = append(g.byName[family], i)
		}
	}
	for i, s := range suites {
		for _, name := range s.DependsOn {
			if g.byName[name] == nil {
				g.outside[i] = append(g.outside[i], name)
			}
			g.needs[i] = lists.Distinct(g.needs[i], g.named(name, s.Series))
		}
		for _, upstream := range g.needs[i] {
			g.neededBy[upstream] = append(g.neededBy[upstream], i)
		}
	}
	return g
}

// named returns the suites with a name. If some have the given series, it returns only those.
func (g graph) named(name, series string) []int {
	same := slices.DeleteFunc(slices.Clone(g.byName[name]), func(i int) bool { return g.suites[i].Series != series })
	if len(same) > 0 {
		return same
	}
	return g.byName[name]
}

// sharesHistory reports whether another suite of the batch may record its runs under the same key.
func (g graph) sharesHistory(i int) bool {
	own := g.suites[i]
	return slices.ContainsFunc(g.byName[own.name()], func(other int) bool {
		return other != i && g.suites[other].Series == own.Series
	})
}

// below returns the suites that depend on one, directly or not, nearest first.
func (g graph) below(i int) (found []int) {
	if len(g.neededBy[i]) == 0 {
		return nil
	}
	seen := map[int]bool{}
	for queue := []int{i}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.neededBy[queue[0]] {
			if !seen[next] {
				seen[next] = true
				found = append(found, next)
				queue = append(queue, next)
			}
		}
	}
	return found
}

func (g graph) namesBelow(i int) []string {
	enabled := slices.DeleteFunc(g.below(i), func(j int) bool { return g.suites[j].Disabled })
	return lists.Distinct(lists.Map(enabled, func(j int) string { return g.suites[j].name() }))
}

// breakCycles returns a mistake for each suite that is part of a cycle, and removes what those depend on.
func (g graph) breakCycles() map[int]error {
	errs := map[int]error{}
	for i, s := range g.suites {
		below := g.below(i)
		if at := slices.IndexFunc(g.needs[i], func(j int) bool { return slices.Contains(below, j) }); at >= 0 {
			const format = "it depends on %q, which in turn depends on it, so neither can run first; remove one"
			var found mistakes
			found.add(ofSuite, "", cause.Mistakef("depends_on", format, g.suites[g.needs[i][at]].name()))
			errs[i] = s.invalid(found)
		}
	}
	for i := range errs {
		for _, upstream := range g.needs[i] {
			g.neededBy[upstream] = slices.DeleteFunc(g.neededBy[upstream], func(j int) bool { return j == i })
		}
		g.needs[i] = nil
	}
	return errs
}

// order finds the suites whose dependencies have finished.
type order struct {
	graph      graph
	unfinished []int // how many of each suite's dependencies
	ready      []int
}

func (g graph) newOrder() *order {
	o := &order{graph: g, unfinished: lists.Map(g.needs, func(needs []int) int { return len(needs) })}
	for i, n := range o.unfinished {
		if n == 0 {
			o.ready = append(o.ready, i)
		}
	}
	return o
}

func (o *order) takeReady() []int {
	ready := o.ready
	o.ready = nil
	return ready
}

func (o *order) finish(i int) {
	for _, next := range o.graph.neededBy[i] {
		o.unfinished[next]--
		if o.unfinished[next] == 0 {
			o.ready = append(o.ready, next)
		}
	}
}

func heldUp(by string) error {
	return cause.Errorf(reason.HeldUp, cause.Details{"suite": by}, "held up by %s, which is blocked", by)
}

// checkOutsideBatch looks in the history for the suites that p depends on, and that its batch does not have.
func (p *prepared) checkOutsideBatch(ctx context.Context, names []string) error {
	var unchecked error
	for _, name := range names {
		if p.history == nil {
			const format = "it depends on %q, which is not in the batch, and there is no history to find its runs in"
			return p.suite.invalid(mistakes{{Index: ofSuite, Field: "depends_on", Message: fmt.Sprintf(format, name)}})
		}
		isChecked, err := p.checkUpstream(ctx, name)
		if err != nil {
			return err
		}
		if !isChecked {
			unchecked = cause.Errorf(reason.UpstreamUnchecked, cause.Details{"suite": name},
				"it depends on %s, which is not in the batch and has no run for this period", name)
		}
	}
	return unchecked
}

// checkOtherPeriods looks in the history for the suites of the batch whose runs in it may be of another span of time.
func (p *prepared) checkOtherPeriods(ctx context.Context, upstream []Suite) error {
	for _, s := range upstream {
		if p.history != nil && cmp.Or(s.Period, "1d") != p.key.Period {
			if _, err := p.checkUpstream(ctx, s.name()); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkUpstream returns an error if the history shows a suite as blocked in p's period.
func (p *prepared) checkUpstream(ctx context.Context, name string) (isChecked bool, err error) {
	wasStopped := func(run history.Run) bool {
		report, err := FindReport(ctx, p.history, run.ID)
		return err == nil && report.hasReason(reason.Stopped)
	}
	run, err := p.past().Upstream(ctx, name, p.work.Start, p.work.End(), wasStopped)
	switch {
	case err != nil:
		return false, err
	case run.Status == status.Blocked && run.Backfill:
		details := cause.Details{"suite": name, "backfill": true}
		return true, cause.Errorf(reason.HeldUp, details, "held up by %s, which a backfill found to be blocked", name)
	case run.Status == status.Blocked:
		return true, heldUp(name)
	}
	return run.ID != "", nil
}
