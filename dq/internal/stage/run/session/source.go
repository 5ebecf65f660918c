package session

import (
	"maps"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Source is where data lives: a database, or Go values.
type Source struct {
	Dialect  dialect.Dialect
	Handle   *database.Handle
	Values   *eval.Data
	IsStream bool  // the caller receives each of the Values with its verdict
	Err      error // why the source cannot be used
}

// OfFile returns a file as a source.
func OfFile(file record.File) Source { return Source{Values: eval.File(file)} }

// Source finds a usable source by its name.
func (s *Session) Source(name string) (Source, error) {
	source, ok := s.Sources[name]
	switch {
	case !ok:
		known := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Sources)), func(name string) bool { return name == "" })
		if len(known) == 0 {
			return source, phrase.Errorf("there is no source %q; add it with dq.WithSource", name)
		}
		return source, phrase.Errorf("there is no source %q; %s", name, nearest.Hint(name, known))
	case source.Err == nil && source.Handle == nil && source.Values == nil:
		return source, phrase.Errorf("the source is the zero dq.Source; make one with dq.SQL or dq.Slice")
	}
	return source, source.Err
}

// Own returns the source of the scope.
func (s *Session) Own() Source { return s.Sources[s.scope.Source] }

// ReadFrom makes the session read its own source through a load's transaction. This applies to every source that
// uses the same pool, because a statement on the pool could wait for the transaction's locks.
func (s *Session) ReadFrom(tx Source) {
	own := s.Own().Handle
	for name, source := range s.Sources {
		if own.Is(source.Handle) {
			s.Sources[name] = tx
		}
	}
}

// sharedHandle returns one handle for all sources on the same connection or transaction, so that their statements
// run one at a time.
func (s *Session) sharedHandle(h *database.Handle) *database.Handle {
	for _, name := range slices.Sorted(maps.Keys(s.Sources)) {
		if other := s.Sources[name].Handle; h.Is(other) {
			return other
		}
	}
	return h
}
