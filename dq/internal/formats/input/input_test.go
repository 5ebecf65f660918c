package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay/assay/dq/internal/base/record"
)

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestAnEndlessLineIsRefused(t *testing.T) {
	long := strings.Repeat("x", 3*bufferBytes)
	lines, err := NewLines(io.MultiReader(strings.NewReader(long+"\r\n"), zeros{}))
	require.NoError(t, err)
	line, err := lines.Next()
	require.NoError(t, err)
	assert.Equal(t, long, line)
	_, err = lines.Next()
	assert.EqualError(t, err, "line 2 exceeds the limit of 32 MiB for a line")
}

func endless(size int, added *int) func(*Queue) error {
	return func(rows *Queue) error {
		for ; ; *added++ {
			if _, err := rows.Add(int64(*added), size); err != nil {
				return err
			}
		}
	}
}

func TestAReaderStaysALimitedWayAheadAndStopsWithTheEngine(t *testing.T) {
	enough := errors.New("enough")
	for size, limit := range map[int]int{1: batches * batchCells, batchBytes: batches * 2} {
		var added, seen int
		err := readAhead(t.Context(), 1, func(row *record.Row) error {
			require.EqualValues(t, seen, row.Line)
			seen++
			if seen == 3*limit {
				return enough
			}
			return nil
		}, endless(size, &added))
		assert.Equal(t, enough, err)
		assert.LessOrEqual(t, added-seen, limit)
	}
}

func TestReadingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := readAhead(ctx, 1, func(*record.Row) error {
		cancel()
		return nil
	}, endless(1, new(int)))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAPanicOfAReaderIsAnError(t *testing.T) {
	assert.ErrorContains(t, readAhead(t.Context(), 1, nil, func(*Queue) error { panic("broken") }), "broken")
}

func TestALayoutIsKeptWhileTheFileIsTheSame(t *testing.T) {
	stored := &fstest.MapFile{Data: []byte("a")}
	described := 0
	file := NewFile(Location{FS: fstest.MapFS{"a": stored}, Path: "a"}, func(_ context.Context, v Version) (Contents, error) {
		described++
		return Contents{Read: func(context.Context, []int, *Queue) error {
			return v.Use(func(fs.File) error {
				stored.Data = append(stored.Data, 'b')
				return nil
			})
		}}, nil
	})
	describeTwice := func() (layout record.Layout) {
		for range 2 {
			var err error
			layout, err = file.Describe(t.Context())
			require.NoError(t, err)
		}
		return layout
	}
	describeTwice()
	assert.Equal(t, 2, described, "a file without a time")
	stored.ModTime = time.Unix(1, 0)
	layout := describeTwice()
	assert.Equal(t, 3, described)
	assert.ErrorIs(t, layout.Read(t.Context(), nil, nil), ErrChanged, "it grew while it was read")
	describeTwice()
	assert.Equal(t, 4, described)
}
