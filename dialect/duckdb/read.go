package duckdb

import (
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (d duckdb) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpCapture:
		return o.Format("regexp_extract({0}, {1}, 1)"), nil
	case dialect.OpParse:
		if o.Type.Kind == dialect.Decimal {
			return o.Format(fmt.Sprintf("TRY_CAST({0} AS DECIMAL(%d, %d))", o.Type.Precision, o.Type.Scale)), nil
		}
		if len(o.Args) == 2 {
			return o.Format("CAST({0} || {1} AS TIMESTAMPTZ)"), nil
		}
	case dialect.OpFromEpoch:
		return o.Format("timezone('UTC', epoch_ms({0}))"), nil
	case dialect.OpJSON:
		if o.Args[0].Type.Subtype == dialect.JSON {
			return o.Format("json_extract({0}, '$')"), nil
		}
		return o.Format("CASE WHEN json_valid({0}) THEN json_extract({0}, '$') END"), nil
	case dialect.OpField:
		if nested.IsJSON(o) {
			return nested.JSONField(d, o, "json_extract({0}, {1})", `$."%s"`)
		}
		return o.Format("({0})[{1}]"), nil
	case dialect.OpHasKey:
		return o.Format("map_contains({0}, {1})"), nil
	case dialect.OpJSONIs:
		return nested.JSONIs(o, "left(CAST({0} AS VARCHAR), 1)"), nil
	case dialect.OpJSONText:
		return o.Format("json_extract_string({0}, '$')"), nil
	case dialect.OpJSONPrint:
		return o.Format("CAST({0} AS VARCHAR)"), nil
	case dialect.OpSize:
		if nested.IsJSON(o) {
			return o.Format("json_array_length({0})"), nil
		}
		return o.Format("len({0})"), nil
	case dialect.OpAny:
		list := "{0}"
		if nested.IsJSON(o) {
			list = "json_extract({0}, '$[*]')"
		}
		return o.Format("(len(list_filter(" + list + ", lambda " + o.Text + ": {1})) > 0)"), nil
	}
	return d.Standard.Render(o)
}
