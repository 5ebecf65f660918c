package dq

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/run/eval"
)

// Slice is Go values as a source: structs, pointers to structs, or maps with string keys. They are
// not copied, so they must not change during a run.
//
// A struct's columns are its exported fields, named by their db tags or else by their own names;
// db:"-" leaves one out. A nil pointer, an invalid sql.Null type, a driver.Valuer that gives nil and
// a key that a map lacks are NULL.
//
// The suite needs a Name or a Table. It is invalid if it holds SQL, or a rule that could never fail,
// such as not_null on a plain string. A table that a rule refers to is the source of that name:
// see [WithSource].
func Slice[T any](rows []T) Source {
	data, err := eval.Slice(rows)
	return valuesSource(data, err, nil)
}

// Seq is [Slice] for an iterator, whose rows need not fit in memory. It serves one run: reading it
// again is an error, since a spent iterator would look empty.
func Seq[T any](rows iter.Seq[T]) Source { return Seq2(withoutErrors(rows)) }

// Seq2 is [Seq] for an iterator that can fail. Its first error ends the run, whose error wraps it.
func Seq2[T any](rows iter.Seq2[T, error]) Source {
	data, err := eval.Once(rows)
	return valuesSource(data, err, nil)
}

func withoutErrors[T any](rows iter.Seq[T]) iter.Seq2[T, error] {
	if rows == nil {
		return nil
	}
	return func(yield func(T, error) bool) {
		rows(func(row T) bool { return yield(row, nil) })
	}
}

// valuesSource makes a source of data, which is a stream if each is set.
func valuesSource(data *eval.Data, err error, each func(reflect.Value, RowVerdict) error) Source {
	if err != nil {
		return Source{err: err}.withDoor()
	}
	return Source{open: func(x *execution, name string) measure.Engine {
		e := &eval.Engine{Data: data, Zone: x.bound.Zone(), MaxGroups: x.limits.Groups, MaxHeld: x.limits.HeldValues, Other: x.engine}
		if name == x.suite.Source {
			e.Elsewhere, e.Watch = x.otherValues, func() (eval.Watch, error) { return x.watch(each) }
		} else if each != nil {
			e.Elsewhere = func(context.Context, expr.Relation) (*expr.Table, error) {
				return nil, fmt.Errorf("the source %q is a stream, which only its own suite can read", name)
			}
		}
		return e
	}}.withDoor()
}

// otherValues finds a table other than the suite's own among the sources, so that a suite which was
// written for a database runs unchanged on Go values.
func (x *execution) otherValues(ctx context.Context, r expr.Relation) (*expr.Table, error) {
	source, found := x.sources[r.Name]
	switch own := x.bound.Relation.Name; {
	case r.Name == own || (!found && strings.HasSuffix(own, "."+r.Name)):
		return nil, nil
	case source.err != nil:
		return nil, source.err
	case source.open == nil || r.Name == x.suite.Source:
		return nil, fmt.Errorf("the suite's Go values are not the table %[1]s; add it with dq.WithSource(%[1]q, dq.Slice(rows)), or name a source in the rule's target", r.Name)
	}
	r.Source = r.Name
	return x.engine(r.Source).Describe(ctx, r)
}

// checkValues adds the rules that could never fail, which the types of Go values show before any run.
func (x *execution) checkValues(found mistakes) mistakes {
	if x.sources[x.suite.Source].open == nil {
		return found
	}
	for _, c := range x.active() {
		if c.To.Table != "" { // which may be in a database
			continue
		}
		if _, err := c.Lower(catalog{context.Background(), x}); errors.Is(err, kinds.ErrNeverFails) {
			found.add(c.index, c.Name, err)
		}
	}
	return found
}

// unreadValues is why the suite's Go values were not all read, which is an error even if every rule is weak.
func (x *execution) unreadValues() error {
	if e, ok := x.engine(x.suite.Source).(*eval.Engine); ok {
		return e.Err()
	}
	return nil
}
