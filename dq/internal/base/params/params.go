// Package params finds the value of each ${name} in a suite: first in its parameters, then in the time variables.
package params

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// Param is the value of a name.
type Param struct {
	Values []expect.Value // one, unless it is a list
	List   bool
	Text   string
}

// Set is the names that one run knows. It is immutable.
type Set struct {
	params map[string]Param
	start  time.Time
	length period.Length
}

// New returns the time variables of the period that starts at start.
func New(start time.Time, length period.Length) Set { return Set{start: start, length: length} }

// With returns s with a layer of parameters that override its own. A value in the layer that is
// an expect.Param is looked up in s.
func With[V any](s Set, layer map[string]V) (Set, error) {
	if len(layer) == 0 {
		return s, nil
	}
	above := s
	above.params = make(map[string]Param, len(s.params)+len(layer))
	maps.Copy(above.params, s.params)
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(layer)) {
		p, err := s.convert(layer[name])
		if err != nil {
			errs = append(errs, phrase.Errorf("parameter %q: %w", name, err))
		}
		above.params[name] = p
	}
	return above, errors.Join(errs...)
}

func (s Set) convert(x any) (Param, error) {
	v := expect.ValueOf(x)
	list := reflect.ValueOf(x)
	if v.Type() != expect.TypeInvalid || list.Kind() != reflect.Slice || list.Type().Elem().Kind() == reflect.Uint8 {
		return s.resolve(v)
	}
	items := make([]expect.Value, list.Len())
	for i := range items {
		items[i] = expect.ValueOf(list.Index(i).Interface())
	}
	values, err := s.Values(items)
	return Param{Values: values, List: true}, err
}

// Lookup finds a parameter or a time variable.
func (s Set) Lookup(name string) (Param, error) {
	if p, ok := s.params[name]; ok {
		return p, nil
	}
	if reference, ok := period.ParseReference(name); ok {
		if err := reference.CheckLayout(); err != nil {
			return Param{}, phrase.Errorf("${%s}: %w", name, err)
		}
	}
	variable, ok := s.length.Variable(s.start, name)
	if !ok {
		known := append(slices.Sorted(maps.Keys(s.params)), period.VariableNames()...)
		hint := nearest.Hint(name, known)
		return Param{}, phrase.Errorf("the parameter ${%s} is not set; give it a value, or %s", name, hint)
	}
	if variable.IsText {
		return Param{Values: []expect.Value{expect.ValueOf(variable.Text)}, Text: variable.Text}, nil
	}
	v, err := expect.ParseValue(variable.Text)
	return Param{Values: []expect.Value{v}, Text: variable.Text}, err
}

// TextOf returns a parameter as text. A list is an error.
func (s Set) TextOf(name string) (string, error) {
	p, err := s.Lookup(name)
	if err == nil && p.List {
		err = phrase.Errorf("the parameter ${%s} is a list, where one value is needed", name)
	}
	return p.Text, err
}

// Text fills in the references of plain text.
func (s Set) Text(text string) (string, error) { return sqltext.Expand(text, s.TextOf) }

func (s Set) resolve(v expect.Value) (Param, error) {
	if v.Type() == expect.TypeInvalid {
		return Param{}, display.Worded(v).Err()
	}
	if v.Type() == expect.TypeParam {
		if name, ok := sqltext.WholeReference(v.String()); ok {
			return s.Lookup(name)
		}
		text, err := s.Text(v.String())
		if err != nil {
			return Param{}, err
		}
		v = expect.ValueOf(text)
	}
	return Param{Values: []expect.Value{v}, Text: v.String()}, nil
}

// Values fills in the parameters among values. A list is replaced by all of its items.
func (s Set) Values(values []expect.Value) ([]expect.Value, error) {
	var filled []expect.Value
	for _, v := range values {
		p, err := s.resolve(v)
		if err != nil {
			return nil, err
		}
		filled = append(filled, p.Values...)
	}
	return filled, nil
}

// Bound fills in a value that must be a number, percent, duration or time. Text is parsed as one of these.
func (s Set) Bound(v expect.Value) (expect.Value, error) {
	if v.IsNull() || v.Type() == expect.TypeNumber {
		return v, nil
	}
	p, err := s.resolve(v)
	switch {
	case err != nil:
		return expect.Value{}, err
	case p.List || p.Values[0].IsNull():
		return expect.Value{}, phrase.Errorf("%s must be one value, and not NULL", v)
	case p.Values[0].Type() == expect.TypeText:
		v, err = expect.ParseValue(p.Text)
		if v.Type() == expect.TypeParam {
			return expect.Value{}, phrase.Errorf("%.200q is text, which is never filled in; "+
				"give a number, percent, duration or time", p.Text)
		}
		return v, err
	}
	return p.Values[0], nil
}

// Condition fills in the parameters of an expectation.
func (s Set) Condition(c expect.Condition) (expect.Condition, error) {
	var errs []error
	c = c.Bind(func(param expect.Value) expect.Value {
		v, err := s.Bound(param)
		errs = append(errs, err)
		return v
	})
	if err := errors.Join(errs...); err != nil {
		return c, err
	}
	return c, c.Validate()
}
