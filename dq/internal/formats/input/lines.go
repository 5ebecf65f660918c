package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/internal/phrase"
)

// MaxLineBytes is the limit on the length of a line, without its line break.
const MaxLineBytes = 32 << 20

const bufferBytes = 64 << 10

// Lines reads text in UTF-8, or in UTF-16 with a byte order mark, one line at a time.
type Lines struct {
	Start  string // the first 64 KiB of the text, with \n at the ends of lines
	Number int64  // of the line that Next returned last, from 1

	reader *bufio.Reader
	end    byte
	unread string
}

// NewLines reads the start of the text, to find how its lines end.
func NewLines(r io.Reader) (*Lines, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	l := &Lines{reader: bufio.NewReaderSize(decoded, bufferBytes), end: '\n'}
	start, err := l.reader.Peek(bufferBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	l.Start = string(start)
	if !bytes.Contains(start, []byte("\n")) && bytes.Contains(start, []byte("\r")) { // as on classic Mac OS
		l.end = '\r'
		l.Start = strings.ReplaceAll(l.Start, "\r", "\n")
	}
	return l, nil
}

// Next returns the next line without its line break, or io.EOF.
func (l *Lines) Next() (string, error) {
	l.Number++
	if l.unread != "" {
		line, rest, _ := strings.Cut(l.unread, "\n")
		l.unread = rest
		return line, nil
	}
	line, err := l.reader.ReadSlice(l.end)
	if errors.Is(err, bufio.ErrBufferFull) {
		line, err = l.finishLong(line)
	}
	if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
		l.Number--
		return "", err
	}
	for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return string(line), nil
}

// finishLong reads the rest of a line that is longer than the buffer.
func (l *Lines) finishLong(start []byte) ([]byte, error) {
	line := bytes.NewBuffer(bytes.Clone(start))
	for {
		part, err := l.reader.ReadSlice(l.end)
		line.Write(part)
		if len(bytes.TrimSuffix(bytes.TrimSuffix(line.Bytes(), []byte("\n")), []byte("\r"))) > MaxLineBytes {
			return nil, phrase.Errorf("line %d exceeds the limit of %d MiB for a line", l.Number, MaxLineBytes>>20)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line.Bytes(), err
		}
	}
}

// Unread puts back the last lines that Next returned. Each of them must end with \n.
func (l *Lines) Unread(lines string) {
	l.Number -= int64(strings.Count(lines, "\n"))
	l.unread = lines + l.unread
}

// IsText reports whether s is valid UTF-8 without a zero byte. Zero bytes are the sign of a binary file, or of UTF-16
// without a byte order mark.
func IsText(s string) bool { return utf8.ValidString(s) && strings.IndexByte(s, 0) < 0 }
