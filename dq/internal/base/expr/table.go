package expr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/nearest"
)

// QueryAlias is the alias of a suite's query when the query is used in place of a table.
const QueryAlias = "assay_query"

// Relation is a table or a query in one source.
type Relation struct {
	Source  string
	Name    string // for messages
	SQL     string // a quoted name, or a query in parentheses
	IsQuery bool
	// Otherwise, if set, is the quoted name to use if the table in SQL does not exist.
	Otherwise string
}

// From returns the relation as it is written after FROM.
func (r Relation) From() string {
	if r.IsQuery {
		return r.SQL + " " + QueryAlias
	}
	return r.SQL
}

// Key returns text that is equal for equal relations.
func (r Relation) Key() string {
	return strconv.Itoa(len(r.Source)) + ":" + r.Source + digest([]byte(r.SQL)) + r.Otherwise + "\x00"
}

// Table is a relation whose columns are known.
type Table struct {
	Relation
	Columns     []*Expr
	TimesAsText bool // see dialect.Features

	HidesColumns bool // the account may read only some columns, and Columns has just those
	HidesRows    bool // row-level security applies

	InMemory  bool          // its rows are Go values
	OnePass   bool          // its rows can be read only once
	AnyColumn *dialect.Type // if set, its Columns are not known, and any name is a column of this type

	index  sync.Once // Columns are complete before the first is looked up
	byName map[string][]*Expr
}

// Column finds a column by its exact name, or else by the one name that differs only in case.
func (t *Table) Column(name string) (*Expr, error) {
	if t.AnyColumn != nil {
		return Column(name, *t.AnyColumn), nil
	}
	t.index.Do(func() {
		t.byName = make(map[string][]*Expr, len(t.Columns))
		for _, c := range t.Columns {
			t.byName[c.Text] = append(t.byName[c.Text], c)
		}
	})
	exact := t.byName[name]
	if len(exact) == 1 {
		return exact[0], nil
	}
	var folded []*Expr
	for _, c := range t.Columns {
		if strings.EqualFold(c.Text, name) {
			folded = append(folded, c)
		}
	}
	switch {
	case len(exact) > 1:
		return nil, fmt.Errorf("%s has several columns named %q; give them different aliases", t.Name, name)
	case len(folded) == 1:
		return folded[0], nil
	case len(folded) > 1:
		return nil, fmt.Errorf("%q could be several columns of %s; %s", name, t.Name, nearest.Hint(name, Names(folded)))
	}
	hint := nearest.Hint(name, Names(t.Columns))
	details := cause.Details{"table": t.Name, "column": name, "hint": hint}
	if t.HidesColumns {
		return nil, cause.Errorf(reason.Denied, details,
			"%s has no column %q that this account may read; grant it, or check the name: %s", t.Name, name, hint)
	}
	missing := cause.New(reason.MissingColumn, details)
	return nil, cause.Mark(missing, errors.New(missing.String()))
}

// NeedAllColumns returns an error if some columns are hidden from the account. It is for rules that need them all.
func (t *Table) NeedAllColumns() error {
	if !t.HidesColumns {
		return nil
	}
	const fix = "grant them, or list the columns"
	return cause.Errorf(reason.Denied, cause.Details{"table": t.Name},
		"this account may read only some columns of %s, and the rule needs all; %s", t.Name, fix)
}

// Select finds each of the named columns.
func (t *Table) Select(names []string) ([]*Expr, error) {
	columns := make([]*Expr, len(names))
	for i, name := range names {
		column, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		columns[i] = column
	}
	return columns, nil
}

// Names lists the names of columns.
func Names(columns []*Expr) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Text
	}
	return names
}

// Read returns a column of t as the kind that a rule needs, if the engine does not fix the kind. That is so for
// a column with no declared type, and for text where times are stored as text. Other columns are returned unchanged.
func (t *Table) Read(column *Expr, as dialect.Kind) *Expr {
	kind := column.Type.Kind
	switch {
	case as.IsTime() && (kind == dialect.Dynamic || (kind == dialect.Text && t.TimesAsText)):
		return Column(column.Text, dialect.Type{Kind: dialect.Instant, Precision: 9, NaN: true})
	case as.IsNumber() && kind == dialect.Text && column.Valuer && column.Type.Subtype == "":
		return Column(column.Text, dialect.Type{Kind: dialect.Decimal, NaN: true, Infinite: true})
	case kind != dialect.Dynamic || as == dialect.Other || as == dialect.Dynamic:
		return column
	case as.IsNumber():
		return Column(column.Text, dialect.Type{Kind: dialect.Decimal, NaN: true, Infinite: true})
	}
	return Column(column.Text, dialect.Type{Kind: as, NaN: as != dialect.Text})
}

// Describe names a column and its type for a message.
func Describe(column *Expr) string {
	return fmt.Sprintf("the %s column %q", typeName(column.Type), column.Text)
}

func typeName(t dialect.Type) string {
	if t.Kind == dialect.Other || (t.Subtype != "" && t.Name != "") {
		return t.Name
	}
	return string(t.Kind)
}

// About returns a column's name and type as the details of a cause.
func About(column *Expr) cause.Details {
	return cause.Details{"column": column.Text, "type": typeName(column.Type)}
}

// WrongType returns the error for a column whose type a rule cannot use.
func WrongType(column *Expr, format string, args ...any) error {
	return cause.Errorf(reason.WrongType, About(column), format, args...)
}
