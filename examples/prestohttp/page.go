package prestohttp

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
)

type column struct {
	Name      string    `json:"name"`
	Type      string    `json:"type"`
	Signature signature `json:"typeSignature"`
}

type signature struct {
	RawType   string      `json:"rawType"`
	Arguments []argument  `json:"arguments"`
	Inner     []signature `json:"typeArguments"` // Only Presto has these types of the items, keys, values or fields.
}

type argument struct {
	Kind  string `json:"kind"`
	Value any    `json:"value"`
}

var errShape = errors.New("a value does not have the shape of its type")

// decode keeps every digit of a number.
func decode(r io.Reader, into any) error {
	decoder := json.NewDecoder(r)
	decoder.UseNumber()
	return decoder.Decode(into)
}

// translatePage rewrites the columns and the rows of one page of a result, and keeps its other fields.
func translatePage(body io.Reader) ([]byte, error) {
	var page map[string]json.RawMessage
	if err := decode(body, &page); err != nil {
		return nil, err
	}
	if err := failIfIncomplete(page); err != nil {
		return nil, err
	}
	var columns []column
	err := rewrite(page, "columns", &columns, func() error {
		for _, c := range columns {
			if err := c.Signature.translate(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	whole := signature{RawType: "row"}
	for _, c := range columns {
		whole.Inner = append(whole.Inner, c.Signature)
	}
	var rows []any
	if err := rewrite(page, "data", &rows, func() error { return whole.unpackEach(rows) }); err != nil {
		return nil, err
	}
	return json.Marshal(page)
}

// rewrite decodes a field into value, lets change alter it, and stores it again. The field may be absent.
func rewrite(page map[string]json.RawMessage, field string, value any, change func() error) (err error) {
	if page[field] == nil {
		return nil
	}
	if err := decode(strings.NewReader(string(page[field])), value); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	page[field], err = json.Marshal(value)
	return err
}

// translate changes the arguments of a type, in place, to the forms that Trino has.
func (s signature) translate() error {
	for _, inner := range s.Inner {
		if err := inner.translate(); err != nil {
			return err
		}
	}
	for i, a := range s.Arguments {
		field, _ := a.Value.(map[string]any)
		switch {
		case a.Kind == "LONG_LITERAL":
			s.Arguments[i].Kind = "LONG"
		case a.Kind == "TYPE_SIGNATURE" && i < len(s.Inner):
			s.Arguments[i] = argument{"TYPE", s.Inner[i]}
		case a.Kind == "NAMED_TYPE_SIGNATURE" && i < len(s.Inner):
			named := map[string]any{"fieldName": field["fieldName"], "typeSignature": s.Inner[i]}
			s.Arguments[i] = argument{"NAMED_TYPE", named}
		default:
			return errors.New("the type " + s.RawType + " has an argument of the unknown kind " + a.Kind)
		}
	}
	return nil
}

func (s signature) unpackEach(values []any) (err error) {
	for i, value := range values {
		if values[i], err = s.unpack(value); err != nil {
			return err
		}
	}
	return nil
}

// unpack decodes the arrays, maps and rows in a value. Presto sends each of them as a string of JSON.
func (s signature) unpack(value any) (_ any, err error) {
	if value == nil || len(s.Inner) == 0 {
		return value, nil
	}
	if text, isPacked := value.(string); isPacked {
		if err := decode(strings.NewReader(text), &value); err != nil {
			return nil, err
		}
	}
	last := s.Inner[len(s.Inner)-1]
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			if value[key], err = last.unpack(item); err != nil {
				return nil, err
			}
		}
		return value, nil
	case []any:
		if s.RawType == "array" {
			return value, last.unpackEach(value)
		}
		if len(value) != len(s.Inner) {
			return nil, errShape
		}
		for i, field := range s.Inner {
			if value[i], err = field.unpack(value[i]); err != nil {
				return nil, err
			}
		}
		return value, nil
	}
	return nil, errShape
}
