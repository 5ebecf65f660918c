package sqlstore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/status"
)

// Totals implements [history.QueryStore]. Call [history.Totals] instead.
func (s *Store) Totals(ctx context.Context, f history.Filter, by []history.Grouping) ([]history.Total, error) {
	var sums *sums
	err := s.transact(ctx, reading, func(t tx) error {
		sums = newSums(by)
		for _, p := range partsOf(f, by) {
			if err := t.countResults(p, selectedRuns(f, false), sums); err != nil {
				return err
			}
			if err := t.countAlerts(p, selectedRuns(f, true), sums); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, failed("counting results", err)
	}
	return sums.totals, nil
}

// part is some of the results that totals count. It is either whole runs, which their summaries stand for, or
// single results.
type part struct {
	selection
	isWhole bool
	keys    []string // an expression for each grouping
}

// partsOf divides the work so that results are read only where the summaries cannot answer.
func partsOf(f history.Filter, by []history.Grouping) (parts []part) {
	has := func(g history.Grouping) bool { return slices.Contains(by, g) }
	single := selection{joins: []string{withResults}}.with(selectedResults(f))
	if !looksAtRules(f) && !has(history.ByDimension) && !has(history.ByColumn) && !has(history.ByRule) {
		whole := selectedSuites(f)
		whole.and("s.effect IS NOT NULL")
		var own []string
		if f.Owner != "" || has(history.ByOwner) {
			own = append(own, "s.has_owners")
		}
		if f.Tag != "" || has(history.ByTag) {
			own = append(own, "s.has_tags")
		}
		if len(own) == 0 {
			return []part{newPart(whole, true, by, false)}
		}
		hasOwn := "(" + strings.Join(own, " OR ") + ")"
		whole.and("NOT " + hasOwn)
		single.and(hasOwn)
		parts = append(parts, newPart(whole, true, by, false))
	}
	parts = append(parts, newPart(single, false, by, false))
	if has(history.ByTag) {
		parts = append(parts, newPart(single, false, by, true))
	}
	return parts
}

// newPart adds the groupings to a selection. A tag is one of the suite's, unless ofRuleTags is true.
func newPart(s selection, isWhole bool, by []history.Grouping, ofRuleTags bool) part {
	p := part{selection: s, isWhole: isWhole}
	add := func(key string, joins ...string) {
		p.keys = append(p.keys, key)
		p.join(joins...)
	}
	for _, g := range by {
		switch {
		case g == history.ByDay:
			add("s.day_number")
		case g == history.BySuite:
			add("s.suite")
		case g == history.ByTable:
			add("r.checked_table", withRuns)
		case g == history.ByOwner && isWhole:
			add("s.owner")
		case g == history.ByOwner:
			add(ownerOfRule, withOwners)
		case g == history.ByTag && ofRuleTags:
			add("g.label", withRuleTags)
		case g == history.ByTag:
			add("t.tag", withSuiteTags)
		case g == history.ByDimension:
			add("x.dimension")
		case g == history.ByColumn:
			add("c.label", withColumns)
		case g == history.ByRule:
			add(currentRule, withRenamed)
		}
	}
	return p
}

func list(items ...[]string) string { return strings.Join(slices.Concat(items...), ", ") }

// countResults adds the results and the runs of a part.
func (t tx) countResults(p part, runs selection, sums *sums) error {
	s := runs.with(p.selection)
	if !p.isWhole && slices.Contains(sums.by, history.ByRule) {
		return t.countSingleResults(s, p.keys, sums)
	}
	keys, from := p.keys, s.from(summaries)
	if !p.isWhole {
		keys, from = t.engine.summarizedByKeys(p.keys, from)
	}
	var effect status.Effect
	var n int
	var c history.Counts
	keys = append(slices.Clip(keys), "s.effect")
	const totals = "COUNT(*), SUM(s.passed), SUM(s.warned), SUM(s.failed), SUM(s.no_data), SUM(s.errors), SUM(s.disabled)"
	query := "SELECT " + list(keys) + ", " + totals + from + " GROUP BY " + list(keys)
	return t.each(query, s.args, slices.Concat(sums.key(), []any{&effect, &n}, countsOf(&c)), func() {
		total := sums.current()
		total.Runs.Add(effect.Status(), n)
		total.Rules.Passed += c.Passed
		total.Rules.Warned += c.Warned
		total.Rules.Failed += c.Failed
		total.Rules.NoData += c.NoData
		total.Rules.Errors += c.Errors
		total.Rules.Disabled += c.Disabled
	})
}

// summarizedByKeys returns a FROM clause that is like the summaries, but has a row for each run and key.
func (e *engine) summarizedByKeys(keys []string, from string) (aliases []string, summarized string) {
	literal := func(word string) string { return fmt.Sprintf(e.bytesLiteral, word) }
	var columns, known []string
	for i, key := range keys {
		aliases = append(aliases, fmt.Sprintf("s.key%d", i))
		columns = append(columns, fmt.Sprintf("%s AS key%d", key, i))
	}
	for _, s := range []string{status.Passed, status.Warned, status.Failed, status.NoData, status.Disabled} {
		known = append(known, literal(s))
		columns = append(columns, fmt.Sprintf("COUNT(CASE WHEN x.status = %s THEN 1 END) AS %s", literal(s), s))
	}
	const effect = "MAX(CASE WHEN x.status = %s THEN %d WHEN x.status = %s THEN %d " +
		"WHEN x.status = %s OR x.strength = %s THEN %d ELSE %d END) AS effect"
	columns = append(columns,
		"COUNT(CASE WHEN x.status NOT IN ("+list(known)+") THEN 1 END) AS errors",
		fmt.Sprintf(effect, literal(status.Passed), status.Passes, literal(status.Disabled), status.NoEffect,
			literal(status.Warned), literal(status.Weak), status.Warns, status.Blocks))
	return aliases, " FROM (SELECT " + list(columns) + from + " GROUP BY " + list([]string{"s.run"}, keys) + ") s"
}

// countSingleResults is for groups in which each run has one result, because they are divided by rule.
func (t tx) countSingleResults(s selection, keys []string, sums *sums) error {
	var verdict, strength string
	var n int
	grouped := list(keys, []string{"x.status", "x.strength"})
	query := "SELECT " + grouped + ", COUNT(*)" + s.from(summaries) + " GROUP BY " + grouped
	return t.each(query, s.args, append(sums.key(), &verdict, &strength, &n), func() {
		total := sums.current()
		total.Rules.Add(verdict, n)
		total.Runs.Add(status.EffectOf(verdict, strength).Status(), n)
	})
}

func (t tx) countAlerts(p part, runs selection, sums *sums) error {
	s := runs.with(p.selection)
	s.join(" JOIN assay_alerts a ON a.run = s.run")
	if !p.isWhole {
		s.and("a.ordinal = x.ordinal")
	}
	query := "SELECT " + list(p.keys, []string{"COUNT(*)"}) + s.from(summaries)
	if len(p.keys) > 0 {
		query += " GROUP BY " + list(p.keys)
	}
	var n int
	return t.each(query, s.args, append(sums.key(), &n), func() {
		if n > 0 {
			sums.current().Alerts += n
		}
	})
}

// sums collects the rows of the queries into totals.
type sums struct {
	by     []history.Grouping
	totals []history.Total
	places map[history.Group]int

	group history.Group // of the row that was scanned last
	day   int64
}

func newSums(by []history.Grouping) *sums { return &sums{by: by, places: map[history.Group]int{}} }

// key returns where to scan the keys of a row.
func (s *sums) key() (into []any) {
	for _, g := range s.by {
		if g == history.ByDay {
			into = append(into, &s.day)
		} else {
			into = append(into, s.group.Field(g))
		}
	}
	return into
}

// current returns the total of the row that was scanned last.
func (s *sums) current() *history.Total {
	if slices.Contains(s.by, history.ByDay) {
		s.group.Day = dayText(s.day)
	}
	place, known := s.places[s.group]
	if !known {
		place = len(s.totals)
		s.places[s.group] = place
		s.totals = append(s.totals, history.Total{Group: s.group})
	}
	return &s.totals[place]
}
