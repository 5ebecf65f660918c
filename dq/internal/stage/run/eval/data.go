// Package eval measures Go values. It compiles the expression trees of rules into closures,
// and answers all of a run's requests in one scan of the rows.
package eval

import (
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/internal/phrase"
)

// Data is a file, or rows of one Go type: a struct, a pointer to one, or a map with string keys.
type Data struct {
	rows     iter.Seq2[reflect.Value, error] // each addressable, and valid until the next
	consumed *atomic.Bool                    // nil if the rows can be read again
	count    int64                           // of the rows, or 0 if it is not known
	fields   []namedField                    // of a struct or a file
	unread   []UnreadField                   // of a struct
	element  *field                          // of a map
	rowType  reflect.Type
	// bind returns a func(T) bool as a test of rows, or nil if f is not of that type.
	bind func(f any) func(row reflect.Value) bool

	file   record.File
	layout *record.Layout // of the file, once it has been described

	MayBeMalformed bool // its iterator may yield a Malformed error
	Unseen         Unseen
}

// Malformed is the error of a row that could not be read. It makes the row fail, and does not end the scan.
type Malformed struct{ Cause error }

func (m Malformed) Error() string { return m.Cause.Error() }

func (m Malformed) Unwrap() error { return m.Cause }

type namedField struct {
	field   // reads the whole row
	name    string
	aliases []string
	depth   int    // of embedding
	path    string // of the Go field
}

// Slice returns rows that can be read any number of times.
func Slice[T any](rows []T) (*Data, error) {
	all := reflect.ValueOf(rows)
	return newData[T](len(rows), nil, func(yield func(reflect.Value, error) bool) {
		for i := 0; i < len(rows) && yield(all.Index(i), nil); i++ {
		}
	})
}

// Once returns rows that can be read only once, because a used iterator could look like an empty one.
func Once[T any](rows iter.Seq2[T, error]) (*Data, error) {
	if rows == nil {
		return nil, phrase.Errorf("the iterator is nil")
	}
	return newData[T](0, new(atomic.Bool), func(yield func(reflect.Value, error) bool) {
		var current T
		v := reflect.ValueOf(&current).Elem()
		for row, err := range rows {
			current = row
			if !yield(v, err) {
				return
			}
		}
	})
}

func bind[T any](f any) func(reflect.Value) bool {
	switch f := f.(type) {
	case func(T) bool:
		return func(row reflect.Value) bool { return f(*pointerTo[T](row)) }
	case func(*T) bool:
		return func(row reflect.Value) bool { return f(pointerTo[T](row)) }
	}
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Pointer {
		return nil
	}
	if reflect.TypeOf(f) != reflect.FuncOf([]reflect.Type{t.Elem()}, []reflect.Type{reflect.TypeFor[bool]()}, false) {
		return nil
	}
	return func(row reflect.Value) bool { // The rows are pointers, and f takes what they point to.
		return !row.IsNil() && reflect.ValueOf(f).Call([]reflect.Value{row.Elem()})[0].Bool()
	}
}

func newData[T any](count int, consumed *atomic.Bool, rows iter.Seq2[reflect.Value, error]) (*Data, error) {
	t := reflect.TypeFor[T]()
	d := &Data{rows: rows, count: int64(count), consumed: consumed, rowType: t, bind: bind[T]}
	if isKeyed(t) {
		d.element = new(fieldOf(t.Elem()))
		return d, nil
	}
	target, _ := dereferenced(t, nil)
	if target.Kind() != reflect.Struct {
		return nil, phrase.Errorf("a row cannot be a %s; use a struct, a pointer to one, or a map with string keys", t)
	}
	d.fields, d.unread = structFields(target)
	if len(d.fields) == 0 {
		return nil, phrase.Errorf("%s has no exported fields to use as columns", t)
	}
	return d, nil
}

// structFields lists a struct's columns. It includes the fields of embedded structs, unless a less deeply
// embedded field has the same name.
func structFields(t reflect.Type) (columns []namedField, unread []UnreadField) {
	var all []namedField
	shallowest := map[string]int{}
	var walk func(t reflect.Type, prefix string, path []hop, above []reflect.Type)
	walk = func(t reflect.Type, prefix string, path []hop, above []reflect.Type) {
		for f := range t.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("db"), ",")
			at := append(slices.Clip(path), hop(f.Index[0]))
			column := fieldOf(f.Type)
			inner, inside := dereferenced(f.Type, at)
			switch {
			case name == "-":
			case f.Anonymous && name == "" && inner.Kind() == reflect.Struct && column.typ.Kind == dialect.Other:
				switch {
				case holdsNoData(t, f):
				case slices.Contains(above, inner):
					unread = append(unread, UnreadField{prefix + f.Name, f.IsExported()})
				default:
					walk(inner, prefix+f.Name+".", inside, append(above, inner))
				}
			case f.IsExported():
				if name == "" {
					name = f.Name
				}
				if depth, ok := shallowest[name]; !ok || len(above) < depth {
					shallowest[name] = len(above)
				}
				all = append(all, namedField{column.behind(at...), name, aliasesOf(f.Tag), len(above), prefix + f.Name})
			case !holdsNoData(t, f):
				unread = append(unread, UnreadField{Path: prefix + f.Name})
			}
		}
	}
	walk(t, "", nil, []reflect.Type{t})
	for _, f := range all {
		if f.depth > shallowest[f.name] {
			unread = append(unread, UnreadField{f.path, true})
		} else {
			columns = append(columns, f)
		}
	}
	return columns, unread
}

