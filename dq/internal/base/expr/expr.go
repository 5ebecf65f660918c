// Package expr is the engine-neutral expression tree in which rules say what to count.
package expr

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/pattern"
)

// These operations are never sent to a dialect.
const (
	OpSQL    dialect.Op = "sql"    // a condition that a user wrote
	OpTruth  dialect.Op = "truth"  // a condition that is always Text, "true" or "false"
	OpLookup dialect.Op = "lookup" // Args are found in Lookup
	OpExists dialect.Op = "exists" // some row of Lookup meets the one operand
	OpHolds  dialect.Op = "holds"  // the Go value in a column is of the kind Text

	OpDerived     dialect.Op = "derived" // the column named Text, whose value is its one operand
	OpAlias       dialect.Op = "alias"   // a name that Assay gave to a column of a subquery
	OpSumOfCounts dialect.Op = "sum_of_counts"
)

// These operations are only for Go values.
const (
	OpFunc      dialect.Op = "func"      // Func is true for the row
	OpMalformed dialect.Op = "malformed" // the row could not be read at all
	OpReadAs    dialect.Op = "read_as"   // the operand, read as the layout.Reading named Text; NULL if it cannot be
	OpInRow     dialect.Op = "in_row"    // the row is a map that has the key of a column

	// The operand of an OpSQL is the tree of its condition, which may have the following operations. If one of them
	// meets a value of the wrong type, the OpSQL is true, and so is its OpUndecided.
	OpUndecided    dialect.Op = "undecided"
	OpOperand      dialect.Op = "operand" // a column
	OpNull         dialect.Op = "null"
	OpIsTrue       dialect.Op = "is_true" // a boolean value as a condition
	OpCompareAsSQL dialect.Op = "compare_as_sql"
	OpCalculate    dialect.Op = "calculate" // two numbers joined by the operator Text
	OpLike         dialect.Op = "like"      // Text is the escape character
	OpCall         dialect.Op = "call"      // the function named Text
)

// Expr is an immutable node of the tree. As a filter, nil keeps every row.
type Expr struct {
	Op      dialect.Op
	Args    []*Expr
	Text    string
	Type    dialect.Type
	Pattern *pattern.Pattern // of OpMatch
	Lookup  *Lookup          // of OpLookup and OpExists
	Origin  *Origin          // of OpDerived
	Func    *any             // of OpFunc; the pointer keeps every other node small
	// Optional marks a key of a map that need not be in any row.
	Optional bool
	// NeverNull marks a column whose Go type has no NULL.
	NeverNull bool
	// Varies marks a column of Go interfaces, whose Type only says what its rows currently hold.
	Varies bool
	// Valuer marks a column whose Go type is a known driver.Valuer. Rules on text read the result of its Value method.
	Valuer bool
	// KeepsText marks a column of a file whose type was found from its text. Rules on text read that text.
	KeepsText bool

	key     string
	written atomic.Pointer[written] // a cache: the planner sizes a statement before it writes it
}

var (
	boolean = dialect.Type{Kind: dialect.Boolean}
	integer = dialect.Type{Kind: dialect.Integer}
	text    = dialect.Type{Kind: dialect.Text}
)

// New returns a node.
func New(op dialect.Op, typ dialect.Type, text string, args ...*Expr) *Expr {
	key := make([]byte, 0, longestKey)
	key = append(append(append(key, op...), ':'), typ.Kind...)
	key = append(append(strconv.AppendInt(key, int64(len(text)), 10), ':'), text...)
	key = append(key, '(')
	for _, arg := range args {
		key = append(append(key, arg.key...), ',')
	}
	return &Expr{Op: op, Args: args, Text: text, Type: typ, key: digest(append(key, ')'))}
}

const longestKey = 256

// digest keeps a key short, so that a long filter or list is not copied for each rule that has it.
func digest(key []byte) string {
	if len(key) <= longestKey {
		return string(key)
	}
	sum := sha256.Sum256(key)
	return "#" + hex.EncodeToString(sum[:])
}

