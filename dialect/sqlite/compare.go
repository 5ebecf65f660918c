package sqlite

import (
	"crypto/sha256"
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// encode returns NULL for a value that does not fit its column's type, and for text whose length
// SQLite would count only up to a NUL.
func encode(o dialect.Operation) (string, error) {
	switch kind := o.Args[0].Type.Kind; {
	case kind == dialect.Text:
		return o.Format("CASE WHEN instr({0}, char(0)) = 0 THEN {0} END"), nil
	case kind.IsNumber():
		return o.Format("assay_digits({0})"), nil
	case kind.IsTime():
		return o.Format("assay_microseconds({0})"), nil
	}
	return "", phrase.Errorf("a checksum of a column that is not text, a number or a time: %w", errors.ErrUnsupported)
}

// asDecimal converts a number to a decimal. A float becomes the decimal that it prints as.
func asDecimal(v driver.Value) (decimal.Decimal, bool) {
	switch v := v.(type) {
	case int64:
		return decimal.NewFromInt(v), true
	case float64:
		if !math.IsInf(v, 0) && !math.IsNaN(v) {
			return decimal.NewFromFloat(v), true
		}
	}
	return decimal.Decimal{}, false
}

func within(args []driver.Value) (driver.Value, error) {
	a, aFinite := asDecimal(args[0])
	b, bFinite := asDecimal(args[1])
	tolerance, err := decimal.NewFromString(asText(args[2]))
	return aFinite && bFinite && a.Sub(b).Abs().LessThanOrEqual(tolerance), err
}

func digits(args []driver.Value) (driver.Value, error) {
	if n, ok := asDecimal(args[0]); ok {
		return n.String(), nil
	}
	return nil, nil
}

func truncate(args []driver.Value) (driver.Value, error) {
	t, _, ok := period.ParseTime(asText(args[0]))
	if !ok {
		return notATime + asText(args[0]), nil
	}
	kept, _ := args[1].(int64)
	return t.Truncate(time.Duration(math.Pow10(9 - int(kept)))).Format(period.WallLayout), nil
}

func microseconds(args []driver.Value) (driver.Value, error) {
	if t, _, ok := period.ParseTime(asText(args[0])); ok && t.Nanosecond()%1000 == 0 {
		return strconv.FormatInt(t.UnixMicro(), 10), nil
	}
	return nil, nil
}

func hash(args []driver.Value) (driver.Value, error) {
	sum := sha256.Sum256([]byte(asText(args[0])))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 4), nil
}
