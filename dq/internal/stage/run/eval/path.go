package eval

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/phrase"
)

// nestedTypes describes the Go types that paths can go into. It remembers them, because a type may contain itself.
type nestedTypes map[reflect.Type]*dialect.Nested

func (known nestedTypes) of(f field) dialect.Type {
	typ, t := f.typ, f.opaque
	if t == nil || isBytes(t) {
		return typ
	}
	if known[t] == nil {
		nested := new(dialect.Nested)
		known[t] = nested
		known.describe(t, nested)
	}
	if known[t].Shape != "" {
		typ.Nested = known[t]
	}
	return typ
}

func (known nestedTypes) describe(t reflect.Type, into *dialect.Nested) {
	switch {
	case isList(t):
		into.Shape = dialect.List
		into.Item = known.of(fieldOf(t.Elem()))
	case hasKeys(t):
		into.Shape = dialect.Map
		into.Item = known.of(fieldOf(t.Elem()))
	case t.Kind() == reflect.Struct:
		into.Shape = dialect.Struct
		for _, f := range fieldsByEachName(t) {
			into.Fields = append(into.Fields, dialect.Field{Name: f.name, Type: known.of(f.field)})
		}
	}
}

func isList(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && !isBytes(t)
}

func isKeyed(t reflect.Type) bool { return t.Kind() == reflect.Map && t.Key().Kind() == reflect.String }

// hasKeys also accepts the map[any]any that some decoders of YAML and CBOR make.
func hasKeys(t reflect.Type) bool {
	return isKeyed(t) || (t.Kind() == reflect.Map && t.Key() == reflect.TypeFor[any]())
}

// fieldsByEachName lists a struct's fields, and then lists them again under their aliases.
func fieldsByEachName(t reflect.Type) []namedField {
	fields, _ := structFields(t)
	for _, f := range fields {
		for _, alias := range f.aliases {
			fields = append(fields, namedField{field: f.field, name: alias})
		}
	}
	return fields
}

// readsItem reports whether an expression may have several values in one row.
func readsItem(e *expr.Expr) bool {
	return e.Find(func(e *expr.Expr) bool { return e.Op == dialect.OpItem }) != nil
}

// jsonNull is a whole document that is null, which unlike NULL is valid JSON.
type jsonNull struct{}

// setDocument sets v to the JSON in a text, or to NULL if the text is not JSON.
func (v *value) setDocument(written string) {
	decoder := json.NewDecoder(strings.NewReader(written))
	decoder.UseNumber()
	var document any
	v.kind = null
	if decoder.Decode(&document) != nil || strings.Trim(written[decoder.InputOffset():], " \t\r\n") != "" {
		return
	}
	if document == nil {
		document = jsonNull{}
	}
	_ = v.setAny(document) // It cannot fail for these types.
}

// opened returns v, or the JSON in it if it is bytes.
func (v *value) opened(spare *value) *value {
	if v.kind != other || !isBytes(v.raw.Type()) {
		return v
	}
	spare.setDocument(string(v.raw.Bytes()))
	return spare
}

// isJSON is an OpJSONIs. On Go values it is asked only for arrays, and perhaps for null.
func (v *value) isJSON(orNull bool) bool {
	return v.kind == other && (isList(v.raw.Type()) || (orNull && v.raw.Type() == reflect.TypeFor[jsonNull]()))
}

func (sc *scan) pathValue(e *expr.Expr) scalar {
	switch spare := new(value); e.Op {
	case dialect.OpItem:
		if column := e.Find(func(e *expr.Expr) bool { return e.Op == dialect.OpName }); column != nil {
			sc.scalar(column) // This reads the column, even if no OpAny is compiled with it.
		}
		return scalar{at: sc.item(e.Text, e.Args[0])}
	case dialect.OpJSON:
		return sc.onceValue(e, sc.apply(e, func(v, result *value) {
			if v.kind == text {
				result.setDocument(v.s)
			} else {
				*result = *v.opened(spare)
			}
		}))
	case dialect.OpField:
		k := &keyReader{key: e.Text}
		return sc.onceValue(e, sc.apply(e, func(v, result *value) { k.read(sc, v.opened(spare), result) }))
	}
	return sc.apply(e, func(v, result *value) {
		result.kind = null
		if v.kind == other && isList(v.raw.Type()) {
			result.setInt(int64(v.raw.Len()))
		}
	})
}

func (sc *scan) pathCondition(e *expr.Expr) condition {
	switch e.Op {
	case expr.OpInRow:
		s := sc.slot(e.Args[0])
		return when(func() truth { return truthOf(s.inRow) })
	case dialect.OpJSONIs:
		orNull := strings.Contains(e.Text, "null")
		return sc.test(e, func(v *value) bool { return v.isJSON(orNull) })
	case dialect.OpHasKey:
		k, spare, found := &keyReader{key: e.Text}, new(value), new(value)
		return sc.test(e, func(v *value) bool { return k.read(sc, v.opened(spare), found) })
	}
	item, holds := sc.item(e.Text, e.Args[0]), sc.condition(e.Args[1])
	var items typedReader
	// If the condition is true for an item, that item remains the current one.
	return sc.test(e, func(list *value) bool {
		for i := range list.raw.Len() {
			sc.fail(items.of(list.raw.Type().Elem(), fieldOf).read(list.raw.Index(i), item))
			if holds.get() == yes {
				return true
			}
		}
		item.kind = null
		return false
	})
}

// item returns where the current item of a list is.
func (sc *scan) item(name string, list *expr.Expr) *value {
	key := name + expr.Key(list)
	if sc.items[key] == nil {
		sc.items[key] = new(value)
	}
	return sc.items[key]
}

// typedReader remembers how the last type that it met is read.
type typedReader struct {
	last  reflect.Type
	field field
}

func (r *typedReader) of(t reflect.Type, find func(reflect.Type) field) *field {
	if t != r.last {
		r.last, r.field = t, find(t)
	}
	return &r.field
}

// keyReader reads one key of maps and structs.
type keyReader struct {
	typedReader
	key string
}

// read reports whether the value has the key. If not, it sets into to NULL.
func (k *keyReader) read(sc *scan, from, into *value) bool {
	into.kind = null
	if from.kind != other {
		return false
	}
	err := k.of(from.raw.Type(), k.find).read(from.raw, into)
	if err != nil && !errors.Is(err, errNoKey) {
		sc.fail(phrase.Errorf("row %d, key %q: %w", sc.number, k.key, err))
	}
	return err == nil
}

func (k *keyReader) find(t reflect.Type) field {
	switch {
	case hasKeys(t):
		return keyField(t, k.key)
	case t.Kind() == reflect.Struct:
		fields := fieldsByEachName(t)
		for _, same := range expr.Spellings(true) {
			if i := slices.IndexFunc(fields, func(f namedField) bool { return same(f.name, k.key) }); i >= 0 {
				return fields[i].field
			}
		}
	}
	return missingField()
}
