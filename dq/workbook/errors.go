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
	"github.com/assay/assay/internal/phrase"
)

// Error lists the mistakes in a workbook. Reading stops after 1,000 mistakes. An Error matches [dq.ErrInvalid]. Use
// [Error.Annotate] to show the mistakes in a copy of the workbook.
type Error struct {
	Mistakes []Mistake // sorted by sheet and cell

	original []byte // the file, for Annotate; nil if it could not be opened
	limits   Limits
}

// Mistake is one problem in a workbook, with its position.
type Mistake struct {
	Sheet   string // empty for a mistake about the whole file
	Cell    string // such as C7; empty for a mistake about a whole sheet
	Message string // the cause and the fix
}

// String returns the position and the message, as in Rules!C7: message.
func (m Mistake) String() string {
	if m.Sheet == "" {
		return display.Line(m.Message)
	}
	return display.Line(strings.TrimSuffix(m.Sheet+"!"+m.Cell, "!") + ": " + m.Message)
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
	message string
}

// mistakes collects mistakes without duplicates. A merged cell can cause the same mistake many times.
type mistakes struct {
	list    []placedMistake
	seen    map[placedMistake]bool
	stopped bool // a limit was exceeded, so reading must stop
}

func (ms *mistakes) isFull() bool { return len(ms.list) == syntax.MaxMistakes }

func (ms *mistakes) addf(at place, format phrase.Format, args ...any) {
	m := placedMistake{at, fmt.Sprintf(format, args...)}
	if ms.stopped || ms.seen[m] {
		return
	}
	if ms.isFull() {
		ms.stopped = true
		m.message = fmt.Sprintf("there are more than %d mistakes, so reading stopped here", syntax.MaxMistakes)
	}
	ms.list = append(ms.list, m)
	ms.seen[m] = true
}

// add records each error that is joined in err. It reports whether err is not nil.
func (ms *mistakes) add(at place, err error) bool {
	//nolint:errorlint // Only a join at the top level is several mistakes.
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			ms.add(at, one)
		}
	} else if err != nil {
		ms.addf(at, "%v", err)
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

func (ms *mistakes) sorted() []Mistake {
	slices.SortStableFunc(ms.list, func(a, b placedMistake) int {
		return cmp.Or(a.order-b.order, a.row-b.row, a.column-b.column)
	})
	sorted := make([]Mistake, len(ms.list))
	for i, m := range ms.list {
		sorted[i] = Mistake{m.sheet, m.cell(), m.message}
	}
	return sorted
}
