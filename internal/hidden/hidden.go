// Package hidden lets the packages of this module share a value through a public type, without adding to its API.
package hidden

// Field is embedded in a public struct, under an unexported alias. It has no exported method or field.
type Field[T any] struct{ value T }

// Of returns a field that contains a value.
func Of[T any](value T) Field[T] { return Field[T]{value} }

func (f Field[T]) get() T { return f.value }

func (f *Field[T]) set(value T) { f.value = value }

// Get returns the value in a struct that embeds a Field.
func Get[T any](from interface{ get() T }) T { return from.get() }

// In returns a new S, which embeds a Field, with the value in it.
func In[S, T any, P interface {
	*S
	set(T)
}](value T) (s S) {
	P(&s).set(value)
	return s
}

// Set replaces the value in a struct that embeds a Field.
func Set[T any](in interface{ set(T) }, value T) { in.set(value) }

// Find returns the value in x, if x embeds a Field of that type.
func Find[T any](x any) (value T, ok bool) {
	if holder, ok := x.(interface{ get() T }); ok {
		return holder.get(), true
	}
	return value, false
}
