package expr

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// QueryAlias is the alias of a suite's query when the query is used in place of a table.
const QueryAlias = "assay_query"

// Relation is a table or a query in one source.
type Relation struct {
	Source  string
	Name    string // for messages, which show it with Title
	SQL     string // a quoted name, or a query in parentheses
	IsQuery bool
	Alias   string // of a query, if it is not QueryAlias
	// Otherwise, if set, is the quoted name to use if the table in SQL does not exist.
	Otherwise string
}

// The names of the relations that are a user's query.
const (
	SuiteQuery phrase.Format = "the suite's query"
	RuleQuery  phrase.Format = "the rule's query"
)

// Title returns the relation's name for any language.
func (r Relation) Title() phrase.Text {
	switch r.Name {
	case SuiteQuery:
		return phrase.Word(SuiteQuery)
	case RuleQuery:
		return phrase.Word(RuleQuery)
	}
	return phrase.Plain(r.Name)
}

// From returns the relation as it is written after FROM.
func (r Relation) From() string {
	if r.IsQuery {
		return r.SQL + " " + r.AliasOfQuery()
	}
	return r.SQL
}

// AliasOfQuery returns the name that a query has after FROM.
func (r Relation) AliasOfQuery() string { return cmp.Or(r.Alias, QueryAlias) }

// Key returns text that is equal for equal relations.
func (r Relation) Key() string {
	return strconv.Itoa(len(r.Source)) + ":" + r.Source + digest([]byte(r.SQL)) + r.Otherwise + "\x00"
}

// Table is a relation whose columns are known.
type Table struct {
	Relation
	Columns     []*Expr
	TimesAsText bool             // see dialect.Features
	Features    dialect.Features // of a database

	HidesColumns bool // the account may read only some columns, and Columns has just those
	HidesRows    bool // row-level security applies

	// Indexes, if set, asks the database for the table's indexes. If it cannot tell, there are none.
	Indexes func(context.Context) []Index

	// Declared, if set, asks the database how the columns are declared. It fails with errors.ErrUnsupported if the
	// engine cannot tell.
	Declared func(context.Context) ([]Declaration, error)

	// AskVersion, if set, asks the database for its version. If it cannot tell, that is empty.
	AskVersion func() string

	Staged      *Staged  // set if a load is about to change the table, which then has the rows that it will have
	Unpublished bool     // it has only staged rows, which are checked whatever their period
	Unstaged    []string // the names of the generated columns that staged rows lack

	InMemory  bool          // its rows are Go values
	OnePass   bool          // its rows can be read only once
	AnyColumn *dialect.Type // if set, its Columns are not known, and any name is a column of this type

	Sparse bool // a row may lack a column, as a map may
	IsFile bool
	// Malformed, if set, is true for a row that could not be read at all.
	Malformed *Expr
	// Aliases, if set, has the other names of a struct's fields. Underscores are then ignored in names too.
	Aliases map[*Expr][]string

	read map[string]*Expr // the columns of ReadAs, by name

	index  sync.Once // Columns are complete before the first is looked up
	byName map[string][]*Expr
}

// Declaration is a column as the catalogue of a database has it.
type Declaration struct {
	Name    string
	Type    string // in the engine's spelling, with any length, precision and scale, such as numeric(12,2)
	NotNull bool
	Comment string
}

// Version returns the answer of the table's database to dialect.OpVersion, or "" if there is none.
func (t *Table) Version() string {
	if t.AskVersion == nil {
		return ""
	}
	return t.AskVersion()
}

// Column finds a column or a path without [*].
func (t *Table) Column(name string) (*Expr, error) {
	column, err := t.ColumnOrItems(name)
	if err == nil && HasItems(column) {
		return nil, WrongType(column, "%q has a value for each item of a list, so only a row rule can check it", name)
	}
	return column, err
}

// ColumnOrItems finds a column or a path, as ReadAs has it read.
func (t *Table) ColumnOrItems(name string) (*Expr, error) {
	column, err := t.find(name)
	if err != nil {
		if absent := t.read[name]; absent != nil {
			return absent, nil
		}
		return nil, err
	}
	return cmp.Or(t.read[column.Text], column), nil
}

// find prefers a column to a path of the same name.
func (t *Table) find(name string) (*Expr, error) {
	column, err := t.stored(name)
	if err == nil && t.AnyColumn == nil {
		return column, nil
	}
	path, pathErr := t.path(name)
	switch {
	case err == nil && path != nil:
		return orKey(path, column), nil
	case err != nil && (path != nil || pathErr != nil):
		return path, pathErr
	}
	return column, err
}

// Spellings lists the ways in which two names can be the same, from the strictest. The fields of a Go struct have
// one more.
func Spellings(inGo bool) []func(a, b string) bool {
	same := []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold}
	if !inGo {
		return same
	}
	return append(same, func(a, b string) bool {
		return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
	})
}

// Matches lists the columns that a name could mean: those that have exactly that name, or else that name in another
// case. For a struct it then tries the fields' other names, and last it ignores underscores.
func (t *Table) Matches(name string) []*Expr {
	t.index.Do(func() {
		t.byName = make(map[string][]*Expr, len(t.Columns))
		for _, c := range t.Columns {
			t.byName[c.Text] = append(t.byName[c.Text], c)
		}
	})
	found := t.byName[name]
	orElse := func(match func(*Expr) bool) {
		if len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(t.Columns), func(c *Expr) bool { return !match(c) })
		}
	}
	orElse(func(c *Expr) bool { return strings.EqualFold(c.Text, name) })
	if t.Aliases == nil {
		return found
	}
	for _, same := range Spellings(true) {
		isName := func(other string) bool { return same(other, name) }
		orElse(func(c *Expr) bool { return isName(c.Text) || slices.ContainsFunc(t.Aliases[c], isName) })
	}
	return found
}

