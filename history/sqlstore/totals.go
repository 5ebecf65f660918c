package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/status"
)

// Totals implements [history.QueryStore]. Call [history.Totals] instead.
//
// It sends one statement, which sees one snapshot without a transaction.
func (s *Store) Totals(ctx context.Context, f history.Filter, by []history.Grouping) ([]history.Total, error) {
	var queries []string
	var args []any
	isByRule := slices.Contains(by, history.ByRule)
	for _, p := range partsOf(f, by) {
		results, alerts := selectedRuns(f, false).with(p.selection), selectedRuns(f, true).with(p.selection)
		// An alert repeats the day of its run, so that the alerts of other days are not read.
		alerts = alerts.with(only(ofDays("a", f)...))
		queries = append(queries, s.engine.countResults(p, results, isByRule), countAlerts(p, alerts))
		args = slices.Concat(args, results.args, alerts.args)
	}
	var totals []history.Total
	err := s.readOnce(ctx, func(t tx) (version int, err error) {
		totals, version, err = t.readTotals(queries, args, by)
		return version, err
	})
	if err != nil {
		return nil, failed("counting results", err)
	}
	return totals, nil
}

// Each query of Totals returns the keys, an effect, the runs with that effect, the countColumns, and the alerts.
const noCounts = "0, 0, 0, 0, 0, 0, 0"

// readTotals adds up the rows of the queries. It reads the version of the tables too, in the only row without counts.
func (t tx) readTotals(queries []string, args []any, by []history.Grouping) (
	totals []history.Total, version int, err error,
) {
	const versionEffect = -1
	ofVersion := fmt.Sprintf("SELECT %s%d, %s, version FROM assay_schema",
		strings.Repeat("NULL, ", len(by)), versionEffect, noCounts)
	var effect status.Effect
	var runs, last int
	var c history.Counts
	keys := make([]sql.NullString, len(by))
	var into []any
	for i := range keys {
		into = append(into, &keys[i])
	}
	into = slices.Concat(into, []any{&effect, &runs}, countsOf(&c), []any{&last})
	places := map[history.Group]int{}
	err = t.each(strings.Join(append(queries, ofVersion), " UNION ALL "), args, into, func() {
		if effect == versionEffect {
			version = last
		}
		if effect == versionEffect || runs+last == 0 {
			return
		}
		group := groupOf(by, keys)
		if _, known := places[group]; !known {
			places[group] = len(totals)
			totals = append(totals, history.Total{Group: group})
		}
		total := &totals[places[group]]
		total.Runs.Add(effect.Status(), runs)
		total.Rules = total.Rules.Plus(c)
		total.Alerts += last
	})
	return totals, version, err
}

func groupOf(by []history.Grouping, keys []sql.NullString) (g history.Group) {
	for i, grouping := range by {
		*g.Field(grouping) = keys[i].String
	}
	if number, err := strconv.ParseInt(g.Day, 10, 64); err == nil {
		g.Day = dayText(number)
	}
	return g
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
	if has(history.ByTag) {
		parts = append(parts, newPart(single.with(only("s.has_tags")), false, by, true))
	}
	if looksAtRules(f) || has(history.ByDimension) || has(history.ByColumn) || has(history.ByRule) {
		return append(parts, newPart(single, false, by, false))
	}
	whole := selectedSuites(f).with(only("s.effect IS NOT NULL"))
	var own []string
	if f.Owner != "" || has(history.ByOwner) {
		own = append(own, "s.has_owners")
	}
	if f.Tag != "" {
		own = append(own, "s.has_tags")
	}
	if len(own) > 0 {
		hasOwn := "(" + strings.Join(own, " OR ") + ")"
		whole = whole.with(only("NOT " + hasOwn))
		parts = append(parts, newPart(single.with(only(hasOwn)), false, by, false))
	}
	return append(parts, newPart(whole, true, by, false))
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

// countResults returns the query for the results and the runs of a part.
func (e *engine) countResults(p part, s selection, isByRule bool) string {
	const ofSummaries = "COUNT(*), SUM(s.passed), SUM(s.warned), SUM(s.failed), SUM(s.no_data), SUM(s.errors), " +
		"SUM(s.disabled), 0"
	keys, from := p.keys, s.from(summaries)
	if p.isWhole {
		grouped := list(keys, []string{"s.effect"})
		return "SELECT " + grouped + ", " + ofSummaries + from + " GROUP BY " + grouped
	}
	var aliases, aliased []string
	for i, key := range keys {
		aliases = append(aliases, fmt.Sprintf("key%d", i))
		aliased = append(aliased, key+" AS "+aliases[i])
	}
	if isByRule { // Each run has only one result in a group, so results need not be gathered by run first.
		inner := "SELECT " + list(aliased, []string{"x.status, x.strength, COUNT(*) AS n"}) + from +
			" GROUP BY " + list(keys, []string{"x.status, x.strength"})
		columns := list(aliases, []string{e.effect(), "n"}, e.counts("CASE WHEN %[1]s THEN n ELSE 0 END"))
		return "SELECT " + columns + ", 0 FROM (" + inner + ") x"
	}
	counts := e.counts("COUNT(CASE WHEN %s THEN 1 END) AS %s")
	likeSummaries := list(aliased, []string{"MAX(" + e.effect() + ") AS effect"}, counts)
	inner := "SELECT " + likeSummaries + from + " GROUP BY " + list([]string{"s.run"}, keys)
	grouped := list(aliases, []string{"s.effect"})
	return "SELECT " + grouped + ", " + ofSummaries + " FROM (" + inner + ") s GROUP BY " + grouped
}

func (e *engine) literal(word string) string { return fmt.Sprintf(e.bytesLiteral, word) }

// effect returns the SQL for status.EffectOf a result x.
func (e *engine) effect() string {
	const format = "CASE WHEN x.status = %s THEN %d WHEN x.status = %s THEN %d " +
		"WHEN x.status = %s OR x.strength = %s THEN %d ELSE %d END"
	return fmt.Sprintf(format, e.literal(status.Passed), status.Passes, e.literal(status.Disabled), status.NoEffect,
		e.literal(status.Warned), e.literal(status.Weak), status.Warns, status.Blocks)
}

// counts fills in a format for each of the countColumns, with the condition on a result x and the column's name.
func (e *engine) counts(format string) (columns []string) {
	known := lists.Map([]string{status.Passed, status.Warned, status.Failed, status.NoData, status.Disabled}, e.literal)
	for name := range strings.SplitSeq(countColumns, ", ") {
		condition := "x.status = " + e.literal(name)
		if name == "errors" {
			condition = "x.status NOT IN (" + list(known) + ")"
		}
		columns = append(columns, fmt.Sprintf(format, condition, name))
	}
	return columns
}

func countAlerts(p part, s selection) string {
	s.join(" JOIN assay_alerts a ON a.run = s.run")
	if !p.isWhole {
		s.and("a.ordinal = x.ordinal")
	}
	query := "SELECT " + list(p.keys, []string{"0", noCounts, "COUNT(*)"}) + s.from(summaries)
	if len(p.keys) == 0 {
		return query
	}
	return query + " GROUP BY " + list(p.keys)
}
