package rules

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/assay/assay/expect"
)

// specFields is a Spec without its methods.
type specFields Spec

type specJSON struct {
	specFields
	// ValueTypes names the type of each value that would otherwise read back as another, by its place.
	ValueTypes map[string]expect.Type `json:"value_types,omitempty"`
}

// MarshalJSON writes the fields of s under their JSON names. If JSON cannot show the type of a value, such
// as a duration, "value_types" names it, so that the rule reads back the same.
func (s Spec) MarshalJSON() ([]byte, error) {
	j := specJSON{specFields: specFields(s), ValueTypes: map[string]expect.Type{}}
	s.mapValues(func(place string, v expect.Value) expect.Value {
		var back expect.Value
		data, _ := v.MarshalJSON() // It has no way to fail.
		if back.UnmarshalJSON(data) == nil && back.Type() != v.Type() && v.Type() != expect.TypeInvalid {
			j.ValueTypes[place] = v.Type()
		}
		return v
	})
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // The caller's encoder escapes, if it is set to.
	err := encoder.Encode(j)
	return out.Bytes(), err
}

// UnmarshalJSON reads what [Spec.MarshalJSON] wrote.
func (s *Spec) UnmarshalJSON(data []byte) error {
	j := specJSON{specFields: specFields(*s)}
	err := json.Unmarshal(data, &j)
	if err != nil {
		return err
	}
	*s = Spec(j.specFields).mapValues(func(place string, v expect.Value) expect.Value {
		typ, named := j.ValueTypes[place]
		if !named {
			return v
		}
		typed, parseErr := typ.Parse(v.String())
		if parseErr != nil {
			err = fmt.Errorf("%s: %w", place, parseErr)
		}
		return typed
	})
	return err
}

// mapValues gives a copy of s with each value replaced by f's result. A place is such as "min" or "values.2".
func (s Spec) mapValues(f func(place string, v expect.Value) expect.Value) Spec {
	s = s.Spec()
	for a, field := range specArguments.Given(&s) {
		switch field := field.(type) {
		case *expect.Value:
			*field = f(a.Name, *field)
		case *[]expect.Value:
			for i, v := range *field {
				(*field)[i] = f(a.Name+"."+strconv.Itoa(i), v)
			}
		case *map[string]expect.Value:
			for key, v := range *field {
				(*field)[key] = f(a.Name+"."+key, v)
			}
		}
	}
	return s
}
