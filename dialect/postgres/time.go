package postgres

import (
	"strings"

	"github.com/assay/assay/dialect"
)

// extractIsExact is false before version 14, where extract returns a double that can lose microseconds. It is a
// constant, so the planner keeps only one branch of a CASE on it.
const extractIsExact = "extract(epoch FROM TIMESTAMP '9000-01-01 00:00:00.000001') > 221845392000"

// epoch returns a template for the exact seconds of a time since 1970, or of an interval. Before version 14, the
// value must be finite.
func epoch(t dialect.Type) string {
	old := "CAST(extract(epoch FROM {0}) AS bigint)"
	if t.Kind != dialect.Date {
		old = "CAST(extract(epoch FROM date_trunc('second', {0})) AS bigint)" +
			" + CAST(extract(microseconds FROM {0}) AS bigint) % 1000000 * 0.000001"
	}
	return "CASE WHEN " + extractIsExact + " THEN CAST(extract(epoch FROM {0}) AS numeric) ELSE " + old + " END"
}

// seconds counts a year as 360 days, as comparisons of intervals do. In epoch, a year has 5.25 more days.
func seconds(o dialect.Operation) string {
	t := o.Args[0].Type
	if t.Subtype == dialect.TimeOfDay { // A double has enough digits for one day.
		return o.Format("CAST(extract(epoch FROM {0}) AS numeric)")
	}
	const years = "CASE WHEN isfinite({0}) THEN CAST(extract(year FROM {0}) AS numeric) ELSE 0 END"
	return o.Format("(" + epoch(t) + " - 453600 * " + years + ")")
}

func instant(o dialect.Operation) string {
	clock := o.Format("CAST({0} AS timestamp)")
	if strings.ContainsAny(o.Zone[:1], "+-") { // as text, an offset would have its sign reversed
		return "(" + clock + " AT TIME ZONE INTERVAL '" + o.Zone + "')"
	}
	// If a clock time occurs twice, PostgreSQL takes the second. To get the first, try the offset of 3 hours earlier.
	inZone := " AT TIME ZONE '" + o.Zone + "'"
	early := "((" + clock + " - INTERVAL '3 hours')" + inZone + " + INTERVAL '3 hours')"
	return "CASE WHEN " + early + inZone + " = " + clock + " THEN " + early + " ELSE " + clock + inZone + " END"
}
