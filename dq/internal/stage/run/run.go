// Package run is the stage that collects the metrics. It measures a suite's rules on their sources, and finds their
// failing rows.
//
// The packages below it do the work: session manages the sources, database runs SQL, eval measures Go values,
// and diff compares two tables.
package run

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/rules"
)

// Options configure how a suite is measured.
type Options struct {
	session.Options
	Rows RowOptions
	// Progress is called from time to time while a rule reads many rows.
	Progress func(ctx context.Context, rule string, rows int64)
	// Each receives every row of the suite's own source, if that is a stream, with the rules that the row broke.
	Each func(row reflect.Value, v RowVerdict) error
	// FreesRejectedKeys keeps a rejected row of a stream from taking its unique keys.
	FreesRejectedKeys bool
	// OneOfMany is true if other periods will read the same source.
	OneOfMany bool
}

// Suite is the rules of a suite on their sources, in one period.
type Suite struct {
	*kinds.Suite
	Session *session.Session
	Rules   []*Rule

	options Options
	masking sync.Once
	masks   []string                  // every name of the masked columns
	badMask error                     // set if a mask seems to be misspelt
	known   map[string]measure.Result // the answers that shared scans have found, by the key of the request
}

// Rule is a rule and the state of its measurement.
type Rule struct {
	*kinds.Rule
	Index int   // in the suite as it was written
	Err   error // why it cannot be measured
	// Pattern is set if the rule only stands in for those of a pattern. It is the rule as it was written.
	Pattern *rules.Spec
	// Undercounts, if set, says why the rule may have missed some of the rows that it counts.
	Undercounts error

	lowered *kinds.Lowered
}

// New returns a suite that has no rules yet.
func New(bound *kinds.Suite, o Options) *Suite {
	s := &Suite{Suite: bound, options: o}
	o.Watch = s.watch
	bound.IsMasked = s.isMasked
	bound.CheckMasks = s.checkMasks
	s.Session = session.New(&bound.Definition, o.Options)
	return s
}

// Active lists the rules that are not disabled.
func (s *Suite) Active() []*Rule {
	return slices.DeleteFunc(slices.Clone(s.Rules), func(r *Rule) bool { return r.Disabled })
}

// Bound returns the kinds.Rule of each active rule.
func (s *Suite) Bound() []*kinds.Rule {
	return lists.Map(s.Active(), func(r *Rule) *kinds.Rule { return r.Rule })
}

// ready lists the lowered rules that have no error.
func (s *Suite) ready() []*Rule {
	return slices.DeleteFunc(s.Active(), func(r *Rule) bool { return r.Err != nil })
}

// SplitIntoPacks splits the rules into n packs, which run separate queries. The packs are divided between the
// strong and the weak rules in proportion to their numbers.
func (s *Suite) SplitIntoPacks(n int) {
	if n < 2 {
		return
	}
	byStrength := map[rules.Strength][]*Rule{}
	for _, r := range s.Active() {
		byStrength[r.Strength] = append(byStrength[r.Strength], r)
	}
	strong, weak := byStrength[rules.Strong], byStrength[rules.Weak]
	packs := min(n, len(strong)+len(weak))
	forStrong := packs * len(strong) / max(len(strong)+len(weak), 1)
	if len(strong) > 0 {
		forStrong = max(forStrong, 1)
	}
	for i, r := range strong {
		r.Pack = i * forStrong / len(strong)
	}
	for i, r := range weak {
		r.Pack = forStrong + i*(packs-forStrong)/len(weak)
	}
}

// Lower determines what each rule must measure, and sets the Err of each rule that cannot be lowered. It returns an
// error if the suite's own rows cannot be read.
func (s *Suite) Lower(ctx context.Context) error {
	s.findSharedScans()
	if s.options.Each != nil { // A stream delivers its rows even if every rule is disabled.
		_, _ = s.Session.Table(ctx, s.Relation) // ownRows returns the error.
	}
	for _, r := range s.ready() {
		if r.lowered == nil {
			r.lowered, r.Err = r.Lower(ctx, s.Session)
		}
	}
	table, err := s.ownRows()
	if table != nil && err == nil && slices.ContainsFunc(s.Active(), (*Rule).UsesScope) {
		_, err = s.Scope(table)
	}
	return err
}

// findSharedScans tells each rule on keys whether a row rule scans the same rows.
func (s *Suite) findSharedScans() {
	isOnKeys := func(r *Rule) bool { return r.Info.Family == kinds.Uniqueness }
	if s.options.Separate || !s.Sample.IsNull() || !slices.ContainsFunc(s.Rules, isOnKeys) {
		return
	}
	scanOf := func(r *Rule) string { return fmt.Sprintf("%d %t %q", r.Pack, r.UsesScope(), r.GroupBy) }
	scanned := map[string]bool{}
	counted := map[string]bool{} // The statement that counts a column's values answers a rule on that key too.
	for _, r := range s.ready() {
		if r.Kind == rules.KindDistinctCount {
			counted[fmt.Sprint(scanOf(r), r.Columns)] = true
		}
		if r.Kind == rules.KindRowCount || (r.Info.Family == kinds.Row && r.To.Table == "" && !r.Diverts) {
			scanned[scanOf(r)] = true
		}
	}
	for _, r := range s.ready() {
		r.SharesScan = isOnKeys(r) && scanned[scanOf(r)] && !counted[fmt.Sprint(scanOf(r), r.Columns)]
	}
}

// ownRows returns the table in which the suite's scope lies, if it has been described.
func (s *Suite) ownRows() (*expr.Table, error) {
	table, err := s.Session.OwnTable()
	return s.OwnRows(table), err
}

// NeverFails returns an error if the type of a Go value shows that a rule could never fail. It reads no
// file, and no other table, which may be in a database.
func (s *Suite) NeverFails(r *Rule) error {
	if values := s.Session.Own().Values; values == nil || values.IsFile() || r.To.Table != "" {
		return nil
	}
	if _, err := r.Lower(context.Background(), s.Session); errors.Is(err, kinds.ErrNeverFails) {
		return err
	}
	return nil
}

// job returns what a rule measures, or nil if there is nothing.
func (r *Rule) job() measure.Job {
	if r.Err != nil || r.lowered == nil {
		return nil
	}
	return r.lowered.Job
}

// measuring lists the rules that have a job.
func (s *Suite) measuring() []*Rule {
	return slices.DeleteFunc(slices.Clone(s.Rules), func(r *Rule) bool { return r.job() == nil })
}

// unplacedCount returns a request that counts the rows whose time cannot be read, if such rows are possible.
func (s *Suite) unplacedCount() (measure.Request, bool) {
	table, _ := s.ownRows()
	if table == nil || !slices.ContainsFunc(s.ready(), (*Rule).UsesScope) {
		return measure.Request{}, false
	}
	return s.Unplaced(table)
}

// scopeCount returns a request that counts the rows in the suite's own scope, if its table could be read.
func (s *Suite) scopeCount() (measure.Request, bool) {
	table, _ := s.ownRows()
	if table == nil {
		return measure.Request{}, false
	}
	scope, err := s.Scope(table)
	return measure.Request{Shape: measure.Totals, Scope: scope, Aggregates: []*expr.Expr{expr.Count()}}, err == nil
}

// CheckedColumns lists the columns of the suite's table that a lowered rule checks. A rule with an error checks none.
func (r *Rule) CheckedColumns(table *expr.Table) []string {
	if r.Err != nil || r.lowered == nil {
		return nil
	}
	return r.lowered.CheckedColumns(table)
}
