package parquet

import (
	"fmt"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/record"
)

// field is a node of a file's schema. Parquet stores only the leaves. Each of their values has a definition level,
// which says how many of the fields above it are present, and a repetition level, which says which list it continues.
type field struct {
	*pq.Column
	leaf     leaf // of a field without children
	children []*field
	cursors  []*cursor // of the leaves at or below this field
}

func fieldsOf(file *pq.File) []*field { return newField(file.Root()).children }

func newField(column *pq.Column) *field {
	f := &field{Column: column}
	if column.Leaf() {
		f.leaf = leafOf(column.Type())
		f.cursors = []*cursor{{column: column}}
	}
	for _, c := range column.Columns() {
		if child := newField(c); len(child.cursors) > 0 { // Nothing is stored for an empty group.
			f.children = append(f.children, child)
			f.cursors = append(f.cursors, child.cursors...)
		}
	}
	return f
}

func columnsOf(fields []*field) []record.Column {
	columns := make([]record.Column, len(fields))
	for i, f := range fields {
		columns[i] = record.Column{Name: f.Name(), Type: f.leaf.typ}
		if f.isNested() {
			columns[i].Type = dialect.Type{Kind: dialect.Dynamic, Name: "nested"}
		}
	}
	return columns
}

func (f *field) isNested() bool { return len(f.children) > 0 || f.Repeated() }

// readCell reads a top-level field of one row.
func (f *field) readCell(into *record.Cell) {
	*into = record.Cell{}
	if f.isNested() {
		if value := f.read(); value != nil {
			*into = record.Cell{Kind: dialect.Dynamic, Any: value}
		}
	} else if value := f.cursors[0].take(); !value.IsNull() {
		f.leaf.read(value, into)
	}
}

// read returns the next value of the field, whose parent must be present.
func (f *field) read() any {
	switch {
	case f.Repeated():
		return f.readRepeated(f.readPresent)
	case f.skipAbsent():
		return nil
	}
	return f.readPresent()
}

// skipAbsent moves past the field if it is NULL or is an empty list. Each of its leaves has one value in that case.
func (f *field) skipAbsent() bool {
	if next, _ := f.cursors[0].peek(); next.DefinitionLevel() >= f.MaxDefinitionLevel() {
		return false
	}
	for _, c := range f.cursors {
		c.take()
	}
	return true
}

func (f *field) readRepeated(readItem func() any) []any {
	items := []any{}
	for more := !f.skipAbsent(); more; {
		items = append(items, readItem())
		next, ok := f.cursors[0].peek()
		more = ok && next.RepetitionLevel() == f.MaxRepetitionLevel()
	}
	return items
}

func (f *field) readPresent() any {
	if len(f.children) == 0 {
		return f.leaf.nested(f.cursors[0].take())
	}
	if repeated := f.children[0]; len(f.children) == 1 && repeated.Repeated() {
		switch logicalType(f.Type()).(type) {
		case *format.ListType:
			return f.readList(repeated)
		case *format.MapType:
			if len(repeated.children) == 2 {
				return readMap(repeated)
			}
		}
	}
	group := make(map[string]any, len(f.children))
	for _, child := range f.children {
		group[child.Name()] = child.read()
	}
	return group
}

// readList follows the format's rules for older writers, in whose files the repeated field is itself the item.
func (f *field) readList(repeated *field) []any {
	name := repeated.Name()
	if len(repeated.children) != 1 || repeated.children[0].Repeated() || name == "array" || name == f.Name()+"_tuple" {
		return repeated.readRepeated(repeated.readPresent)
	}
	return repeated.readRepeated(repeated.children[0].read)
}

// readMap writes every key as text, so that a path can name it.
func readMap(pairs *field) map[string]any {
	entries := map[string]any{}
	pairs.readRepeated(func() any {
		key := pairs.children[0].read()
		if bytes, ok := key.([]byte); ok {
			key = string(bytes)
		}
		entries[fmt.Sprint(key)] = pairs.children[1].read()
		return nil
	})
	return entries
}
