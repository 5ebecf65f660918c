package dq

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/rules"
)

// RowVerdict is the verdict on one row of a [Stream].
type RowVerdict struct {
	// Status is failed if the row broke a strong rule, and warned if it broke only weak ones. Otherwise
	// it is passed, or no_data for a row outside the suite's period, which nothing checked.
	Status Status
	Broken []string // the IDs of those rules, in the suite's order
}

// Stream is [Seq2] that also hands each row on with its verdict as the run reads it, so that good rows
// can go one way and bad ones another. each is called for one row at a time, and its error ends the run.
//
// A row breaks a rule by failing its test, however many such rows the rule's expectation allows. Of
// the rows that share a unique key, all but the first break it. Rules on aggregates are judged only in
// the report. No row is handed on unless every rule on rows could judge it.
func Stream[T any, Rows []T | iter.Seq[T] | iter.Seq2[T, error]](rows Rows, each func(T, RowVerdict) error) Source {
	if each == nil {
		return valuesSource(nil, errors.New("dq.Stream was given a nil function"), nil)
	}
	var all iter.Seq2[T, error]
	switch rows := any(rows).(type) {
	case []T:
		all = withoutErrors(slices.Values(rows))
	case iter.Seq[T]:
		all = withoutErrors(rows)
	case iter.Seq2[T, error]:
		all = rows
	}
	data, err := eval.Once(all)
	return valuesSource(data, err, func(row reflect.Value, v RowVerdict) error {
		typed, _ := reflect.TypeAssert[*T](row.Addr())
		return each(*typed, v)
	})
}

// watch says what to learn of an iterator's rows while they pass: which to show in the report and,
// for a stream, the verdict on each.
func (x *execution) watch(each func(reflect.Value, RowVerdict) error) (w eval.Watch, err error) {
	table := x.tables[x.bound.Relation.Key()].table
	switch {
	case each == nil && (x.rows.Limit == 0 || x.backfill || !table.OnePass):
		return w, nil
	case x.backfill:
		return w, errors.New("a stream is checked by one run, not by a range of them")
	}
	var watched []*check
	for _, c := range x.active() {
		if each != nil && c.err != nil {
			return w, fmt.Errorf("the stream was not read, because rule %s cannot run: %w", c.Name, c.err)
		}
		if c.err == nil && c.lowered.Failing != nil {
			q := *c.lowered.Failing
			q.Columns, q.Limit = x.rows.Columns, x.rows.Limit
			watched, w.Queries = append(watched, c), append(w.Queries, q)
		}
	}
	if each == nil {
		return w, nil
	}
	scope, err := x.bound.Scope(table)
	w.Scope, w.Each = scope.Condition(), func(row reflect.Value, inScope bool, found []int) error {
		return each(row, rowVerdict(watched, inScope, found))
	}
	return w, err
}

func rowVerdict(checks []*check, inScope bool, broken []int) RowVerdict {
	v := RowVerdict{Status: StatusPassed}
	if !inScope {
		v.Status = StatusNoData
	}
	for _, i := range broken {
		if v.Broken = append(v.Broken, checks[i].Name); checks[i].Strength != rules.Weak {
			v.Status = StatusFailed
		} else if v.Status == StatusPassed {
			v.Status = StatusWarned
		}
	}
	return v
}
