package kinds

import (
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/sqltext"
)

// Suite is what rules need to know of their suite in one period. It is not safe for concurrent use.
type Suite struct {
	Checker
	Source     string
	Where      string
	TimeColumn string
	GroupBy    []string
	Sample     expect.Value // a percent below 100, or NULL
	Params     params.Set
	Start, End time.Time // of the period, in the suite's zone
	Clock      time.Time // against which freshness is measured
	Checksums  bool      // comparisons between two databases pass over the ranges whose checksums agree
	// Writer gives how a source's SQL is written, or nil if the source is not a database.
	Writer func(source string) (*expr.Writer, error)

	Relation expr.Relation // set by Locate
	name     sqltext.NamePart
	scopes   map[string]measure.Scope
}

// Zone is the suite's time zone.
func (s *Suite) Zone() *time.Location { return s.Start.Location() }

// SQL gives what fills in the suite's parameters for a source.
func (s *Suite) SQL(source string) (params.SQL, error) {
	w, err := s.Writer(source)
	return params.SQL{Set: s.Params, Source: source, Writer: w, MaxBytes: s.Limits.SQLBytes}, err
}

// Locate reads the suite's table or query, and its filter. Go values need neither, and go by the suite's name.
func (s *Suite) Locate(name, table, query string) error {
	sql, err := s.SQL(s.Source)
	if err != nil {
		return err
	}
	if table == "" && query == "" {
		if s.Relation = (expr.Relation{Source: s.Source, Name: name, SQL: name}); sql.Writer != nil {
			return cause.Mistakef("table", "give either a table or a query")
		}
	} else if query != "" {
		if query, err = sql.Query(query); err != nil {
			return cause.Under("query", err)
		}
		s.Relation = expr.Relation{Source: s.Source, Name: "the suite's query", SQL: "(" + query + ")", IsQuery: true}
	} else if s.Relation, s.name, err = sql.Table(table, sqltext.NamePart{}); err != nil {
		return cause.Under("table", err)
	}
	if _, err := sql.Condition(s.Where); err != nil {
		return cause.Under("where", err)
	}
	return nil
}

// Scope applies the suite's filter and period to a table, which need not be its own.
func (s *Suite) Scope(t *expr.Table) (measure.Scope, error) {
	scope, known := s.scopes[t.Key()]
	if known {
		return scope, nil
	}
	sql, err := s.SQL(t.Source)
	if err != nil {
		return scope, err
	}
	scope.Table = t
	if scope.Where, err = sql.Condition(s.Where); err != nil {
		return scope, err
	}
	if s.TimeColumn != "" {
		if scope.Period, err = s.During(t, s.Start, s.End); err != nil {
			return scope, err
		}
	}
	if s.scopes == nil {
		s.scopes = map[string]measure.Scope{}
	}
	s.scopes[t.Key()] = scope
	return scope, nil
}
