package field

import (
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// ValueTypes lists the keys of a value that is written with its type, as in {date: 2026-01-05}.
func ValueTypes() []string {
	return strings.Fields("text number float percent duration date timestamp instant boolean")
}

// WithType returns a node that states the type of a value, so that it is read as that type in every format.
func WithType(t expect.Type, text string) *Node { return (&Node{Form: Map}).Add(string(t), Word(text)) }

var quotient = regexp.MustCompile(`^-?[1-9]\d{0,999}/[1-9]\d{0,999}$`)

func readWithType(n *Node) (expect.Value, error) {
	if len(n.Entries) != 1 || !n.Entries[0].Value.IsText() {
		return expect.Value{}, n.Wanted("one value")
	}
	name, err := Choose(n.Entries[0].Key, "type of value", ValueTypes())
	if err != nil {
		return expect.Value{}, err
	}
	t, given := expect.Type(name), n.Entries[0].Value
	if t == expect.TypeNumber && quotient.MatchString(given.Text) {
		r, _ := new(big.Rat).SetString(given.Text)
		return expect.ValueOf(r), nil
	}
	v, err := t.Parse(given.Text)
	if err != nil {
		return v, given.Mistakef("%v", err)
	}
	return v, nil
}

func typed(v expect.Value) *Node { return &Node{Form: Plain, Text: v.String(), Type: v.Type()} }

// valueCodec returns a codec for values whose text is read by parse. The codec writes each value in the simplest
// form that reads back as the same value.
func valueCodec(shape Shape, parse func(*Node) (expect.Value, error)) codec[expect.Value] {
	read := func(n *Node) (expect.Value, error) {
		switch {
		case n.Form == Blank && shape == Bound: // A blank is more likely an oversight than "no bound".
			return expect.Value{}, n.Wanted("a value")
		case n.IsAbsent():
			return expect.Value{}, nil
		case !n.IsText():
			return readWithType(n)
		case sqltext.HasReference(n.Text):
			return expect.TypeParam.Parse(n.Text)
		}
		return parse(n)
	}
	write := func(v expect.Value) (*Node, error) {
		forms := []*Node{typed(v)}
		switch t := v.Type(); {
		case t == expect.TypeInvalid:
			return nil, display.Worded(v).Err()
		case t == expect.TypeNull:
			return &Node{Form: Null}, nil
		case t == expect.TypeText:
			text := sqltext.Escape(v.String())
			forms = []*Node{Word(text), {Form: Quoted, Text: text}}
		case t == expect.TypeParam || (shape == Bound && t != expect.TypeNumber):
			forms = []*Node{Word(v.String())}
		}
		for _, n := range append(forms, WithType(v.Type(), v.String())) {
			if back, err := read(n); err == nil && back == v {
				return n, nil
			}
		}
		if v.Type() != expect.TypeNumber {
			return nil, phrase.Errorf("the %s %s cannot be written", v.Type(), v)
		}
		return WithType(v.Type(), v.Rat().String()), nil
	}
	return codec[expect.Value]{shape: shape, read: read, write: write, takesWords: shape == Bound}
}

// parseBound reads a number, percent, duration or time, quoted or not.
func parseBound(n *Node) (expect.Value, error) {
	v, err := words.Amount(n.Text)
	if err != nil {
		return v, n.Mistakef("%v", err)
	}
	if v.IsNull() {
		return v, n.Wanted("a number such as 1234.5, a percent, a duration, " +
			"a time such as 2026-01-05 or a ${parameter}")
	}
	return v, nil
}

func bound() codec[expect.Value] { return valueCodec(Bound, parseBound) }

// percent returns a codec that reads a plain number as a percentage, so 10 means 10%.
func percent() codec[expect.Value] {
	return valueCodec(Bound, func(n *Node) (expect.Value, error) {
		v, err := parseBound(n)
		if v.Type() == expect.TypeNumber {
			return expect.TypePercent.Parse(v.String() + "%")
		}
		return v, err
	})
}

// scalar returns a codec that reads plain text as a number, boolean or time if lossless reports that nothing
// important is lost. It reads everything else as text.
func scalar(lossless func(typed string, v expect.Value) bool) codec[expect.Value] {
	types := []expect.Type{
		expect.TypeNumber, expect.TypeBoolean, expect.TypeDate, expect.TypeTimestamp, expect.TypeInstant,
	}
	return valueCodec(Values, func(n *Node) (expect.Value, error) {
		for i := 0; n.Form == Plain && i < len(types); i++ {
			if v, err := types[i].Parse(n.Text); err == nil && lossless(n.Text, v) {
				return v, nil
			}
		}
		unescaped, err := sqltext.Expand(n.Text, nil) // The text contains no parameter reference.
		return expect.ValueOf(unescaped), err
	})
}

// listed returns the codec of values that a column is compared with. Text is later converted to the column's type,
// so 1.50 and 010 can stay as typed, and work for both text and numeric columns.
func listed() codec[expect.Value] {
	return scalar(func(typed string, v expect.Value) bool { return typed == v.String() })
}

var numericCode = regexp.MustCompile(`^(\+|-?0\d)`)

// literal returns the codec of values whose own type matters. 1.50 is a number, but 010 and +8610 are codes, so
// they stay text.
func literal() codec[expect.Value] {
	return scalar(func(typed string, v expect.Value) bool {
		return v.Type() != expect.TypeNumber || !numericCode.MatchString(typed)
	})
}

// param returns the codec of a suite's parameter, which is a value or a list of values. It uses Go's built-in types
// where they can represent the value exactly.
func param() codec[any] {
	one := literal()
	list := listOf(Values, one)
	read := func(n *Node) (any, error) {
		if n.Form != List {
			v, err := one.read(n)
			return native(v), err
		}
		values, err := list.read(n)
		items := make([]any, len(values))
		for i, v := range values {
			items[i] = native(v)
		}
		return items, err
	}
	write := func(x any) (*Node, error) {
		v, slice := expect.ValueOf(x), reflect.ValueOf(x)
		isList := slice.Kind() == reflect.Slice && slice.Type().Elem().Kind() != reflect.Uint8
		if v.Type() != expect.TypeInvalid || !isList {
			return one.write(v)
		}
		values := make([]expect.Value, slice.Len())
		for i := range values {
			values[i] = expect.ValueOf(slice.Index(i).Interface())
		}
		return list.write(values)
	}
	return codec[any]{read: read, write: write}
}

func native(v expect.Value) any {
	switch v.Type() {
	case expect.TypeNull:
		return nil
	case expect.TypeText:
		return v.String()
	case expect.TypeBoolean:
		return v == expect.ValueOf(true)
	case expect.TypeNumber:
		if n, err := strconv.Atoi(v.String()); err == nil && expect.ValueOf(n) == v {
			return n
		}
		if f, err := strconv.ParseFloat(v.String(), 64); err == nil && expect.ValueOf(f) == v {
			return f
		}
	}
	return v
}
