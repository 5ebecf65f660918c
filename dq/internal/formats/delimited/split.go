package delimited

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"strings"

	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/internal/phrase"
)

// splitter cuts lines into cells. Package csv cannot do this job: it keeps any number of cells, and after a quote that
// is never closed, it reads the rest of the file into memory, and cannot go back to the next line.
type splitter struct {
	lines     *input.Lines
	separator byte
	width     int // the number of cells that a row should have

	cells []string        // of the current row
	count int             // of the row's cells, including those that were not kept
	rest  string          // the part of the current line that has not been cut yet
	more  strings.Builder // the lines of the current row after its first, each followed by \n
}

// The mistakes in a cell. Each follows the words "cell 3".
var (
	errUnclosed = phrase.Errorf("starts with a quote, so it must end with one; double each quote inside it")
	errSpace    = phrase.Errorf("has a space before its opening quote; remove the space")
)

// split reads a row. A row with a Problem takes only one line, so that a stray quote cannot hide the rows below it.
func (s *splitter) split() (Row, error) {
	line, err := s.lines.Next()
	if err != nil {
		return Row{}, err
	}
	return s.splitFrom(line, s.lines.Number)
}

// splitWhole is like split, but a Problem is an error, and so are more cells than it keeps.
func (s *splitter) splitWhole() (Row, error) {
	row, err := s.split()
	if err == nil && row.Problem == nil && s.count > s.width {
		err = phrase.Errorf("line %d exceeds the limit of %d columns", row.Line, s.width)
	}
	return row, cmp.Or(err, row.Problem)
}

// splitFrom reads the row that starts with a line. It reads more lines only if that one has a quote.
func (s *splitter) splitFrom(line string, number int64) (row Row, err error) {
	row.Line = number
	s.cells = s.cells[:0]
	s.count = 0
	s.more.Reset()
	if isPlain(line) {
		s.cutPlain(line)
	} else {
		err = s.cutWithQuotes(line)
	}
	row.Cells = s.cells
	row.Bytes = len(line) + s.more.Len()
	switch {
	case err != nil && !errors.Is(err, errUnclosed) && !errors.Is(err, errSpace):
		return Row{}, err
	case !input.IsText(line) || (err == nil && !input.IsText(s.more.String())):
		row.Problem = phrase.Errorf("line %d: %w", row.Line, ErrNotText)
	case err != nil:
		row.Problem = phrase.Errorf("line %d: cell %d %w", row.Line, s.count+1, err)
	}
	if err != nil && s.more.Len() > 0 {
		s.lines.Unread(s.more.String())
	}
	return row, nil
}

// isPlain reports whether a line at the start of a row is certainly the whole row.
func isPlain(line string) bool { return strings.IndexByte(line, '"') < 0 }

func (s *splitter) add(cell string) {
	s.count++
	if len(s.cells) < s.width || s.keepsExtra(cell) {
		s.cells = append(s.cells, cell)
	}
}

// keepsExtra drops the extra cells of a row, so that a line of separators needs no memory. It keeps the first one
// that is not empty, so that the row does not look blank.
func (s *splitter) keepsExtra(cell string) bool {
	return len(s.cells) == s.width && strings.TrimSpace(cell) != ""
}

// cutPlain tests eight bytes at a time. Most cells are so short that a search for each would take twice as long.
func (s *splitter) cutPlain(line string) {
	const wordBytes, ones, low = 8, 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	separators := ones * uint64(s.separator)
	start, at := 0, 0
	for ; at+wordBytes <= len(line); at += wordBytes {
		word := binary.LittleEndian.Uint64([]byte(line[at:at+wordBytes])) ^ separators
		zeros := ^(word&low + low | word | low) // has the top bit of each byte that is zero
		for ; zeros != 0; zeros &= zeros - 1 {
			end := at + bits.TrailingZeros64(zeros)/8
			s.add(line[start:end])
			start = end + 1
		}
	}
	for ; at < len(line); at++ {
		if line[at] == s.separator {
			s.add(line[start:at])
			start = at + 1
		}
	}
	s.add(line[start:])
}

func (s *splitter) cutWithQuotes(line string) error {
	s.rest = line
	for {
		cut := s.cutUnquoted
		if strings.HasPrefix(s.rest, `"`) {
			cut = s.cutQuoted
		}
		cell, err := cut()
		if err != nil {
			return err
		}
		s.add(cell)
		if s.rest == "" {
			return nil
		}
		s.rest = s.rest[1:] // the separator
	}
}

func (s *splitter) cutUnquoted() (string, error) {
	end := strings.IndexByte(s.rest, s.separator)
	if end < 0 {
		end = len(s.rest)
	}
	cell := s.rest[:end]
	s.rest = s.rest[end:]
	if strings.HasPrefix(strings.TrimSpace(cell), `"`) {
		return "", errSpace
	}
	return cell, nil
}

func (s *splitter) cutQuoted() (string, error) {
	text := s.rest[1:]
	var earlier []byte // the cell's text on earlier lines
	end := closingQuote(text)
	for end < 0 {
		if s.count >= s.width || s.more.Len() > input.MaxLineBytes {
			return "", errUnclosed
		}
		earlier = append(earlier, text...)
		earlier = append(earlier, '\n')
		var err error
		text, err = s.lines.Next()
		if errors.Is(err, io.EOF) {
			return "", errUnclosed
		} else if err != nil {
			return "", err
		}
		s.more.WriteString(text)
		s.more.WriteByte('\n')
		end = closingQuote(text)
	}
	s.rest = text[end+1:]
	if s.rest != "" && s.rest[0] != s.separator {
		return "", errUnclosed
	}
	return strings.ReplaceAll(string(earlier)+text[:end], `""`, `"`), nil
}

// closingQuote returns the index of the first quote that is not doubled, or -1.
func closingQuote(text string) int {
	for from := 0; ; from += len(`""`) {
		i := strings.IndexByte(text[from:], '"')
		if i < 0 {
			return -1
		}
		from += i
		if !strings.HasPrefix(text[from:], `""`) {
			return from
		}
	}
}
