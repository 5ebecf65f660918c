package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
)

// Error lists everything that is wrong with a workbook, up to a thousand mistakes.
// It matches [dq.ErrInvalid].
type Error struct {
	Mistakes []Mistake // in the order of their sheets and cells

	original []byte // for Annotate; nil if it could not be opened
	limits   Limits
}

// Mistake is one thing that is wrong with a workbook.
type Mistake struct {
	Sheet   string // empty for a mistake of the whole file
	Cell    string // such as C7; empty for a mistake of a whole sheet
	Message string // the cause and the fix
}

// String gives the message after its place, as in Rules!C7: message.
func (m Mistake) String() string {
	if m.Sheet == "" {
		return display.Line(m.Message)
	}
	return display.Line(strings.TrimSuffix(m.Sheet+"!"+m.Cell, "!") + ": " + m.Message)
}

// Error gives each mistake on a line of its own.
func (e *Error) Error() string {
	var text strings.Builder
	for _, m := range e.Mistakes {
		text.WriteString(m.String() + "\n")
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Unwrap gives [dq.ErrInvalid].
func (e *Error) Unwrap() error { return dq.ErrInvalid }

// place is a cell, a sheet if its row is 0, or the whole file if it is zero.
type place struct {
	sheet       string
	order       int // of the sheet
	row, column int
}

func (p place) cell() string { return xlsx.Cell{Row: p.row, Column: p.column}.Name() }

func (p place) String() string { return p.sheet + "!" + p.cell() }

type placedMistake struct {
	place
	message string
}

// mistakes gathers what is wrong. A merged cell can show one mistake many times.
type mistakes struct {
	list    []placedMistake
	seen    map[placedMistake]bool
	stopped bool // a limit was passed, so reading on is useless
}

func (ms *mistakes) isFull() bool { return len(ms.list) == syntax.MaxMistakes }

func (ms *mistakes) addf(at place, format string, args ...any) {
	m := placedMistake{at, fmt.Sprintf(format, args...)}
	if ms.stopped || ms.seen[m] {
		return
	}
	if ms.stopped = ms.isFull(); ms.stopped {
		m.message = fmt.Sprintf("there are more than %d mistakes, so reading stopped here", syntax.MaxMistakes)
	}
	ms.list, ms.seen[m] = append(ms.list, m), true
}

// add notes each error that err joins, and reports whether there was any.
func (ms *mistakes) add(at place, err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // only a join at the top is several mistakes
		for _, one := range joined.Unwrap() {
			ms.add(at, one)
		}
	} else if err != nil {
		ms.addf(at, "%v", err)
	}
	return err != nil
}

// stop notes a last mistake, if there is one, and reports whether reading may go on.
func (ms *mistakes) stop(at place, err error) bool {
	ms.stopped = ms.add(at, err) || ms.stopped
	return !ms.stopped
}

func (ms *mistakes) sorted() []Mistake {
	slices.SortStableFunc(ms.list, func(a, b placedMistake) int { return cmp.Or(a.order-b.order, a.row-b.row, a.column-b.column) })
	sorted := make([]Mistake, len(ms.list))
	for i, m := range ms.list {
		sorted[i] = Mistake{m.sheet, m.cell(), m.message}
	}
	return sorted
}
