package input

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

// Text is a text file that may be compressed with gzip.
type Text struct {
	version  Version
	checksum uint32
}

// ReadText calls read, which must read all the lines of a file. The result can read the same lines again.
func ReadText(ctx context.Context, v Version, read func(*Lines) error) (Text, error) {
	checksum, err := readText(ctx, v, read)
	return Text{version: v, checksum: checksum}, err
}

// Reread is like ReadText, but returns ErrChanged at the end if the file had other bytes this time.
func (t Text) Reread(ctx context.Context, read func(*Lines) error) error {
	checksum, err := readText(ctx, t.version, read)
	if err == nil && checksum != t.checksum {
		return ErrChanged
	}
	return err
}

func readText(ctx context.Context, v Version, read func(*Lines) error) (uint32, error) {
	checksum := crc32.NewIEEE()
	err := v.Use(func(file fs.File) error {
		text, err := decompressed(v, bufio.NewReaderSize(io.TeeReader(file, checksum), bufferBytes))
		if err != nil {
			return err
		}
		lines, err := NewLines(cancellable{ctx, text})
		if err != nil {
			return err
		}
		return read(lines)
	})
	return checksum.Sum32(), err
}

// decompressed recognises gzip by its first bytes, whatever the name of the file.
func decompressed(v Version, r *bufio.Reader) (io.Reader, error) {
	const magic = "\x1f\x8b"
	start, err := r.Peek(len(magic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case err != nil && strings.HasSuffix(v.Path, ".gz"):
		return nil, damagedGzip(io.ErrUnexpectedEOF)
	case string(start) != magic:
		return r, nil
	}
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, damagedGzip(err)
	}
	return gzipReader{unzipped}, nil
}

type gzipReader struct{ *gzip.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedGzip(err)
	}
	return n, err
}

func damagedGzip(err error) error {
	return phrase.Errorf("the gzip data is incomplete or damaged: %w", err)
}

// cancellable is a reader that stops when its context ends.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (r cancellable) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	return r.Reader.Read(p)
}
