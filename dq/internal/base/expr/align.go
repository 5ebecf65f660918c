package expr

import (
	"github.com/assay/assay/dialect"
)

// HasSeconds reports whether a type is a time of day or a duration.
func HasSeconds(t dialect.Type) bool {
	return t.Subtype == dialect.TimeOfDay || t.Subtype == dialect.Duration
}

// HasOrder reports whether every engine sorts the values of a type in the same order, after Align.
func HasOrder(t dialect.Type) bool {
	return t.Kind != dialect.Other && (t.Kind != dialect.Text || t.Subtype == "" || t.Subtype == dialect.UUID)
}

// Convert converts the Exact form of a boolean to an integer, or of a time to a more precise kind.
// It returns numbers unchanged.
func Convert(to dialect.Kind, e *Expr) *Expr {
	if e.Type.Kind == to || e.Type.Kind.IsNumber() {
		return e
	}
	typ := e.Type
	typ.Kind = to
	return New(dialect.OpConvert, typ, "", e)
}

// Align returns two columns from two tables in forms that can be compared with each other.
func Align(left *Table, a *Expr, right *Table, b *Expr) (x, y *Expr, err error) {
	if inSeconds(a.Type, b.Type) {
		return Seconds(Exact(a)), Seconds(Exact(b)), nil
	}
	a, b = left.Read(a, b.Type.Kind), right.Read(b, a.Type.Kind)
	x, y = Exact(a), Exact(b)
	ka, kb := a.Type.Kind, b.Type.Kind
	switch {
	case ka == dialect.Text && kb == dialect.Text:
		if x, y, ok := alignText(x, y); ok {
			return x, y, nil
		}
	case isSingle(a.Type) && isSingle(b.Type):
		return x, y, nil
	case ka.IsNumber() && kb.IsNumber():
		return Widen(x), Widen(y), nil
	case ka == kb && HasSeconds(a.Type) == HasSeconds(b.Type), ka == kb && ka == dialect.Dynamic:
		return x, y, nil
	case (ka.IsNumber() || ka == dialect.Boolean) && (kb.IsNumber() || kb == dialect.Boolean):
		return Convert(dialect.Integer, x), Convert(dialect.Integer, y), nil
	case ka.IsTime() && kb.IsTime() && (ka == dialect.Instant || kb == dialect.Instant):
		return Convert(dialect.Instant, x), Convert(dialect.Instant, y), nil
	case ka.IsTime() && kb.IsTime():
		return Convert(dialect.Timestamp, x), Convert(dialect.Timestamp, y), nil
	}
	if left.InMemory && right.InMemory { // They have no view and no query.
		return nil, nil, WrongType(a, "%s cannot be compared with %s; convert one of them, or give its type in read_as",
			Describe(a), Describe(b))
	}
	return nil, nil, WrongType(a, "%s cannot be compared with %s; cast one of them in a view or the suite's query",
		Describe(a), Describe(b))
}

// inSeconds reports whether two types are compared as seconds. Two integers of nanoseconds need no conversion.
func inSeconds(a, b dialect.Type) bool {
	return HasSeconds(a) && HasSeconds(b) && (a.Kind != dialect.Integer || b.Kind != dialect.Integer)
}

// alignText reports false if only one side can write a value in several ways, and it cannot be normalized.
func alignText(x, y *Expr) (left, right *Expr, ok bool) {
	isPlain := func(s dialect.Subtype) bool { return s == "" || s == dialect.Enum }
	switch a, b := x.Type.Subtype, y.Type.Subtype; {
	case a == dialect.UUID && isPlain(b):
		return x, Lower(y), true
	case isPlain(a) && b == dialect.UUID:
		return Lower(x), y, true
	default:
		return x, y, a == b || (isPlain(a) && isPlain(b))
	}
}
