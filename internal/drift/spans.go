package drift

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// Numbers are counted in fixed buckets, so that no history is needed before the scan. Each is 1.2% wider than the
// one before. The code of a bucket is 0 for zero, and otherwise has the sign of its numbers.
const (
	BucketsPerDecade = 200
	CodeOfOne        = 100_000
	CodeOfNaN        = 200_000 // also for infinities, and for values that cannot be read
)

// Magnitude returns how many buckets the size of a finite number other than 0 is above 1.
func Magnitude(x float64) float64 {
	const nudge = 1e-7 // The logarithm of a power of ten may be slightly too small.
	return math.Floor(math.Log10(math.Abs(x))*BucketsPerDecade + nudge)
}

// CodeOfLength returns the code of the bucket that a length is in.
func CodeOfLength(n int64) int64 {
	if n == 0 {
		return 0
	}
	return CodeOfOne + int64(Magnitude(float64(n)))
}

// SignOf names the numbers whose code has the same sign.
func SignOf(code int64) string {
	switch {
	case code == CodeOfNaN:
		return notANumber
	case code < 0:
		return negative
	case code > 0:
		return positive
	}
	return zero
}

// numberIn returns the number with the fewest digits in a bucket.
func numberIn(code int64) string {
	switch {
	case code == 0:
		return "0"
	case code == CodeOfNaN:
		return "NaN"
	case code < 0:
		return "-" + numberIn(-code)
	}
	magnitude := float64(code - CodeOfOne)
	middle := math.Pow(10, (magnitude+0.5)/BucketsPerDecade)
	var rounded float64
	for decimals := range 3 {
		rounded, _ = strconv.ParseFloat(strconv.FormatFloat(middle, 'e', decimals, 64), 64)
		if Magnitude(rounded) == magnitude {
			break
		}
	}
	if rounded < 1e-6 || rounded > 1e15 {
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Spans counts numbers in ranges of buckets, in order. Each has a first code, how many more it covers, and a count.
type Spans [][3]int64

// NewSpans joins neighbouring buckets of one sign, as long as they have less than a twentieth of the values.
func NewSpans(byCode map[int64]int64) (spans Spans) {
	var total int64
	for _, count := range byCode {
		total += count
	}
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		if n := len(spans); n > 0 && SignOf(spans[n-1][0]) == SignOf(code) && spans[n-1][2]+byCode[code] <= total/20 {
			spans[n-1][1] = code - spans[n-1][0]
			spans[n-1][2] += byCode[code]
		} else {
			spans = append(spans, [3]int64{code, 0, byCode[code]})
		}
	}
	return spans
}

// inPowersOfTen moves each span to the bucket of the power of ten that its middle has reached.
func (s Spans) inPowersOfTen() Spans {
	byCode := map[int64]int64{}
	for _, span := range s {
		middle := span[0] + span[1]/2
		byCode[middle-middle%BucketsPerDecade] += span[2] // CodeOfOne is a multiple too.
	}
	var spans Spans
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		spans = append(spans, [3]int64{code, 0, byCode[code]})
	}
	return spans
}

// upTo returns the number of values whose code is at most each of some sorted codes. It assumes that the values of
// a span are spread evenly.
func (s Spans) upTo(codes []int64) []float64 {
	counts := make([]float64, len(codes))
	var below int64
	for i, code := range codes {
		for len(s) > 0 && s[0][0]+s[0][1] <= code {
			below += s[0][2]
			s = s[1:]
		}
		counts[i] = float64(below)
		if len(s) > 0 && s[0][0] <= code {
			counts[i] += float64(s[0][2]) * float64(code-s[0][0]+1) / float64(s[0][1]+1)
		}
	}
	return counts
}

func (s Spans) total() (n int64) {
	for _, span := range s {
		n += span[2]
	}
	return n
}

// quantile returns the code below which a share of the values lies.
func (s Spans) quantile(share float64) int64 {
	left := share * float64(s.total())
	for _, span := range s {
		if left < float64(span[2]) {
			return span[0] + int64(math.Round(float64(span[1])*left/float64(span[2])))
		}
		left -= float64(span[2])
	}
	return s[len(s)-1][0] + s[len(s)-1][1]
}
