package parquet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/shopspring/decimal"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/formats/cells"
)

// leaf says how to read the values of a Parquet type.
type leaf struct {
	typ  dialect.Type
	fill func(pq.Value, *record.Cell) // sets the field for the type's kind
}

// read fills in an empty cell from a value that is not NULL.
func (l leaf) read(value pq.Value, into *record.Cell) {
	into.Kind = l.typ.Kind
	l.fill(value, into)
}

// nested returns a value for a group, a list or a map. A time.Time would be taken for an instant, so a date or a
// timestamp without a zone becomes ISO 8601 text, which rules read in the suite's time zone.
func (l leaf) nested(value pq.Value) any {
	if value.IsNull() {
		return nil
	}
	var cell record.Cell
	l.read(value, &cell)
	switch cell.Kind {
	case dialect.Text:
		return cell.Text
	case dialect.Boolean:
		return cell.Int == 1
	case dialect.Integer:
		return cell.Int
	case dialect.Float:
		return cell.Float
	case dialect.Decimal:
		return cell.Decimal
	case dialect.Date:
		return cell.Time.Format(time.DateOnly)
	case dialect.Timestamp:
		return cell.Time.Format("2006-01-02T15:04:05.999999999")
	case dialect.Instant:
		return cell.Time
	}
	return cell.Any
}

func logicalType(t pq.Type) format.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func leafOf(t pq.Type) leaf {
	l, ok := logicalLeaf(t)
	if !ok {
		l = physicalLeaf(t.Kind())
	}
	l.typ.Name = t.String()
	return l
}

func logicalLeaf(t pq.Type) (leaf, bool) {
	switch logical := logicalType(t).(type) {
	case *format.StringType, *format.EnumType:
		return leaf{dialect.Type{Kind: dialect.Text}, fillText}, true
	case *format.UUIDType:
		return leaf{dialect.Type{Kind: dialect.Text, Subtype: dialect.UUID}, fillUUID}, true
	case *format.JsonType:
		return leaf{dialect.Type{Kind: dialect.Dynamic}, fillJSON}, true
	case *format.DecimalType:
		return decimalLeaf(logical), true
	case *format.IntType:
		return unsignedLeaf(t.Kind()), !logical.IsSigned
	case *format.DateType:
		return leaf{dialect.Type{Kind: dialect.Date}, fillDate}, true
	case *format.TimeType:
		return timeOfDayLeaf(logical), true
	case *format.TimestampType:
		return timestampLeaf(logical), true
	}
	return leaf{}, false
}

func physicalLeaf(kind pq.Kind) leaf {
	float := dialect.Type{Kind: dialect.Float, Precision: 53, NaN: true, Infinite: true}
	switch kind {
	case pq.Boolean:
		return leaf{dialect.Type{Kind: dialect.Boolean}, fillBoolean}
	case pq.Int32, pq.Int64:
		return leaf{dialect.Type{Kind: dialect.Integer}, func(v pq.Value, into *record.Cell) { into.Int = integer(v) }}
	case pq.Int96:
		return leaf{dialect.Type{Kind: dialect.Instant, Precision: 9}, fillInt96}
	case pq.Float:
		return leaf{float, fillFloat32}
	case pq.Double:
		return leaf{float, func(v pq.Value, into *record.Cell) { into.Float = v.Double() }}
	}
	// Some writers do not mark their strings. Rules on text accept bytes in UTF-8.
	return leaf{dialect.Type{Kind: dialect.Dynamic}, func(v pq.Value, into *record.Cell) {
		into.Any = bytes.Clone(v.ByteArray())
		if len(v.ByteArray()) == 0 {
			into.Any = []byte{} // A nil slice would be NULL.
		}
	}}
}

func integer(v pq.Value) int64 {
	if v.Kind() == pq.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func fillText(v pq.Value, into *record.Cell) { into.Text = string(v.ByteArray()) }

func fillBoolean(v pq.Value, into *record.Cell) {
	if v.Boolean() {
		into.Int = 1
	}
}

// fillFloat32 takes the shortest decimal form, so that 0.1 equals the 0.1 of any other type.
func fillFloat32(v pq.Value, into *record.Cell) {
	var scratch [32]byte
	shortest := strconv.AppendFloat(scratch[:0], float64(v.Float()), 'g', -1, 32)
	into.Float, _ = strconv.ParseFloat(string(shortest), 64) // It reads all that AppendFloat writes.
}

func fillUUID(v pq.Value, into *record.Cell) {
	b := v.ByteArray()
	into.Text = fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// fillJSON leaves a broken document as text, so that rules on its paths fail.
func fillJSON(v pq.Value, into *record.Cell) {
	text := string(v.ByteArray())
	document, err := cells.DecodeJSON(text)
	if err != nil || !json.Valid(v.ByteArray()) {
		document = text
	}
	into.Any = document
}

func unsignedLeaf(kind pq.Kind) leaf {
	if kind == pq.Int32 {
		return leaf{dialect.Type{Kind: dialect.Integer}, func(v pq.Value, into *record.Cell) {
			into.Int = int64(v.Uint32())
		}}
	}
	return leaf{dialect.Type{Kind: dialect.Decimal, Precision: 20}, func(v pq.Value, into *record.Cell) {
		into.Decimal = decimal.NewFromUint64(v.Uint64())
	}}
}

func decimalLeaf(t *format.DecimalType) leaf {
	typ := dialect.Type{Kind: dialect.Decimal, Precision: int(t.Precision), Scale: int(t.Scale)}
	return leaf{typ, func(v pq.Value, into *record.Cell) {
		if v.Kind() == pq.Int32 || v.Kind() == pq.Int64 {
			into.Decimal = decimal.New(integer(v), -t.Scale)
			return
		}
		b := v.ByteArray() // in two's complement, with the highest byte first
		digits := new(big.Int).SetBytes(b)
		if len(b) > 0 && b[0] > math.MaxInt8 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		into.Decimal = decimal.NewFromBigInt(digits, -t.Scale)
	}}
}
