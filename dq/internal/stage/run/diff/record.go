package diff

import (
	"bytes"
	"math/big"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// A record is an encoded row. Records sort in the same order as their values, and are equal only if their values
// are equal. Each cell is a tag, then bytes that are never 0, then a 0.
type record = []byte

// The tags, in the order in which engines sort. SQLite sorts text in a numeric column after the numbers.
const (
	tagMinusInfinity byte = iota + 1
	tagNegative
	tagZero
	tagPositive
	tagTime
	tagInfinity
	tagNaN
	tagText
	tagNull
)

// head returns the first n cells of a record.
func head(r record, n int) record {
	end := 0
	for range n {
		end += bytes.IndexByte(r[end:], 0) + 1
	}
	return r[:end]
}

// cells splits a record.
func cells(r record) []record { return bytes.SplitAfterN(r, []byte{0}, bytes.Count(r, []byte{0})) }

func appendTag(r record, tag byte) record { return append(r, tag, 0) }

// appendText writes the bytes 0 and 1 as two bytes each, which keeps their order.
func appendText[T string | []byte](r record, text T) record {
	start := len(r) + 1
	r = append(append(r, tagText), text...)
	if bytes.IndexByte(r[start:], 0) >= 0 || bytes.IndexByte(r[start:], 1) >= 0 {
		r = r[:start]
		for i := range len(text) {
			if text[i] <= 1 {
				r = append(r, 1, text[i]+1)
			} else {
				r = append(r, text[i])
			}
		}
	}
	return append(r, 0)
}

func textOf(cell record) []byte {
	text := make([]byte, 0, len(cell))
	for i := 1; i < len(cell)-1; i++ {
		if cell[i] == 1 {
			i++
			text = append(text, cell[i]-1)
		} else {
			text = append(text, cell[i])
		}
	}
	return text
}

// appendFixed writes n in width bytes of seven bits each, the most significant first.
func appendFixed(r record, n int64, width int) record {
	n += 1 << (7*width - 1)
	for shift := 7 * (width - 1); shift >= 0; shift -= 7 {
		r = append(r, byte(n>>shift)|0x80)
	}
	return r
}

func fixedOf(b []byte) (n int64) {
	for _, part := range b {
		n = n<<7 | int64(part&0x7f)
	}
	return n - 1<<(7*len(b)-1)
}

const secondsWidth, nanosWidth, exponentWidth = 8, 5, 3

func appendTime(r record, t time.Time) record {
	r = appendFixed(append(r, tagTime), t.Unix(), secondsWidth)
	return append(appendFixed(r, int64(t.Nanosecond()), nanosWidth), 0)
}

func timeOf(cell record) time.Time {
	return time.Unix(fixedOf(cell[1:][:secondsWidth]), fixedOf(cell[1+secondsWidth:][:nanosWidth])).UTC()
}

// appendNumber writes a plain decimal, such as -012.50, as the position of its first digit and then its digits
// without leading or trailing zeros. It returns false for any other text.
func appendNumber[T string | []byte](r record, text T) (record, bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	start, first := len(r), len(r)+1+exponentWidth
	r = append(r, tagPositive, 0, 0, 0)
	exponent, points := int64(0), 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.':
			points++
		case c < '0' || c > '9':
			return r[:start], false
		case c == '0' && len(r) == first:
			exponent -= int64(points)
		default:
			r = append(r, c)
			exponent += int64(1 - points)
		}
	}
	switch {
	case points > 1 || len(text) == points || len(text) >= 1<<(7*exponentWidth-1):
		return r[:start], false
	case len(r) == first:
		return appendTag(r[:start], tagZero), true
	}
	for r[len(r)-1] == '0' {
		r = r[:len(r)-1]
	}
	if negative { // A larger magnitude must sort first, and so must more digits.
		r[start] = tagNegative
		exponent = -exponent
		invert(r[first:])
		r = append(r, 0xff)
	}
	appendFixed(r[:start+1], exponent, exponentWidth)
	return append(r, 0), true
}

func invert(digits []byte) {
	for i, c := range digits {
		digits[i] = '0' + '9' - c
	}
}

// numberOf decodes a number. It returns false if the cell is not a finite number.
func numberOf(cell record) (decimal.Decimal, bool) {
	if cell[0] != tagNegative && cell[0] != tagPositive {
		return decimal.Zero, cell[0] == tagZero
	}
	exponent, digits := fixedOf(cell[1:][:exponentWidth]), cell[1+exponentWidth:len(cell)-1]
	if cell[0] == tagNegative {
		exponent = -exponent
		digits = slices.Clone(digits[:len(digits)-1])
		invert(digits)
	}
	n, _ := new(big.Int).SetString(string(digits), 10)
	if cell[0] == tagNegative {
		n.Neg(n)
	}
	return decimal.NewFromBigInt(n, int32(exponent)-int32(len(digits))), true
}