// Key returns text that is equal for equal expressions on one table.
func Key(exprs ...*Expr) string {
	if len(exprs) == 1 && exprs[0] != nil {
		return exprs[0].key
	}
	keys := make([]string, len(exprs))
	for i, e := range exprs {
		if e != nil {
			keys[i] = e.key
		}
	}
	return strings.Join(keys, ",")
}

// Find returns the first node that match accepts, searching from the root.
func (e *Expr) Find(match func(*Expr) bool) *Expr { return e.find(match, map[*Expr]bool{}) }

// find searches each item of a list only once. An item is used several times by the item of the next list in a
// path, so the tree triples with each [*].
func (e *Expr) find(match func(*Expr) bool, searched map[*Expr]bool) *Expr {
	if e == nil || match(e) {
		return e
	}
	if e.Op == dialect.OpItem {
		if searched[e] {
			return nil
		}
		searched[e] = true
	}
	for _, arg := range e.Args {
		if found := arg.find(match, searched); found != nil {
			return found
		}
	}
	return nil
}

// Replace returns e with every node that equals old replaced.
func (e *Expr) Replace(old, with *Expr) *Expr {
	return e.Rewrite(func(node *Expr) *Expr {
		switch {
		case node.key == old.key:
			return with
		case node.Find(func(n *Expr) bool { return n.key == old.key }) == nil:
			return node
		}
		return nil
	})
}

// Rewrite returns e with some nodes replaced. From the root down, it replaces each node for which f does not return
// nil. The nodes above a replaced one must not be patterns or lookups.
func (e *Expr) Rewrite(f func(*Expr) *Expr) *Expr { return e.rewrite(f, map[*Expr]*Expr{}) }

// rewrite remembers the items of lists, for the same reason as find.
func (e *Expr) rewrite(f func(*Expr) *Expr, items map[*Expr]*Expr) *Expr {
	if known := items[e]; known != nil {
		return known
	}
	if replaced := f(e); replaced != nil {
		return replaced
	}
	rewritten := New(e.Op, e.Type, e.Text, lists.Map(e.Args, func(arg *Expr) *Expr { return arg.rewrite(f, items) })...)
	if e.Op == dialect.OpItem {
		items[e] = rewritten
	}
	return rewritten
}

// Column refers to a column by its exact name.
func Column(name string, typ dialect.Type) *Expr { return New(dialect.OpName, typ, name) }

// SQL is a user's condition, or nil if it is empty.
func SQL(condition string) *Expr {
	if condition == "" {
		return nil
	}
	return New(OpSQL, boolean, condition)
}

// Alias refers to a column of a subquery. Such a name is never quoted, where it is defined or where it is used.
func Alias(name string, typ dialect.Type) *Expr { return New(OpAlias, typ, name) }

// Int is an integer literal.
func Int(n int) *Expr { return New(dialect.OpLiteral, integer, strconv.Itoa(n)) }

var one = Int(1)

// String is a text literal.
func String(s string) *Expr { return New(dialect.OpLiteral, text, s) }

// Truth is a constant condition.
func Truth(b bool) *Expr {
	if b {
		return alwaysTrue
	}
	return alwaysFalse
}

var alwaysTrue, alwaysFalse = New(OpTruth, boolean, "true"), New(OpTruth, boolean, "false")

// Is reports whether e is the constant condition b.
func (e *Expr) Is(b bool) bool { return e != nil && e.Op == OpTruth && e.Text == strconv.FormatBool(b) }

// And joins conditions, leaving out nil ones. It is nil if all are.
func And(conditions ...*Expr) *Expr { return junction(dialect.OpAnd, true, conditions) }

// Or joins conditions, leaving out nil ones. It is nil if all are.
func Or(conditions ...*Expr) *Expr { return junction(dialect.OpOr, false, conditions) }

func junction(op dialect.Op, neutral bool, conditions []*Expr) *Expr {
	var kept []*Expr
	var constant *Expr
	for _, c := range conditions {
		switch {
		case c.Is(!neutral):
			return c
		case c.Is(neutral):
			constant = c
		case c != nil:
			kept = append(kept, c)
		}
	}
	switch len(kept) {
	case 0:
		return constant
	case 1:
		return kept[0]
	}
	return New(op, boolean, "", kept...)
}

