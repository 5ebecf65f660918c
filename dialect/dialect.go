// Package dialect defines what a database engine must provide so that rules can run on it.
//
// Most programs only give an existing dialect, such as postgres.Dialect(), to dq.SQL. To add an engine,
// embed [Standard] or the dialect of a similar engine, override what differs, and run the conformance
// suite in package dialecttest.
//
// A rule is compiled to a tree of expressions. Each node of the tree is an [Operation], and a [Dialect]
// writes the SQL for one operation at a time. A dialect also describes its engine with [Features], maps
// the engine's column types to a [Type], and classifies the driver's errors with a [Diagnosis].
//
// A dialect only writes text and does no I/O. Statements have no parameters: every value is written by
// [OpLiteral], so the driver does not need to support parameters.
package dialect

import "time"

// Dialect writes one engine's SQL. It must be safe for concurrent use.
type Dialect interface {
	// Features describes the engine.
	Features() Features
	// TypeOf classifies a column as the driver, or [OpDescribe], reports it.
	TypeOf(Column) Type
	// Render writes the SQL for one operation. If the dialect does not know the operation, or the
	// engine cannot do it exactly, the error wraps [errors.ErrUnsupported].
	Render(Operation) (string, error)
	// Prepare makes the final changes to a statement before it runs, such as adding a time limit.
	Prepare(Statement) Statement
	// Diagnose classifies an error from the driver.
	Diagnose(error) Diagnosis
}

// Features describes an engine. The zero value of each field is the safe choice.
type Features struct {
	Name string // the name used in messages, such as "PostgreSQL"

	// Family is the group of engines that this one is compatible with. It decides whether the engine can
	// hold history and quarantine tables, and which SQL is used for them. A dialect that embeds another
	// inherits its family, and should clear it if the engine lacks that family's transactions or locks.
	// The default is no family. Read it with [Features.EffectiveFamily].
	Family Family

	Syntax Syntax
	Regexp Regexp

	LowerCaseNames bool // an unquoted table name is folded to lower case
	TimesAsText    bool // times are stored as text, so a text column may be read as a time
	DescribeTwice  bool // OpDescribe and the driver each report only part of a column's type

	NoTimestamps bool // the engine has no type for a clock time without a zone
	NoInstants   bool // the engine has no type for a point in time
	// MillisecondTimes is true if no type of the engine holds a time that is finer than a millisecond.
	MillisecondTimes bool

	// CutsResults is true if the server, or a proxy in front of it, can end a result early without an error.
	// Each query that streams rows then also returns its row count, and it is an error if fewer rows arrive.
	CutsResults bool

	// SortsOneColumn is true if grouping is faster when the key is the only column in the sort,
	// even if the key must then be returned to an outer query.
	SortsOneColumn bool

	// CountsRepeatsApart is true if it is faster to find only the repeated keys, and to count the rows in the scan
	// that other rules share.
	CountsRepeatsApart bool
	// GroupBySorting is a word after SELECT that makes the engine group by sorting, if that is faster for text
	// that is mostly unique. It must sort by the whole text.
	GroupBySorting string

	// CrossJoins is true if the engine allows a cross join with a short list. One statement then counts the
	// distributions of many columns.
	CrossJoins bool

	// MaxAggregates is the maximum number of aggregates in one statement. The default is 500.
	MaxAggregates int
	// MaxStatementBytes is the size up to which rules are merged into one statement. A single rule
	// that is larger still runs. The default is 256 KiB.
	MaxStatementBytes int

	// ReadOnlyTx is true if the engine enforces the ReadOnly option of BeginTx.
	ReadOnlyTx bool
	// BeginReadOnly is a statement that begins a read-only transaction. It is used if ReadOnlyTx is
	// false, and only on connections that are taken from a pool.
	BeginReadOnly string
	// ReadOnly is the setting that makes a connection read-only, if the engine has one. It is used
	// if a read-only transaction is not available.
	ReadOnly Switch
	// Savepoints is true if the engine can set, roll back to and release a savepoint.
	Savepoints bool
	// Session is how long a SET statement lasts. If it is empty, a suite's session statements are rejected.
	Session Session

	// ConnectionID is a query that returns the number that [OpCancel] takes. Set it if the driver cannot
	// cancel a query. Any further columns identify the server, so that behind a load balancer the
	// cancellation does not go to another server.
	ConnectionID string
	// RowSecurity is true if [Dialect.Prepare] implements Statement.RefuseHiddenRows.
	RowSecurity bool
}

