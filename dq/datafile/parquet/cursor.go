package parquet

import (
	"errors"
	"io"
	"strings"

	pq "github.com/parquet-go/parquet-go"

	"github.com/assay/assay/internal/phrase"
)

// cursor reads the values of one leaf column of a row group. After an error it gives only NULLs, so the caller
// needs to check err only once for each row.
type cursor struct {
	column *pq.Column
	reader pq.ValueReader
	buffer [128]pq.Value
	unread []pq.Value
	ended  bool
	bytes  int // roughly the memory of the values that were taken
	err    error
}

func (c *cursor) start(reader pq.ValueReader) {
	c.reader = reader
	c.unread = nil
	c.ended = false
}

// peek returns the next value, if there is one.
func (c *cursor) peek() (pq.Value, bool) {
	if len(c.unread) == 0 && !c.ended {
		n, err := c.reader.ReadValues(c.buffer[:])
		c.unread = c.buffer[:n]
		c.ended = err != nil
		if !errors.Is(err, io.EOF) {
			c.fail(err)
		}
	}
	if len(c.unread) == 0 {
		return pq.Value{}, false
	}
	return c.unread[0], true
}

// take returns the next value. Its bytes are valid until the cursor is used again.
func (c *cursor) take() pq.Value {
	value, ok := c.peek()
	if !ok {
		c.fail(phrase.Errorf("it has fewer values than the file has rows"))
		return value
	}
	c.unread = c.unread[1:]
	c.bytes += 16
	if kind := value.Kind(); kind == pq.ByteArray || kind == pq.FixedLenByteArray {
		c.bytes += len(value.ByteArray())
	}
	return value
}

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *cursor) damage(err error) error {
	return damaged(phrase.Errorf("column %s: %w", strings.Join(c.column.Path(), "."), err))
}
