package expect

import (
	"encoding/json"
	"fmt"
)

// MarshalJSON writes a number with every digit, a duration in seconds and NULL as null.
// Everything else but a boolean is a string.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case v.typ == TypeNull:
		return []byte("null"), nil
	case v.typ == TypeBoolean:
		return []byte(v.text), nil
	case v.typ != TypePercent:
		if d, ok := v.Decimal(); ok {
			return []byte(d.String()), nil
		}
	}
	return json.Marshal(v.String())
}

// UnmarshalJSON reads what [Value.MarshalJSON] wrote. A string is a percent, a date, a time, a parameter,
// a NaN or an infinity if it is spelt just as one of those is written, and otherwise it is text.
//
// JSON alone cannot tell a duration or a float from a number, or a date from text that looks like one.
// Rules and reports name such types beside their values, so they read back exactly.
func (v *Value) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil && data[0] == '"' {
		*v = fromJSONString(text)
		return nil
	}
	if string(data) == "null" {
		*v = Value{}
		return nil
	}
	for _, t := range [...]Type{TypeBoolean, TypeNumber} {
		if read, ok := t.parse(string(data)); ok {
			*v = read
			return nil
		}
	}
	return fmt.Errorf("%.200s is not a value; give a number, a string, a boolean or null", data)
}

func fromJSONString(text string) Value {
	for _, t := range [...]Type{TypePercent, TypeDate, TypeTimestamp, TypeInstant, TypeParam, TypeFloat} {
		if v, ok := t.parse(text); ok && v.String() == text && (t != TypeFloat || v.Rat() == nil) {
			return v
		}
	}
	return ValueOf(text)
}
