// Package decode turns the cells that drivers return into values.
package decode

import (
	"encoding/hex"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/period"
)

// Value converts a driver's cell to a value of the given type. An instant is shown in zone.
// A cell that is not of that type is returned as text, which no expectation accepts.
func Value(cell any, typ dialect.Type, zone *time.Location) expect.Value {
	cell = Plain(cell)
	switch cell := cell.(type) {
	case nil:
		return expect.Value{}
	case time.Duration:
		if typ.Subtype == dialect.TimeOfDay {
			return expect.ValueOf(canonical.Clock(decimal.New(int64(cell), -9)))
		}
	case time.Time:
		if cell.Year() == 0 && typ.Kind == dialect.Other {
			return expect.ValueOf(clock(cell, typ))
		}
		return decodeTime(cell, period.InstantForm, typ.Kind, zone)
	case float32:
		return parse(expect.TypeFloat, strconv.FormatFloat(float64(cell), 'g', -1, 32))
	case float64:
		if typ.Kind == dialect.Float && typ.Precision == 24 {
			return Value(float32(cell), typ, zone)
		}
		if typ.Kind == dialect.Integer && cell == float64(int64(cell)) {
			return expect.ValueOf(cell)
		}
		return parse(expect.TypeFloat, strconv.FormatFloat(cell, 'g', -1, 64))
	case []byte:
		if !utf8.Valid(cell) {
			return expect.ValueOf(`\x` + hex.EncodeToString(cell))
		}
	}
	text := Text(cell)
	switch {
	case typ.Subtype == expr.JSONValue:
		return jsonValue(text)
	case typ.Kind == dialect.Float:
		return parse(expect.TypeFloat, text)
	case typ.Kind.IsNumber():
		if v := parse(expect.TypeNumber, text); v.Type() == expect.TypeNumber {
			return v
		}
		return parse(expect.TypeFloat, text) // NaN, or an infinity
	case typ.Kind == dialect.Boolean:
		if b, err := strconv.ParseBool(text); err == nil {
			return expect.ValueOf(b)
		}
	case typ.Kind.IsTime():
		if t, form, ok := period.ParseTime(text); ok {
			return decodeTime(t, form, typ.Kind, zone)
		}
		if strings.HasSuffix(text, "infinity") {
			return parse(expect.TypeFloat, text)
		}
	case typ.Kind != dialect.Text:
		if v := expect.ValueOf(cell); v.Type() != expect.TypeInvalid {
			return v
		}
	}
	return expect.ValueOf(text)
}

// jsonValue reads the text of an expr.JSONValue.
func jsonValue(text string) expect.Value {
	if content, isString := strings.CutPrefix(text, `"`); isString {
		return expect.ValueOf(content)
	}
	if text == "true" || text == "false" {
		return expect.ValueOf(text == "true")
	}
	return parse(expect.TypeNumber, text)
}

func parse(typ expect.Type, text string) expect.Value {
	if v, err := typ.Parse(text); err == nil {
		return v
	}
	return expect.ValueOf(text)
}

// decodeTime reads a date or timestamp as wall-clock time, and ignores the zone that the driver attached to it.
func decodeTime(t time.Time, form period.Form, kind dialect.Kind, zone *time.Location) expect.Value {
	switch {
	case kind == dialect.Date || form == period.DateForm && kind != dialect.Instant:
		return parse(expect.TypeDate, t.Format(period.DateLayout))
	case kind == dialect.Timestamp:
		return parse(expect.TypeTimestamp, t.Format(period.WallLayout))
	case t.UTC().Year() < 0 || t.UTC().Year() > 9999: // No value can hold it, so it is shown as text.
		return expect.ValueOf(t.UTC().Format(time.RFC3339Nano))
	case t.In(zone).Year() < 0 || t.In(zone).Year() > 9999:
		return expect.ValueOf(t.UTC())
	}
	return expect.ValueOf(t.In(zone))
}

// clock writes a time of day as PostgreSQL does. lib/pq puts it on the first day of the year 0, and 24:00 on the next.
func clock(t time.Time, typ dialect.Type) string {
	sinceMidnight := t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, t.Location()))
	text := canonical.Clock(decimal.New(int64(sinceMidnight), -9))
	if typ.Subtype == dialect.TimeOfDay {
		return text
	}
	return text + strings.TrimSuffix(t.Format("-07:00"), ":00")
}
