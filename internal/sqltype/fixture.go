package sqltype

// These are the types of the numeric columns of a test's fixture, in SQLite. Both store 15 as 15.0, so that it divides
// as a fraction, which it does not in a NUMERIC column. To a rule, both are the same as NUMERIC.
const (
	Real  = "NUMERIC REAL"  // SQLite converts every number to a double, because of the word REAL
	Mixed = "NUMERIC MIXED" // the whole numbers beyond 2^53 are integers, which keep their digits
)
