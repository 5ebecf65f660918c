package run

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// RowVerdict is what the rules found in one row. It is valid only until the next row.
type RowVerdict struct {
	*eval.Verdict
	suite *Suite
	rules []*Rule // of each query
}

// Fault returns the rule of one of the Faults, and the masked values that the rule tested.
func (v RowVerdict) Fault(i int) (*Rule, measure.Row) {
	fault := v.Faults[i]
	v.suite.mask(fault.Row)
	return v.rules[fault.Query], fault.Row
}

// IsRejected reports whether the row is malformed, or broke a strong rule.
func (v RowVerdict) IsRejected() bool {
	isStrong := func(f eval.Fault) bool { return v.rules[f.Query].Strength != rules.Weak }
	return v.Problem != nil || slices.ContainsFunc(v.Faults, isStrong)
}

// watch returns what to collect from an iterator's rows while they are read, because they cannot be read again.
// That is the failing rows for the report and, for a stream, the rules that each row breaks.
func (s *Suite) watch() (w eval.Watch, err error) {
	table, _ := s.Session.OwnTable()
	o := s.options
	switch {
	case o.Each == nil && (o.Rows.Limit == 0 || o.OneOfMany || !table.OnePass):
		return w, nil
	case o.OneOfMany:
		return w, phrase.Errorf("a stream can be read only once, so it cannot be checked for a range of periods")
	}
	var watched []*Rule
	for _, r := range s.Active() {
		switch {
		case o.Each != nil && r.Err != nil:
			return w, phrase.Errorf("the stream was not read, because rule %s cannot run: %w", r.Name, r.Err)
		case r.Err != nil || r.lowered.Failing == nil:
		case r.lowered.Failing.Sequence == nil:
			watched = append(watched, r)
			w.Queries = append(w.Queries, r.lowered.Failing.Showing(o.Rows.Columns, o.Rows.Limit))
		case o.Each != nil && r.Info.Main() == "failed": // Its bad rows would be delivered as good ones.
			return w, phrase.Errorf("the stream was not read, because rule %s can judge a row only after it has "+
				"seen all of them; check it in a suite of its own, with dq.Slice or dq.Seq", r.Name)
		}
	}
	if o.Each == nil {
		return w, nil
	}
	w.Each = func(row reflect.Value, v *eval.Verdict) error { return o.Each(row, RowVerdict{v, s, watched}) }
	if o.FreesRejectedKeys {
		w.Rejects = func(v *eval.Verdict) bool { return RowVerdict{v, s, watched}.IsRejected() }
	}
	return w, s.watchScope(&w)
}

// watchScope sets the scope of a Watch that judges each row, and the paths that its rows may lack.
func (s *Suite) watchScope(w *eval.Watch) error {
	for _, r := range s.ready() {
		w.Paths = append(w.Paths, r.lowered.Paths()...)
	}
	table, _ := s.Session.OwnTable()
	scope, err := s.Scope(table)
	w.Scope = scope.Condition()
	return errors.Join(err, s.checkMasks())
}

// Judge judges single rows. It is not safe for concurrent use. After an error, it must not be used again.
type Judge struct {
	compiled *eval.Judge
	suite    *Suite
	rules    []*Rule
}

// Judge returns the verdict on an addressable row.
func (j Judge) Judge(row reflect.Value) (RowVerdict, error) {
	v, err := j.compiled.Judge(row)
	return RowVerdict{v, j.suite, j.rules}, err
}

// Judges compiles a suite on Go values for single rows, and returns a function that makes any number of judges.
// It sets the Err of each rule that cannot judge a single row, and then returns nil.
func (s *Suite) Judges(ctx context.Context) (func() Judge, error) {
	err := s.Lower(ctx)
	var w eval.Watch
	for _, r := range s.ready() {
		if r.Info.Family != kinds.Row {
			r.Err = phrase.Errorf("%s needs more than one row; check it in a run, such as one of a dq.Stream", r.Kind)
			continue
		}
		w.Queries = append(w.Queries, *r.lowered.Failing)
	}
	active := s.Active()
	if len(w.Queries) < len(active) {
		return nil, nil
	}
	if err := errors.Join(err, s.watchScope(&w)); err != nil {
		return nil, err
	}
	compile, err := s.Session.OwnValues().Judges(ctx, w)
	return func() Judge { return Judge{compile(), s, active} }, err
}
