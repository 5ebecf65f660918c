// Package scope finds the rows that a suite or a profile reads: a table or query, a filter and a period.
package scope

import (
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/sqltext"
)

// Definition says which rows to read, before the table's columns are known. It is not safe for concurrent use.
type Definition struct {
	Source      string
	Where       string
	TimeColumn  string
	ReadAs      map[string]string
	Params      params.Set
	Length      period.Length
	Start       time.Time // of the period, in the zone in which times without a zone are read
	MaxSQLBytes int
	// FiltersStaged is true if Where picks among the staged rows of a load. Otherwise all of them are in scope.
	FiltersStaged bool
	// Writer returns the SQL writer of a source, or nil if the source is not a database.
	Writer func(source string) (*expr.Writer, error)

	// Locate sets these two.
	Relation  expr.Relation
	TableName sqltext.NamePart // without its schema

	scopes map[string]measure.Scope
}

// End returns the first instant after the period.
func (d *Definition) End() time.Time { return d.Length.Next(d.Start) }

// Zone returns the zone in which times without a zone are read.
func (d *Definition) Zone() *time.Location { return d.Start.Location() }

// SQL returns a params.SQL that fills in parameters for a source.
func (d *Definition) SQL(source string) (params.SQL, error) {
	w, err := d.Writer(source)
	return params.SQL{Set: d.Params, Source: source, Writer: w, MaxBytes: d.MaxSQLBytes}, err
}

// Locate reads the table's name or the query, and checks the filter. Go values need no table or query,
// and are known by the given name.
func (d *Definition) Locate(name, table, query string) error {
	sql, err := d.SQL(d.Source)
	if err != nil {
		return cause.InField("source", err)
	}
	switch {
	case query != "":
		query, err = sql.Query(query)
		if err != nil {
			return cause.Under("query", err)
		}
		d.Relation = expr.Relation{Source: d.Source, Name: expr.SuiteQuery, SQL: "(" + query + ")", IsQuery: true}
	case table != "":
		d.Relation, d.TableName, err = sql.Table(table, sqltext.NamePart{})
		if err != nil {
			return cause.Under("table", err)
		}
	default:
		d.Relation = expr.Relation{Source: d.Source, Name: name, SQL: name}
		if sql.Writer != nil {
			return cause.Mistakef("table", "give either a table or a query")
		}
	}
	_, err = sql.Condition(d.Where, nil)
	return cause.Under("where", err)
}

// Scope returns the rows of a table that rules check.
func (d *Definition) Scope(t *expr.Table) (measure.Scope, error) {
	scope, err := d.Bounds(t)
	if t.Unpublished {
		scope.Period = nil
		if !d.FiltersStaged {
			scope.Where = nil
		}
	}
	return scope, err
}

// Bounds applies the filter and the period to a table.
func (d *Definition) Bounds(t *expr.Table) (measure.Scope, error) {
	scope, known := d.scopes[t.Key()]
	if known {
		return scope, nil
	}
	sql, err := d.SQL(t.Source)
	if err != nil {
		return scope, err
	}
	scope.Table = t
	scope.Where, err = sql.Condition(d.Where, t)
	scope.Where = t.WithMalformed(scope.Where)
	if err == nil && d.TimeColumn != "" {
		scope.Period, err = d.During(t, d.Start, d.End())
	}
	if err != nil {
		return scope, err
	}
	if d.scopes == nil {
		d.scopes = map[string]measure.Scope{}
	}
	d.scopes[t.Key()] = scope
	return scope, nil
}
