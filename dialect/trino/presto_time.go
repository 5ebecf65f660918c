package trino

import (
	"errors"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/numeral"
	"github.com/assay/assay/internal/phrase"
)

const (
	epoch = "TIMESTAMP '1970-01-01 00:00:00 UTC'"
	inUTC = "CAST(" + asText + " || ' UTC' AS TIMESTAMP WITH TIME ZONE)" // reads a clock time or a date

	// wholeMilliseconds spoils a text that a cast would cut without an error. The cast's error then shows these words.
	wholeMilliseconds = `regexp_replace({0}, '.*[.]\d\d\d0*[1-9].*', 'a time that is finer than a millisecond')`
)

// times writes the operations on times, and leaves all others to Trino's dialect. Conversions go through text,
// because by default Presto holds a TIMESTAMP as an instant, and its casts then depend on the session's zone.
func (p presto) times(o dialect.Operation, first dialect.Type) (string, error) {
	switch o.Op {
	case dialect.OpLiteral:
		_, fraction, _ := strings.Cut(o.Text, ".")
		if o.Type.Kind.IsTime() && len(strings.TrimRight(fraction, "0")) > 3 {
			return "", phrase.Errorf("a time that is finer than a millisecond: %w", errors.ErrUnsupported)
		}
	case dialect.OpOutput:
		if first.Kind == dialect.Instant {
			return o.Format(clockInUTC("{0}")), nil
		}
	case dialect.OpConvert:
		switch o.Type.Kind {
		case dialect.Timestamp:
			return o.Format("CAST(" + asText + " AS TIMESTAMP)"), nil
		case dialect.Instant:
			return o.Format(inZone(o.Zone)), nil
		}
	case dialect.OpTicks:
		if first.Kind.IsTime() {
			return "(" + sinceEpoch(o) + ")", nil
		}
	case dialect.OpEncode:
		if first.Kind.IsTime() {
			return "CAST(" + sinceEpoch(o) + " AS VARCHAR)", nil
		}
	case dialect.OpFromEpoch:
		return o.Format("(" + epoch + " + INTERVAL '0.001' SECOND * {0})"), nil
	case dialect.OpParse:
		if len(o.Args) == 2 {
			return o.Format("CAST(" + wholeMilliseconds + " || ' ' || {1} AS TIMESTAMP WITH TIME ZONE)"), nil
		}
		if o.Type.Kind == dialect.Timestamp {
			return o.Format("CAST(" + wholeMilliseconds + " AS TIMESTAMP)"), nil
		}
	}
	return p.trino.Render(o)
}

func clockInUTC(instant string) string {
	return "replace(CAST(" + instant + " AT TIME ZONE 'UTC' AS VARCHAR), ' UTC')"
}

// inZone is a template that reads a date or a clock time in a zone. Presto rejects a clock time that the zone skips,
// so that one is counted from the day before, and gets the offset from before the change.
func inZone(zone string) string {
	const day = "INTERVAL '24' HOUR"
	asInstant := " || ' " + zone + "' AS TIMESTAMP WITH TIME ZONE)"
	dayBefore := clockInUTC("(" + inUTC + " - " + day + ")")
	return "coalesce(try_cast(" + asText + asInstant + ", CAST(" + dayBefore + asInstant + " + " + day + ")"
}

// sinceEpoch counts microseconds.
func sinceEpoch(o dialect.Operation) string {
	if o.Args[0].Type.Kind != dialect.Instant {
		o = numeral.Wrapped(o, inUTC)
	}
	return o.Format("date_diff('millisecond', " + epoch + ", {0}) * 1000")
}
