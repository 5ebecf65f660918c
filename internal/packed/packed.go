// Package packed holds decimals in a few bytes each, where millions of them must stay in memory.
// The bytes are never stored.
package packed

import (
	"encoding/binary"
	"math/big"

	"github.com/shopspring/decimal"
)

// Append adds a label, which stands for what the value is of, and the value with every digit.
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

// Next reads the entry at the start of data, and gives what follows it.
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

// Value gives the entry's decimal.
func (e Entry) Value() decimal.Decimal {
	var coefficient big.Int
	coefficient.SetBytes(e.digits)
	if e.negative {
		coefficient.Neg(&coefficient)
	}
	return decimal.NewFromBigInt(&coefficient, e.exponent)
}

// Labels numbers distinct values from 0. The zero value is ready to use.
type Labels[T comparable] struct {
	values  []T
	numbers map[T]int
}

// Number gives the number of a value, which it adds if it is new.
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

// Values lists the values by their numbers. Later additions leave the list as it is.
func (l *Labels[T]) Values() []T { return l.values }
