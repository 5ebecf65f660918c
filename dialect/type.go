package dialect

// Column is a column as the engine describes it.
type Column struct {
	Name             string
	TypeName         string // in upper case
	Precision, Scale int    // 0 if the driver does not report them
	DriverTypeName   string // the driver's name, if TypeName is from OpDescribe and Features.DescribeTwice is set
	Declared         string // TypeName in its original case, which the names of a struct's fields may need
}

// Type is what rules need to know about a column or an expression.
type Type struct {
	Kind Kind
	Name string // the engine's name for the type of a column; empty for a computed expression
	// Precision is the maximum number of digits of an integer or a decimal, or 0 if that is unlimited or
	// unknown. For a float it is the number of bits (24 for single precision), and for a time it is the
	// number of fractional digits of a second.
	Precision int
	Scale     int  // the number of digits after the point, for a decimal with a Precision
	NaN       bool // it may hold a NaN, or anything else that is not a value of its kind
	Infinite  bool // it may hold an infinity
	Boolean   bool // it is an integer type that the engine also uses for booleans

	Subtype Subtype // empty if the Kind describes the type fully
	Nested  *Nested // set for a list, a map or a struct that paths can go into; its Kind is Other
}

// IsList reports whether t is a list or an array.
func (t Type) IsList() bool { return t.Nested != nil && t.Nested.Shape == List }

// Nested describes the values inside a value.
type Nested struct {
	Shape  Shape
	Item   Type    // of the items of a List, or the values of a Map
	Fields []Field // of a Struct
}

// Shape says how a value contains others.
type Shape string

// The shapes.
const (
	List   Shape = "list"
	Map    Shape = "map" // with keys of text
	Struct Shape = "struct"
)

// Field is a field of a struct.
type Field struct {
	Name string
	Type Type
}

// Subtype marks a type whose equality or order differs from that of its [Kind].
type Subtype string

// The subtypes.
const (
	// Enum is Text that holds labels. Two labels are equal if their text is equal, but they do not sort as text.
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

// Kind is a category of types.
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
	Instant   Kind = "instant"   // a point in time, independent of any zone
	Dynamic   Kind = "dynamic"   // has no declared type, so each rule reads it as the type that it needs
	Other     Kind = "other"     // opaque: without a Subtype, it allows only counts and tests for NULL and equality
)

// IsNumber reports whether k is Integer, Decimal or Float.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal || k == Float }

// IsTime reports whether k is Date, Timestamp or Instant.
func (k Kind) IsTime() bool { return k == Date || k == Timestamp || k == Instant }
