package mysql

import (
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (m mysql) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpCapture:
		return o.Format("regexp_replace({0}, {1}, '$1')"), nil
	case dialect.OpParse:
		return parse(o), nil
	case dialect.OpFromEpoch:
		return o.Format("(" + epoch + " + INTERVAL ({0} * 1000) MICROSECOND)"), nil
	case dialect.OpJSON:
		if o.Args[0].Type.Subtype == dialect.JSON {
			return o.Args[0].SQL, nil
		}
		return o.Format("CASE WHEN json_valid({0}) THEN json_extract({0}, '$') END"), nil
	case dialect.OpField:
		return nested.JSONField(m, o, "json_extract({0}, {1})", `$."%s"`)
	case dialect.OpJSONIs:
		return nested.JSONIs(o, "left("+m.collated("{0}")+", 1)"), nil
	case dialect.OpJSONText:
		return o.Format("json_unquote({0})"), nil
	case dialect.OpJSONPrint:
		return o.Format("CAST({0} AS CHAR)"), nil
	case dialect.OpSize:
		return o.Format("json_length({0})"), nil
	case dialect.OpAny: // With EXISTS, the optimizer may forget that the table depends on the row.
		const items = "json_table({0}, '$[*]' COLUMNS (assay_value JSON PATH '$')) "
		return o.Format("((SELECT count(*) FROM " + items + o.Text + " WHERE {1}) > 0)"), nil
	case dialect.OpItem:
		return o.Text + ".assay_value", nil
	}
	return m.Standard.Render(o)
}

func parse(o dialect.Operation) string {
	const clock = "CAST({0} AS DATETIME(6))"
	switch t := o.Type; {
	case t.Kind == dialect.Decimal:
		const format = "CASE WHEN abs(CAST({0} AS DOUBLE)) < 1e%d THEN CAST({0} AS DECIMAL(%d, %d)) END"
		return o.Format(fmt.Sprintf(format, t.Precision-t.Scale, t.Precision, t.Scale))
	case t.Kind == dialect.Integer:
		return o.Format("CAST({0} AS SIGNED)")
	case t.Kind == dialect.Date:
		return o.Format("CAST({0} AS DATE)")
	case len(o.Args) == 2:
		return o.Format("(" + clock + " - INTERVAL time_to_sec(replace({1}, '+', '')) SECOND)")
	}
	return o.Format(clock)
}
