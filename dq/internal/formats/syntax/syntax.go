// Package syntax parses YAML and JSON into nodes that record their positions. It enforces limits on size,
// nesting and the expansion of aliases.
package syntax

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/phrase"
)

// MaxMistakes limits how many mistakes are reported at once.
const MaxMistakes = 1000

// File is a parsed file.
type File struct {
	Roots    []*field.Node // the roots of the documents that are not empty; none if the syntax is wrong
	Mistakes []error       // each is a [*field.Mistake]
	Stopped  bool          // a limit was exceeded, so reading must not continue
}

// Parse reads one file. A large file is rejected early if screen rejects its start. Parse returns an
// error only if the bytes cannot be read. Other problems are in [File.Mistakes].
func Parse(name string, from io.Reader, budget *Budget, screen Screen) (File, error) {
	data, err := io.ReadAll(io.LimitReader(from, int64(min(budget.FileBytes, math.MaxInt-1))+1))
	if err != nil {
		return File{}, err
	}
	p := &parser{budget: budget}
	start := &field.Node{File: name, Line: 1, Column: 1}
	if len(data) > budget.FileBytes {
		p.stop(start.Mistakef("the file exceeds the limit of %d bytes; split it, or raise the limit", budget.FileBytes))
		return p.File, nil
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return File{}, err
	}
	switch text := (&source{name: name, data: data}); {
	case !p.spend(len(data), start), !p.stop(budget.checkItems(data, start)):
	case !utf8.Valid(data):
		p.add(text.at(firstInvalid(data)).Mistakef("the file is not UTF-8 text; save it as UTF-8"))
	case p.screenHeads(text, screen):
		p.Roots = p.parse(text)
	}
	return p.File, nil
}

type parser struct {
	File
	budget      *Budget
	skipsMerges bool // set for the head of a file, because a later key may override what is merged
}

func (p *parser) parse(text *source) []*field.Node {
	if json.Valid(text.data) {
		return p.parseJSON(text)
	}
	return p.parseYAML(text)
}

// add records a mistake, and reports whether err was not nil.
func (p *parser) add(err error) bool {
	if err != nil && !p.Stopped {
		p.Mistakes = append(p.Mistakes, err)
		p.Stopped = len(p.Mistakes) > MaxMistakes
	}
	return err != nil
}

// stop records a fatal mistake, if err is not nil, and reports whether parsing may continue.
func (p *parser) stop(err error) bool {
	p.Stopped = p.add(err) || p.Stopped
	return !p.Stopped
}

func (p *parser) spend(size int, at *field.Node) bool { return p.stop(p.budget.Spend(size, 1, at)) }

func (p *parser) within(depth int, at *field.Node) bool { return p.stop(p.budget.Within(depth, at)) }

// distinct reports and removes the entries with a duplicate key.
func (p *parser) distinct(entries []field.Entry) []field.Entry {
	seen := make(map[string]*field.Node, len(entries))
	return slices.DeleteFunc(entries, func(e field.Entry) bool {
		if first := seen[e.Key.Text]; first != nil {
			return p.add(GivenTwice(e.Key, first))
		}
		seen[e.Key.Text] = e.Key
		return false
	})
}

// GivenTwice returns the mistake for a duplicate key.
func GivenTwice(key, first *field.Node) error {
	return key.Mistakef("%.80q is given twice, first at %s; keep one", key.Text, Place(first, key))
}

// Place returns the position of a node, for a mistake that involves two places.
func Place(n, from *field.Node) phrase.Text {
	if n.File == from.File {
		return phrase.New("line %d", n.Line)
	}
	return phrase.Plain(fmt.Sprintf("%s:%d", n.File, n.Line))
}

func firstInvalid(data []byte) (offset int) {
	for {
		r, size := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

// source is the text of a file.
type source struct {
	name string
	data []byte

	offset, line, column int // the last position that was requested, counted from 0
}

// at returns an empty node at a byte offset, which must not be before the previous one.
func (s *source) at(offset int) *field.Node {
	skipped := s.data[s.offset:offset]
	if last := bytes.LastIndexByte(skipped, '\n'); last >= 0 {
		s.line += bytes.Count(skipped, []byte("\n"))
		s.column = 0
		skipped = skipped[last+1:]
	}
	s.offset = offset
	s.column += utf8.RuneCount(skipped)
	return &field.Node{File: s.name, Line: s.line + 1, Column: s.column + 1}
}
