package dialect

// Operation is one step of an expression, with its operands already written.
// The result must be safe to use as an operand in turn, so an operator needs its parentheses.
type Operation struct {
	Op   Op
	Args []Operand
	Text string // as each Op says
	Type Type   // of the result
	Zone string // the suite's time zone: an IANA name, or an offset such as +08:00
}

// Operand is SQL with its type.
type Operand struct {
	SQL  string
	Type Type
}

// Op names an operation. Below, a, b and c are its Args. Unless it says otherwise,
// an operation on NULL gives NULL.
type Op string

// Names and values.
const (
	// OpName is the identifier Text, quoted.
	OpName Op = "name"
	// OpLiteral is the value Text of the given Type, written so that no mode of the server changes it.
	// Numbers are plain decimals, booleans true or false, dates 2006-01-02, and timestamps and
	// instants 2006-01-02 15:04:05.999999999, the latter in UTC.
	OpLiteral Op = "literal"
)

// Logic and arithmetic.
const (
	OpAnd        Op = "and"
	OpOr         Op = "or"
	OpNot        Op = "not"
	OpIsNull     Op = "is_null"
	OpIsNotNull  Op = "is_not_null"
	OpIf         Op = "if"         // b if a is true, else c or NULL; b is not evaluated otherwise
	OpCompare    Op = "compare"    // a and b by the operator Text: = <> < <= > >=
	OpIn         Op = "in"         // a equals one of the literals that follow
	OpArithmetic Op = "arithmetic" // integers joined by the operator Text: + - * %
	OpIsNaN      Op = "is_nan"     // asked only of a Type with NaN
	OpIsFinite   Op = "is_finite"  // asked only of a Type with NaN or Infinite
	OpSample     Op = "sample"     // true with the probability Text, drawn for each row
)

// Conversions.
const (
	// OpExact is a in the form in which it compares, groups and sorts exactly, against its like and
	// against an OpLiteral: text by code point, without the padding of CHAR(n).
	OpExact Op = "exact"
	// OpText is text without padding, or an integer's digits, for the operations on text.
	OpText Op = "text"
	// OpPartition is what stands in a window's PARTITION BY to tell values of the OpExact a apart.
	// It is never an operand.
	OpPartition Op = "partition"
	// OpJoinKey is what stands for the OpExact a on either side of a join's equality.
	OpJoinKey Op = "join_key"
	// OpConvert takes the OpExact of a date to a timestamp, of either to an instant (reading it in
	// Zone), or of a boolean to an integer, as Type says.
	OpConvert Op = "convert"
	// OpSeconds is the OpExact of a [TimeOfDay] or a [Duration] as an exact decimal number of seconds.
	// A time of day counts from midnight. A day has 24 hours, a month 30 days and a year 12 months.
	OpSeconds Op = "seconds"
	// OpLower is the OpExact of text with its ASCII letters in lower case, to compare it with a [UUID].
	OpLower Op = "lower"
	// OpWiden is the OpExact of a 32-bit float as the double nearest to its shortest decimal, so that
	// its 0.1 stays 0.1. Where it is unsupported, the engine's own conversion is used.
	OpWiden Op = "widen"
	// OpTypeName is the name of the type of the column a, for [Dialect.TypeOf], or NULL to keep the name
	// that the driver gave. a is NULL, and its table goes by the name assay_empty. Support it only
	// for the columns whose type the driver leaves in doubt.
	OpTypeName Op = "type_name"
	// OpOutput is a in a form that the driver returns without loss: its own Go type, or text.
	// An instant without an offset is taken as UTC.
	OpOutput Op = "output"
)

// Operations on the result of OpText.
const (
	OpLength   Op = "length"   // in code points
	OpContains Op = "contains" // a holds the literal b, exactly
	OpMatch    Op = "match"    // the pattern b, a literal, matches somewhere in a
	OpCodeAt   Op = "code_at"  // the code of the ASCII character at position Text, from 1
	OpConcat   Op = "concat"   // texts, joined
)

// Shortcuts on the result of OpText, for speed alone. Where one is unsupported, the plain operation is used.
const (
	// OpBytes is a number that is quick to get and never below the OpLength of a.
	OpBytes Op = "bytes"
	// OpShape is an OpMatch of a fixed number of printable ASCII characters. Text has a line for each
	// position in a, which lists the characters that may stand there.
	OpShape Op = "shape"
)

// Aggregates. They pass over NULLs, and all but the counts give NULL when nothing is left.
const (
	OpCount   Op = "count"    // of a, or of rows if there is no a
	OpCountIf Op = "count_if" // of rows where a is true
	OpSum     Op = "sum"      // exact for integers and decimals, beyond 64 bits too; in doubles for floats
	OpMin     Op = "min"
	OpMax     Op = "max"
	OpStddev  Op = "stddev" // of a sample

	OpCountDistinct Op = "count_distinct" // of the different values of a, an OpExact; never an estimate
)

// Operations for comparing two tables, on the result of OpExact or OpConvert. Without any of them the
// answer is the same, but more of the work is done in Go.
const (
	// OpOrder is what stands in ORDER BY to sort by a, with NULL last. It is never an operand.
	// It is also asked of a bare column, to learn whether the engine sorts that type exactly.
	OpOrder Op = "order"
	// OpTruncate is the time a, cut to Text digits after the second.
	OpTruncate Op = "truncate"
	// OpWithin is whether the numbers a and b are finite and differ by at most the decimal Text.
	// Floats may be allowed the error of their last bit, so that 1.1 is within 0.1 of 1.
	OpWithin Op = "within"
	// OpEncode is a as text that no other value has, or NULL where that cannot be made sure of. Engines'
	// checksums agree if text is itself, a number is a plain decimal without trailing zeros after its
	// point, and a time is its microseconds since 1970 (on its own clock, if it has no zone).
	OpEncode Op = "encode"
	// OpHash is the first 15 hexadecimal digits of the SHA-256 of the text a in UTF-8, as an integer,
	// or the integer b if a is NULL.
	OpHash Op = "hash"
)

// Whole statements.
const (
	// OpDescribe is a statement whose rows start with the name and the type of each column of the
	// query a. It is needed only where the driver's own column types fall short.
	OpDescribe Op = "describe"
	// OpSession is the user's SET statement a, confined to one connection.
	OpSession Op = "session"
	// OpCancel stops the query on the connection a; see Features.ConnectionID.
	OpCancel Op = "cancel"
	// OpTables lists the tables and views of the schema a, or of the current one if there is no a.
	// Each row has a name in its column tableName, or else in its first. The operands after a are
	// the parts of its name, as literals.
	OpTables Op = "tables"
	// OpPartitions lists the partitions of the table a, with operands as for OpTables. Each row starts with a name.
	// If partitions are tables, a column tableSchema has the schema of each, or NULL if its name needs none.
	OpPartitions Op = "partitions"
	// OpReadable lists the columns of the table a that the account may read, in the table's order, with
	// operands as for OpTables. Each row starts with a name. See Diagnosis.Denied.
	OpReadable Op = "readable"
)

// Limits and savepoints. If a dialect does not support one of them, the spelling of [Standard] is used.
const (
	// OpLimit is the query a, changed to return at most Text rows. Text can be 0.
	OpLimit Op = "limit"
	// OpSavepoint is the statement that sets a savepoint named Text. The name needs no quotes.
	OpSavepoint Op = "savepoint"
	// OpRollbackTo is the statement that rolls back to the savepoint named Text.
	OpRollbackTo Op = "rollback_to"
	// OpRelease is the statement that releases the savepoint named Text.
	OpRelease Op = "release"
)
