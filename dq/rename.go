package dq

import (
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/history"
)

func (s Suite) checkFormerNames() error {
	switch {
	case len(s.Formerly) > 0 && s.Name == "" && !s.Matching.isZero():
		return cause.Mistakef("formerly", "each matching table has a history of its own, so formerly needs a name")
	case slices.Contains(s.Formerly, s.name()):
		return cause.Mistakef("formerly", "%q is the suite's current name; remove it from formerly", s.name())
	}
	return kinds.CheckNames("formerly", s.Formerly)
}

// checkFormerNames refuses a former name that another suite of the batch still has, because it would lose its runs and
// its alerts.
func (g graph) checkFormerNames(i int) error {
	var found mistakes
	s := g.suites[i]
	for _, former := range s.Formerly {
		hasName := func(other int) bool { return g.suites[other].name() == former }
		if former != s.name() && slices.ContainsFunc(g.byName[former], hasName) {
			const format = "another suite is still named %q; remove that suite, or remove the name from formerly"
			found.add(ofSuite, "", cause.Mistakef("formerly", format, former))
		}
	}
	return s.invalid(found)
}

// renamesOfSuite returns the renames that a suite declares for itself. name is that of its history.
func renamesOfSuite(suite Suite, name string) (renames []history.Rename) {
	for _, former := range suite.Formerly {
		if former != name {
			renames = append(renames, history.Rename{Suite: name, Former: former})
		}
	}
	return renames
}

// renames returns those of the suite first, because those of its rules use its current name.
func (p *prepared) renames() []history.Rename {
	renames := renamesOfSuite(p.suite, p.key.Suite)
	for _, rule := range p.work.Rules {
		for _, former := range rule.Formerly {
			renames = append(renames, history.Rename{Suite: p.key.Suite, Rule: rule.Name, Former: former})
		}
	}
	return renames
}
