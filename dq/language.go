package dq

import (
	"errors"
	"iter"

	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// Language is the language of the text that people read, as a BCP 47 tag. A tag with a region, such as "zh-CN", means
// the same as its language. The empty Language is English.
//
// It never changes what programs read: IDs, statuses, reasons, details, the names of metrics, and the text form of
// an expectation. Your own text and a database's own errors also stay as they are.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh" // in simplified characters
)

func (l Language) tag() phrase.Language { return phrase.Language(l) }

// WithLanguage sets the language of reports, errors and warnings. The default is English, and a language that Assay
// does not have is a mistake. It applies to every call that takes options. Alerts and pages follow their reports,
// unless they have a language of their own.
func WithLanguage(l Language) Option { return option(func(s *settings) { s.language = l }) }

// Translate returns an error with the text of err in l. It matches everything that err matches. It returns nil for nil.
func (l Language) Translate(err error) error {
	if invalid, ok := err.(*InvalidError); ok && invalid != nil { //nolint:errorlint // A wrapper has words of its own.
		return invalid.in(l)
	}
	translated := phrase.Translate(err, l.tag())
	if invalid, ok := errors.AsType[*InvalidError](err); ok && invalid.language != l {
		return withMistakes{translated, invalid.in(l)}
	}
	return translated
}

// withMistakes is an error in which errors.As finds a translated [InvalidError].
type withMistakes struct {
	error
	invalid *InvalidError
}

func (e withMistakes) Unwrap() error { return e.error }

func (e withMistakes) As(target any) bool { return errors.As(e.invalid, target) }

// translate is like Translate, but leaves the error as it is if no language was chosen.
func (l Language) translate(err error) error {
	if l == "" {
		return err
	}
	return l.Translate(err)
}

// translate puts the error of a call into the language of its options.
func (s settings) translate(err error) error { return s.language.translate(err) }

// translateIn is translate for a deferred call.
func (s settings) translateIn(err *error) { *err = s.translate(*err) }

// translated is translate for a sequence.
func translated[T any](s settings, all iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		all(func(item T, err error) bool { return yield(item, s.translate(err)) })
	}
}

// translatorsHolder lets packages txgate and schedule give their own errors in the language of a run.
type translatorsHolder = hidden.Field[translators] //nolint:unused // Package hidden reads it.

type translators struct{} //nolint:unused // Package hidden reads it.

// For returns the function that translates the errors of a call with some options.
//
//nolint:unused // Other packages get it through package hidden.
func (translators) For(r *Runner, options []Option) func(error) error {
	return r.settings(options).translate
}

// inReport returns the form of l that a report has.
func (l Language) inReport() Language {
	if matched, _ := l.tag().Match(); matched != phrase.English {
		return Language(matched)
	}
	return ""
}
