package expr

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/nearest"
)

// QueryAlias names a suite's query where it stands in place of a table.
const QueryAlias = "assay_query"

// Relation is a table or a query in one source.
type Relation struct {
	Source  string
	Name    string // for messages
	SQL     string // a quoted name, or a query in parentheses
	IsQuery bool
}

// From gives the relation as it stands after FROM.
func (r Relation) From() string {
	if r.IsQuery {
		return r.SQL + " " + QueryAlias
	}
	return r.SQL
}

// Key is equal for equal relations.
func (r Relation) Key() string {
	return strconv.Itoa(len(r.Source)) + ":" + r.Source + digest([]byte(r.SQL)) + "\x00"
}

// Table is a relation whose columns are known.
type Table struct {
	Relation
	Columns     []*Expr
	TimesAsText bool // see dialect.Features

	InMemory  bool          // its rows are Go values
	OnePass   bool          // which can be read only once
	AnyColumn *dialect.Type // if set its Columns are not known, and any name is a column of this type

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
	return nil, fmt.Errorf("%s has no column %q; %s", t.Name, name, nearest.Hint(name, Names(t.Columns)))
}

// Select finds each of the named columns.
func (t *Table) Select(names []string) ([]*Expr, error) {
	columns := make([]*Expr, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = t.Column(name); err != nil {
			return nil, err
		}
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

// Read gives a column of t read as the kind that a rule needs, where the engine leaves that open:
// a column with no declared type, or text where times are stored as text. Others are left as they are.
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
	if column.Type.Kind == dialect.Other {
		return fmt.Sprintf("the %s column %q", column.Type.Name, column.Text)
	}
	return fmt.Sprintf("the %s column %q", column.Type.Kind, column.Text)
}

// Convert takes the Exact form of a boolean to an integer, or of a time to a finer kind. Numbers stay as they are.
func Convert(to dialect.Kind, e *Expr) *Expr {
	if e.Type.Kind == to || e.Type.Kind.IsNumber() {
		return e
	}
	typ := e.Type
	typ.Kind = to
	return New(dialect.OpConvert, typ, "", e)
}

// Align gives two columns, each of its own table, in forms that can be compared with each other.
func Align(left *Table, a *Expr, right *Table, b *Expr) (x, y *Expr, err error) {
	a, b = left.Read(a, b.Type.Kind), right.Read(b, a.Type.Kind)
	x, y = Exact(a), Exact(b)
	ka, kb := a.Type.Kind, b.Type.Kind
	switch {
	case ka == kb:
		return x, y, nil
	case (ka.IsNumber() || ka == dialect.Boolean) && (kb.IsNumber() || kb == dialect.Boolean):
		return Convert(dialect.Integer, x), Convert(dialect.Integer, y), nil
	case ka.IsTime() && kb.IsTime() && (ka == dialect.Instant || kb == dialect.Instant):
		return Convert(dialect.Instant, x), Convert(dialect.Instant, y), nil
	case ka.IsTime() && kb.IsTime():
		return Convert(dialect.Timestamp, x), Convert(dialect.Timestamp, y), nil
	}
	return nil, nil, fmt.Errorf("%s cannot be compared with %s; cast one of them in a view or the suite's query", Describe(a), Describe(b))
}
