package sqlite

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	modernc "modernc.org/sqlite"

	"github.com/assay/assay/internal/phrase"
)

// noWindow completes an aggregate that cannot be used over a moving window.
type noWindow struct{}

func (noWindow) WindowInverse(*modernc.FunctionContext, []driver.Value) error {
	return errors.ErrUnsupported
}

func (noWindow) Final(*modernc.FunctionContext) {}

// stddev uses Welford's method. It works on differences from the first value, so that large values keep their digits.
type stddev struct {
	noWindow
	first            driver.Value
	n, mean, squares float64
}

func (s *stddev) Step(_ *modernc.FunctionContext, args []driver.Value) error {
	if args[0] == nil {
		return nil
	}
	if s.first == nil {
		s.first = args[0]
	}
	x := asFloat(args[0]) - asFloat(s.first)
	a, isInt := args[0].(int64)
	if b, firstIsInt := s.first.(int64); isInt && firstIsInt && (a < 0) == (b < 0) {
		x = float64(a - b)
	}
	s.n++
	step := x - s.mean
	s.mean += step / s.n
	s.squares += step * (x - s.mean)
	return nil
}

func asFloat(v driver.Value) float64 {
	switch v := v.(type) {
	case int64:
		return float64(v)
	case float64:
		return v
	}
	return math.NaN()
}

func (s *stddev) WindowValue(*modernc.FunctionContext) (driver.Value, error) {
	switch {
	case math.IsNaN(s.squares):
		return "NaN", nil // as a float, SQLite would store it as NULL
	case s.n < 2:
		return nil, nil
	}
	return math.Sqrt(s.squares / (s.n - 1)), nil
}

// countEach is dialect.OpCountEach.
type countEach struct {
	noWindow
	counts map[int64]int64
}

func newCountEach() modernc.AggregateFunction { return &countEach{counts: map[int64]int64{}} }

func (c *countEach) Step(_ *modernc.FunctionContext, args []driver.Value) error {
	if args[0] == nil {
		return nil
	}
	n := asFloat(args[0])
	if n != math.Trunc(n) {
		return phrase.Errorf("assay_count_each takes only whole numbers")
	}
	c.counts[int64(n)]++
	return nil
}

func (c *countEach) WindowValue(*modernc.FunctionContext) (driver.Value, error) {
	var pairs []string
	for _, n := range slices.Sorted(maps.Keys(c.counts)) {
		pairs = append(pairs, fmt.Sprint(n, c.counts[n]))
	}
	return strings.Join(pairs, " "), nil
}
