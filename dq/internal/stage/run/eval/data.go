// Package eval measures Go values. It compiles the expression trees of rules into closures,
// and answers all of a run's requests in one scan of the rows.
package eval

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
)

// Data is rows of one Go type: a struct, a pointer to one, or a map with string keys.
type Data struct {
	rows     iter.Seq2[reflect.Value, error] // each addressable, and valid until the next
	consumed *atomic.Bool                    // nil if the rows can be read again
	fields   []namedField                    // of a struct
	element  *field                          // of a map
	keyType  reflect.Type
}

type namedField struct {
	field // reads the whole row
	name  string
	depth int // of embedding
}

// Slice returns rows that can be read any number of times.
func Slice[T any](rows []T) (*Data, error) {
	all := reflect.ValueOf(rows)
	return newData(reflect.TypeFor[T](), nil, func(yield func(reflect.Value, error) bool) {
		for i := 0; i < len(rows) && yield(all.Index(i), nil); i++ {
		}
	})
}

// Once returns rows that can be read only once, because a used iterator could look like an empty one.
func Once[T any](rows iter.Seq2[T, error]) (*Data, error) {
	if rows == nil {
		return nil, errors.New("the iterator is nil")
	}
	return newData(reflect.TypeFor[T](), new(atomic.Bool), func(yield func(reflect.Value, error) bool) {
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

func newData(t reflect.Type, consumed *atomic.Bool, rows iter.Seq2[reflect.Value, error]) (*Data, error) {
	d := &Data{rows: rows, consumed: consumed}
	if t.Kind() == reflect.Map && t.Key().Kind() == reflect.String {
		d.element, d.keyType = new(fieldOf(t.Elem())), t.Key()
		return d, nil
	}
	record, _ := dereferenced(t, nil)
	if record.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a row cannot be a %s; use a struct, a pointer to one, or a map with string keys", t)
	}
	d.fields = structFields(record)
	if len(d.fields) == 0 {
		return nil, fmt.Errorf("%s has no exported fields to use as columns", t)
	}
	return d, nil
}

// structFields lists a struct's columns. It includes the fields of embedded structs, unless a less deeply
// embedded field has the same name.
func structFields(t reflect.Type) []namedField {
	var all []namedField
	shallowest := map[string]int{}
	var walk func(t reflect.Type, path []hop, above []reflect.Type)
	walk = func(t reflect.Type, path []hop, above []reflect.Type) {
		for f := range t.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("db"), ",")
			at := append(slices.Clip(path), hop(f.Index[0]))
			column := fieldOf(f.Type)
			inner, inside := dereferenced(f.Type, at)
			switch {
			case name == "-":
			case f.Anonymous && name == "" && inner.Kind() == reflect.Struct && column.typ.Kind == dialect.Other:
				if !slices.Contains(above, inner) {
					walk(inner, inside, append(above, inner))
				}
			case f.IsExported():
				if name == "" {
					name = f.Name
				}
				if depth, ok := shallowest[name]; !ok || len(above) < depth {
					shallowest[name] = len(above)
				}
				all = append(all, namedField{column.behind(at...), name, len(above)})
			}
		}
	}
	walk(t, nil, []reflect.Type{t})
	return slices.DeleteFunc(all, func(f namedField) bool { return f.depth > shallowest[f.name] })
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
var errNoKey = errors.New("the map has no such key")

// column returns the field that reads a column from a row.
func (d *Data) column(name string) (field, error) {
	if d.element == nil {
		if i := slices.IndexFunc(d.fields, func(f namedField) bool { return f.name == name }); i >= 0 {
			return d.fields[i].field, nil
		}
		return field{}, fmt.Errorf("there is no column %q", name)
	}
	key := reflect.ValueOf(name).Convert(d.keyType)
	return field{typ: d.element.typ, leaf: func(row reflect.Value, into *value) error {
		if m, ok := reflect.TypeAssert[map[string]any](row); ok { // without the copies that reflection makes
			if x, ok := m[name]; ok {
				return into.setAny(x)
			}
		} else if x := row.MapIndex(key); x.IsValid() {
			return d.element.read(addressable(x), into)
		}
		into.kind = null
		return errNoKey
	}}, nil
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
	t := &expr.Table{Relation: r, InMemory: true, OnePass: d.consumed != nil, TimesAsText: true}
	for _, f := range d.fields {
		column := expr.Column(f.name, f.typ)
		column.NeverNull, column.Valuer = f.neverNull(), f.valuer
		t.Columns = append(t.Columns, column)
	}
	if d.element != nil && !t.OnePass {
		t.Columns = d.mapColumns()
	}
	if t.Columns == nil {
		t.AnyColumn = &d.element.typ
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
		column := expr.Column(name, f.typ)
		column.Varies, column.Valuer = d.element.typ.Kind == dialect.Dynamic, f.valuer
		columns = append(columns, column)
	}
	return columns
}
