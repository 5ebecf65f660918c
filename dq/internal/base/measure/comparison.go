package measure

import (
	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
)

// Side is the rows of one of the two tables in a comparison.
type Side struct {
	Scope  Scope
	Filter *expr.Expr
}

// Pair is a column of each side.
type Pair struct {
	Columns   [2]*expr.Expr
	Tolerance expect.Value // NULL for none; it applies only to numbers
}

// TakesTolerance reports whether both columns can hold numbers.
func (p Pair) TakesTolerance() bool {
	isNumeric := func(e *expr.Expr) bool { return e.Type.Kind.IsNumber() || e.Type.Kind == dialect.Dynamic }
	return isNumeric(p.Columns[0]) && isNumeric(p.Columns[1])
}

// SameRows asks how the rows of two tables differ. The Key has at least one column.
type SameRows struct {
	Rule                  string
	Sides                 [2]Side // the suite's own table, and the other
	Key, Groups, Compared []Pair
	HidesKey              bool // no statement may contain a value that is near a key
}

// The positions of the numbers in each group of a SameRows result.
const (
	Passed = iota
	OnlyHere
	OnlyThere
	Changed
	ChangedColumns // the first of one number for each compared column
)

// References asks which keys of a table are in a table of another source. The numbers in each group of its
// result are the rows, the rows whose key has no NULL part, and the rows whose key was found.
type References struct {
	Rule   string
	Sides  [2]Side // the suite's own table, and the other
	Key    []Pair
	Groups []*expr.Expr // columns of the first table
	// Offends reports whether a row fails, given whether its key has no NULL part and whether the key was found.
	Offends func(judged, found bool) bool
}
