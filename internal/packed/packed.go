// Package packed encodes decimals in a few bytes each, so that millions of them fit in memory.
// The encoding is not a stored format.
package packed

import (
	"encoding/binary"
	"hash/maphash"
	"math/big"
	"slices"

	"github.com/shopspring/decimal"
)

// The head of a value has its exponent, its sign and its size. Most heads fit in one byte.
const (
	long          = 1<<3 - 1 // in place of a size that follows the head
	negative      = 1 << 3
	exponentShift = 4
)

// Append adds a label and a value to data. The label identifies the value, which keeps every digit.
func Append(data []byte, label int, value decimal.Decimal) []byte {
	coefficient := value.Coefficient()
	digits := coefficient.Bytes()
	data = binary.AppendUvarint(data, uint64(label))
	head := int64(value.Exponent())<<exponentShift | int64(min(len(digits), long))
	if coefficient.Sign() < 0 {
		head |= negative
	}
	data = binary.AppendVarint(data, head)
	if len(digits) >= long {
		data = binary.AppendUvarint(data, uint64(len(digits)))
	}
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
	head, n := binary.Varint(data)
	data = data[n:]
	size := uint64(head & long)
	if size == long {
		size, n = binary.Uvarint(data)
		data = data[n:]
	}
	return Entry{int(label), int32(head >> exponentShift), head&negative != 0, data[:size]}, data[size:]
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
	numbers map[uint64]int // by hash, so that a large value is not held twice
}

var seed = maphash.MakeSeed()

// Number returns the number of a value. It adds the value if it is new.
func (l *Labels[T]) Number(value T) int {
	hash := maphash.Comparable(seed, value)
	for ; ; hash++ { // A value whose hash is taken gets the next free one.
		number, taken := l.numbers[hash]
		if !taken {
			break
		}
		if l.values[number] == value {
			return number
		}
	}
	if l.numbers == nil {
		l.numbers = map[uint64]int{}
	}
	l.numbers[hash] = len(l.values)
	l.values = append(l.values, value)
	return len(l.values) - 1
}

// Reserve makes room for n values in all, so that a long list need not grow in many steps.
func (l *Labels[T]) Reserve(n int) { l.values = slices.Grow(l.values, max(n-len(l.values), 0)) }

// Values lists the values by their numbers. Later additions do not change the returned list.
func (l *Labels[T]) Values() []T { return l.values }
