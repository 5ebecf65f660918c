package eval

import (
	"encoding/binary"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/lists"
)

// appendKey adds bytes that are equal for equal values, whatever their Go types. A fault is left with the pass.
func (p *pass) appendKey(key []byte, v *value) []byte {
	if v.kind != other {
		return v.appendKey(key)
	}
	id := identity{key: key}
	p.fail(id.addOpaque(v.raw, 0))
	return id.key
}

// appendKey is for a value that is not opaque.
func (v *value) appendKey(key []byte) []byte {
	switch v.kind {
	case null:
		return append(key, '-')
	case instant:
		return v.appendTime(append(key, 't'))
	case day, wall:
		return v.appendTime(append(key, 'w'))
	case timeOfDay, interval:
		return appendSized(key, 'd', v.d.String())
	case text:
		if v.origin != numeral || !isNumeral(v.s) {
			return appendSized(key, 's', v.s)
		}
		return appendNumeral(key, v.s)
	}
	return append(v.appendDigits(append(key, 'n')), ';')
}

func (v *value) appendTime(key []byte) []byte {
	return binary.AppendVarint(binary.AppendVarint(key, v.t.Unix()), int64(v.t.Nanosecond()))
}

func appendSized(key []byte, tag byte, s string) []byte {
	return append(binary.AppendUvarint(append(key, tag), uint64(len(s))), s...)
}

func appendNumeral(key []byte, s string) []byte {
	var n value
	n.setDigits(s)
	if n.isNaN() { // it has too many digits
		return appendSized(key, 's', s)
	}
	return append(n.appendDigits(append(key, 'n')), ';')
}

// form is how the values of two tables' columns are made into keys that can be matched.
type form uint8

const (
	byValue    form = iota
	asText          // one column is text, so a numeral in the other is too
	asPrinted       // an opaque Go value is matched with what a database prints
	asDocument      // one column is JSON
)

func formOf(here, there dialect.Type, inMemory bool) form {
	switch {
	case here.Subtype == dialect.JSON || there.Subtype == dialect.JSON:
		return asDocument
	case here.Kind == dialect.Text:
		return asText
	case !inMemory:
		return asPrinted
	}
	return byValue
}

// keyOf compiles several expressions into what gives their values as one key, valid until the next call.
func (p *pass) keyOf(exprs []*expr.Expr) func() []byte {
	return p.keyIn(make([]form, len(exprs)), exprs)
}

// keyIn is keyOf with a form for each expression.
func (p *pass) keyIn(forms []form, exprs []*expr.Expr) func() []byte {
	parts := lists.Map(exprs, p.scalar)
	var key []byte
	return func() []byte {
		key = key[:0]
		for i, part := range parts {
			key = p.appendKeyIn(forms[i], key, part.get())
		}
		return key
	}
}

func (p *pass) appendKeyIn(f form, key []byte, v *value) []byte {
	switch {
	case f == byValue || v.kind == null:
	case f == asText && v.kind == text:
		return appendSized(key, 's', v.s)
	case f == asDocument:
		return appendSized(key, 's', canonical.JSON(p.printed(v)))
	case f == asPrinted && v.kind == other:
		return appendSized(key, 's', p.printed(v))
	}
	return p.appendKey(key, v)
}

// printed gives a value as a database's cell with the same content is decoded.
func (p *pass) printed(v *value) string {
	if v.kind != other || isBytes(v.raw.Type()) {
		return v.output(dialect.Type{}, p.Zone).String()
	}
	printed, err := printDistinctly(v.raw)
	p.fail(err)
	return printed
}

// countedKeyOf is keyOf for keys whose repeats are counted. It is a fault if two of them would be
// equal as numbers but not as text, and their Go type does not tell which they are.
func (p *pass) countedKeyOf(exprs []*expr.Expr) func() []byte {
	key := p.keyOf(exprs)
	var varying []scalar
	for _, e := range exprs {
		if e.Type.Kind == dialect.Dynamic {
			varying = append(varying, p.scalar(e))
		}
	}
	if varying == nil {
		return key
	}
	spellings := map[spelt]string{}
	return func() []byte {
		for i, part := range varying {
			v := part.get()
			if v.kind != text || v.origin != maybeNumeral || !isNumeral(v.s) {
				continue
			}
			number := spelt{i, string(appendNumeral(nil, v.s))}
			if earlier, seen := spellings[number]; seen && earlier != v.s {
				p.fail(errAmbiguous(v.raw.Type()))
			}
			spellings[number] = v.s
		}
		return key()
	}
}

// spelt is a number in one part of a key.
type spelt struct {
	part   int
	number string
}
