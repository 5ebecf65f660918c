// Package field converts each named field of a rule or a suite to and from text. All readers and writers of files
// share it, so a field means the same in every file format.
//
// A reader parses its own syntax into a [Node], and a [Field] stores the node in the rule or suite.
package field

import (
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

// Shape is the type of content that a field holds.
type Shape string

// The shapes. A single value is accepted wherever a list is.
const (
	Text      Shape = "text"
	Flag      Shape = "flag"
	Bound     Shape = "bound"     // a number, percent, duration, time or parameter
	Names     Shape = "names"     // a list of text
	Dates     Shape = "dates"     // a list of days
	Fragments Shape = "fragments" // a list of SQL fragments; a comma does not separate them
	Values    Shape = "values"    // a list of values of any type, or NULL
	Columns   Shape = "columns"   // Names, or Types
	Types     Shape = "types"     // a map from column to type
	Tolerance Shape = "tolerance" // a Bound, or a map from column to Bound, in which * means all other columns
	Params    Shape = "params"    // a map from name to a value or, in a suite, a list of them
)

// Field is one named field of a T, which is a rules.Spec or a dq.Suite.
type Field[T any] struct {
	Name    string        // the key in suite files; a dot joins a nested key to its parent, as in to.table
	Doc     phrase.Format // the help text
	Shape   Shape
	Choices []string // the allowed values, if the field holds a keyword

	// Set stores a node in the field. Its error is a [Mistake], or several joined by errors.Join.
	Set func(*T, *Node) error
	// Get returns a node that Set reads as the same value. It returns nil if the field is unset, or if the
	// value is written under another name of the field.
	Get func(*T) (*Node, error)

	takesWords bool // it may store other text than was typed
}

// codec reads and writes the fields of one shape.
type codec[V any] struct {
	shape   Shape
	choices []string
	read    func(*Node) (V, error)
	write   func(V) (*Node, error)

	takesWords bool
}

func define[T, V any](name string, c codec[V], at func(*T) *V, doc phrase.Format) Field[T] {
	return Field[T]{
		Name: name, Doc: doc, Shape: c.shape, Choices: c.choices, takesWords: c.takesWords,
		Set: func(t *T, n *Node) (err error) {
			*at(t), err = c.read(n)
			return err
		},
		Get: func(t *T) (*Node, error) {
			v := reflect.ValueOf(*at(t))
			if v.IsZero() || ((v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0) {
				return nil, nil
			}
			return c.write(*at(t))
		},
	}
}

// Find returns the field with exactly that name.
func Find[T any](fields []Field[T], name string) (Field[T], bool) {
	if i := slices.IndexFunc(fields, func(f Field[T]) bool { return f.Name == name }); i >= 0 {
		return fields[i], true
	}
	return Field[T]{}, false
}

// otherKeys lists, for a field of a dq.Mistake, the other keys that can set it.
var otherKeys = map[string][]string{
	"columns": {"column"},
	"types":   {"columns"},
	"expect":  {"alert_if"},
	"pattern": {"format", "keyword"},

	"tolerance":  {"tolerances"},
	"tolerances": {"tolerance"},
}

// Place returns the last of the settings that sets the named field, or else the last that sets a part or the parent
// of it. It reports false if none does, as when the field is missing or comes from a template.
func Place[S any](field string, settings []S, key func(S) string) (found S, ok bool) {
	for _, s := range slices.Backward(settings) {
		k := key(s)
		if k == field || slices.Contains(otherKeys[field], k) {
			return s, true
		}
		if !ok && (strings.HasPrefix(field, k+".") || strings.HasPrefix(k, field+".")) {
			found, ok = s, true
		}
	}
	return found, ok
}
