package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

// Grouping is a way to divide results into totals.
type Grouping string

// The groupings. Each sets the field of a [Group] that has its name.
const (
	ByDay       Grouping = "day"
	BySuite     Grouping = "suite"
	ByTable     Grouping = "table"
	ByOwner     Grouping = "owner" // the rule's owner or, if it has none, its suite's
	ByTag       Grouping = "tag"   // a result counts under each tag of its rule and its suite, or not at all
	ByDimension Grouping = "dimension"
	ByColumn    Grouping = "column" // a result counts under each of its rule's columns, or not at all
	ByRule      Grouping = "rule"   // add BySuite to separate the rules that have one ID in several suites
)

var groupings = []Grouping{ByDay, BySuite, ByTable, ByOwner, ByTag, ByDimension, ByColumn, ByRule}

// Group says which results a [Total] counts. Only the fields of the requested groupings are set.
type Group struct {
	Day                                               string // such as "2026-01-05", in each suite's time zone
	Suite, Table, Owner, Tag, Dimension, Column, Rule string
}

// Field returns the field that a grouping sets, or nil if there is no such grouping.
func (g *Group) Field(by Grouping) *string {
	if i := slices.Index(groupings, by); i >= 0 {
		return []*string{&g.Day, &g.Suite, &g.Table, &g.Owner, &g.Tag, &g.Dimension, &g.Column, &g.Rule}[i]
	}
	return nil
}

// Total counts the results of one group.
type Total struct {
	Group
	Rules Counts // the results, by status
	// Runs counts the runs that have a result in the group, each by the status that those results alone give it.
	Runs Counts
	// Alerts is how often a message told of one of the results, including those of runs that a rerun has replaced.
	Alerts int
}

// Counts is a number of results or runs for each status.
type Counts struct {
	Passed, Warned         int
	Failed, NoData, Errors int // only results have these statuses
	Blocked                int // only runs have this status
	Disabled               int
}

// Add counts n more of a status. An unknown status counts as an error.
func (c *Counts) Add(s string, n int) {
	switch s {
	case status.Passed:
		c.Passed += n
	case status.Warned:
		c.Warned += n
	case status.Failed:
		c.Failed += n
	case status.NoData:
		c.NoData += n
	case status.Blocked:
		c.Blocked += n
	case status.Disabled:
		c.Disabled += n
	default:
		c.Errors += n
	}
}

// Plus returns the sum of two counts.
func (c Counts) Plus(other Counts) Counts {
	return Counts{
		Passed: c.Passed + other.Passed, Warned: c.Warned + other.Warned, Failed: c.Failed + other.Failed,
		NoData: c.NoData + other.NoData, Errors: c.Errors + other.Errors, Blocked: c.Blocked + other.Blocked,
		Disabled: c.Disabled + other.Disabled,
	}
}

// Checked returns the sum of all counts but Disabled.
func (c Counts) Checked() int {
	return c.Passed + c.Warned + c.Failed + c.NoData + c.Errors + c.Blocked
}

// PassRate returns Passed as a share of Checked, from 0 to 1. It is 0 if nothing was checked.
func (c Counts) PassRate() float64 { return float64(c.Passed) / float64(max(c.Checked(), 1)) }

// Compare orders totals worst first: by the mean of the pass rates of their rules and their runs, and then by their
// blocked runs. A total in which nothing was checked comes last.
func (t Total) Compare(other Total) int {
	rates := func(t Total) float64 { return t.Rules.PassRate() + t.Runs.PassRate() }
	return cmp.Or(
		min(other.Rules.Checked(), 1)-min(t.Rules.Checked(), 1),
		cmp.Compare(rates(t), rates(other)),
		other.Runs.Blocked-t.Runs.Blocked,
	)
}

// Totals counts the results that a filter selects, with a total for each combination of the groupings that occurs.
// Without a grouping there is one total, or none if there are no results. Only the latest run of each period
// counts, as if the filter had LatestPerPeriod.
//
// The totals are sorted by day, earliest first, and then worst first, as by [Total.Compare].
func Totals(ctx context.Context, store Store, f Filter, by ...Grouping) ([]Total, error) {
	f.LatestPerPeriod = true
	f, err := f.checked(statusesOfResults)
	if err != nil {
		return nil, err
	}
	for _, g := range by {
		if err := nearest.OneOf(phrase.Word("the grouping"), cmp.Or(g, `""`), groupings...); err != nil {
			return nil, phrase.Errorf("%w: %w", ErrInvalidQuery, err)
		}
	}
	count := scanned{store}.Totals
	if own, ok := store.(QueryStore); ok {
		count = own.Totals
	}
	totals, err := count(ctx, f, lists.Distinct(by))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(totals, func(a, b Total) int {
		if order := cmp.Or(cmp.Compare(a.Day, b.Day), a.Compare(b)); order != 0 {
			return order
		}
		return slices.Compare(a.names(), b.names())
	})
	return totals, nil
}

func (g Group) names() []string {
	return []string{g.Suite, g.Table, g.Owner, g.Tag, g.Dimension, g.Column, g.Rule}
}
