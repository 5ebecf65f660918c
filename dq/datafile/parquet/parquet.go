// Package parquet makes Parquet files into sources, in pure Go. It is separate from package datafile, so that only
// the programs that read Parquet link github.com/parquet-go/parquet-go.
package parquet

import (
	"io/fs"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
)

// File returns the rows of a Parquet file as a source. The file is not opened until a run needs it, and a run reads
// only the columns that it uses. A column has the type that the file declares. A rule can name a value inside a
// group, a list or a map by its path.
func File(path string, options ...Option) dq.Source {
	s := settings{location: input.Location{Path: path}}
	for _, option := range options {
		if option.apply != nil {
			option.apply(&s)
		}
	}
	return hidden.In[dq.Source](session.OfFile(input.NewFile(s.location, describe)))
}

// Option changes how a file is read.
type Option struct{ apply func(*settings) }

type settings struct{ location input.Location }

// WithFS looks for the file in fsys, whose files must implement [io.ReaderAt], as those of an [embed.FS] do.
// By default the path is one of the operating system.
func WithFS(fsys fs.FS) Option {
	return Option{func(s *settings) { s.location.FS = fsys }}
}
