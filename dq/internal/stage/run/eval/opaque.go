package eval

import (
	"bytes"
	"crypto/sha256"
	"encoding"
	"encoding/json"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strconv"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/phrase"
)

// maxDepth is how deep a Go value or type may be nested.
const maxDepth = 200

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// printOpaque formats an opaque value for people. Different values may have the same text.
func printOpaque(v reflect.Value) string {
	if isBytes(v.Type()) {
		return string(v.Bytes())
	}
	encoded, err := json.Marshal(v.Interface())
	if err == nil && (string(encoded) != "{}" || v.Kind() == reflect.Map) {
		return string(encoded)
	}
	if new(identity).addOpaque(v, 0) != nil { // package fmt would never return from a map that contains itself
		return v.Type().String()
	}
	return fmt.Sprint(v.Interface())
}

// printDistinctly returns a value as JSON. If the JSON omits part of the value, it adds a digest of all of it.
func printDistinctly(v reflect.Value) (string, error) {
	var id identity
	if err := id.addOpaque(v, 0); err != nil {
		return "", err
	}
	encoded, err := json.Marshal(v.Interface())
	if err == nil && !id.hidden {
		return string(encoded), nil
	}
	sum := sha256.Sum256(id.key)
	return fmt.Sprintf("%s #%x", encoded, sum[:16]), nil
}

// identity builds bytes that are equal for two opaque values only if all their contents are equal. It reads
// unexported fields, follows pointers, and compares the numbers and times inside by value.
type identity struct {
	key    []byte
	hidden bool // the value's JSON leaves something out
}

// add appends the key of any addressable value.
func (id *identity) add(v reflect.Value, depth int) error {
	f := classify(v.Type())
	if f.typ.Kind == dialect.Dynamic && v.Kind() == reflect.Struct { // its Value may leave something out
		return id.addOpaque(v, depth+1)
	}
	var inner value
	if err := f.read(v, &inner); err != nil {
		return err
	}
	if inner.kind == other {
		return id.addOpaque(inner.raw, depth+1)
	}
	if inner.kind == boolean { // which is otherwise the same key as 0 or 1
		id.key = append(id.key, '?')
	}
	id.key = inner.appendKey(id.key)
	return nil
}

func (id *identity) addOpaque(v reflect.Value, depth int) error {
	t := v.Type()
	switch {
	case depth > maxDepth:
		return phrase.Errorf("a %s refers to itself or is nested over %d deep, so it cannot be compared", t, maxDepth)
	case isBytes(t):
		id.hidden = true
		id.key = appendSized(id.key, 'b', bytesOf(v))
		return nil
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		id.key = append(id.key, '[')
		for _, item := range v.Seq2() {
			if err := id.add(item, depth); err != nil {
				return err
			}
		}
		id.key = append(id.key, ']')
	case reflect.Map:
		return id.addMap(v, depth)
	case reflect.Struct:
		return id.addStruct(v, depth)
	case reflect.Complex64, reflect.Complex128:
		id.key = appendSized(id.key, 'c', strconv.FormatComplex(v.Complex(), 'g', -1, 128))
	default: // a channel or a function is equal only to itself
		id.key = appendSized(id.key, '@', strconv.FormatUint(uint64(v.Pointer()), 16))
	}
	return nil
}

// bytesOf returns the bytes of v, in canonical form if they are JSON or an IP address.
func bytesOf(v reflect.Value) string {
	switch t := v.Type(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return canonical.JSON(string(v.Bytes()))
	case t.PkgPath() == "net" && t.Name() == "IP":
		if address, ok := netip.AddrFromSlice(v.Bytes()); ok {
			return string(address.Unmap().AsSlice())
		}
	}
	return string(v.Bytes())
}

func (id *identity) addMap(v reflect.Value, depth int) error {
	var entries [][]byte
	for key, item := range v.Seq2() {
		var entry identity
		for _, part := range [...]reflect.Value{key, item} {
			if err := entry.add(addressable(part), depth); err != nil {
				return err
			}
		}
		entries = append(entries, entry.key)
		id.hidden = id.hidden || entry.hidden
	}
	slices.SortFunc(entries, bytes.Compare)
	id.key = appendSized(id.key, '{', string(bytes.Join(entries, nil)))
	return nil
}

func (id *identity) addStruct(v reflect.Value, depth int) error {
	t := v.Type()
	wasHidden := id.hidden
	id.key = appendSized(id.key, '(', t.PkgPath()+"."+t.Name())
	for f, item := range v.Fields() {
		if holdsNoData(t, f) {
			continue
		}
		id.hidden = id.hidden || !f.IsExported() || f.Tag.Get("json") == "-"
		id.key = appendSized(id.key, '.', f.Name)
		readable := reflect.NewAt(f.Type, item.Addr().UnsafePointer()).Elem() // even if it is not exported
		if err := id.add(readable, depth); err != nil {
			return err
		}
	}
	id.key = append(id.key, ')')
	if t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) { // its text is meant to be read back
		id.hidden = wasHidden
	}
	return nil
}
