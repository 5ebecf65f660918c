package suitefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/dq/internal/field"
)

// Read reads YAML or JSON. What is wrong with it is reported as an [*Error], and then nothing is
// returned.
func Read(r io.Reader, options ...Option) (File, error) {
	reader, name := newReader(options), ""
	if named, ok := r.(interface{ Name() string }); ok {
		name = named.Name()
	}
	if err := reader.load(name, r); err != nil {
		return File{}, err
	}
	return reader.finish()
}

// ReadFile is [Read] for the file at a path.
func ReadFile(path string, options ...Option) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	return Read(f, options...)
}

// ReadFS reads together the files that match a pattern of [fs.Glob], so that each can use the
// definitions of the others. A directory stands for the .yaml, .yml and .json files below it, hidden
// ones aside. Finding no file is an error.
func ReadFS(fsys fs.FS, pattern string, options ...Option) (File, error) {
	names, err := findFiles(fsys, pattern)
	if err != nil {
		return File{}, fmt.Errorf("finding the suite files %q: %w", pattern, err)
	}
	reader := newReader(options)
	for _, name := range names {
		f, err := fsys.Open(name)
		if err != nil {
			return File{}, err
		}
		err = reader.load(name, f)
		if _ = f.Close(); err != nil {
			return File{}, err
		}
	}
	return reader.finish()
}

func findFiles(fsys fs.FS, pattern string) (names []string, err error) {
	matches, err := fs.Glob(fsys, pattern)
	for i := 0; err == nil && i < len(matches); i++ {
		err = fs.WalkDir(fsys, matches[i], func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			hidden := name != pattern && strings.HasPrefix(entry.Name(), ".")
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case hidden || entry.IsDir():
			case name == matches[i] || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
				names = append(names, name)
			}
			return nil
		})
	}
	if err == nil && len(names) == 0 {
		err = fs.ErrNotExist
	}
	return names, err
}

// load parses one file into documents. Its error is only that of reading the bytes.
func (r *reader) load(name string, from io.Reader) error {
	if r.stopped {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(from, int64(min(r.limits.FileBytes, math.MaxInt-1))+1))
	if err != nil {
		return err
	}
	start := &field.Node{File: name, Line: 1, Column: 1}
	if len(data) > r.limits.FileBytes {
		r.stop(start.Mistakef("the file passes the limit of %d bytes; split it, or raise the limit", r.limits.FileBytes))
		return nil
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return err
	}
	before, text := r.count, &source{name: name, data: data}
	var roots []*field.Node
	switch {
	case !r.spend(len(data), start):
	case !utf8.Valid(data):
		r.add(text.at(firstInvalid(data)).Mistakef("the file is not UTF-8 text; save it as UTF-8"))
	case json.Valid(data):
		roots = r.parseJSON(text)
	default:
		roots = r.parseYAML(text)
	}
	if len(roots) == 0 && r.count == before {
		r.add(start.Mistakef("the file is empty; it needs a version and suites"))
	}
	r.unreadable = r.unreadable || len(roots) == 0
	for _, root := range roots {
		r.addDocument(root)
	}
	return nil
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