// aliasesOf lists the names that other libraries' tags give to a field.
func aliasesOf(tag reflect.StructTag) (names []string) {
	for _, key := range []string{"json", "parquet"} {
		name, _, _ := strings.Cut(tag.Get(key), ",")
		names = append(names, strings.TrimPrefix(name, "name=")) // Some libraries for Parquet write name=.
	}
	for setting := range strings.SplitSeq(tag.Get("gorm"), ";") {
		if key, name, _ := strings.Cut(setting, ":"); strings.EqualFold(strings.TrimSpace(key), "column") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "-" })
}

func dereferenced(t reflect.Type, path []hop) (reflect.Type, []hop) {
	target, hops := t, slices.Clip(path)
	for target.Kind() == reflect.Pointer {
		if len(hops)-len(path) == maxDepth { // the type points to itself
			return t, path
		}
		target = target.Elem()
		hops = append(hops, throughPointer)
	}
	return target, hops
}

// errNoKey is returned, with a NULL value, when a map does not have a key.
var errNoKey = phrase.Errorf("the map has no such key")

// column returns the field that reads a column from a row.
func (d *Data) column(name string) (field, error) {
	if d.element == nil {
		if i := slices.IndexFunc(d.fields, func(f namedField) bool { return f.name == name }); i >= 0 {
			return d.fields[i].field, nil
		}
		if d.IsFile() && len(d.fields) == 0 {
			return missingField(), nil
		}
		return field{}, phrase.Errorf("there is no column %q", name)
	}
	return keyField(d.rowType, name), nil
}

// keyField reads a key of a type of map.
func keyField(t reflect.Type, name string) field {
	key, element := reflect.ValueOf(name).Convert(t.Key()), fieldOf(t.Elem())
	return field{typ: element.typ, leaf: func(row reflect.Value, into *value) error {
		if m, ok := reflect.TypeAssert[map[string]any](row); ok { // without the copies that reflection makes
			if x, ok := m[name]; ok {
				return into.setAny(x)
			}
		} else if x := row.MapIndex(key); x.IsValid() {
			return element.read(addressable(x), into)
		}
		into.kind = null
		return errNoKey
	}}
}

// keysOf lists the columns of a row that is a map.
func keysOf(row reflect.Value) (names []string) {
	for _, key := range row.MapKeys() {
		names = append(names, key.String())
	}
	slices.Sort(names)
	return names
}

// describe returns the table that the rows form.
func (d *Data) describe(r expr.Relation) *expr.Table {
	t := &expr.Table{Relation: r, InMemory: true, OnePass: d.consumed != nil, TimesAsText: true, IsFile: d.IsFile()}
	t.Sparse = d.element != nil || (t.IsFile && d.layout.Sparse)
	if d.MayBeMalformed {
		t.Malformed = expr.Malformed()
	}
	if d.element == nil && !t.IsFile {
		t.Aliases = map[*expr.Expr][]string{}
	}
	types := nestedTypes{}
	for i, f := range d.fields {
		column := expr.Column(f.name, types.of(f.field))
		column.KeepsText = t.IsFile && d.layout.Columns[i].KeepsText
		column.NeverNull, column.Valuer = f.neverNull() && !t.IsFile, f.valuer
		t.Columns = append(t.Columns, column)
		if t.Aliases != nil {
			t.Aliases[column] = f.aliases
		}
	}
	if d.element != nil && !t.OnePass {
		t.Columns = d.mapColumns()
	}
	if t.Columns == nil && d.element != nil {
		t.AnyColumn = new(types.of(*d.element))
	}
	if t.Columns == nil && t.Sparse && t.IsFile { // It has no rows to show which columns there are.
		t.AnyColumn = &dialect.Type{Kind: dialect.Dynamic}
	}
	return t
}

// mapColumns finds every key of some maps, and the type that all its values have, if there is one.
func (d *Data) mapColumns() (columns []*expr.Expr) {
	types := map[string]map[reflect.Type]bool{}
	for row := range d.rows {
		for key, x := range row.Seq2() {
			if types[key.String()] == nil {
				types[key.String()] = map[reflect.Type]bool{}
			}
			if x.Kind() == reflect.Interface && !x.IsNil() {
				types[key.String()][x.Elem().Type()] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		f := *d.element
		if found := slices.Collect(maps.Keys(types[name])); len(found) == 1 {
			f = fieldOf(found[0])
			if f.typ.Kind == dialect.Float {
				f.typ.Precision = 53 // see setAny
			}
		}
		column := expr.Column(name, nestedTypes{}.of(f))
		column.Varies, column.Valuer = d.element.typ.Kind == dialect.Dynamic, f.valuer
		columns = append(columns, column)
	}
	return columns
}
