package expect

import (
	"encoding/json"

	"github.com/assay/assay/internal/phrase"
)

// MarshalJSON writes a number with every digit, a duration in seconds and NULL as null.
// A boolean is true or false, and everything else is a string.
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
// a NaN or an infinity if it is exactly what MarshalJSON would write for one. Otherwise it is text.
//
// JSON cannot distinguish a duration or a float from a number, or a date from text that looks like one.
// Rules and reports store such types next to their values, so they are read back exactly.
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
	return phrase.Errorf("%.200s is not a value; give a number, a string, a boolean or null", data)
}

func fromJSONString(text string) Value {
	for _, t := range [...]Type{TypePercent, TypeDate, TypeTimestamp, TypeInstant, TypeParam, TypeFloat} {
		if v, ok := t.parse(text); ok && v.String() == text && (t != TypeFloat || v.Rat() == nil) {
			return v
		}
	}
	return ValueOf(text)
}