// Switch is a setting of a connection that is either on or off.
type Switch struct {
	Query   string // a query that returns whether it is on; if empty, it is assumed to be off
	On, Off string // the statements that turn it on and off
}

// Session says how long a SET statement lasts.
type Session string

// The lifetimes of a SET statement.
const (
	SessionTransaction Session = "transaction" // a rollback undoes it
	SessionConnection  Session = "connection"  // it remains, so the connection is discarded afterwards
)

// Syntax describes how the engine reads quotes and comments in the SQL that users write.
type Syntax struct {
	BackslashEscapes    bool // in strings, a backslash escapes the next character
	BackslashByMode     bool // a setting of the server can reverse BackslashEscapes
	DoubleQuotedStrings bool // "x" may be a string
	DollarQuotes        bool // $tag$…$tag$
	EscapeStrings       bool // E'…' has backslash escapes
	RawStrings          bool // r'…' has no escapes
	BracketNames        bool // [x] is a name
	BackslashInNames    bool // a backslash escapes in quoted names too
	HashComments        bool // # starts a comment
	SlashComments       bool // two slashes start a comment
	NestedComments      bool // /* /* */ */
	SpaceAfterDashes    bool // -- starts a comment only before white space

	// UnknownNamesAreStrings is true if the engine reads "x" as a string when nothing has that name, but
	// never reads `x` as one. Users' names are then quoted with backticks, so that a misspelled name is an error.
	UnknownNamesAreStrings bool
}

// Regexp describes the engine's regular expressions. A pattern is translated before it reaches [OpMatch].
// If it cannot be translated, it is matched in Go. If End is empty, all patterns are matched in Go.
type Regexp struct {
	Prefix            string // flags to put before every pattern
	End               string // matches at the very end only, never before a final newline
	CodePoint         string // the format that escapes one code point, such as `\x{%X}`
	MaxRepeat         int    // the largest n in {n}; 0 for Go's 1000
	ASCIIWordBoundary bool   // \b has Go's meaning
}

// Statement is a query, together with what [Dialect.Prepare] may need to know about it.
type Statement struct {
	SQL     string
	Purpose Purpose
	Timeout time.Duration // how long it may run; 0 for no limit
	// Setup holds statements that run first, inside the transaction or savepoint that is rolled back
	// afterwards. If there is neither a transaction nor a savepoint, they do not run.
	Setup []string
	// RefuseHiddenRows asks the engine to deny the statement if row-level security applies to it.
	RefuseHiddenRows bool
}

// Purpose says what kind of work a [Statement] does.
type Purpose string

// The purposes of statements.
const (
	PurposeDescribe Purpose = "describe" // finds columns, or whether the engine accepts some SQL, without a scan
	PurposeTotals   Purpose = "totals"   // aggregates over one scan
	PurposeKeys     Purpose = "keys"     // groups by a key that is mostly unique
	PurposeBuckets  Purpose = "buckets"  // groups by an expression that has few values, and does not sort
	PurposeRanks    Purpose = "ranks"    // sorts, for percentiles or to find neighbours
	PurposeRows     Purpose = "rows"     // streams rows or distinct values
	PurposeCustom   Purpose = "custom"   // is, or wraps, a query that a user wrote
)

// Diagnosis is a dialect's classification of an error.
type Diagnosis struct {
	Transient bool   // the statement is valid and may succeed later, for example after a deadlock
	Stale     bool   // the driver cached an outdated statement, so an immediate retry will work
	MatchInGo bool   // the engine may have abandoned a match, so a rule with a pattern is retried in Go
	Denied    bool   // the account lacks a privilege, perhaps only for some columns; see [OpReadable]
	NoTable   bool   // no table has that name; needed only with Features.LowerCaseNames
	Hint      string // how to fix the problem
}
