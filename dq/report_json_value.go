package dq

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"

	"github.com/assay/assay/expect"
)

// valueTypes names the type of each value that JSON alone would pass off as a plain number or as text.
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
	raw, _ := v.MarshalJSON() // it has no way to fail
	return raw
}

func writtenType(v expect.Value) expect.Type {
	if v.Type() == expect.TypeInvalid {
		return expect.TypeText // all that it holds is the reason
	}
	return v.Type()
}

// valueReader reads values back, and keeps the first error.
type valueReader struct{ err error }

// read takes the value's type from its JSON if none is given.
func (r *valueReader) read(name string, raw json.RawMessage, typ expect.Type) expect.Value {
	text, plain := string(raw), expect.TypeNumber
	switch {
	case text == "" || text == "null" || r.err != nil:
		return expect.Value{}
	case text == "true" || text == "false":
		plain = expect.TypeBoolean
	case text[0] == '"':
		plain, r.err = expect.TypeText, json.Unmarshal(raw, &text)
	}
	v, err := cmp.Or(typ, plain).Parse(text)
	if err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
	}
	return v
}

func (r *valueReader) readAll(written map[string]json.RawMessage, types valueTypes) (values map[string]expect.Value) {
	for name, raw := range written {
		put(&values, name, r.read(name, raw, types[name]))
	}
	return values
}

// endlessFractions gives as "n/d" the metrics whose decimals never end, so that they read back exact.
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

// restoreFractions trusts a fraction only if it has the metric's digits, which are what other programs read.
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
