package session

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/stage/run/database"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/internal/nearest"
)

// Source is where data lives: a database, or Go values.
type Source struct {
	Dialect  dialect.Dialect
	Handle   *database.Handle
	Values   *eval.Data
	IsStream bool  // the caller receives each of the Values with its verdict
	Err      error // why the source cannot be used
}

// Holder is embedded in dq.Source. It has no exported method or field, so it adds nothing to that type's API.
type Holder struct{ source Source }

// Hold returns a Holder of a source.
func Hold(source Source) Holder { return Holder{source} }

func (h Holder) held() Source { return h.source }

func (h *Holder) hold(source Source) { h.source = source }

// OfFile returns a file as an S, which embeds a Holder.
func OfFile[S any, P interface {
	*S
	hold(Source)
}](file record.File) (source S) {
	P(&source).hold(Source{Values: eval.File(file)})
	return source
}

// SourceOf returns the source in a value that embeds a Holder.
func SourceOf(holder interface{ held() Source }) Source { return holder.held() }

// Source finds a usable source by its name.
func (s *Session) Source(name string) (Source, error) {
	source, ok := s.Sources[name]
	switch {
	case !ok:
		known := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Sources)), func(name string) bool { return name == "" })
		if len(known) == 0 {
			return source, fmt.Errorf("there is no source %q; add it with dq.WithSource", name)
		}
		return source, fmt.Errorf("there is no source %q; %s", name, nearest.Hint(name, known))
	case source.Err == nil && source.Handle == nil && source.Values == nil:
		return source, errors.New("the source is the zero dq.Source; make one with dq.SQL or dq.Slice")
	}
	return source, source.Err
}

// Own returns the source of the scope.
func (s *Session) Own() Source { return s.Sources[s.scope.Source] }

// ReadFrom makes the session read its own source through a transaction instead of the pool. This applies to every
// source that uses that pool, because a statement on the pool could wait for the transaction's locks.
func (s *Session) ReadFrom(tx Source) {
	pool := s.Own().Handle.DB
	for name, source := range s.Sources {
		if source.Handle != nil && source.Handle.DB == pool {
			s.Sources[name] = tx
		}
	}
}

// sharedHandle returns one handle for all sources on the same connection or transaction, so that their statements
// run one at a time.
func (s *Session) sharedHandle(h *database.Handle) *database.Handle {
	for _, name := range slices.Sorted(maps.Keys(s.Sources)) {
		other := s.Sources[name].Handle
		if other != nil && other.DB == h.DB && other.Conn == h.Conn && other.Tx == h.Tx {
			return other
		}
	}
	return h
}
