// Package input has what the readers of data files share: opening a file, noticing that it has changed, splitting it
// into lines, and giving its rows to the engine.
package input

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/phrase"
)

// ErrChanged means that a file is no longer the one that was described.
var ErrChanged = phrase.Errorf("the file changed while it was being checked; check it again when it is complete")

// Location says where a file is.
type Location struct {
	FS   fs.FS // nil for the operating system's files
	Path string
}

func (l Location) stat() (fs.FileInfo, error) {
	if l.FS == nil {
		return os.Stat(l.Path)
	}
	return fs.Stat(l.FS, l.Path)
}

func (l Location) open() (fs.File, error) {
	if l.FS == nil {
		return os.Open(l.Path)
	}
	return l.FS.Open(l.Path)
}

// Version is a file as it was at one time.
type Version struct {
	Location
	Size     int64
	modified time.Time
}

func (l Location) version() (Version, error) {
	info, err := l.stat()
	switch {
	case err != nil:
		return Version{}, err
	case !info.Mode().IsRegular():
		return Version{}, phrase.Errorf("it is not a regular file; a folder or a pipe cannot be a source")
	}
	return Version{Location: l, Size: info.Size(), modified: info.ModTime()}, nil
}

func (v Version) equal(other Version) bool {
	return v.Size == other.Size && v.modified.Equal(other.modified)
}

func (v Version) check() error {
	now, err := v.version()
	if err == nil && !now.equal(v) {
		return ErrChanged
	}
	return err
}

// Use opens the file for one call of use. It returns ErrChanged if the file is another version before or after that.
func (v Version) Use(use func(fs.File) error) error {
	if err := v.check(); err != nil {
		return err
	}
	file, err := v.open()
	if err != nil {
		return err
	}
	defer file.Close()
	err = use(file)
	if changed := v.check(); changed != nil { // This also explains any error of use.
		return changed
	}
	return err
}

// Format describes a version of a file.
type Format func(context.Context, Version) (Contents, error)

// Contents is a record.Layout whose rows go to a Queue.
type Contents struct {
	Columns     []record.Column
	Rows        int64
	Sparse      bool
	HasProblems bool
	Read        func(ctx context.Context, wanted []int, rows *Queue) error
}

// File is a record.File. It keeps its Layout for as long as the file has the same size and time.
type File struct {
	location Location
	format   Format

	lock    *semaphore.Weighted // guards the fields below; unlike a mutex, it lets a cancelled run stop waiting
	version Version
	layout  *record.Layout
}

// NewFile returns a File without opening it.
func NewFile(location Location, format Format) *File {
	return &File{location: location, format: format, lock: semaphore.NewWeighted(1)}
}

// Describe implements record.File.
func (f *File) Describe(ctx context.Context) (record.Layout, error) {
	if err := f.lock.Acquire(ctx, 1); err != nil {
		return record.Layout{}, err
	}
	defer f.lock.Release(1)
	version, err := f.location.version()
	if err != nil {
		return record.Layout{}, f.named(err)
	}
	// Some file systems have no times, and the size alone does not show that a file is the same.
	if f.layout != nil && version.equal(f.version) && !version.modified.IsZero() {
		return *f.layout, nil
	}
	contents, err := f.format(ctx, version)
	if err != nil {
		return record.Layout{}, f.named(err)
	}
	f.version = version
	f.layout = f.layoutOf(contents)
	return *f.layout, nil
}

func (f *File) layoutOf(c Contents) *record.Layout {
	read := func(ctx context.Context, wanted []int, consumers ...record.Consumer) error {
		fill := func(rows *Queue) error {
			err := c.Read(rows.ctx, wanted, rows)
			if errors.Is(err, ErrChanged) {
				f.forget(ctx)
			}
			return f.named(err)
		}
		return Deliver(ctx, len(c.Columns), fill, consumers...)
	}
	return &record.Layout{Columns: c.Columns, Rows: c.Rows, Sparse: c.Sparse, HasProblems: c.HasProblems, Read: read}
}

// forget makes the next run describe the file again. The contents can change although the size and time do not.
func (f *File) forget(ctx context.Context) {
	if f.lock.Acquire(ctx, 1) == nil {
		defer f.lock.Release(1)
		f.layout = nil
	}
}

// named puts the path at the start of an error, and nowhere else in it. It also gives the error its reason.
func (f *File) named(err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	err = phrase.Errorf("%s: %w", f.location.Path, err)
	switch {
	case errors.Is(err, fs.ErrNotExist): // This is the reason for a table that a database does not have.
		return cause.Default(reason.QueryFailed, err)
	case errors.Is(err, fs.ErrPermission):
		return cause.Default(reason.Denied, err)
	}
	return err
}