// Not negates a condition.
func Not(e *Expr) *Expr {
	if e.Op == OpTruth {
		return Truth(e.Is(false))
	}
	return New(dialect.OpNot, boolean, "", e)
}

// NotTrue is true where a condition is false or NULL.
func NotTrue(e *Expr) *Expr {
	if e.Op == OpTruth {
		return Not(e)
	}
	return IsNull(If(e, one))
}

// Excluded is NotTrue in a form for which a database can estimate the number of rows.
func Excluded(e *Expr) *Expr {
	if e.Op == OpTruth {
		return Not(e)
	}
	return Or(Not(e), IsNull(e))
}

// IsNull tests for NULL.
func IsNull(e *Expr) *Expr {
	e = e.marker()
	if e.NeverNull {
		return Truth(false)
	}
	return New(dialect.OpIsNull, boolean, "", e)
}

// IsNotNull tests for a value that is not NULL.
func IsNotNull(e *Expr) *Expr {
	e = e.marker()
	if e.NeverNull {
		return Truth(true)
	}
	return New(dialect.OpIsNotNull, boolean, "", e)
}

// If is the first value where the condition is true. Elsewhere it is the second value, or NULL if there is none.
// If the condition is nil, If returns the first value.
func If(condition *Expr, values ...*Expr) *Expr {
	if condition == nil {
		return values[0]
	}
	return New(dialect.OpIf, computed(values[0].Type), "", append([]*Expr{condition}, values...)...)
}

// Compare compares two expressions that are already in a comparable form.
func Compare(a *Expr, op string, b *Expr) *Expr { return New(dialect.OpCompare, boolean, op, a, b) }

// Arithmetic joins integers by an operator.
func Arithmetic(op string, operands ...*Expr) *Expr {
	return New(dialect.OpArithmetic, integer, op, operands...)
}

// IsNaN tests whether the Exact form of a column is NaN, or is Unreadable.
func IsNaN(e *Expr) *Expr {
	if !e.Type.NaN {
		return Unreadable(e)
	}
	return Or(Unreadable(e), New(dialect.OpIsNaN, boolean, "", e))
}

// Holds tests whether the Go value in a column is text, a whole number, any number (Decimal), a boolean
// or any time (Instant). It also works on an untyped value of a JSON document.
func Holds(column *Expr, kind dialect.Kind) *Expr {
	if column.isJSONValue() {
		return jsonHolds(column.Origin.json, kind)
	}
	return New(OpHolds, boolean, string(kind), column)
}

// IsFinite tests whether the Exact form of a column is neither NaN nor infinite.
func IsFinite(e *Expr) *Expr {
	if !e.Type.NaN && !e.Type.Infinite {
		return Truth(true)
	}
	return New(dialect.OpIsFinite, boolean, "", e)
}

func computed(t dialect.Type) dialect.Type {
	t.Name = ""
	return t
}

// Exact is a column in a form that every engine compares and groups in the same way.
func Exact(column *Expr) *Expr {
	typ := computed(column.Type)
	if column.isJSONValue() {
		typ.Kind = dialect.Text
	}
	return New(dialect.OpExact, typ, "", column)
}

// Text is a column in the form that the operations on text need.
func Text(column *Expr) *Expr { return New(dialect.OpText, text, "", column) }

// Seconds is the Exact form of a time of day or a duration as a number of seconds.
func Seconds(e *Expr) *Expr {
	untyped := e.Type.Kind == dialect.Dynamic // so it may hold anything
	typ := dialect.Type{Kind: dialect.Decimal, NaN: e.Type.NaN || untyped, Infinite: e.Type.Infinite}
	return New(dialect.OpSeconds, typ, "", e)
}

// Lower is the Exact form of text in lower case.
func Lower(e *Expr) *Expr { return New(dialect.OpLower, e.Type, "", e) }

