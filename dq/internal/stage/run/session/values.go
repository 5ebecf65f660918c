package session

import (
	"context"
	"strings"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/run/eval"
	"github.com/assay/assay/internal/phrase"
)

func (s *Session) valuesEngine(name string) *eval.Engine {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, ok := s.values[name]; ok {
		return e
	}
	source := s.Sources[name]
	e := &eval.Engine{
		Data: source.Values, Zone: s.scope.Zone(), MaxGroups: s.Limits.Groups, MaxHeld: s.Limits.HeldValues,
		Language: s.Language,
		Other:    s.Engine,
	}
	switch {
	case name == s.scope.Source:
		e.Elsewhere = s.otherValues
		e.Watch = s.Watch
	case source.IsStream:
		e.Elsewhere = func(context.Context, expr.Relation) (*expr.Table, error) {
			return nil, phrase.Errorf("the source %q is a stream, which only its own suite can read", name)
		}
	}
	s.values[name] = e
	return e
}

// otherValues finds a table other than the scope's own among the sources, so that a suite that was written for
// a database runs unchanged on Go values.
func (s *Session) otherValues(ctx context.Context, r expr.Relation) (*expr.Table, error) {
	source, found := s.Sources[r.Name]
	switch own := s.scope.Relation.Name; {
	case r.Name == own || (!found && strings.HasSuffix(own, "."+r.Name)):
		return nil, nil
	case source.Err != nil:
		return nil, source.Err
	case source.Values == nil || r.Name == s.scope.Source:
		return nil, phrase.Errorf("the suite's Go values are not the table %s; "+
			"add it with dq.WithSource(%q, dq.Slice(rows)), or name a source in the rule's target", r.Name, r.Name)
	}
	r.Source = r.Name
	return s.Engine(r.Source).Describe(ctx, r)
}

// OwnValues returns the engine of the scope's source, which must be Go values.
func (s *Session) OwnValues() *eval.Engine { return s.valuesEngine(s.scope.Source) }

// UnreadValues returns an error if the scope's Go values were not all read.
func (s *Session) UnreadValues() error {
	if s.Own().Values == nil {
		return nil
	}
	return s.OwnValues().Err()
}
