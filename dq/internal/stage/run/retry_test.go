//go:build limits

package run

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect"
)

func TestAStreamResumesOnlyWithinItsLimit(t *testing.T) {
	// The stream has one row more than n, and the first try is cut off before that row.
	read := func(n int) (count int, err error) {
		var s Suite
		s.options.Retries = 1
		tries := 0
		rows := func(yield func(measure.Row, error) bool) {
			tries++
			for i := range n + 1 {
				if i == n && tries == 1 {
					yield(measure.Row{}, measure.ErrCutOff)
					return
				}
				if !yield(measure.Row{Values: []expect.Value{expect.ValueOf(i)}}, nil) {
					return
				}
			}
		}
		for _, err := range s.resumed(t.Context(), rows) {
			if err != nil {
				return count, err
			}
			count++
		}
		return count, nil
	}
	count, err := read(1_000_000)
	assert.NoError(t, err)
	assert.Equal(t, 1_000_001, count)
	for _, n := range []int{1_000_001, 10_000_000} {
		count, err = read(n)
		assert.ErrorIs(t, err, measure.ErrCutOff)
		assert.Equal(t, n, count)
	}
}
