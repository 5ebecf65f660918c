package enginetest_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dialect/dialecttest"
	"github.com/assay/assay/dq"
)

// asMaps gives a table's rows with the Go value of each cell. A date is its midnight in the zone.
func asMaps(t testing.TB, zone *time.Location, columns []dialecttest.Column) []map[string]any {
	rows := make([]map[string]any, len(columns[0].Values))
	for i := range rows {
		rows[i] = map[string]any{}
		for _, c := range columns {
			value := c.Values[i]
			var err error
			switch text, _ := value.(string); {
			case value == nil:
			case c.Type == dialecttest.Decimal:
				value, err = decimal.NewFromString(text)
			case c.Type == dialecttest.Date:
				value, err = time.ParseInLocation(time.DateOnly, text, zone)
			case c.Type == dialecttest.Timestamp:
				value, err = time.ParseInLocation(time.DateTime, text, zone)
			case c.Type == dialecttest.Instant:
				value, err = time.Parse(time.DateTime, text)
			}
			require.NoError(t, err)
			rows[i][c.Name] = value
		}
	}
	return rows
}

func loadMaps(t testing.TB, _ string, zone *time.Location, columns []dialecttest.Column) (dq.Source, map[string]string) {
	return dq.Slice(asMaps(t, zone, columns)), nil
}

func loadStructs(t testing.TB, _ string, zone *time.Location, columns []dialecttest.Column) (dq.Source, map[string]string) {
	type row struct {
		Small, Big           *int64
		Price                *decimal.Decimal
		Ratio, Wild          *float64
		Word, Tag, Folded    *string
		Dated, Clock, Moment *time.Time

		BigEnd                        *int64
		DatedEnd, ClockEnd, MomentEnd *time.Time
	}
	var rows []row
	for _, cells := range asMaps(t, zone, columns) {
		var r row
		for field, pointer := range reflect.ValueOf(&r).Elem().Fields() {
			if cell := cells[strings.ToLower(field.Name)]; cell != nil {
				pointer.Set(reflect.New(field.Type.Elem()))
				pointer.Elem().Set(reflect.ValueOf(cell))
			}
		}
		rows = append(rows, r)
	}
	return dq.Slice(rows), nil
}
