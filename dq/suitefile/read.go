package suitefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/phrase"
)

// Read reads a suite file in YAML or JSON. If the file has mistakes, Read returns an empty File and an [*Error]
// that lists them.
func Read(from io.Reader, options ...Option) (File, error) {
	name := ""
	if named, ok := from.(interface{ Name() string }); ok {
		name = named.Name()
	}
	return read(options, func(r *reader) error { return r.load(name, from) })
}

// read builds the suites of the files that load parses.
func read(options []Option, load func(*reader) error) (File, error) {
	r := newReader(options)
	if _, err := r.language.Match(); err != nil {
		return File{}, err
	}
	if err := load(r); err != nil {
		return File{}, phrase.Translate(err, r.language)
	}
	return r.finish()
}

// ReadFile is like [Read], but reads the file at path.
func ReadFile(path string, options ...Option) (File, error) {
	return read(options, func(r *reader) error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		return r.load(path, f)
	})
}

// ReadFS reads all files that match pattern, which has the syntax of [fs.Glob]. Each file can use the definitions
// of the others. If the pattern matches a directory, ReadFS reads the .yaml, .yml and .json files in it and in its
// subdirectories, except hidden ones. It returns an error if it finds no file.
func ReadFS(fsys fs.FS, pattern string, options ...Option) (File, error) {
	return read(options, func(r *reader) error { return r.loadAll(fsys, pattern) })
}

func (r *reader) loadAll(fsys fs.FS, pattern string) error {
	names, err := findFiles(fsys, pattern)
	if err != nil {
		return phrase.Errorf("finding the suite files %q: %w", pattern, err)
	}
	for _, name := range names {
		f, err := fsys.Open(name)
		if err != nil {
			return err
		}
		err = r.load(name, f)
		_ = f.Close()
		if err != nil {
			return err
		}
	}
	return nil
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
			case name == matches[i] || hasSuiteExtension(name):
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

func hasSuiteExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// load parses one file into documents. It returns only I/O errors; mistakes in the file are recorded in r.
func (r *reader) load(name string, from io.Reader) error {
	if r.stopped {
		return nil
	}
	file, err := syntax.Parse(name, from, r.budget, newScreen(r.limits))
	if err != nil {
		return err
	}
	hasMistakes := r.add(errors.Join(file.Mistakes...))
	if !hasMistakes && len(file.Roots) == 0 {
		start := &field.Node{File: name, Line: 1, Column: 1}
		r.add(start.Mistakef("the file is empty; it needs a version and suites"))
	}
	r.stopped = r.stopped || file.Stopped
	r.unreadable = r.unreadable || len(file.Roots) == 0
	for _, root := range file.Roots {
		r.addDocument(root)
	}
	return nil
}
