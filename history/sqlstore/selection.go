package sqlstore

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
)

// Lists, totals and views start from the summaries s, and join what else they need.
const (
	withRuns    = " JOIN assay_runs r ON r.seq = s.run"
	withResults = " JOIN assay_results x ON x.run = s.run"
	withRenamed = " LEFT JOIN assay_renamed m ON m.run = x.run AND m.ordinal = x.ordinal"
	withOwners  = " LEFT JOIN assay_labels o ON o.definition_digest = x.definition_digest AND o.kind = " + ownerLabel
	withColumns = " JOIN assay_labels c ON c.definition_digest = x.definition_digest AND c.kind = " + columnLabel
	// The next two give each tag once, even if a suite repeats it or shares it with a rule.
	withSuiteTags = " JOIN assay_tags t ON t.run = s.run AND LENGTH(t.tag) > 0 AND (NOT s.repeats_tags OR " +
		"NOT EXISTS (SELECT 1 FROM assay_tags e WHERE e.run = t.run AND e.ordinal < t.ordinal AND e.tag = t.tag))"
	withRuleTags = " JOIN assay_labels g ON g.definition_digest = x.definition_digest AND g.kind = " + tagLabel +
		" AND NOT EXISTS (SELECT 1 FROM assay_tags e WHERE e.run = x.run AND e.tag = g.label)"

	currentRule = "COALESCE(m.rule_id, x.rule_id)"
	ownerOfRule = "COALESCE(o.label, s.owner)"

	suiteHasTag  = "EXISTS (SELECT 1 FROM assay_tags e WHERE e.run = s.run AND e.tag = ?)"
	ruleHasLabel = "EXISTS (SELECT 1 FROM assay_labels e " +
		"WHERE e.definition_digest = x.definition_digest AND e.label = ? AND e.kind = %s)"

	// laterRuns selects the runs that replace s in its period.
	laterRuns = "SELECT 1 FROM assay_summaries l WHERE l.key_id = s.key_id AND l.business_time = s.business_time " +
		"AND l.counted AND (l.started > s.started OR (l.started = s.started AND l.run > s.run))"
)

// selection is the joins and the conditions of a query.
type selection struct {
	filter
	joins []string
}

// only returns a selection of conditions that have no arguments.
func only(conditions ...string) selection { return selection{filter: filter{conditions: conditions}} }

// join adds those of the joins that it does not have yet.
func (s *selection) join(joins ...string) { s.joins = lists.Distinct(s.joins, joins) }

// from returns the FROM and WHERE clauses.
func (s selection) from(table string) string {
	return " FROM " + table + strings.Join(s.joins, "") + s.where()
}

// with returns a selection that has the joins and the conditions of both.
func (s selection) with(other selection) selection {
	both := filter{slices.Concat(s.conditions, other.conditions), slices.Concat(s.args, other.args)}
	return selection{both, lists.Distinct(s.joins, other.joins)}
}

// equal restricts a column to a value, unless that is empty.
func (s *selection) equal(column, value string, joins ...string) {
	if value != "" {
		s.join(joins...)
		s.and(column+" = ?", value)
	}
}

// ofSummaries returns the conditions on the summaries with an alias that hold for all runs of a period alike.
// They are literals, so that the engine plans for the size of the range.
func ofSummaries(alias string, f history.Filter) (conditions []string) {
	add := func(condition string, value any) {
		conditions = append(conditions, fmt.Sprint(alias, condition, value))
	}
	if len(f.Suites) > 0 {
		add(".suite_id IN ", numbers(f.Suites, hash))
	}
	if !f.From.IsZero() {
		add(".business_time >= ", f.From.UnixMicro())
	}
	if !f.To.IsZero() {
		add(".business_time <= ", f.To.UnixMicro())
	}
	return append(conditions, ofDays(alias, f)...)
}

func ofDays(alias string, f history.Filter) (conditions []string) {
	if day, err := time.Parse(time.DateOnly, f.FromDay); err == nil {
		conditions = append(conditions, fmt.Sprint(alias, ".day_number >= ", dayNumber(day)))
	}
	if day, err := time.Parse(time.DateOnly, f.ToDay); err == nil {
		conditions = append(conditions, fmt.Sprint(alias, ".day_number <= ", dayNumber(day)))
	}
	return conditions
}

// selectedRuns applies the fields of a filter that are about whole runs.
func selectedRuns(f history.Filter, keepsReplaced bool) (s selection) {
	s.conditions = ofSummaries("s", f)
	s.equal("r.period_length", f.Period, withRuns)
	s.equal("r.checked_table", f.Table, withRuns)
	s.equal("s.batch", f.Batch)
	if f.Source != nil {
		s.and("s.source = ?", *f.Source)
	}
	if f.Series != nil {
		s.join(withRuns)
		s.and("r.series = ?", *f.Series)
	}
	if len(f.Triggers) > 0 {
		s.join(withRuns)
		s.oneOf("r.triggered_by", f.Triggers)
	}
	if !f.LatestPerPeriod {
		return s
	}
	s.and("s.counted")
	inRange := strings.Join(append(ofSummaries("l", f), "l.counted"), " AND ")
	if !keepsReplaced {
		s.and("NOT EXISTS (" + laterRuns + " AND " + inRange + ")")
	}
	if f.LatestPerKey {
		s.and("(s.key_id, s.business_time) IN " +
			"(SELECT l.key_id, MAX(l.business_time) FROM assay_summaries l WHERE " + inRange + " GROUP BY l.key_id)")
	}
	return s
}

// selectedSuites applies the owner and the tag of a filter to the suite alone.
func selectedSuites(f history.Filter) (s selection) {
	s.equal("s.owner", f.Owner)
	if f.Tag != "" {
		s.and(suiteHasTag, f.Tag)
	}
	return s
}

// selectedResults applies the fields of a filter that are about the results x.
func selectedResults(f history.Filter) (s selection) {
	s.equal(currentRule, f.Rule, withRenamed)
	s.equal("x.dimension", f.Dimension)
	s.equal(ownerOfRule, f.Owner, withOwners)
	s.oneOf("x.status", f.Statuses)
	if f.Owner != "" { // This lets the engine skip most runs without reading their results.
		s.and("(s.has_owners OR s.owner = ?)", f.Owner)
	}
	if f.Alerted {
		s.and("EXISTS (SELECT 1 FROM assay_alerts e WHERE e.run = x.run AND e.ordinal = x.ordinal)")
	}
	if f.Column != "" {
		s.and(fmt.Sprintf(ruleHasLabel, columnLabel), f.Column)
	}
	if f.Tag != "" {
		s.and("("+suiteHasTag+" OR "+fmt.Sprintf(ruleHasLabel, tagLabel)+")", f.Tag, f.Tag)
	}
	return s
}

// inSomeResult turns a selection of results into a condition on their run.
func inSomeResult(results selection) string {
	results.conditions = append([]string{"x.run = s.run"}, results.conditions...)
	return "EXISTS (SELECT 1" + results.from("assay_results x") + ")"
}

// looksAtRules reports whether a filter needs more than the owners and the tags of results.
func looksAtRules(f history.Filter) bool {
	return f.Rule != "" || f.Column != "" || f.Dimension != "" || f.Alerted || len(f.Statuses) > 0
}
