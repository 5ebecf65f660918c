package dq

import (
	"iter"

	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
)

// Slice returns Go values as a source. The rows can be structs, pointers to structs, or maps with string keys. They
// are not copied, so they must not change during a run.
//
// A struct's columns are its exported fields. A column is named by the field's db tag, or else by the field's name.
// It also answers to the field's json, parquet and gorm column tags, and customer_id finds CustomerID. The tag db:"-"
// omits a field. These values are NULL: a nil pointer, an sql.Null type that is not Valid, a driver.Valuer that
// returns nil, and a key that is missing from a map.
//
// The suite needs a Name or a Table. Its conditions may use the common part of SQL. It is invalid if it contains
// other SQL, or a rule that could never fail; see [TrustTypes]. If a rule refers to another table, it reads the
// source that has the table's name. See [WithSource].
func Slice[T any](rows []T) Source {
	return valuesSource(eval.Slice(rows))
}

// Seq is like [Slice], but reads an iterator, so the rows do not have to fit in memory. The source can be used for
// only one run. Reading it again is an error, because a used iterator could look empty.
func Seq[T any](rows iter.Seq[T]) Source { return valuesSource(eval.Once(withoutErrors(rows))) }

// Seq2 is like [Seq], for an iterator that can fail. The iterator's first error ends the run, and the run's error
// wraps it. An error from [Malformed] does not end the run.
func Seq2[T any](rows iter.Seq2[T, error]) Source {
	data, err := eval.Once(rows)
	if err == nil {
		data.MayBeMalformed = true
	}
	return valuesSource(data, err)
}

// Malformed marks an iterator's error as the fault of one row, such as a message that is not valid JSON. The run
// continues, and counts a row that fails every row rule and makes aggregates NaN. Malformed(nil) is nil.
func Malformed(err error) error {
	if err == nil {
		return nil
	}
	return eval.Malformed{Cause: err}
}

// TrustTypes lets a rule pass with a note if the type of a Go field can never break it, such as not_null on a plain
// string. A table's suite can then run unchanged on its struct. By default such a rule makes the suite invalid,
// because a decoder may have turned a NULL into the zero value. It applies to every call that reads Go values.
func TrustTypes() Option { return option(func(s *settings) { s.trustsTypes = true }) }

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
	return Source{holder: hidden.Of(session.Source{Values: data})}
}
