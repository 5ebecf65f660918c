package dq

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// valueTypes records the type of each value that would otherwise be read back as a plain number or as text.
type valueTypes map[string]expect.Type

func (t *valueTypes) write(name string, v expect.Value) json.RawMessage {
	switch typ := writtenType(v); typ {
	case expect.TypeNull, expect.TypeNumber, expect.TypeText, expect.TypeBoolean:
	default:
		put((*map[string]expect.Type)(t), name, typ)
	}
	return writeValue(v)
}

func (t *valueTypes) writeAll(values map[string]expect.Value) map[string]json.RawMessage {
	written := make(map[string]json.RawMessage, len(values))
	for name, v := range values {
		written[name] = t.write(name, v)
	}
	return written
}

func writeValue(v expect.Value) json.RawMessage {
	raw, _ := v.MarshalJSON() // It cannot fail.
	return raw
}

func writtenType(v expect.Value) expect.Type {
	if v.Type() == expect.TypeInvalid {
		return expect.TypeText // An invalid value contains only the reason why it is invalid.
	}
	return v.Type()
}

// valueReader reads values back, and keeps the first error.
type valueReader struct{ err error }

// read parses a value. If typ is empty, it infers the type from the JSON.
func (r *valueReader) read(name string, raw json.RawMessage, typ expect.Type) expect.Value {
	text, plain := string(raw), expect.TypeNumber
	switch {
	case text == "" || text == "null" || r.err != nil:
		return expect.Value{}
	case text == "true" || text == "false":
		plain = expect.TypeBoolean
	case text[0] == '"':
		plain = expect.TypeText
		r.err = json.Unmarshal(raw, &text)
	}
	v, err := cmp.Or(typ, plain).Parse(text)
	if err != nil {
		r.err = phrase.Errorf("%s: %w", name, err)
	}
	return v
}

func (r *valueReader) readAll(written map[string]json.RawMessage, types valueTypes) (values map[string]expect.Value) {
	for name, raw := range written {
		put(&values, name, r.read(name, raw, types[name]))
	}
	return values
}

// endlessFractions returns the metrics that are repeating decimals as "n/d", so that they can be read back exactly.
func endlessFractions(metrics map[string]expect.Value) (fractions map[string]string) {
	for name, v := range metrics {
		if r := v.Rat(); r != nil && !r.IsInt() {
			if _, ends := r.FloatPrec(); !ends {
				put(&fractions, name, r.String())
			}
		}
	}
	return fractions
}

var fractionText = regexp.MustCompile(`^-?\d{1,1000}/\d{1,1000}$`)

// restoreFractions replaces metrics with their exact fractions. It ignores a fraction that does not match the
// metric's decimal digits, because those are what other programs read.
func restoreFractions(metrics map[string]expect.Value, fractions map[string]string) {
	for name, text := range fractions {
		if !fractionText.MatchString(text) || metrics[name].Type() != expect.TypeNumber {
			continue
		}
		if r, ok := new(big.Rat).SetString(text); ok {
			if exact := expect.ValueOf(r); exact.String() == metrics[name].String() {
				metrics[name] = exact
			}
		}
	}
}
