package clickhouse

import (
	"fmt"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (c clickhouse) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpSubstring:
		return o.Format("substringUTF8({0}, {1}, {2})"), nil
	case dialect.OpCapture:
		return o.Format("extract({0}, {1})"), nil
	case dialect.OpParse:
		return parse(o), nil
	case dialect.OpFromEpoch:
		return o.Format("toDateTime64(fromUnixTimestamp64Milli({0}, 'UTC'), 6, 'UTC')"), nil
	case dialect.OpJSON: // A JSON value is its text.
		if o.Args[0].Type.Kind == dialect.Other {
			return o.Format("toJSONString({0})"), nil
		}
		return o.Format("if(isValidJSON({0}), JSONExtractRaw({0}), NULL)"), nil
	case dialect.OpField:
		return field(o), nil
	case dialect.OpHasKey:
		return o.Format("mapContains({0}, {1})"), nil
	case dialect.OpJSONIs:
		return nested.JSONIs(o, "left({0}, 1)"), nil
	case dialect.OpJSONText:
		return o.Format("JSONExtractString({0})"), nil
	case dialect.OpJSONPrint:
		return o.Args[0].SQL, nil
	case dialect.OpSize:
		if nested.IsJSON(o) {
			return o.Format("JSONLength({0})"), nil
		}
		return o.Format("length({0})"), nil
	case dialect.OpAny:
		list := "{0}"
		if nested.IsJSON(o) {
			list = "JSONExtractArrayRaw(ifNull({0}, ''))"
		}
		return o.Format("arrayExists(" + o.Text + " -> {1}, " + list + ")"), nil
	}
	return c.Standard.Render(o)
}

func field(o dialect.Operation) string {
	switch {
	case nested.IsJSON(o):
		return o.Format("nullIf(JSONExtractRaw({0}, {1}), '')")
	case nested.IsStruct(o):
		return o.Format("tupleElement({0}, {1})")
	case o.Type.Nested != nil: // These types have no NULL, so a missing one is empty.
		return o.Format("{0}[{1}]")
	}
	return o.Format("if(mapContains({0}, {1}), {0}[{1}], NULL)") // A missing key would give a default value.
}

// parse uses functions that cannot fail, because ClickHouse may evaluate both branches of a CASE. A timestamp is the
// same clock time in UTC.
func parse(o dialect.Operation) string {
	// A time outside the range of the type would become the nearest one inside it.
	inRange := func(parsed string) string {
		return o.Format("if({0} >= '1900' AND {0} < '2300', " + parsed + ", NULL)")
	}
	switch t := o.Type; {
	case t.Kind == dialect.Decimal:
		const format = "if(abs(toFloat64OrNull({0})) < 1e%d, toDecimal128OrNull({0}, %d), NULL)"
		return o.Format(fmt.Sprintf(format, t.Precision-t.Scale, t.Scale))
	case t.Kind == dialect.Integer:
		return o.Format("accurateCastOrNull({0}, 'Int64')")
	case t.Kind == dialect.Date:
		return inRange("toDate32OrNull({0})")
	case len(o.Args) == 2:
		return inRange("parseDateTime64BestEffortOrNull({0} || {1}, 6, 'UTC')")
	}
	return inRange("toDateTime64OrNull({0}, 6, 'UTC')")
}
