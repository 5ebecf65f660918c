package dq

import (
	"iter"
	"reflect"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/phrase"
)

// periods prepares each period of a range, in chunks that fit in memory. Unless the periods will be measured,
// their sources and SQL are not checked.
func periods(suite Suite, s settings, from, to When, willMeasure bool) iter.Seq2[[]*prepared, error] {
	const maxPeriods, maxRules = 1000, 100_000
	s.backfill = true
	return func(yield func([]*prepared, error) bool) {
		checker := suite.checker(s.limits)
		expanded, found := suite.expand(checker)
		first, last, err := span(suite, s, from, to)
		if len(found) == 0 {
			found.add(ofSuite, "", err)
		}
		var chunk []*prepared
		for start := first; len(found) == 0 && !start.After(last); {
			s.when = At(start)
			p := bind(suite, s, checker, expanded, &found)
			if p != nil && (willMeasure || p.work.HasPatterns()) { // A pattern needs the table's columns.
				p.checkSQL(&found)
			}
			if len(found) == 0 && willMeasure && start.Equal(first) {
				found.add(ofSuite, "", p.checkBackfill(last, expanded))
			}
			if len(found) > 0 {
				break
			}
			p.findWhetherRowsAreDue()
			start = p.work.End()
			p.work.Clock = p.work.End()
			chunk = append(chunk, p)
			if len(chunk) == maxPeriods || len(chunk)*len(expanded) >= maxRules || start.After(last) {
				if !yield(chunk, nil) {
					return
				}
				chunk = nil
			}
		}
		if len(found) > 0 {
			yield(nil, suite.invalid(found))
		}
	}
}

// span returns the starts of the first and the last period, both in the zone of the first.
func span(suite Suite, s settings, from, to When) (first, last time.Time, err error) {
	if s.load != nil {
		return first, last, phrase.Errorf("a load can be checked by only one run, not by a range of periods")
	}
	first, length, err := from.start(suite, s.clock())
	if err != nil {
		return first, last, err
	}
	last, err = to.startIn(first.Location(), length, s.clock())
	if err == nil && last.Before(first) {
		err = phrase.Errorf("the range ends at %s, before it starts at %s; swap them",
			last.Format(time.RFC3339), first.Format(time.RFC3339))
	}
	return first, last, err
}

var errSameInEveryPeriod = phrase.Errorf("nothing in it depends on the period, so a backfill would record the " +
	"current data for each past period; add a time_column, or a where with a time variable such as ${DATE}")

// checkBackfill refuses a backfill from p's period to the last if every period would measure the same thing.
// It allows the single period that a run would check now, or a later one, because today's data is right for those.
func (p *prepared) checkBackfill(last time.Time, expanded []expandedRule) error {
	if p.suite.Disabled {
		return cause.Mistakef("disabled", "the suite is disabled, so a backfill would measure nothing")
	}
	start, length := p.work.Start, p.work.Length
	onlyCurrent := start.Equal(last) && !last.Before(length.Previous(p.now()))
	if (p.suite.TimeColumn != "" && kinds.UsesFilter(p.work.Bound())) || onlyCurrent {
		return nil
	}
	if !p.variesWithPeriod(expanded) {
		return cause.InField("time_column", errSameInEveryPeriod)
	}
	return nil
}

// variesWithPeriod reports whether the suite, with only the given rules, has a time variable.
func (p *prepared) variesWithPeriod(expanded []expandedRule) bool {
	// A parameter may contain a time variable, or replace one, so the parameters must be filled in first.
	// Every time variable that can vary between periods has a different value in one of these periods.
	var own kinds.Questions
	for n := range 5 {
		s := p.settings
		s.when = At(p.work.Length.Add(p.work.Start.AddDate(-n, -n, -n).Add(-time.Duration(n*n)*time.Hour), -n))
		var found mistakes
		other := bind(p.suite, s, p.work.Checker, expanded, &found)
		if len(found) == 0 {
			other.checkSQL(&found)
		}
		if len(found) > 0 {
			return true
		}
		if n == 0 {
			own = other.questions()
		} else if !reflect.DeepEqual(own, other.questions()) {
			return true
		}
	}
	return false
}

// findWhetherRowsAreDue keeps a closed day from excusing a whole table that is empty.
func (p *prepared) findWhetherRowsAreDue() {
	p.work.SpansPeriods = p.work.IsOnClosedDays() && !p.hasOnlyItsPeriod()
}

// hasOnlyItsPeriod reports whether the suite's rows are those of one period. Go values are taken to be.
func (p *prepared) hasOnlyItsPeriod() bool {
	return p.suite.TimeColumn != "" || p.policy().IsStaged || p.work.Session.Own().Handle == nil ||
		p.variesWithPeriod(nil)
}

func (p *prepared) questions() kinds.Questions {
	return p.work.Questions(p.work.Bound(), p.work.Session.Setup)
}
