package parquet

import (
	"math"
	"time"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/internal/canonical"
)

const secondsPerDay = 24 * 60 * 60

func fillDate(v pq.Value, into *record.Cell) {
	into.Time = time.Unix(integer(v)*secondsPerDay, 0).UTC()
}

// fillInt96 reads the timestamp of Spark, Hive and Impala: the nanoseconds of a day in UTC, and then its Julian day.
func fillInt96(v pq.Value, into *record.Cell) {
	const julianDayOf1970 = 2_440_588
	words := v.Int96()
	days := int64(int32(words[2])) - julianDayOf1970
	into.Time = time.Unix(days*secondsPerDay, int64(words[1])<<32|int64(words[0])).UTC()
}

// digitsOf returns the number of fractional digits of a second that a unit has.
func digitsOf(unit format.TimeUnit) int {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return 3
	case *format.MicroSeconds:
		return 6
	}
	return 9
}

func timestampLeaf(t *format.TimestampType) leaf {
	typ := dialect.Type{Kind: dialect.Timestamp, Precision: digitsOf(t.Unit)}
	if t.IsAdjustedToUTC {
		typ.Kind = dialect.Instant
	}
	perSecond := int64(math.Pow10(typ.Precision))
	return leaf{typ, func(v pq.Value, into *record.Cell) {
		units := v.Int64()
		into.Time = time.Unix(units/perSecond, units%perSecond*(int64(time.Second)/perSecond)).UTC()
	}}
}

func timeOfDayLeaf(t *format.TimeType) leaf {
	typ := dialect.Type{Kind: dialect.Other, Subtype: dialect.TimeOfDay, Precision: digitsOf(t.Unit)}
	return leaf{typ, func(v pq.Value, into *record.Cell) {
		into.Kind = dialect.Text // A Cell has no field for a time of day.
		into.Text = canonical.Clock(decimal.New(integer(v), -int32(typ.Precision)))
	}}
}