// Widen converts the Exact form of a 32-bit float to the 64-bit float with the same shortest decimal form.
// It returns other types unchanged.
func Widen(e *Expr) *Expr {
	if !isSingle(e.Type) {
		return e
	}
	typ := e.Type
	typ.Precision = 53
	return New(dialect.OpWiden, typ, "", e)
}

func isSingle(t dialect.Type) bool { return t.Kind == dialect.Float && t.Precision == 24 }

// TypeName is the engine's own name for the type of a column.
func TypeName(column *Expr) *Expr { return New(dialect.OpTypeName, text, "", column) }

// Partition is an Exact form as it is written in a window's PARTITION BY.
func Partition(e *Expr) *Expr { return New(dialect.OpPartition, e.Type, "", e) }

// Output is a value as a statement returns it.
func Output(e *Expr) *Expr { return New(dialect.OpOutput, e.Type, "", e) }

// Length counts the characters of a Text.
func Length(e *Expr) *Expr { return New(dialect.OpLength, integer, "", e) }

// Substring is so many characters of a Text, from a position. The first position is 1.
func Substring(e, from *Expr, length int) *Expr {
	return New(dialect.OpSubstring, text, "", e, from, Int(length))
}

// Contains tests whether a Text contains a keyword.
func Contains(e *Expr, keyword string) *Expr {
	return New(dialect.OpContains, boolean, "", e, String(keyword))
}

// CodeAt is the code of the character at a position in a Text. The first position is 1.
func CodeAt(e *Expr, position int) *Expr {
	return New(dialect.OpCodeAt, integer, strconv.Itoa(position), e)
}

// Match tests a Text against a pattern.
func Match(e *Expr, p *pattern.Pattern) *Expr {
	node := New(dialect.OpMatch, boolean, p.String(), e)
	node.Pattern = p
	return node
}

// Sample is true for about the given fraction of rows.
func Sample(fraction string) *Expr { return New(dialect.OpSample, boolean, fraction) }

// Count counts the values of e that are not NULL. Without an argument it counts rows.
func Count(e ...*Expr) *Expr {
	return New(dialect.OpCount, integer, "", lists.Map(e, (*Expr).marker)...)
}

// CountIf counts the rows that meet a condition.
func CountIf(condition *Expr) *Expr {
	if condition == nil || condition.Is(true) {
		return Count()
	}
	if condition.Op == dialect.OpIsNotNull {
		operand := condition.Args[0]
		if operand.Op == dialect.OpName || operand.Op == OpAlias {
			return Count(operand)
		}
	}
	return New(dialect.OpCountIf, integer, "", condition)
}

// CountDistinct counts the different values of an Exact.
func CountDistinct(e *Expr) *Expr { return New(dialect.OpCountDistinct, integer, "", e) }

// Aggregate is OpSum, OpMin, OpMax or OpStddev of e.
func Aggregate(op dialect.Op, e *Expr) *Expr {
	typ := computed(e.Type)
	switch {
	case op == dialect.OpStddev, op == dialect.OpSum && typ.Kind == dialect.Float:
		typ = dialect.Type{Kind: dialect.Float, Precision: 53}
	case op == dialect.OpSum:
		typ = dialect.Type{Kind: dialect.Decimal}
	}
	return New(op, typ, "", e)
}

// SumOfCounts adds up counts. Unlike a sum of a user's integers, it needs no protection against overflow.
func SumOfCounts(e *Expr) *Expr { return New(OpSumOfCounts, integer, "", e) }

// IsCount reports whether e is an aggregate that counts rows.
func (e *Expr) IsCount() bool {
	return e.Op == dialect.OpCount || e.Op == dialect.OpCountIf || e.Op == OpSumOfCounts
}

// Filtered is the aggregate e over the rows that meet a filter. The filter is evaluated first,
// so it can prevent a division by zero in e.
func (e *Expr) Filtered(filter *Expr) *Expr {
	switch {
	case filter == nil:
		return e
	case len(e.Args) == 0:
		return CountIf(filter)
	case e.Op == dialect.OpCountIf:
		return Count(If(filter, If(e.Args[0], one)))
	}
	return New(e.Op, e.Type, "", If(filter, e.Args[0]))
}
