package dq

import (
	"iter"

	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/dq/internal/stage/run/session"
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
	return valuesSource(eval.Slice(rows))
}

// Seq is [Slice] for an iterator, whose rows need not fit in memory. It serves one run: reading it
// again is an error, since a spent iterator would look empty.
func Seq[T any](rows iter.Seq[T]) Source { return Seq2(withoutErrors(rows)) }

// Seq2 is [Seq] for an iterator that can fail. Its first error ends the run, whose error wraps it.
func Seq2[T any](rows iter.Seq2[T, error]) Source {
	return valuesSource(eval.Once(rows))
}

func withoutErrors[T any](rows iter.Seq[T]) iter.Seq2[T, error] {
	if rows == nil {
		return nil
	}
	return func(yield func(T, error) bool) {
		rows(func(row T) bool { return yield(row, nil) })
	}
}

func valuesSource(data *eval.Data, err error) Source {
	if err != nil {
		return unusable(err)
	}
	return Source{holder: session.Hold(session.Source{Values: data})}
}
