package dialect

// Column is a column as the engine describes it.
type Column struct {
	Name             string
	TypeName         string // in upper case
	Precision, Scale int    // 0 if the driver does not say
	DriverTypeName   string // beside a TypeName from [OpDescribe], if Features.DescribeTwice is set
}

// Type is what rules need to know of a column or an expression.
type Type struct {
	Kind Kind
	Name string // the engine's own, for a column; empty for what Assay computes
	// Precision is the most digits of an integer or a decimal (0 if unbounded or unknown), the bits of
	// a float (24 for a single), or the digits after the second of a time.
	Precision int
	Scale     int  // the digits after the point, of a decimal with a Precision
	NaN       bool // it may hold a NaN, or anything else that is not a value of its kind
	Infinite  bool // it may hold an infinity
	Boolean   bool // it is an integer that is also how the engine stores booleans

	Subtype Subtype // empty if the Kind says everything
}

// Subtype marks a type whose equality or order is not the one that its [Kind] suggests.
type Subtype string

// The subtypes.
const (
	// Enum is Text that holds labels. They are equal when their text is, but their order is not that of text.
	Enum Subtype = "enum"
	// UUID is Text that the engine always prints in lower case, with hyphens.
	UUID Subtype = "uuid"
	// IPv6 is Text that holds an IPv6 address. An [OpLiteral] of this type is the address as the engine prints it.
	IPv6 Subtype = "ipv6"
	// JSON is Text or Other that holds a document. Two documents can be equal although their text differs.
	// If it is Text, an [OpLiteral] of this type is a valid document in the form that [OpExact] gives.
	JSON Subtype = "json"
	// TimeOfDay is Other that holds a time without a date. [OpSeconds] gives its value.
	TimeOfDay Subtype = "time_of_day"
	// Duration is Other that holds a length of time, or an Integer of nanoseconds. [OpSeconds] gives its value.
	Duration Subtype = "duration"
)

// Kind is a family of types.
type Kind string

// The kinds of types.
const (
	Text      Kind = "text"
	Integer   Kind = "integer"
	Decimal   Kind = "decimal"
	Float     Kind = "float"
	Boolean   Kind = "boolean"
	Date      Kind = "date"
	Timestamp Kind = "timestamp" // a clock time without a zone
	Instant   Kind = "instant"
	Dynamic   Kind = "dynamic" // has no declared type, so each rule reads it as what it needs
	Other     Kind = "other"   // opaque: without a Subtype, it allows only counts and tests for NULL and equality
)

// IsNumber reports whether k is Integer, Decimal or Float.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal || k == Float }

// IsTime reports whether k is Date, Timestamp or Instant.
func (k Kind) IsTime() bool { return k == Date || k == Timestamp || k == Instant }
