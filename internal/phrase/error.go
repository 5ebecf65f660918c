package phrase

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/assay/assay/internal/hidden"
)

// Errorf is fmt.Errorf for an error that can be shown in any language.
func Errorf(format Format, args ...any) error {
	plain := fmt.Errorf(format, args...)
	e := formatted{plain, format, args}
	if _, wrapsSeveral := plain.(interface{ Unwrap() []error }); wrapsSeveral { //nolint:errorlint // It is our own.
		return &formattedSeveral{e}
	}
	return &e
}

// formatted builds its Text only when it is asked to, because most errors are never translated.
type formatted struct {
	error
	format Format
	args   []any
}

func (e *formatted) Unwrap() error { return errors.Unwrap(e.error) }

func (e *formatted) Text() Text { return New(e.format, e.args...) }

type formattedSeveral struct{ formatted }

func (e *formattedSeveral) Unwrap() []error { return wrapped(e.error) }

// Err returns t as an error.
func (t Text) Err() error { return &reworded{t.english, t, nil} }

// Reword returns an error that matches err, and has another text.
func Reword(err error, t Text) error { return &reworded{t.english, t, err} }

// Translate returns an error that matches err, and has its text in a language. It returns nil for nil.
func Translate(err error, l Language) error {
	if err == nil {
		return nil
	}
	t := Of(err)
	if shown := t.In(l); shown != err.Error() {
		return &reworded{shown, t, err}
	}
	return err
}

type reworded struct {
	shown string
	text  Text
	err   error
}

func (e *reworded) Error() string { return e.shown }

func (e *reworded) Text() Text { return e.text }

func (e *reworded) Unwrap() error { return e.err }

// Holder is embedded in a public error type, under an unexported alias, to give [Of] the error's text. An internal
// type can simply have the method Text.
type Holder = hidden.Field[*held]

type held struct {
	whole Text
	parts []Text
}

// Hold returns a Holder with the text of an error, and that of each mistake that the error lists.
func Hold(whole Text, parts ...Text) Holder { return hidden.Of(&held{whole, parts}) }

// Part returns the text of one of the mistakes that an error lists. If the error does not hold it, it returns message.
func Part(err error, i int, message string) Text {
	if h, _ := hidden.Find[*held](err); h != nil && i < len(h.parts) {
		return h.parts[i]
	}
	return Plain(message)
}

// Of returns the text of an error. Of another package's error, it can translate only the parts that are errors of ours.
func Of(err error) Text {
	if err == nil {
		return Text{}
	}
	if own, ok := err.(interface{ Text() Text }); ok { //nolint:errorlint // A wrapper adds its own words.
		return own.Text()
	}
	if h, _ := hidden.Find[*held](err); h != nil {
		return h.whole
	}
	rest := err.Error()
	for format, standard := range standardErrors {
		if rest == format && errors.Is(err, standard) {
			return Word(format)
		}
	}
	var parts []Text
	for _, inner := range wrapped(err) {
		if inner == nil {
			continue
		}
		if before, after, found := strings.Cut(rest, inner.Error()); found {
			parts = append(parts, Plain(before), Of(inner))
			rest = after
		}
	}
	return Concat(append(parts, Plain(rest))...)
}

// standardErrors are the errors of the standard library that are often a part of ours.
var standardErrors = map[Format]error{
	"context canceled":          context.Canceled,
	"context deadline exceeded": context.DeadlineExceeded,
	"unsupported operation":     errors.ErrUnsupported,
	"unexpected EOF":            io.ErrUnexpectedEOF,
	"file does not exist":       fs.ErrNotExist,
	"no such file or directory": fs.ErrNotExist,
	"permission denied":         fs.ErrPermission,
}

func wrapped(err error) []error {
	if several, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // It looks at one level.
		return several.Unwrap()
	}
	return []error{errors.Unwrap(err)}
}
