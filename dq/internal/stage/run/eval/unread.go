package eval

import (
	"reflect"
	"slices"
)

// UnreadField is a field of a row that is part of no column, although it has data and no tag leaves it out.
type UnreadField struct {
	Path       string // such as Base.id
	IsExported bool   // then another field has its name, or its struct embeds itself
}

// Unread lists the fields in which two rows can differ although all their columns are equal.
func (d *Data) Unread() []UnreadField { return d.unread }

// holdsNoData reports whether a field of a struct says nothing about the struct's value.
func holdsNoData(owner reflect.Type, f reflect.StructField) bool {
	t, _ := dereferenced(f.Type, nil)
	isLock := t.PkgPath() == "sync" && (t.Name() == "Mutex" || t.Name() == "RWMutex")
	return f.Name == "_" || f.Type.Size() == 0 || isLock || isMessageState(owner, f)
}

// isMessageState reports whether a field is the bookkeeping of a protocol buffer, which differs between equal messages.
// Other unexported fields are data: those of a struct that embeds a message, and those that only getters expose.
func isMessageState(owner reflect.Type, f reflect.StructField) bool {
	if !slices.Contains([]string{"state", "sizeCache", "unknownFields", "extensionFields", "weakFields"}, f.Name) {
		return false
	}
	if !isMessage(owner) {
		return false
	}
	for other := range owner.Fields() {
		if other.Anonymous && isMessage(other.Type) { // The method is only promoted.
			return false
		}
	}
	return true
}

func isMessage(t reflect.Type) bool {
	t, _ = dereferenced(t, nil)
	if t.Kind() != reflect.Interface {
		t = reflect.PointerTo(t)
	}
	_, ok := t.MethodByName("ProtoReflect")
	return ok
}
