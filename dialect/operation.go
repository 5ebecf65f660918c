package dialect

// Operation is one step of an expression. Its operands are already written as SQL.
// Its own SQL must be safe to use as an operand too, so an operator must be enclosed in parentheses.
type Operation struct {
	Op   Op
	Args []Operand
	Text string // its meaning depends on Op
	Type Type   // the type of the result
	Zone string // the suite's time zone: an IANA name, or an offset such as +08:00
}

// Operand is SQL with its type.
type Operand struct {
	SQL  string
	Type Type
}

// Op names an operation. In the descriptions below, a, b and c are the Args of the [Operation], and Text,
// Type and Zone are its other fields. Unless stated otherwise, an operation on NULL returns NULL.
type Op string

// Names and values.
const (
	// OpName is the identifier Text, quoted.
	OpName Op = "name"
	// OpLiteral is the value Text of the given Type, written so that no mode of the server changes it.
	// In Text, a number is a plain decimal, a boolean is true or false, and a date has the form 2006-01-02.
	// A timestamp or an instant has the form 2006-01-02 15:04:05.999999999. An instant is in UTC.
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
	OpCompare    Op = "compare"    // a compared with b by the operator Text: = <> < <= > >=
	OpIn         Op = "in"         // a equals one of the literals that follow
	OpArithmetic Op = "arithmetic" // integers joined by the operator Text: + - * %
	OpIsNaN      Op = "is_nan"     // used only for a Type with NaN
	OpIsFinite   Op = "is_finite"  // used only for a Type with NaN or Infinite
	OpSample     Op = "sample"     // true with the probability Text, independently for each row
)

// Conversions.
const (
	// OpExact is a in a form that compares, groups and sorts exactly, both with another OpExact and
	// with an OpLiteral. Text is compared by code point, without the padding of CHAR(n).
	OpExact Op = "exact"
	// OpText is text without padding, or an integer's digits, for the operations on text.
	OpText Op = "text"
	// OpPartition is the list of expressions for a window's PARTITION BY that distinguishes the values
	// of a, which is an OpExact. It is never an operand.
	OpPartition Op = "partition"
	// OpJoinKey is the expression that replaces a, which is an OpExact, on each side of a join's equality.
	OpJoinKey Op = "join_key"
	// OpConvert converts an OpExact to Type: a date to a timestamp, a date or timestamp to an instant
	// (reading it in Zone), or a boolean to an integer.
	OpConvert Op = "convert"
	// OpSeconds is the OpExact of a [TimeOfDay] or a [Duration] as an exact decimal number of seconds.
	// A time of day counts from midnight. A day has 24 hours, a month 30 days and a year 12 months.
	OpSeconds Op = "seconds"
	// OpLower is the OpExact of text with its ASCII letters in lower case, to compare it with a [UUID].
	OpLower Op = "lower"
	// OpWiden is the OpExact of a 32-bit float as the double nearest to its shortest decimal, so that
	// its 0.1 stays 0.1. If it is unsupported, the engine's own conversion is used.
	OpWiden Op = "widen"
	// OpTypeName is the name of the type of the column a, for [Dialect.TypeOf], or NULL to keep the name
	// that the driver reported. The value of a is NULL, and its table has the name assay_empty. Support it
	// only for columns whose type the driver does not report precisely.
	OpTypeName Op = "type_name"
	// OpOutput is a in a form that the driver returns without loss: the matching Go type, or text.
	// An instant without an offset is read as UTC.
	OpOutput Op = "output"
)

// Operations on the result of OpText.
const (
	OpLength   Op = "length"   // the length of a in code points
	OpContains Op = "contains" // a contains the literal b, exactly
	OpMatch    Op = "match"    // the pattern b, a literal, matches somewhere in a
	OpCodeAt   Op = "code_at"  // the code of the ASCII character at position Text, counting from 1
	OpConcat   Op = "concat"   // the concatenation of the operands
)

// Optional, faster operations on the result of OpText. If one is unsupported, the plain operation is used.
const (
	// OpBytes is a number that is fast to compute and never less than the OpLength of a.
	OpBytes Op = "bytes"
	// OpLastCharacter is the last code point of a, as text. It is empty if a is.
	OpLastCharacter Op = "last_character"
	// OpShape is an OpMatch of a fixed number of printable ASCII characters. Text has a line for each
	// position in a, which lists the characters that are allowed there.
	OpShape Op = "shape"
)