// stored finds the one column that a name means.
func (t *Table) stored(name string) (*Expr, error) {
	if t.AnyColumn != nil {
		return Column(name, *t.AnyColumn), nil
	}
	switch found := t.Matches(name); {
	case len(found) == 1:
		return found[0], nil
	case len(t.byName[name]) > 1:
		return nil, phrase.Errorf("%s has several columns named %q; give them different aliases", t.Title(), name)
	case len(found) > 1:
		return nil, phrase.Errorf("%q could be several columns of %s; %s",
			name, t.Title(), nearest.Hint(name, Names(found)))
	}
	if slices.ContainsFunc(t.Unstaged, func(other string) bool { return strings.EqualFold(other, name) }) {
		return nil, phrase.Errorf("the column %q is generated, so the staged rows of %s lack it; use a direct load: %w",
			name, t.Title(), errors.ErrUnsupported)
	}
	hint := nearest.Hint(name, Names(t.Columns))
	if t.HidesColumns {
		return nil, cause.Errorf(reason.Denied, cause.Details{"table": t.Title(), "column": name, "hint": hint},
			"%s has no column %q that this account may read; grant it, or check the name: %s", t.Title(), name, hint)
	}
	return nil, t.missing(name, hint)
}

func (t *Table) missing(name string, hint phrase.Text) error {
	missing := cause.New(reason.MissingColumn, cause.Details{"table": t.Title(), "column": name, "hint": hint})
	return cause.Mark(missing, cause.Text(missing).Err())
}

// MissingPath returns the error for a path that no row has.
func (t *Table) MissingPath(name string) error {
	return t.missing(name, phrase.Word("no row in scope has that path; check the spelling, or name it in read_as"))
}

// NeedAllColumns returns an error if some columns are hidden from the account. It is for rules that need them all.
func (t *Table) NeedAllColumns() error {
	if !t.HidesColumns {
		return nil
	}
	return cause.Errorf(reason.Denied, cause.Details{"table": t.Title()},
		"this account may read only some columns of %s, and the rule needs all; grant them, or list the columns",
		t.Title())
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
	case column.isJSONValue():
		return t.readJSON(column, as)
	case as.IsTime() && (kind == dialect.Dynamic || (kind == dialect.Text && t.TimesAsText)):
		return column.As(dialect.Type{Kind: dialect.Instant, Precision: 9, NaN: true})
	case as.IsNumber() && kind == dialect.Text && column.Valuer && column.Type.Subtype == "":
		return column.As(dialect.Type{Kind: dialect.Decimal, NaN: true, Infinite: true})
	case kind != dialect.Dynamic || as == dialect.Other || as == dialect.Dynamic:
		return column
	case as.IsNumber():
		return column.As(dialect.Type{Kind: dialect.Decimal, NaN: true, Infinite: true})
	}
	return column.As(dialect.Type{Kind: as, NaN: as != dialect.Text})
}

// IsUntyped reports whether the type of a column's values may differ from row to row, and can be tested with Holds.
func (t *Table) IsUntyped(column *Expr) bool {
	return column.isJSONValue() ||
		(t.InMemory && (column.Type.Kind == dialect.Dynamic || (column.Varies && !column.Valuer)))
}

// WithMalformed returns a filter that also keeps the rows that could not be read, so that no filter hides them.
func (t *Table) WithMalformed(filter *Expr) *Expr {
	if filter == nil {
		return nil
	}
	return Or(t.Malformed, filter)
}

// Describe names a column and its type for a message.
func Describe(column *Expr) phrase.Text {
	return phrase.New("the %s column %q", TypeText(column.Type), column.Text)
}

var kindWords = map[dialect.Kind]phrase.Format{
	dialect.Text: "type|text", dialect.Integer: "type|integer", dialect.Decimal: "type|decimal",
	dialect.Float: "type|float", dialect.Boolean: "type|boolean", dialect.Date: "type|date",
	dialect.Timestamp: "type|timestamp", dialect.Instant: "type|instant", dialect.Dynamic: "type|dynamic",
	dialect.Other: "type|other",
}

// TypeText names a type for people. A name that the engine gave it is never translated.
func TypeText(t dialect.Type) phrase.Text {
	name := cmp.Or(typeName(t), string(t.Kind))
	if word, ok := kindWords[t.Kind]; ok && name == string(t.Kind) {
		return phrase.Word(word)
	}
	return phrase.Plain(name)
}

func typeName(t dialect.Type) string {
	if t.Subtype == JSONValue {
		return "JSON"
	}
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
func WrongType(column *Expr, format phrase.Format, args ...any) error {
	return cause.Errorf(reason.WrongType, About(column), format, args...)
}

// isBytes reports whether a type is Go's []byte, in which drivers and generated code keep text and JSON.
func (t *Table) isBytes(typ dialect.Type) bool {
	return t.InMemory && typ.Name == reflect.TypeFor[[]byte]().String()
}
