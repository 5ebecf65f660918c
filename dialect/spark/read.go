package spark

import (
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (s spark) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpCapture:
		return o.Format("regexp_extract({0}, {1}, 1)"), nil
	case dialect.OpParse:
		return parse(o), nil
	case dialect.OpFromEpoch:
		return o.Format("timestamp_millis({0})"), nil
	case dialect.OpJSON: // A JSON value is a VARIANT, which is new in version 4.
		return o.Format("try_parse_json({0})"), nil
	case dialect.OpField:
		return s.field(o)
	case dialect.OpHasKey:
		return o.Format("map_contains_key({0}, {1})"), nil
	case dialect.OpJSONIs:
		return nested.JSONIs(o, "left(to_json({0}), 1)"), nil
	case dialect.OpJSONText:
		return o.Format(asText), nil
	case dialect.OpJSONPrint:
		return o.Format("to_json({0})"), nil
	case dialect.OpSize: // Without ANSI mode, size gives -1 for NULL.
		return o.Format("array_size(" + list(o) + ")"), nil
	case dialect.OpAny:
		return o.Format("exists(" + list(o) + ", " + o.Text + " -> {1})"), nil
	}
	return s.Standard.Render(o)
}

func list(o dialect.Operation) string {
	if nested.IsJSON(o) {
		return "CAST({0} AS ARRAY<VARIANT>)"
	}
	return "{0}"
}

func (s spark) field(o dialect.Operation) (string, error) {
	switch {
	case nested.IsJSON(o):
		return nested.JSONField(s, o, "try_variant_get({0}, {1})", `$["%s"]`)
	case nested.IsStruct(o):
		return nested.StructField(s, o)
	}
	return o.Format("try_element_at({0}, {1})"), nil
}

// parse never uses CAST, because Spark may compute a repeated expression before the CASE that guards it.
func parse(o dialect.Operation) string {
	switch t := o.Type; {
	case t.Kind == dialect.Decimal:
		return o.Format(fmt.Sprintf("try_cast({0} AS DECIMAL(%d, %d))", t.Precision, t.Scale))
	case t.Kind == dialect.Integer:
		return o.Format("try_cast({0} AS BIGINT)")
	case t.Kind == dialect.Date:
		return o.Format("try_cast({0} AS DATE)")
	case len(o.Args) == 2:
		return o.Format("try_cast(concat({0}, {1}) AS TIMESTAMP_LTZ)")
	}
	return o.Format("try_cast({0} AS TIMESTAMP_NTZ)")
}
