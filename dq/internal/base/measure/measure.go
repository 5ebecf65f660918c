// Package measure is the interface between rules and the engines that measure them. It defines requests,
// which contain no generated SQL yet, and their results.
package measure

import (
	"context"
	"iter"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// ErrCutOff marks a stream of rows that a temporary error ended early. Reading it again may succeed.
var ErrCutOff = phrase.Errorf("the rows were cut off")

// TooManyGroups returns the error for a rule that has more groups than the limit.
func TooManyGroups(limit int) error {
	return cause.Errorf(reason.LimitExceeded, cause.Details{"limit": limit},
		"the rule exceeds the limit of %d groups; group by fewer values, or raise the limit", limit)
}

// Scope is the rows of a suite.
type Scope struct {
	Table  *expr.Table
	Where  *expr.Expr
	Period *expr.Expr // the bounds on the suite's time column, if it has one
	Sample *expr.Expr
}

// Condition returns the condition that a row must meet to be in the scope.
func (s Scope) Condition() *expr.Expr { return expr.And(s.Where, s.Period, s.Sample) }

// Key returns text that is equal for equal scopes.
func (s Scope) Key() string { return s.Table.Key() + expr.Key(s.Where, s.Period, s.Sample) }

// Shape says how a request is answered, and what the Values of each Group are.
type Shape string

// The shapes of requests.
const (
	// Totals returns each of the Aggregates. The first is always the number of rows.
	Totals Shape = "totals"
	// Frequencies groups by Keys. It returns the number of rows, of rows that meet Valid,
	// of distinct keys in those rows, and of keys that occur only once in those rows.
	//
	// With Judged, the first three count only the judged rows. The fourth counts the keys of those rows that no
	// other row has, judged or not. A fifth counts the keys that only judged rows have.
	Frequencies Shape = "frequencies"
	// Repeats groups by Keys, and keeps the keys that several rows have. It returns the number of those rows, and of
	// those keys. Only a database answers it.
	Repeats Shape = "repeats"
	// Histogram counts the rows with each value of its one Key, except NULL. It returns each value followed by its
	// count. With Top, it returns only the most frequent, and counts the others under NULL. Without Top, the
	// values must be whole numbers.
	Histogram Shape = "histogram"
	// Ranks sorts by its one Key. It returns the number of rows, of values and of NaNs,
	// and the two values between which the Percentile lies.
	Ranks Shape = "ranks"
	// QueryCount returns the number of rows that SQL returns.
	QueryCount Shape = "query_count"
	// QueryRow returns the first row that SQL returns, with its Names.
	QueryRow Shape = "query_row"
)

// Fraction is a number from 0 to 1, small enough to multiply by a count of rows in 64 bits.
type Fraction struct{ Numerator, Denominator int }

// Sequence sorts the rows of each group, so that an expression can refer to the expr.Next row.
// Engines differ in where they sort NULL, and in the order of rows that are tied.
type Sequence struct {
	Partition []*expr.Expr // a row and its next row are always equal in these
	By        []*expr.Expr // numbers or times
}

func (s *Sequence) key() string {
	if s == nil {
		return ""
	}
	return expr.Key(s.Partition...) + ";" + expr.Key(s.By...)
}

// Request is some numbers about one table. It is always answered by one statement,
// so its numbers agree with each other even while the table is being written to.
type Request struct {
	Shape  Shape
	Scope  Scope
	Filter *expr.Expr // the rule's own
	Groups []*expr.Expr

	Aggregates []*expr.Expr
	Sequence   *Sequence // set if the Aggregates refer to the next row
	Keys       []*expr.Expr
	Valid      *expr.Expr
	Judged     *expr.Expr
	Percentile Fraction
	Top        int
	// SkipsUnique lets an engine return no values if IsMostlyUnique is true for the first rows of the table.
	SkipsUnique bool
	SQL         string
	FirstRow    bool // several rows from a QueryRow are not an error

	Rule string // its ID
	Pack int    // only requests of one pack may share a statement
}

// FirstRows is how many rows show whether the values of a column are mostly unique.
const FirstRows = 1000

// IsMostlyUnique takes the numbers of values and of different values in the FirstRows.
func IsMostlyUnique(values, distinct int64) bool {
	return values >= FirstRows/5 && 10*distinct >= 9*values
}

// Key returns text that is equal for requests that have the same answer.
func (r Request) Key() string {
	return strings.Join([]string{
		string(r.Shape), r.Scope.Key(), expr.Key(r.Filter, r.Valid, r.Judged), expr.Key(r.Groups...),
		expr.Key(r.Aggregates...), expr.Key(r.Keys...),
		strconv.Itoa(r.Percentile.Numerator), strconv.Itoa(r.Percentile.Denominator),
		strconv.Itoa(r.Top), strconv.FormatBool(r.SkipsUnique), strconv.FormatBool(r.FirstRow), r.Sequence.key(), r.SQL,
	}, "|")
}

// Find returns the first node of the Aggregates that match accepts.
func (r Request) Find(match func(*expr.Expr) bool) *expr.Expr {
	for _, aggregate := range r.Aggregates {
		if found := aggregate.Find(match); found != nil {
			return found
		}
	}
	return nil
}

// Result answers a Request. It has a Group for each group that has rows, in no particular order.
type Result struct {
	Groups []Group
	Notes  []expect.Cause
	Err    error
}

// Group is the numbers of one group, or of the whole scope if the request has no Groups.
type Group struct {
	Key    []expect.Value
	Values []expect.Value
	Names  []string
}

// RowQuery asks for rows, and not for numbers about them.
type RowQuery struct {
	Scope    Scope
	Filter   *expr.Expr
	Where    *expr.Expr   // which rows of the scope
	Repeat   []*expr.Expr // if set, also the rows that meet Valid and share these values with another
	Valid    *expr.Expr
	Judged   *expr.Expr // if set with Repeat, only these rows are returned, although any row can repeat a key
	Sequence *Sequence  // set if Where refers to the next row
	SQL      string     // if set, a user's query in place of all the above

	// For the failing rows of a rule, Subject is the columns that it tests, and Unreadable is true for a row that
	// fails because a value cannot be read.
	Subject    []*expr.Expr
	Unreadable *expr.Expr
	Numbered   bool // the rows of a file also have their line

	Columns   []string // all if empty
	NoColumns bool     // the caller only needs to know whether there are rows
	AsStored  bool     // a database returns the Columns as they are stored, whatever read_as says
	// Counted returns each different row once, followed by its count, and keeps the Limit most frequent. An engine
	// that cannot do that returns errors.ErrUnsupported. Only a database is asked.
	Counted bool
	Limit   int // none if 0
	Rule    string

	// ComparedAs holds, by column, the kind of the other table's column that the rows will be compared with.
	// A source of Go values uses it to read a value that could be of several kinds.
	ComparedAs map[string]dialect.Kind
}

// Row is one row with the names of its columns, which all rows of a query share.
type Row struct {
	Names  []string
	Values []expect.Value
	// Origins, if set, holds other names for each value. A mask on any of these names also hides the value.
	Origins [][]string
	JSON    []string // the Names whose values are JSON documents
}

// Statement is SQL that a source would run.
type Statement struct {
	Source string
	SQL    string
	Rules  []string // the IDs of the rules that it serves
	Notes  []expect.Cause
}

// Engine measures one source during one run.
type Engine interface {
	// Describe finds the columns of a relation without reading its rows.
	Describe(ctx context.Context, r expr.Relation) (*expr.Table, error)
	// Measure calls done once for each request, possibly from several goroutines at once.
	Measure(ctx context.Context, requests []Request, done func(i int, r Result))
	// Check is like Measure, but reads no rows, so each Result has only its Err.
	Check(ctx context.Context, requests []Request, done func(i int, r Result))
	// Explain returns the statements that Measure would run, or one for each request if separate is set.
	// It calls done only for a request whose SQL cannot be written.
	Explain(requests []Request, separate bool, done func(i int, r Result)) []Statement
	// Rows streams the rows of a query, and stops at the first error.
	Rows(ctx context.Context, q RowQuery) iter.Seq2[Row, error]
	// RowsSQL returns a query that people can run to find the same rows.
	RowsSQL(q RowQuery) (string, error)
}
