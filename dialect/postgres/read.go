package postgres

import (
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (p postgres) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpCapture:
		return o.Format("substring({0} FROM {1})"), nil
	case dialect.OpParse:
		if len(o.Args) == 2 {
			return o.Format("CAST({0} || {1} AS timestamptz)"), nil
		}
	case dialect.OpFromEpoch:
		return o.Format("(TIMESTAMPTZ 'epoch' + {0} * INTERVAL '1 millisecond')"), nil
	case dialect.OpJSON:
		if o.Args[0].Type.Kind == dialect.Text {
			return "CASE WHEN " + p.isJSON(o) + o.Format(" THEN CAST({0} AS jsonb) END"), nil
		}
		return o.Format("CAST({0} AS jsonb)"), nil
	case dialect.OpField:
		return o.Format("({0} -> {1})"), nil
	case dialect.OpJSONIs:
		return o.Format("(jsonb_typeof({0}) IN ('" + strings.ReplaceAll(o.Text, " ", "', '") + "'))"), nil
	case dialect.OpJSONText:
		return o.Format("({0} #>> '{}')"), nil
	case dialect.OpJSONPrint:
		return o.Format("CAST({0} AS text)"), nil
	case dialect.OpSize:
		if nested.IsJSON(o) {
			return o.Format("jsonb_array_length({0})"), nil
		}
		return o.Format("coalesce(array_length({0}, 1), cardinality({0}))"), nil // An empty array has no dimension.
	case dialect.OpAny:
		items := "unnest"
		if nested.IsJSON(o) {
			items = "jsonb_array_elements"
		}
		return o.Format("EXISTS (SELECT 1 FROM " + items + "({0}) " + o.Text + " (assay_value) WHERE {1})"), nil
	case dialect.OpItem:
		return o.Text + ".assay_value", nil
	}
	return p.Standard.Render(o)
}
