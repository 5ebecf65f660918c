// Package syntax parses YAML and JSON into nodes that know their places, within limits on size,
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
)

// MaxMistakes is how many mistakes are worth reporting at once.
const MaxMistakes = 1000

// File is a parsed file.
type File struct {
	Roots    []*field.Node // of the documents that are not empty; none if the syntax is wrong
	Mistakes []error       // each a [*field.Mistake]
	Stopped  bool          // a limit was passed, so reading on is useless
}

// Parse reads one file. A large one is refused early if screen refuses its start. The error is only that
// of reading the bytes.
func Parse(name string, from io.Reader, budget *Budget, screen Screen) (File, error) {
	data, err := io.ReadAll(io.LimitReader(from, int64(min(budget.FileBytes, math.MaxInt-1))+1))
	if err != nil {
		return File{}, err
	}
	p, start := &parser{budget: budget}, &field.Node{File: name, Line: 1, Column: 1}
	if len(data) > budget.FileBytes {
		p.stop(start.Mistakef("the file passes the limit of %d bytes; split it, or raise the limit", budget.FileBytes))
		return p.File, nil
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return File{}, err
	}
	switch text := (&source{name: name, data: data}); {
	case !p.spend(len(data), start), !p.stop(budget.holdItems(data, start)):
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
	skipsMerges bool // in the start of a file, since a later key may override what is merged
}

func (p *parser) parse(text *source) []*field.Node {
	if json.Valid(text.data) {
		return p.parseJSON(text)
	}
	return p.parseYAML(text)
}

// add notes a mistake, and reports whether there was one.
func (p *parser) add(err error) bool {
	if err != nil && !p.Stopped {
		p.Mistakes = append(p.Mistakes, err)
		p.Stopped = len(p.Mistakes) > MaxMistakes
	}
	return err != nil
}

// stop notes a last mistake, if there is one, and reports whether parsing may go on.
func (p *parser) stop(err error) bool {
	p.Stopped = p.add(err) || p.Stopped
	return !p.Stopped
}

func (p *parser) spend(size int, at *field.Node) bool { return p.stop(p.budget.Spend(size, 1, at)) }

func (p *parser) within(depth int, at *field.Node) bool { return p.stop(p.budget.Within(depth, at)) }

// distinct refuses, and drops, the entries whose key came before.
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

// GivenTwice is the mistake of a key that came before.
func GivenTwice(key, first *field.Node) error {
	return key.Mistakef("%.80q is given twice, first at %s; keep one", key.Text, Place(first, key))
}

// Place says where a node stands, for a mistake that is about two places.
func Place(n, from *field.Node) string {
	if n.File == from.File {
		return fmt.Sprintf("line %d", n.Line)
	}
	return fmt.Sprintf("%s:%d", n.File, n.Line)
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

	offset, line, column int // the last place that was asked for, from 0
}

// at gives an empty node at a byte offset, which is not before the last one.
func (s *source) at(offset int) *field.Node {
	passed := s.data[s.offset:offset]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		s.line, s.column, passed = s.line+bytes.Count(passed, []byte("\n")), 0, passed[last+1:]
	}
	s.offset, s.column = offset, s.column+utf8.RuneCount(passed)
	return &field.Node{File: s.name, Line: s.line + 1, Column: s.column + 1}
}
