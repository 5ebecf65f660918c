package dq

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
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
	keys            []history.Key // with the parameters filled in
	spans           []past.Span   // zero if the period is not known
	byName          map[string][]int
	needs, neededBy [][]int
}

func newGraph(suites []Suite, run settings) graph {
	n := len(suites)
	keys := lists.Map(suites, func(s Suite) history.Key {
		_, key, _ := bindSuite(s, run, s.checker(run.limits)) // Its run reports any mistake.
		return key
	})
	spans := lists.Map(suites, func(s Suite) past.Span {
		start, length, _ := run.when.start(s, run.clock())
		return past.Span{Start: start, Length: length}
	})
	g := graph{suites, keys, spans, map[string][]int{}, make([][]int, n), make([][]int, n)}
	for i, s := range suites {
		g.byName[s.name()] = append(g.byName[s.name()], i)
		if family, isMember := strings.CutSuffix(s.Name, "("+s.Table+")"); isMember {
			g.byName[family] = append(g.byName[family], i)
		}
	}
	current := maps.Clone(g.byName)
	for i, s := range suites {
		for _, former := range s.Formerly {
			if current[former] == nil {
				g.byName[former] = append(g.byName[former], i)
			}
		}
	}
	for i, s := range suites {
		for _, name := range s.DependsOn {
			g.needs[i] = lists.Distinct(g.needs[i], g.named(name, keys[i].Series))
		}
		if run.history != nil { // It decides in place of a run that checks some other time.
			g.needs[i] = slices.DeleteFunc(g.needs[i], func(upstream int) bool { return g.areApart(upstream, i) })
		}
		for _, upstream := range g.needs[i] {
			g.neededBy[upstream] = append(g.neededBy[upstream], i)
		}
	}
	return g
}

func (g graph) areApart(upstream, below int) bool {
	a, b := g.spans[upstream], g.spans[below]
	return !a.Start.IsZero() && !b.Start.IsZero() && !a.Concerns(b)
}

// named returns the suites with a name. If some have the given series, it returns only those.
func (g graph) named(name, series string) []int {
	same := slices.DeleteFunc(slices.Clone(g.byName[name]), func(i int) bool { return g.keys[i].Series != series })
	if len(same) > 0 {
		return same
	}
	return g.byName[name]
}

// sharesHistory reports whether another suite of the batch records its runs under the same key.
func (g graph) sharesHistory(i int) bool {
	own := g.keys[i]
	return slices.ContainsFunc(g.byName[own.Suite], func(other int) bool { return other != i && g.keys[other] == own })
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
