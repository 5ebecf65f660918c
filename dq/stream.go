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
	// Status is failed if the row broke a strong rule, and warned if it broke only weak ones. It is no_data if the
	// row was not checked, because it is outside the suite's period. Otherwise it is passed.
	Status Status
	Broken []string // the IDs of the rules that the row broke, in the suite's order
}

// Stream is like [Seq2], but the run also calls each with every row and its verdict, as it reads the row. This lets
// you send good rows to one place and bad rows to another. The calls are made one at a time, and an error from each
// ends the run.
//
// A row breaks a rule if it fails the rule's test, even if the rule's expectation allows some failing rows. If
// several rows share a key that must be unique, all except the first break the rule. Rules on aggregates and
// [rules.NoGaps] are judged only in the report.
//
// A row is delivered only if every rule on rows could judge it. So a stream refuses [rules.NoOverlaps], which must
// sort all of the rows first.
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
