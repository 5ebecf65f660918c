package cause

import (
	"errors"

	"github.com/assay/assay/internal/phrase"
)

type fieldError struct {
	error
	field string
}

func (e *fieldError) Unwrap() error { return e.error }

// InField marks an error as a mistake in one field of a rule or a suite, named as in suite files. If the error
// joins several, each of them is marked. An error that already names a field keeps it, and nil stays nil.
func InField(field string, err error) error {
	var marked []error
	for _, one := range Split(err) {
		if FieldOf(one) == "" {
			one = &fieldError{one, field}
		}
		marked = append(marked, one)
	}
	if len(marked) == 1 {
		return marked[0]
	}
	return errors.Join(marked...)
}

// Mistakef is fmt.Errorf for a mistake in one field.
func Mistakef(field string, format phrase.Format, args ...any) error {
	return &fieldError{phrase.Errorf(format, args...), field}
}

// Under marks an error as one mistake in a field, and adds the field's name as a prefix. It returns nil for nil.
func Under(field string, err error) error {
	if err == nil {
		return nil
	}
	return Mistakef(field, "%s: %w", field, err)
}

// FieldOf returns the field that InField marked an error with, or "".
func FieldOf(err error) string {
	if marked, ok := errors.AsType[*fieldError](err); ok {
		return marked.field
	}
	return ""
}

// Split returns the errors that err joins, or err alone. A join inside a wrapped error stays one error.
func Split(err error) (errs []error) {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error }) //nolint:errorlint // Only a join at the top is split.
	if !ok {
		return []error{err}
	}
	for _, inner := range joined.Unwrap() {
		errs = append(errs, Split(inner)...)
	}
	return errs
}
