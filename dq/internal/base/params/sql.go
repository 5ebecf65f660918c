package params

import (
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/condition"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// ErrNoSQL is the error for SQL on a source that has no dialect.
var ErrNoSQL = phrase.Errorf("this source is not a database, so it cannot run a query; " +
	"load the rows into embedded SQLite with sqlite.Open, or in a test with dqtest.Load")

// SQL fills in parameters for one source.
type SQL struct {
	Set
	Source   string
	Writer   *expr.Writer // nil if the source is not a database
	MaxBytes int
	// Macro returns the function that expands a name, or nil if the name is not a macro.
	Macro func(name string) func() (sqltext.Binding, error)
}

// Condition returns a user's condition on a table, or nil if it is blank. If the table is nil or has not been
// described, the result is useful only for finding mistakes.
func (s SQL) Condition(sql string, t *expr.Table) (*expr.Expr, error) {
	if strings.TrimSpace(sql) == "" {
		return nil, nil
	}
	if s.Writer != nil {
		filled, err := s.fill(sql, sqltext.Filler.Condition)
		return expr.SQL(filled), err
	}
	s.Writer = s.Spelling()
	filled, err := s.fill(sql, sqltext.Filler.Condition)
	if err != nil {
		return nil, err
	}
	var columns condition.Columns
	if t != nil && t.InMemory {
		columns = t.Column
	}
	tree, err := condition.Parse(filled, columns)
	if err != nil {
		return nil, err
	}
	return expr.Condition(filled, tree), nil
}

// Spelling returns the writer of names and literals. Without a database, conditions are in standard SQL.
func (s SQL) Spelling() *expr.Writer {
	if s.Writer == nil {
		return expr.NewWriter(dialect.Standard{}, "UTC")
	}
	return s.Writer
}

// Query returns a user's query.
func (s SQL) Query(sql string) (string, error) { return s.fill(sql, sqltext.Filler.Query) }

// Setting returns a user's SET statement.
func (s SQL) Setting(sql string) (string, error) {
	filled, err := s.fill(sql, sqltext.Filler.Setting)
	if err != nil {
		return "", err
	}
	return s.Writer.Apply(dialect.OpSession, filled)
}

func (s SQL) fill(sql string, as func(sqltext.Filler, string) (string, error)) (string, error) {
	switch {
	case s.Writer == nil:
		return "", ErrNoSQL
	case len(sql) > s.MaxBytes:
		return "", phrase.Errorf("it exceeds the limit of %d bytes for an SQL fragment", s.MaxBytes)
	}
	return as(sqltext.Filler{
		Syntax:  sqltext.Syntax(s.Writer.Features.Syntax),
		Lookup:  s.binding,
		Literal: func(text string) (string, error) { return s.Writer.SQL(expr.String(text)) },
		Concat:  func(parts []string) (string, error) { return s.Writer.Apply(dialect.OpConcat, parts...) },
	}, sql)
}

func (s SQL) binding(name string) (sqltext.Binding, error) {
	if s.Macro != nil {
		if macro := s.Macro(name); macro != nil {
			return macro()
		}
	}
	p, err := s.Lookup(name)
	if err != nil {
		return sqltext.Binding{}, err
	}
	if len(p.Values) == 0 {
		return sqltext.Binding{}, phrase.Errorf("the list ${%s} is empty", name)
	}
	literals := make([]string, len(p.Values))
	for i, v := range p.Values {
		if v.IsNull() {
			literals[i] = "NULL"
			continue
		}
		literal, err := expr.Literal(v)
		if err == nil {
			literals[i], err = s.Writer.SQL(literal)
		}
		if err != nil {
			return sqltext.Binding{}, phrase.Errorf("${%s}: %w", name, err)
		}
	}
	return sqltext.Binding{Text: p.Text, SQL: strings.Join(literals, ", "), List: p.List}, nil
}

// Table parses a table's name, and also returns its last part. If own is set, it replaces ${table} in the name.
func (s SQL) Table(name string, own sqltext.NamePart) (r expr.Relation, last sqltext.NamePart, err error) {
	keepCase := false
	parts, err := sqltext.ParseName(name, func(name string) (string, error) {
		if name != "table" || own.Name == "" {
			return s.TextOf(name)
		}
		keepCase = own.Quoted
		return own.Name, nil
	})
	if err != nil {
		return r, last, err
	}
	plain := make([]string, len(parts))
	for i, part := range parts {
		plain[i] = part.Name
	}
	r = expr.Relation{Source: s.Source, Name: strings.Join(plain, "."), SQL: strings.Join(plain, ".")}
	last = parts[len(parts)-1]
	if s.Writer == nil {
		return r, last, nil
	}
	for i, part := range parts {
		if keepCase && !part.Quoted && strings.Contains(part.Name, own.Name) {
			parts[i].Quoted = true
			parts[i].OrBare = own.OrBare
		}
	}
	r.SQL, err = s.quoted(parts, false)
	if err != nil {
		return r, last, err
	}
	if bare, _ := s.quoted(parts, true); bare != r.SQL {
		r.Otherwise = bare
	}
	return r, last, nil
}

// quoted quotes a name in the case in which the engine would read it.
// If orBare is set, the parts that have OrBare are treated as unquoted.
func (s SQL) quoted(parts []sqltext.NamePart, orBare bool) (string, error) {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		isBare := !part.Quoted || (orBare && part.OrBare)
		if isBare && s.Writer.Features.LowerCaseNames {
			part.Name = canonical.Lower(part.Name)
		}
		name, err := s.Writer.Name(part.Name)
		if err != nil {
			return "", err
		}
		quoted[i] = name
	}
	return strings.Join(quoted, "."), nil
}
