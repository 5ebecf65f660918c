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

// jsonString is the content of a string. For any other value it is otherwise, or NULL.
func jsonString(value *Expr, otherwise ...*Expr) *Expr {
	content := Text(New(dialect.OpJSONText, text, "", value))
	return If(jsonIs(value, "string"), append([]*Expr{content}, otherwise...)...)
}

func jsonPrint(value *Expr) *Expr { return New(dialect.OpJSONPrint, text, "", value) }

func jsonNumber(value *Expr) *Expr {
	return If(jsonIs(value, "number"), New(dialect.OpParse, parsedNumber, "", jsonPrint(value)))
}

func jsonIdentity(value *Expr) *Expr {
	number := jsonNumber(value) // It is NULL if the number is too large, which then keeps its own digits.
	return Exact(If(jsonIs(value, "string"), Text(concat(String(`"`), New(dialect.OpJSONText, text, "", value))),
		If(IsNotNull(number), Text(number), If(Not(jsonIs(value, "null")), Text(jsonPrint(value))))))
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
		return matches(Text(jsonPrint(value)), `-?\d+`)
	}
	return Truth(false)
}

// jsonScalar is the text of a string, a number or a boolean, and NULL for any other value.
func jsonScalar(value *Expr) *Expr {
	return jsonString(value, If(jsonIs(value, "number", "boolean"), Text(jsonPrint(value))))
}

// readJSON reads an untyped value as a kind. A value of another JSON type is Unreadable. As with Go values, any
// value can be read as text, and the rules on text test its type themselves.
func (t *Table) readJSON(column *Expr, as dialect.Kind) *Expr {
	origin := *column.Origin
	origin.isExact = as.IsTime()
	var value *Expr
	switch {
	case as == dialect.Text:
		value = jsonString(origin.json, If(Not(jsonIs(origin.json, "null")), Text(jsonPrint(origin.json))))
	case as == dialect.Boolean:
		value = If(jsonIs(origin.json, "boolean"), Compare(Text(jsonPrint(origin.json)), "=", String("true")))
	case as.IsNumber():
		value = jsonNumber(origin.json)
	case as.IsTime():
		value = t.parse(jsonString(origin.json), layout.Reading{Kind: dialect.Instant})
	default:
		return column
	}
	return derived(column.Text, value, value.Type, origin)
}
