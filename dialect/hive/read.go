package hive

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dialect/internal/nested"
	"github.com/assay/assay/internal/phrase"
)

// read writes the operations for read_as and for paths, and leaves all others to the standard.
func (h hive) read(o dialect.Operation) (string, error) {
	switch o.Op {
	case dialect.OpCapture:
		return o.Format("regexp_extract({0}, {1}, 1)"), nil
	case dialect.OpParse:
		if o.Type.Kind == dialect.Decimal { // A number that is too large becomes NULL.
			return o.Format(fmt.Sprintf("CAST({0} AS DECIMAL(%d, %d))", o.Type.Precision, o.Type.Scale)), nil
		}
		if len(o.Args) == 2 {
			return o.Format(inZone("to_utc_timestamp(CAST({0} AS TIMESTAMP), concat('GMT', {1}))", o.Zone)), nil
		}
		if o.Type.Kind == dialect.Timestamp {
			return o.Format("CAST({0} AS TIMESTAMP)"), nil
		}
	case dialect.OpFromEpoch:
		return o.Format(inZone(clockInUTC(), o.Zone)), nil
	case dialect.OpDeclared:
		return o.Format("DESCRIBE {0}"), nil
	case dialect.OpJSON:
		return "", phrase.Errorf("a path into JSON, in which Hive sees no types: %w", errors.ErrUnsupported)
	case dialect.OpField:
		if nested.IsStruct(o) {
			return nested.StructField(h, o)
		}
		return o.Format("{0}[{1}]"), nil
	case dialect.OpHasKey:
		return o.Format("array_contains(map_keys({0}), {1})"), nil
	case dialect.OpSize: // size gives -1 for NULL.
		return o.Format("CASE WHEN {0} IS NOT NULL THEN size({0}) END"), nil
	case dialect.OpAny:
		return "", phrase.Errorf("testing each item of a list: %w", errors.ErrUnsupported)
	}
	return h.Standard.Render(o)
}

// inZone converts a clock time in UTC to the clock time in a zone.
func inZone(clock, zone string) string {
	if strings.ContainsAny(zone[:1], "+-") {
		zone = "GMT" + zone
	}
	return "from_utc_timestamp(" + clock + ", '" + zone + "')"
}

// clockInUTC is a template that writes milliseconds since 1970 as text. A cast would use the session's zone.
func clockInUTC() string {
	part := func(unit, count, digits int) string {
		return fmt.Sprintf("lpad(CAST(floor(pmod({0}, %d) / %d) AS STRING), %d, '0')", unit*count, unit, digits)
	}
	const day = "date_add(DATE '1970-01-01', CAST(floor({0} / 86400000) AS INT))"
	return "CAST(concat(CAST(" + day + " AS STRING), ' ', " + part(3600000, 24, 2) + ", ':', " + part(60000, 60, 2) +
		", ':', " + part(1000, 60, 2) + ", '.', " + part(1, 1000, 3) + ") AS TIMESTAMP)"
}
