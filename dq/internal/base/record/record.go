// Package record is the interface between the readers of data files and the engine that measures Go values.
package record

import (
	"context"
	"runtime"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
)

// File is rows that can be read any number of times, and by several goroutines at once.
type File interface {
	// Describe finds the columns. It may read the whole file. A run calls it once, before it reads.
	Describe(ctx context.Context) (Layout, error)
}

// Layout is what a file contained when it was described.
type Layout struct {
	Columns []Column
	// Rows is the number of rows, or 0 if it is not known.
	Rows int64
	// Sparse is true if a row may lack a column, as in JSON Lines.
	Sparse bool
	// HasProblems is false if it is certain that no Row will have a Problem.
	HasProblems bool
	// Read gives every row to each consumer in the order of the file, and returns the first error of any. Several
	// consumers may work at the same time, but a single one is called on the caller's goroutine. Read must fill the
	// cells at the wanted indexes, and may leave the others alone. If the file has changed so that the Layout is no
	// longer true, it returns an error.
	Read func(ctx context.Context, wanted []int, consumers ...Consumer) error
}

// Consumer takes a row, and must not change it. The Row is valid until the call returns, but its strings stay valid.
type Consumer func(*Row) error

// UsefulConsumers returns among how many consumers to divide the work on a file.
func UsefulConsumers() int {
	const maxCores = 4 // More would only wait for the one that reads.
	cores := runtime.GOMAXPROCS(0)
	if cores == 1 {
		return 1
	}
	return min(cores, maxCores) + 1 // With a consumer to spare, a core seldom waits for a busy one.
}

// Column is a column of a file. Its cells are NULL or of the Type's kind. A column of the kind Dynamic or Other
// may have cells of any kind.
type Column struct {
	Name string
	Type dialect.Type
	// KeepsText is true if the file has the values as text, and each Cell has that Text.
	KeepsText bool
}

// Row is one row of a file.
type Row struct {
	Line    int64  // where the row starts, from 1; for a file without lines, the number of the row
	Problem error  // why the row could not be read, if so; its Cells are then ignored
	Cells   []Cell // one for each column
}

// Cell is a value. Its Kind says which field has it, and the zero Cell is NULL.
type Cell struct {
	Kind dialect.Kind
	// Text is the value of a Text. For another kind, it may be the text that the value was read from.
	Text    string
	Int     int64 // of an Integer, or 0 or 1 for a Boolean
	Float   float64
	IsSmall bool // a Decimal is the exact.Small of Int and Places
	Places  int8
	Decimal decimal.Decimal
	Time    time.Time // of an Instant; for a Date or a Timestamp, the clock time as if in UTC
	Any     any       // of a Dynamic: any Go value that dq.Slice accepts in a map, such as decoded JSON
}
