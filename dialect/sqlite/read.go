package sqlite

import (
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (s sqlite) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpCapture:
		return o.Format("assay_capture({0}, {1})"), nil
	case dialect.OpParse:
		return parse(o), nil
	case dialect.OpFromEpoch:
		return o.Format("assay_time(strftime('%Y-%m-%d %H:%M:%fZ', {0} / 1000.0, 'unixepoch'), 'UTC')"), nil
	case dialect.OpJSON: // A JSON value is its text. The flags accept strict JSON, and JSONB.
		return o.Format("CASE WHEN json_valid({0}, 9) THEN json({0}) END"), nil
	case dialect.OpField:
		return nested.JSONField(s, o, "({0} -> {1})", `$."%s"`)
	case dialect.OpJSONIs:
		return nested.JSONIs(o, "substr({0}, 1, 1)"), nil
	case dialect.OpJSONText:
		return o.Format("({0} ->> '$')"), nil
	case dialect.OpJSONPrint:
		return o.Args[0].SQL, nil
	case dialect.OpSize:
		return o.Format("json_array_length({0})"), nil
	case dialect.OpAny:
		return o.Format("EXISTS (SELECT 1 FROM " + items + o.Text + " WHERE {1})"), nil
	case dialect.OpItem:
		return o.Text + ".assay_value", nil
	}
	return s.Standard.Render(o)
}

// items has the JSON of each item. Two subqueries keep the columns of json_each, such as id and type, from hiding
// those of the table.
const items = "(SELECT iif(type IN ('true', 'false'), type, json_quote(value)) AS assay_value" +
	" FROM (SELECT {0} AS assay_list), json_each(assay_list)) "

func parse(o dialect.Operation) string {
	switch t := o.Type; {
	case t.Kind == dialect.Decimal:
		const format = "CASE WHEN abs(CAST({0} AS REAL)) < 1e%d THEN CAST({0} AS NUMERIC) END"
		return o.Format(fmt.Sprintf(format, t.Precision-t.Scale))
	case t.Kind == dialect.Integer:
		return o.Format("CAST({0} AS INTEGER)")
	case len(o.Args) == 2:
		return o.Format("assay_time({0} || {1}, 'UTC')")
	}
	return o.Args[0].SQL // A date is its text, and a timestamp is converted to an instant next.
}
