package input

import (
	"context"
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

func TestALineBreakDoesNotCountAgainstTheLimit(t *testing.T) {
	lines, err := NewLines(io.MultiReader(io.LimitReader(zeros{}, MaxLineBytes), strings.NewReader("\r\n")))
	require.NoError(t, err)
	line, err := lines.Next()
	require.NoError(t, err)
	assert.Equal(t, MaxLineBytes, len(line))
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
	assert.ErrorIs(t, layout.Read(t.Context(), nil, func(*record.Row) error { return nil }), ErrChanged, "it grew while it was read")
	describeTwice()
	assert.Equal(t, 4, described)
}
