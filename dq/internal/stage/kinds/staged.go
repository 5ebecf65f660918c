package kinds

import (
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// OwnRows returns the part of the suite's table in which its scope lies. In a staged load, that is the staged rows.
func (s *Suite) OwnRows(table *expr.Table) *expr.Table {
	if table == nil || table.Staged == nil || !s.Load.IsStaged {
		return table
	}
	return table.Staged.Remaining
}

// viewOf returns the part of the suite's table that the rule reads.
func (r *Rule) viewOf(table *expr.Table) *expr.Table {
	switch {
	case table.Staged == nil || r.Scope == rules.ScopeTable:
		return table
	case r.Info.Family == Schema:
		return table.Staged.Before
	case r.view != nil:
		return r.view(table.Staged)
	}
	return r.Suite.OwnRows(table)
}

func allStaged(s *expr.Staged) *expr.Table { return s.All }

// divert makes the rule count among all staged rows. Unless it has an expectation of its own, failing rows then
// only give a warning.
func (r *Rule) divert() {
	r.Diverts = true
	r.view = allStaged
	if r.Expect.IsZero() {
		r.WarnIf = expect.Or(r.WarnIf, expect.Metric("failed", expect.Above(0)))
	}
}

// Numbered returns a copy of a rule that Diverts. Its failing rows are those that are not diverted yet, and they
// have the column expr.RowID.
func (r *Rule) Numbered() *Rule {
	numbered := *r
	numbered.view = func(s *expr.Staged) *expr.Table { return s.Numbered }
	return &numbered
}

// StagingRules returns the rules that a staged load adds to the first suite of each table.
func (s *Suite) StagingRules() (added []*Rule) {
	if s.Filtered {
		added = append(added, s.stagedOutside())
	}
	if s.Load.Diverts() {
		spec := rules.Spec{
			Name: load.DivertedID, Dimension: rules.Validity,
			Expect: expect.Metric("fail_rate", expect.AtMost(s.Load.MaxDiverted)), Quarantine: rules.QuarantineNever,
		}
		described := phrase.Word("few staged rows are diverted")
		added = append(added, s.onAllStaged(spec, described, func(*lowering) (rowTest, error) {
			return rowTest{passes: expr.Not(expr.IsDiverted())}, nil
		}))
	}
	return added
}

func (s *Suite) stagedOutside() *Rule {
	spec := rules.Spec{Name: load.OutsideID, Dimension: rules.Validity}
	switch {
	case s.Load.BlocksOutside:
		spec.Expect = noneFailed
	case !s.Load.DivertsOutside:
		spec.Quarantine = rules.QuarantineNever
	}
	described := phrase.Word("each staged row is in the suite's scope")
	r := s.onAllStaged(spec, described, func(l *lowering) (rowTest, error) {
		bounds, err := s.Bounds(l.scope.Table)
		return rowTest{passes: expr.And(expr.Truth(true), bounds.Condition())}, err
	})
	if s.Load.DivertsOutside {
		r.divert()
	}
	if s.Load.Replaces && !s.Load.BlocksOutside { // Otherwise the file of another period would leave this one empty.
		r.Expect = expect.Metric("fail_rate", expect.Below(expect.Percent(100)))
	}
	return r
}

func (s *Suite) onAllStaged(spec rules.Spec, described phrase.Text, test rowRule) *Rule {
	r := s.added(spec, described, Kind{Family: Row, Metrics: rowMetrics, lower: eachRow(test)})
	r.view = allStaged
	return r
}

// CheckStaged returns an error if the rule's own SQL names a table that has staged rows. It would not see them.
func (r *Rule) CheckStaged(table string) error {
	for a, field := range withContents.Given(&r.Spec) {
		if a.Holds != argument.SQL {
			continue
		}
		if err := r.Suite.CheckStaged(table, a.Name, argument.Texts(field)...); err != nil {
			return err
		}
	}
	return nil
}

// CheckStaged is the same for the SQL in any field.
func (s *Suite) CheckStaged(table, field string, texts ...string) error {
	w, _ := s.Writer(s.Source) // A missing source is reported elsewhere.
	namesTable := func(sql string) bool { return sqltext.ReadsTable(sql, sqltext.Syntax(w.Features.Syntax), table) }
	if w == nil || !slices.ContainsFunc(texts, namesTable) {
		return nil
	}
	return cause.Mistakef(field, "%s reads the table %s by its name, so it would not see the staged rows; in a rule, "+
		"write ${table_name} for the suite's table or use references for another, or else use a direct load",
		field, table)
}
