package suitefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
)

// Error lists everything that is wrong with the files that were read, up to a thousand mistakes.
// It matches [dq.ErrInvalid].
type Error struct {
	Mistakes []Mistake // in the order of their files and lines
}

// Mistake is one thing that is wrong with a file.
type Mistake struct {
	File         string // empty for a reader without a name
	Line, Column int    // from 1
	Message      string // the cause and the fix
}

// String gives the mistake as a compiler would: file:line:column: message.
func (m Mistake) String() string {
	return display.Line(strings.TrimPrefix(fmt.Sprintf("%s:%d:%d: %s", m.File, m.Line, m.Column, m.Message), ":"))
}

// Error gives each mistake on a line of its own.
func (e *Error) Error() string {
	lines := make([]string, len(e.Mistakes))
	for i, m := range e.Mistakes {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

// Unwrap gives [dq.ErrInvalid].
func (e *Error) Unwrap() error { return dq.ErrInvalid }

const maxMistakes = syntax.MaxMistakes

// mistakes gathers what is wrong. An alias or a default can show one mistake many times.
type mistakes struct {
	found   map[Mistake]int // to the order in which they were found
	count   int             // repeats included
	stopped bool            // a limit was passed, so reading on is useless
}

// add notes each [field.Mistake] that err joins, and reports whether there was any.
func (ms *mistakes) add(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // only a join at the top is several mistakes
		for _, err := range joined.Unwrap() {
			ms.add(err)
		}
	} else if err != nil {
		ms.count++
		ms.note(err)
	}
	return err != nil
}

func (ms *mistakes) note(err error) {
	m := Mistake{Message: err.Error()}
	if placed, ok := errors.AsType[*field.Mistake](err); ok {
		m.File, m.Line, m.Column = placed.At.File, placed.At.Line, placed.At.Column
	}
	if _, repeated := ms.found[m]; repeated || ms.stopped {
		return
	}
	if len(ms.found) == maxMistakes {
		m.Message, ms.stopped = fmt.Sprintf("there are more than %d mistakes, so reading stopped here", maxMistakes), true
	}
	ms.found[m] = len(ms.found)
}

// stop notes a last mistake.
func (ms *mistakes) stop(err error) {
	ms.add(err)
	ms.stopped = true
}

func (ms *mistakes) err() error {
	if len(ms.found) == 0 {
		return nil
	}
	return &Error{Mistakes: ms.sorted()}
}

func (ms *mistakes) sorted() []Mistake {
	return slices.SortedFunc(maps.Keys(ms.found), func(a, b Mistake) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, ms.found[a]-ms.found[b])
	})
}
