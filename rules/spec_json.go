package rules

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// specFields is a Spec without its methods.
type specFields Spec

type specJSON struct {
	specFields
	// ValueTypes holds the type of each value that would otherwise be decoded as a different type. Its keys are the
	// paths that mapValues reports.
	ValueTypes map[string]expect.Type `json:"value_types,omitempty"`
}

// MarshalJSON encodes the fields of s under their JSON names. If JSON cannot represent the type of a value, such as
// a duration, the key "value_types" records the type, so that the decoded rule is the same.
func (s Spec) MarshalJSON() ([]byte, error) {
	j := specJSON{specFields: specFields(s), ValueTypes: map[string]expect.Type{}}
	s.mapValues(func(path string, v expect.Value) expect.Value {
		var back expect.Value
		data, _ := v.MarshalJSON() // It never fails.
		if back.UnmarshalJSON(data) == nil && back.Type() != v.Type() && v.Type() != expect.TypeInvalid {
			j.ValueTypes[path] = v.Type()
		}
		return v
	})
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // The caller's encoder escapes HTML if it is configured to.
	err := encoder.Encode(j)
	return out.Bytes(), err
}

// UnmarshalJSON decodes the output of [Spec.MarshalJSON].
func (s *Spec) UnmarshalJSON(data []byte) error {
	j := specJSON{specFields: specFields(*s)}
	err := json.Unmarshal(data, &j)
	if err != nil {
		return err
	}
	*s = Spec(j.specFields).mapValues(func(path string, v expect.Value) expect.Value {
		typ, named := j.ValueTypes[path]
		if !named {
			return v
		}
		typed, parseErr := typ.Parse(v.String())
		if parseErr != nil {
			err = phrase.Errorf("%s: %w", path, parseErr)
		}
		return typed
	})
	return err
}

// mapValues returns a copy of s with each value replaced by the result of f. A path identifies the value, for
// example "min" or "values.2".
func (s Spec) mapValues(f func(path string, v expect.Value) expect.Value) Spec {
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
