// Package dialect is what a database engine must provide for rules to run on it.
//
// Hosts only pass a dialect, such as postgres.Dialect(), to dq.SQL. To add an engine, embed
// [Standard] or a near relative, override what differs, and run the suite in package dialecttest.
//
// A dialect writes text and does no I/O. Statements carry no parameters: every value is written by
// [OpLiteral], so a driver need not support them.
package dialect

import "time"

// Dialect writes one engine's SQL. It must be safe for concurrent use.
type Dialect interface {
	// Features says what the engine has.
	Features() Features
	// TypeOf classifies a column as the driver, or [OpDescribe], reports it.
	TypeOf(Column) Type
	// Render writes one operation. For one that it does not know or cannot do exactly,
	// the error wraps [errors.ErrUnsupported].
	Render(Operation) (string, error)
	// Prepare has the last word on a statement that is about to run.
	Prepare(Statement) Statement
	// Diagnose classifies an error from the driver.
	Diagnose(error) Diagnosis
}

// Features describes an engine. The zero value of each field is the cautious choice.
type Features struct {
	Name string // for messages, such as "PostgreSQL"

	// Family is the group of engines that this one is compatible with. It decides whether the engine can
	// hold history and quarantine tables, and which SQL is used for them. A dialect that embeds another
	// inherits its family, and should clear it if the engine lacks that family's transactions or locks.
	// The default is no family. Read it with [Features.EffectiveFamily].
	Family Family

	Syntax Syntax
	Regexp Regexp

	LowerCaseNames bool // an unquoted table name is folded to lower case
	TimesAsText    bool // times are stored as text, so a text column may be read as one
	DescribeTwice  bool // [OpDescribe] and the driver each tell only part of a column's type

	// CutsResults says that the server, or a proxy before it, can end a result early without an error.
	// Each stream of rows then carries its own count, and is an error if fewer rows arrive.
	CutsResults bool

	// SortsOneColumn says that grouping is quicker when it carries nothing but its one key,
	// even if that key must then be handed on.
	SortsOneColumn bool

	MaxAggregates     int // in one statement; 0 for 500
	MaxStatementBytes int // up to which rules share a statement; 0 for 256 KiB

	ReadOnlyTx    bool    // BeginTx with ReadOnly is enforced
	BeginReadOnly string  // otherwise, a statement that begins such a transaction, for a pool's connections
	ReadOnly      Switch  // otherwise, how a connection is made read-only, if it can be
	Savepoints    bool    // SAVEPOINT, ROLLBACK TO SAVEPOINT and RELEASE SAVEPOINT work
	Session       Session // how long a SET statement lasts

	// ConnectionID is a query for the number that [OpCancel] takes, if the driver cannot cancel. Any further
	// columns identify the server, so that behind a load balancer no other server is told to cancel.
	ConnectionID string
	// RowSecurity says that [Dialect.Prepare] honours Statement.RefuseHiddenRows.
	RowSecurity bool
}

// Switch is a setting of a connection.
type Switch struct {
	Query   string // returns whether it is on; if empty, it is taken to be off
	On, Off string
}

// Session says how long a SET statement lasts.
type Session string

// The lifetimes of a SET statement. With neither, a suite's session statements are refused.
const (
	SessionTransaction Session = "transaction" // a rollback undoes it
	SessionConnection  Session = "connection"  // it stays, so the connection is discarded afterwards
)

// Syntax is how the engine reads quotes and comments in the SQL that users write.
type Syntax struct {
	BackslashEscapes    bool // in strings, a backslash escapes the next character
	BackslashByMode     bool // a setting of the server can reverse BackslashEscapes
	DoubleQuotedStrings bool // "x" may be a string
	DollarQuotes        bool // $tag$…$tag$
	EscapeStrings       bool // E'…' takes backslash escapes
	RawStrings          bool // r'…' takes none
	BracketNames        bool // [x] is a name
	BackslashInNames    bool // a backslash escapes in quoted names too
	HashComments        bool // # starts a comment
	SlashComments       bool // two slashes start a comment
	NestedComments      bool // /* /* */ */
	SpaceAfterDashes    bool // -- starts a comment only before white space

	// UnknownNamesAreStrings says that "x" can be read as a string if nothing has that name, and `x`
	// cannot. Users' names are then given backticks, so that a misspelt one is an error.
	UnknownNamesAreStrings bool
}

// Regexp is what the engine's regular expressions can say. Patterns reach [OpMatch] already
// translated. Those that cannot be, and all of them if End is empty, are matched in Go.
type Regexp struct {
	Prefix            string // flags to put before every pattern
	End               string // matches at the very end only, never before a final newline
	CodePoint         string // a format for any one character, such as `\x{%X}`
	MaxRepeat         int    // the largest n in {n}; 0 for Go's 1000
	ASCIIWordBoundary bool   // \b has Go's meaning
}

// Statement is a query with what the dialect may need to know of it.
type Statement struct {
	SQL     string
	Purpose Purpose
	Timeout time.Duration // how long it may run; 0 for no limit
	// Setup runs first, inside the transaction or savepoint that is rolled back afterwards.
	// Where there is neither, it is not run.
	Setup []string
	// RefuseHiddenRows asks that the statement be denied if row-level security applies to it.
	RefuseHiddenRows bool
}

// Purpose is the shape of a [Statement].
type Purpose string

// The purposes of statements.
const (
	PurposeDescribe Purpose = "describe" // finds columns, or whether the engine accepts some SQL, without a scan
	PurposeTotals   Purpose = "totals"   // aggregates over one scan
	PurposeKeys     Purpose = "keys"     // groups by a key that is mostly unique
	PurposeRanks    Purpose = "ranks"    // sorts, for percentiles
	PurposeRows     Purpose = "rows"     // streams rows or distinct values
	PurposeCustom   Purpose = "custom"   // is, or wraps, a query that a user wrote
)

// Diagnosis is what a dialect can tell from an error.
type Diagnosis struct {
	Transient bool   // the statement is sound and may succeed later, as after a deadlock
	Stale     bool   // the driver had cached an outdated statement, so trying again at once will do
	MatchInGo bool   // the engine may have given up on a pattern, so a rule that has one is tried again in Go
	Denied    bool   // the account lacks a privilege, perhaps only for some columns; see [OpReadable]
	NoTable   bool   // no table has that name; needed only with Features.LowerCaseNames
	Hint      string // how to put it right
}
