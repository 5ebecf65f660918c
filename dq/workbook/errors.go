package workbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/phrase"
)

// Error lists the mistakes in a workbook. Reading stops after 1,000 mistakes. An Error matches [dq.ErrInvalid]. Use
// [Error.Annotate] to show the mistakes in a copy of the workbook.
type Error struct {
	Mistakes []Mistake // sorted by sheet and cell

	original []byte // the file, for Annotate; nil if it could not be opened
	limits   Limits
	language Language               // of the messages
	audience Language               // of the annotated copy
	texts    map[string]phrase.Text // by message
	textHolder
}

type textHolder = phrase.Holder

// Mistake is one problem in a workbook, with its position.
type Mistake struct {
	Sheet   string // empty for a mistake about the whole file
	Cell    string // such as C7; empty for a mistake about a whole sheet
	Message string // the cause and the fix
}

// String returns the position and the message, as in Rules!C7: message.
func (m Mistake) String() string { return m.placed(phrase.Plain(m.Message)).String() }

func (m Mistake) placed(message phrase.Text) phrase.Text {
	if m.Sheet != "" {
		message = phrase.Concat(phrase.Plain(strings.TrimSuffix(m.Sheet+"!"+m.Cell, "!")+": "), message)
	}
	return message.Map(display.Line)
}

// Error returns each mistake on a separate line.
func (e *Error) Error() string {
	var text strings.Builder
	for _, m := range e.Mistakes {
		text.WriteString(m.String() + "\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Unwrap returns [dq.ErrInvalid].
func (e *Error) Unwrap() error { return dq.ErrInvalid }

// textOf returns the message of a mistake for any language. The caller may have added mistakes, or reworded them.
func (e *Error) textOf(m Mistake) phrase.Text {
	if text, ok := e.texts[m.Message]; ok {
		return text
	}
	return phrase.Plain(m.Message)
}

// place identifies a cell. If row is 0, it identifies a sheet. The zero place means the whole file.
type place struct {
	sheet       string
	order       int // the position of the sheet in the workbook
	row, column int
}

func (p place) cell() string { return xlsx.Cell{Row: p.row, Column: p.column}.Name() }

func (p place) String() string { return p.sheet + "!" + p.cell() }

type placedMistake struct {
	place
	text phrase.Text
}

func (m placedMistake) in(l Language) Mistake { return Mistake{m.sheet, m.cell(), m.text.In(l.tag())} }

type mistakeKey struct {
	place
	english string
}

// mistakes collects mistakes without duplicates. A merged cell can cause the same mistake many times.
type mistakes struct {
	list    []placedMistake
	seen    map[mistakeKey]bool
	stopped bool // a limit was exceeded, so reading must stop
}

func (ms *mistakes) isFull() bool { return len(ms.list) == syntax.MaxMistakes }

func (ms *mistakes) addf(at place, format phrase.Format, args ...any) {
	ms.addText(at, phrase.New(format, args...))
}

func (ms *mistakes) addText(at place, text phrase.Text) {
	key := mistakeKey{at, text.String()}
	if ms.stopped || ms.seen[key] {
		return
	}
	if ms.isFull() {
		ms.stopped = true
		text = phrase.New("there are more than %d mistakes, so reading stopped here", syntax.MaxMistakes)
	}
	ms.list = append(ms.list, placedMistake{at, text})
	ms.seen[key] = true
}

// add records each error that is joined in err. It reports whether err is not nil.
func (ms *mistakes) add(at place, err error) bool {
	//nolint:errorlint // Only a join at the top level is several mistakes.
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			ms.add(at, one)
		}
	} else if err != nil {
		ms.addText(at, phrase.Of(err))
	}
	return err != nil
}

// stop records err and stops reading, unless err is nil. It reports whether reading may continue.
func (ms *mistakes) stop(at place, err error) bool {
	if ms.add(at, err) {
		ms.stopped = true
	}
	return !ms.stopped
}

func (ms *mistakes) sorted() []placedMistake {
	slices.SortStableFunc(ms.list, func(a, b placedMistake) int {
		return cmp.Or(a.order-b.order, a.row-b.row, a.column-b.column)
	})
	return ms.list
}

// rejection returns the error for the mistakes that were found in a file.
func (r *reader) rejection(original []byte) *Error {
	e := &Error{
		original: original, limits: r.limits, language: r.language, audience: cmp.Or(r.language, r.headerLanguage()),
		texts: map[string]phrase.Text{},
	}
	var lines []phrase.Text
	for _, found := range r.sorted() {
		m := found.in(r.language)
		e.Mistakes = append(e.Mistakes, m)
		e.texts[m.Message] = found.text
		lines = append(lines, m.placed(found.text))
	}
	e.textHolder = phrase.Hold(phrase.Join(lines, phrase.Plain("\n")))
	return e
}
