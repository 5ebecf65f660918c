package dq

import (
	"errors"
	"iter"
	"reflect"
	"slices"

	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/dq/internal/stage/run/session"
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
// the report, and so is [rules.NoGaps]. No row is handed on unless every rule on rows could judge it, so a
// stream refuses [rules.NoOverlaps], which must sort all of the rows first.
func Stream[T any, Rows []T | iter.Seq[T] | iter.Seq2[T, error]](rows Rows, each func(T, RowVerdict) error) Source {
	if each == nil {
		return unusable(errors.New("dq.Stream was given a nil function"))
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
	if err != nil {
		return unusable(err)
	}
	return Source{
		holder: session.Hold(session.Source{Values: data, IsStream: true}),
		each: func(row reflect.Value, inScope bool, broken []*run.Rule) error {
			typed, _ := reflect.TypeAssert[*T](row.Addr())
			return each(*typed, rowVerdict(inScope, broken))
		},
	}
}

func rowVerdict(inScope bool, broken []*run.Rule) RowVerdict {
	v := RowVerdict{Status: StatusPassed}
	if !inScope {
		v.Status = StatusNoData
	}
	for _, rule := range broken {
		v.Broken = append(v.Broken, rule.Name)
		switch {
		case rule.Strength != rules.Weak:
			v.Status = StatusFailed
		case v.Status == StatusPassed:
			v.Status = StatusWarned
		}
	}
	return v
}
