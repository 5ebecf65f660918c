package suitefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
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
	file, err := syntax.Parse(name, from, r.budget, newScreen(r.limits))
	if err != nil {
		return err
	}
	if !r.add(errors.Join(file.Mistakes...)) && len(file.Roots) == 0 {
		r.add((&field.Node{File: name, Line: 1, Column: 1}).Mistakef("the file is empty; it needs a version and suites"))
	}
	r.stopped, r.unreadable = r.stopped || file.Stopped, r.unreadable || len(file.Roots) == 0
	for _, root := range file.Roots {
		r.addDocument(root)
	}
	return nil
}
