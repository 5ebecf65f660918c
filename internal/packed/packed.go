// Package packed encodes decimals in a few bytes each, so that millions of them fit in memory.
// The encoding is not a stored format.
package packed

import (
	"encoding/binary"
	"math/big"

	"github.com/shopspring/decimal"
)

// Append adds a label and a value to data. The label identifies the value, which keeps every digit.
func Append(data []byte, label int, value decimal.Decimal) []byte {
	coefficient := value.Coefficient()
	digits := coefficient.Bytes()
	data = binary.AppendUvarint(data, uint64(label))
	data = binary.AppendVarint(data, int64(value.Exponent()))
	data = binary.AppendVarint(data, int64(len(digits)*coefficient.Sign()))
	return append(data, digits...)
}

// Entry is what one call of [Append] added.
type Entry struct {
	Label    int
	exponent int32
	negative bool
	digits   []byte
}

// Next reads the entry at the start of data, and returns it with the rest of data.
func Next(data []byte) (entry Entry, rest []byte) {
	label, n := binary.Uvarint(data)
	data = data[n:]
	exponent, n := binary.Varint(data)
	data = data[n:]
	signedSize, n := binary.Varint(data)
	data = data[n:]
	size := max(signedSize, -signedSize)
	return Entry{int(label), int32(exponent), signedSize < 0, data[:size]}, data[size:]
}

// Value returns the entry's decimal.
func (e Entry) Value() decimal.Decimal {
	var coefficient big.Int
	coefficient.SetBytes(e.digits)
	if e.negative {
		coefficient.Neg(&coefficient)
	}
	return decimal.NewFromBigInt(&coefficient, e.exponent)
}

// Labels assigns numbers to distinct values, starting at 0. The zero value is ready to use.
type Labels[T comparable] struct {
	values  []T
	numbers map[T]int
}

// Number returns the number of a value. It adds the value if it is new.
func (l *Labels[T]) Number(value T) int {
	number, known := l.numbers[value]
	if known {
		return number
	}
	if l.numbers == nil {
		l.numbers = map[T]int{}
	}
	l.numbers[value] = len(l.values)
	l.values = append(l.values, value)
	return len(l.values) - 1
}

// Values lists the values by their numbers. Later additions do not change the returned list.
func (l *Labels[T]) Values() []T { return l.values }
