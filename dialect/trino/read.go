package trino

import (
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (tr trino) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpCapture:
		return o.Format("regexp_extract({0}, {1}, 1)"), nil
	case dialect.OpParse:
		if o.Type.Kind == dialect.Decimal {
			return o.Format(fmt.Sprintf("try_cast({0} AS DECIMAL(%d, %d))", o.Type.Precision, o.Type.Scale)), nil
		}
		if len(o.Args) == 2 {
			return o.Format("CAST({0} || ' ' || {1} AS TIMESTAMP(6) WITH TIME ZONE)"), nil
		}
	case dialect.OpFromEpoch: // date_add takes only 32 bits of milliseconds.
		const instant = "at_timezone(from_unixtime_nanos(CAST({0} AS DECIMAL(19, 0)) * 1000000), 'UTC')"
		return o.Format("CAST(" + instant + " AS TIMESTAMP(6) WITH TIME ZONE)"), nil
	case dialect.OpJSON:
		if o.Args[0].Type.Kind == dialect.Text {
			return o.Format("try(json_parse({0}))"), nil
		}
		return o.Args[0].SQL, nil
	case dialect.OpField:
		return tr.field(o)
	case dialect.OpHasKey:
		return o.Format("contains(map_keys({0}), {1})"), nil
	case dialect.OpJSONIs:
		return nested.JSONIs(o, "substr(json_format({0}), 1, 1)"), nil
	case dialect.OpJSONText:
		return o.Format(asText), nil
	case dialect.OpJSONPrint:
		return o.Format("json_format({0})"), nil
	case dialect.OpSize:
		if nested.IsJSON(o) {
			return o.Format("json_array_length({0})"), nil
		}
		return o.Format("cardinality({0})"), nil
	case dialect.OpAny:
		list := "{0}"
		if nested.IsJSON(o) {
			list = "CAST({0} AS ARRAY(JSON))"
		}
		return o.Format("any_match(" + list + ", " + o.Text + " -> {1})"), nil
	}
	return tr.Standard.Render(o)
}

func (tr trino) field(o dialect.Operation) (string, error) {
	switch {
	case nested.IsJSON(o): // With json_extract, the time to plan a statement grows steeply with each JSON path.
		return o.Format("element_at(try_cast({0} AS MAP(VARCHAR, JSON)), {1})"), nil
	case nested.IsStruct(o):
		return nested.StructField(tr, o)
	}
	return o.Format("element_at({0}, {1})"), nil
}
