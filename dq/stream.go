package dq

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// RowVerdict is the verdict on one row of a [Stream] or a [Checker].
type RowVerdict struct {
	// Status is failed if the row is malformed or broke a strong rule, and warned if it broke only weak ones. It is
	// no_data if the row was not checked, because it is outside the suite's Where or period. Otherwise it is passed.
	Status Status
	Broken []string   // the IDs of the rules that the row broke, in the suite's order
	Faults []RowFault // one for each of those rules
	Err    error      // the error that was given to [Malformed], if the row is malformed
}

// RowFault says how a row broke a rule.
type RowFault struct {
	Rule        string `json:"rule"`        // its ID
	Description string `json:"description"` // the rule's
	// Reason is [reason.NotMet], [reason.RepeatedKey], [reason.UnreadableValues] or [reason.MalformedRows].
	Reason reason.Code `json:"reason"`
	// Columns are those that the rule tests, and Values are the row's values in them. For a path with [*], that is
	// the first item that failed. The Mask of [WithFailingRows] applies.
	Columns []string       `json:"columns"`
	Values  []expect.Value `json:"values"`
}

// String returns the rule, the reason and the values on one line.
func (f RowFault) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %s %s", f.Rule, f.Reason, Row{Columns: f.Columns, Values: f.Values}))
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
		return unusable(phrase.Errorf("dq.Stream was given a nil function"))
	}
	var all iter.Seq2[T, error]
	canFail := false
	switch rows := any(rows).(type) {
	case []T:
		all = withoutErrors(slices.Values(rows))
	case iter.Seq[T]:
		all = withoutErrors(rows)
	case iter.Seq2[T, error]:
		all, canFail = rows, true
	}
	data, err := eval.Once(all)
	if err != nil {
		return unusable(err)
	}
	data.MayBeMalformed = canFail
	return Source{
		holder: hidden.Of(session.Source{Values: data, IsStream: true}),
		each: func(row reflect.Value, v run.RowVerdict) error {
			typed, _ := reflect.TypeAssert[*T](row.Addr())
			return each(*typed, rowVerdict(v))
		},
	}
}

func rowVerdict(found run.RowVerdict) RowVerdict {
	v := RowVerdict{Status: StatusPassed, Err: found.Problem}
	switch {
	case len(found.Faults) == 0 && found.Problem == nil && found.InScope:
		return v
	case found.IsRejected():
		v.Status = StatusFailed
	case len(found.Faults) > 0:
		v.Status = StatusWarned
	default:
		v.Status = StatusNoData
	}
	for i, fault := range found.Faults {
		rule, row := found.Fault(i)
		v.Broken = append(v.Broken, rule.Name)
		columns := slices.Clone(row.Names)
		v.Faults = append(v.Faults, RowFault{rule.Name, rule.ShownDescription(), fault.Reason, columns, row.Values})
	}
	return v
}

// FreeRejectedKeys keeps a row of a [Stream] whose verdict is failed from taking its unique keys, so that a corrected
// retry of the row passes. By default the first row with a key takes it. The report still counts every row that was
// read, so it counts the retry as a duplicate. It applies to runs of a stream.
func FreeRejectedKeys() Option { return option(func(s *settings) { s.freesRejectedKeys = true }) }

// UnseenKeys lists the keys of maps and the paths that rules read, and that no row of a [Stream] has had so far. In
// a verdict such a key is NULL, so a misspelled one shows only here, and in the report when the stream ends. You may
// call UnseenKeys from any goroutine during the run. For other sources it returns nil.
func (s Source) UnseenKeys() []string {
	if values := hidden.Get(s).Values; values != nil {
		return values.Unseen.List()
	}
	return nil
}