// Aggregates. They skip NULLs. If there are no other values, the counts return 0 and the rest return NULL.
const (
	OpCount   Op = "count"    // the number of values of a, or of rows if there is no a
	OpCountIf Op = "count_if" // the number of rows where a is true
	OpSum     Op = "sum"      // exact for integers and decimals, beyond 64 bits too; in doubles for floats
	OpMin     Op = "min"
	OpMax     Op = "max"
	OpStddev  Op = "stddev" // the sample standard deviation

	OpCountDistinct Op = "count_distinct" // the exact number of distinct values of a, which is an OpExact
)

// OpMagnitude is floor(log10(abs(a)) * 200 + 1e-7), computed in doubles, for the OpExact of a finite number that is
// not 0. Without it, the drift of numbers is an error.
const OpMagnitude Op = "magnitude"

// OpCountEach is an optional aggregate for an engine that groups slowly. a is a whole number of at most 53 bits, or
// NULL. The result is text with each value of a and then its count, separated by spaces, such as "-3 1 20 7". It is
// empty or NULL if there are no values.
const OpCountEach Op = "count_each"

// Operations for rules that compare a row with its neighbour. Without them, those rules are errors.
const (
	// OpNext is the value of a in the next row of a window, and NULL in its last row. Text has the window's
	// PARTITION BY and ORDER BY clauses.
	OpNext Op = "next"
	// OpTicks is the OpExact of a finite integer or time as an exact whole number, in a type in which the
	// difference of any two cannot overflow. A time is its whole microseconds since 1970, on its own clock if it has
	// no zone. A decimal has the scale 0 and at most 20 digits. Any value that is not whole gives NULL.
	OpTicks Op = "ticks"
)

// Operations for reading text as another type. Without them, read_as is an error. Their text operands are the
// result of OpText, or are made from it.
const (
	OpSubstring Op = "substring" // c code points of a, from the position b, counting from 1
	// OpCapture is what the only capturing group of the regular expression b matches. b matches the whole of a,
	// and has only syntax that all engines share.
	OpCapture Op = "capture"
	// OpParse converts a, which is known to be valid, to the OpExact form of Type:
	//   - For a decimal, a is a number, perhaps with an exponent. It is rounded or cut to the Type's scale. If it is
	//     too large for the Type, the result is NULL.
	//   - For an integer, a is a whole decimal or an integer that fits in 64 bits.
	//   - For a date, a is 2006-01-02. For a timestamp, it is 2006-01-02 15:04:05 with up to six more digits.
	//     With Features.MillisecondTimes, a finer time must make the statement fail.
	//   - If there is a b, it is the offset of that clock time, as in +08:00. Type is then an instant or, with
	//     Features.NoInstants, the timestamp in Zone.
	OpParse Op = "parse"
	// OpFromEpoch is the OpExact of the time that is a milliseconds after 1970 began. Type is as for OpParse with b.
	OpFromEpoch Op = "from_epoch"
)

// Operations for paths. Without them, a path is an error. A JSON value has the kind [Dynamic], in whatever type the
// engine uses for it. The null of JSON is a value, and not NULL.
const (
	// OpJSON is the JSON value in a column or field, which may be text. It is NULL if the text is not valid JSON.
	// For text, Text is the answer to [OpVersion], or empty if there is none.
	OpJSON Op = "json"
	// OpField is the field of a struct, or the value of a map or a JSON object, that has the name Text. b is that
	// name as a literal. It is NULL if there is no such key, or if a JSON value is not an object.
	OpField Op = "field"
	// OpHasKey is whether the map a has the key b.
	OpHasKey Op = "has_key"
	// OpJSONIs is whether a JSON value has one of the types that Text lists, separated by spaces: string, number,
	// boolean, null, array or object.
	OpJSONIs Op = "json_is"
	// OpJSONText is the content of a JSON string.
	OpJSONText Op = "json_text"
	// OpJSONPrint is the JSON text of a value.
	OpJSONPrint Op = "json_print"
	// OpSize is the number of items of a list or a JSON array.
	OpSize Op = "size"
	// OpAny is true if b is true for some item of the list or JSON array a. Otherwise it is false or NULL.
	// Text is a name for the item, which needs no quotes. b is never NULL.
	OpAny Op = "any"
	// OpItem is the item that the enclosing OpAny has given the name Text.
	OpItem Op = "item"
)

