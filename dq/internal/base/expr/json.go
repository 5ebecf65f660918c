package expr

import (
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/layout"
)

// JSONValue marks the text by which a database identifies an untyped value of a JSON document. It is the value's
// JSON, except that a string has only its opening quote, and no escapes.
const JSONValue dialect.Subtype = "json_value"

// jsonType is the type of a value inside a document. For Go values, it may be any Go value.
var jsonType = dialect.Type{Kind: dialect.Dynamic}

// isJSONValue reports whether e is an untyped value of a JSON document in a database.
func (e *Expr) isJSONValue() bool { return e.Type.Subtype == JSONValue && e.Origin != nil }

func jsonIs(value *Expr, types ...string) *Expr {
	return New(dialect.OpJSONIs, boolean, strings.Join(types, " "), value)
}

func jsonText(value *Expr) *Expr { return Text(New(dialect.OpJSONText, text, "", value)) }

func jsonNumber(value *Expr) *Expr {
	return If(jsonIs(value, "number"), New(dialect.OpParse, parsedNumber, "", jsonText(value)))
}

func jsonIdentity(value *Expr) *Expr {
	written, printed := jsonText(value), Text(New(dialect.OpJSONPrint, text, "", value))
	number := New(dialect.OpParse, parsedNumber, "", written)
	return Exact(If(jsonIs(value, "string"), Text(concat(String(`"`), written)),
		If(jsonIs(value, "number"), If(IsNull(number), written, Text(number)), // It may be too large to parse.
			If(jsonIs(value, "boolean"), written, If(jsonIs(value, "array", "object"), printed)))))
}

func jsonHolds(value *Expr, kind dialect.Kind) *Expr {
	switch kind {
	case dialect.Text:
		return jsonIs(value, "string")
	case dialect.Boolean:
		return jsonIs(value, "boolean")
	case dialect.Decimal:
		return jsonIs(value, "number")
	case dialect.Integer:
		return And(jsonIs(value, "number"), matches(jsonText(value), `-?\d+`))
	}
	return Truth(false)
}

// jsonScalar is the text of a string, a number or a boolean. For an array or an object it is otherwise, or NULL.
func jsonScalar(value *Expr, otherwise ...*Expr) *Expr {
	scalar := If(jsonIs(value, "string", "number", "boolean"), jsonText(value))
	if len(otherwise) == 0 {
		return scalar
	}
	return If(jsonIs(value, "array", "object"), otherwise[0], scalar)
}

// readJSON reads an untyped value as a kind. A value of another JSON type is Unreadable. As with Go values, any
// value can be read as text, and the rules on text test its type themselves.
func (t *Table) readJSON(column *Expr, as dialect.Kind) *Expr {
	origin := *column.Origin
	origin.isExact = as.IsTime()
	var value *Expr
	switch {
	case as == dialect.Text:
		value = jsonScalar(origin.json, Text(String("{}")))
	case as == dialect.Boolean:
		value = If(jsonIs(origin.json, "boolean"), Compare(jsonText(origin.json), "=", String("true")))
	case as.IsNumber():
		value = jsonNumber(origin.json)
	case as.IsTime():
		value = t.parse(Text(If(jsonIs(origin.json, "string"), jsonText(origin.json))), layout.Reading{Kind: dialect.Instant})
	default:
		return column
	}
	return derived(column.Text, value, value.Type, origin)
}
