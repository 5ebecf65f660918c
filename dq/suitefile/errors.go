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
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Error lists the mistakes in the files that were read. Reading stops after 1,000 mistakes. An Error matches
// [dq.ErrInvalid].
type Error struct {
	Mistakes []Mistake // sorted by file and line
	textHolder
}

type textHolder = phrase.Holder

// Mistake is one problem in a file, with its position.
type Mistake struct {
	File         string // empty for a reader without a name
	Line, Column int    // both start at 1
	Message      string // the cause and the fix
}

// String formats the mistake like a compiler error: file:line:column: message.
func (m Mistake) String() string {
	return m.placed(phrase.Plain(m.Message)).String()
}

func (m Mistake) placed(message phrase.Text) phrase.Text {
	position := strings.TrimPrefix(fmt.Sprintf("%s:%d:%d: ", m.File, m.Line, m.Column), ":")
	return phrase.Concat(phrase.Plain(position), message).Map(display.Line)
}

// Error returns each mistake on a separate line.
func (e *Error) Error() string {
	lines := make([]string, len(e.Mistakes))
	for i, m := range e.Mistakes {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns [dq.ErrInvalid].
func (e *Error) Unwrap() error { return dq.ErrInvalid }

const maxMistakes = syntax.MaxMistakes

// mistakes collects mistakes without duplicates. An alias or a default can cause the same mistake many times.
type mistakes struct {
	found   map[Mistake]finding // by each mistake in English
	count   int                 // includes duplicates
	stopped bool                // a limit was exceeded, so reading must stop
}

type finding struct {
	order int
	text  phrase.Text
}

// add records each [field.Mistake] that is joined in err. It reports whether err is not nil.
func (ms *mistakes) add(err error) bool {
	//nolint:errorlint // Only a join at the top level is several mistakes.
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			ms.add(err)
		}
	} else if err != nil {
		ms.count++
		ms.record(err)
	}
	return err != nil
}

func (ms *mistakes) record(err error) {
	m, text := Mistake{Message: err.Error()}, phrase.Of(err)
	if placed, ok := errors.AsType[*field.Mistake](err); ok {
		m.File, m.Line, m.Column = placed.At.File, placed.At.Line, placed.At.Column
	}
	if _, repeated := ms.found[m]; repeated || ms.stopped {
		return
	}
	if len(ms.found) == maxMistakes {
		text = phrase.New("there are more than %d mistakes, so reading stopped here", maxMistakes)
		m.Message = text.String()
		ms.stopped = true
	}
	ms.found[m] = finding{len(ms.found), text}
}

// stop records a final mistake and stops reading.
func (ms *mistakes) stop(err error) {
	ms.add(err)
	ms.stopped = true
}

func (ms *mistakes) err(l phrase.Language) error {
	if len(ms.found) == 0 {
		return nil
	}
	lines := lists.Map(ms.sorted(), func(m Mistake) phrase.Text { return m.placed(ms.found[m].text) })
	return &Error{Mistakes: ms.in(l), textHolder: phrase.Hold(phrase.Join(lines, phrase.Plain("\n")))}
}

// in returns the sorted mistakes in a language.
func (ms *mistakes) in(l phrase.Language) []Mistake {
	return lists.Map(ms.sorted(), func(m Mistake) Mistake {
		m.Message = ms.found[m].text.In(l)
		return m
	})
}

func (ms *mistakes) sorted() []Mistake {
	return slices.SortedFunc(maps.Keys(ms.found), func(a, b Mistake) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column,
			ms.found[a].order-ms.found[b].order)
	})
}
