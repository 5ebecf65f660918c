package forecast

import (
	"math"
	"math/rand/v2"
	"time"
)

// monday is the start of every synthetic series.
var monday = time.Date(2025, 1, 6, 0, 0, 0, 0, time.UTC)

// shape returns the value of period i, or NaN for a gap.
type shape func(r *rand.Rand, i int) float64

func generate(seed uint64, n int, step time.Duration, value shape) []Point {
	r := rand.New(rand.NewPCG(seed, 1))
	var points []Point
	for i := range n {
		if v := value(r, i); !math.IsNaN(v) {
			points = append(points, Point{monday.Add(time.Duration(i) * step), v})
		}
	}
	return points
}

func jitter(r *rand.Rand, size float64) float64 { return math.Exp(size * r.NormFloat64()) }

func weekend(i int, factor float64) float64 {
	if i%7 >= 5 {
		return factor
	}
	return 1
}

func poisson(r *rand.Rand, mean float64) float64 {
	n := 0.0
	for sum := r.ExpFloat64(); sum < mean; sum += r.ExpFloat64() {
		n++
	}
	return n
}

func daytime(hour int) float64 { return math.Exp(-1.5 * math.Cos(2*math.Pi*float64(hour-3)/24)) }