// Operations for comparing two tables, on the result of OpExact or OpConvert. If one is unsupported, the
// result is the same, but more of the work is done in Go.
const (
	// OpOrder is the list of expressions for ORDER BY that sorts by a, with NULL last. It is never an operand.
	// It is also rendered for a plain column, to find out whether the engine sorts that type exactly.
	OpOrder Op = "order"
	// OpTruncate is the time a, truncated to Text fractional digits of a second.
	OpTruncate Op = "truncate"
	// OpWithin is whether the numbers a and b are finite and differ by at most the decimal Text.
	// For floats, an error in the last bit may be tolerated, so that 1.1 is within 0.1 of 1.
	OpWithin Op = "within"
	// OpEncode is a as text that no other value has, or NULL if that cannot be guaranteed. The checksums of
	// two engines agree if both leave text unchanged, write a number as a plain decimal without trailing
	// zeros after the point, and write a time as microseconds since 1970 (as if in UTC, if it has no zone).
	// For a decimal, Text is the answer to [OpVersion], or empty if there is none.
	OpEncode Op = "encode"
	// OpHash is the first 15 hexadecimal digits of the SHA-256 of the text a in UTF-8, as an integer,
	// or the integer b if a is NULL.
	OpHash Op = "hash"
)

// Optional operations for finding keys through an index. Without them, the other table is read in full.
const (
	// OpIndexes lists the indexes of the table a that can find a row by its key, with operands as for OpTables.
	// There is a row for each column of each index, in order. It has a name for the index, the name of the column,
	// and its collation or NULL. The column's name is NULL if OpSameKey could not use that part of the index.
	OpIndexes Op = "indexes"
	// OpSameKey is whether the columns a and b have the same OpExact, in a form that can use an index on a. Text
	// is empty, or the collation from OpIndexes. It is unsupported for types that have no such form.
	OpSameKey Op = "same_key"
)

// Whole statements.
const (
	// OpDescribe is a statement whose rows start with the name and the type of each column of the
	// query a. It is needed only if the driver does not report column types well enough.
	OpDescribe Op = "describe"
	// OpDeclared is a statement whose rows start with the name and the full type of each column of the table a. It
	// is used only if the driver reports a column's type as just ARRAY, MAP or STRUCT.
	OpDeclared Op = "declared"
	// OpSession is the user's SET statement a, restricted to one connection.
	OpSession Op = "session"
	// OpCancel stops the query on the connection a; see Features.ConnectionID.
	OpCancel Op = "cancel"
	// OpTables lists the tables and views of the schema a, or of the current one if there is no a.
	// Each row has a name in its column tableName, or else in its first column. The operands after a are
	// the parts of the name of a, as literals.
	OpTables Op = "tables"
	// OpPartitions lists the partitions of the table a, with operands as for OpTables. Each row starts with a name.
	// If partitions are tables, a column tableSchema has the schema of each, or NULL if it can be omitted.
	OpPartitions Op = "partitions"
	// OpReadable lists the columns of the table a that the account may read, in the table's order, with
	// operands as for OpTables. Each row starts with a name. See Diagnosis.Denied.
	OpReadable Op = "readable"
	// OpVersion returns the server's version, in any form that the dialect can read. It has no operands. It is
	// optional, and runs only before an operation that is documented to receive its answer.
	OpVersion Op = "version"
)

// Optional statements that read the catalogue. a is a table or a view, with operands as for OpTables.
const (
	// OpSchemas lists the schemas. It has no operands. Each row starts with a name. A second column, if there is
	// one, has the catalogue of the schema, or NULL if that can be omitted.
	OpSchemas Op = "schemas"
	// OpColumns lists the columns of a. Each row has a name and the full declared type. A comment can follow, and
	// then whether the column is NOT NULL, as 1 or 0. A heading that starts with # ends the list. If the third
	// column is named Extra, as in Presto's SHOW COLUMNS, the comment is in the fourth, and no other is read.
	OpColumns Op = "columns"
	// OpComment returns the comment of a, as its only column. With more columns, each row has the name and the value
	// of a property, and the one named comment is read, unless a heading that starts with # follows it.
	OpComment Op = "comment"
	// OpKeys lists the keys of a, without those that cover only some rows. There is a row for each column of each
	// key, in order. It has a name for the key, its kind, and the column's name, which is NULL for an expression.
	// The kind is primary, unique, foreign, or sorting for a key that may repeat. Three more columns are NULL except
	// in a foreign key: the schema (NULL if it can be omitted), the table and the column that it refers to.
	// A seventh column is free for sorting. An eighth can have the catalogue of that schema.
	OpKeys Op = "keys"
)

// Limits and savepoints. If a dialect does not support one of them, the SQL of [Standard] is used.
const (
	// OpLimit is the query a, changed to return at most Text rows. Text can be 0. For [FamilyMySQL] it can
	// be as large as the maximum uint64.
	OpLimit Op = "limit"
	// OpSavepoint is the statement that sets a savepoint named Text. The name needs no quotes.
	OpSavepoint Op = "savepoint"
	// OpRollbackTo is the statement that rolls back to the savepoint named Text.
	OpRollbackTo Op = "rollback_to"
	// OpRelease is the statement that releases the savepoint named Text.
	OpRelease Op = "release"
)
