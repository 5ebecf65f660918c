package cells

import (
	"encoding/json"
	"strings"
)

// DecodeJSON returns the first JSON value in text. Its numbers are json.Number, so they keep all their digits.
func DecodeJSON(text string) (any, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return value, err
}
