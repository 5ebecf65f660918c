package eval

import (
	"cmp"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/internal/canonical"
	"github.com/assay/assay/internal/phrase"
)

// compare orders two values that are not NULL. A NaN, an opaque value, and values of unrelated kinds have no order.
func (v *value) compare(w *value) (order int, ok bool) {
	switch {
	case v.kind.isNumber() && w.kind.isNumber():
		return v.number.compare(&w.number), !v.isNaN() && !w.isNaN()
	case v.kind.isTime() && w.kind.isTime():
		return v.t.Compare(w.t), (v.kind == instant) == (w.kind == instant)
	case v.isInfinite() && w.kind.isTime():
		return cmp.Compare(v.f, 0), true
	case v.kind.isTime() && w.isInfinite():
		return cmp.Compare(0, w.f), true
	case v.kind != w.kind || v.kind == other:
		return 0, false
	case v.kind == text:
		return strings.Compare(v.s, w.s), true
	}
	return v.d.Cmp(w.d), true
}

// comparer compares the values of two columns, whose types may differ from row to row.
type comparer struct {
	*scan
	ordered bool // the comparison needs an order, not only equality
	spares  [2]value
	keys    [2][]byte
}

func (c *comparer) compare(v, w *value) (order int, ok bool) {
	switch {
	case v.kind.isNumber() && w.kind.isNumber(), v.kind == instant && w.kind == instant:
		return v.compare(w)
	case v.kind == text && w.kind == text:
		return c.compareTexts(v, w)
	case v.kind == other && w.kind == other:
		return c.compareOpaque(v, w)
	case v.isInfinite() || w.isInfinite():
		if order, ok := v.compare(w); ok {
			return order, true
		}
	case v.kind.isTime() || w.kind.isTime():
		if v.kind == instant || w.kind == instant || v.kind == text || w.kind == text {
			return c.compareAs(dialect.Instant, v, w)
		}
		return v.compare(w)
	case v.kind == interval || w.kind == interval || v.kind == timeOfDay || w.kind == timeOfDay:
		c.spares[0].setSeconds(v)
		c.spares[1].setSeconds(w)
		return c.spares[0].compare(&c.spares[1])
	}
	return c.compareAs(dialect.Decimal, v, w)
}

func (c *comparer) compareAs(kind dialect.Kind, v, w *value) (order int, ok bool) {
	return v.readAs(kind, c.Zone, &c.spares[0]).compare(w.readAs(kind, c.Zone, &c.spares[1]))
}

func (c *comparer) compareOpaque(v, w *value) (order int, ok bool) {
	c.keys[0], c.keys[1] = c.appendKey(c.keys[0][:0], v), c.appendKey(c.keys[1][:0], w)
	if string(c.keys[0]) != string(c.keys[1]) {
		order = 1
	}
	return order, !c.ordered
}

func (c *comparer) compareTexts(v, w *value) (order int, ok bool) {
	if v.origin == uuidText || w.origin == uuidText {
		return strings.Compare(canonical.Lower(v.s), canonical.Lower(w.s)), true
	}
	switch {
	case c.ordered && v.origin == compound:
		c.fail(errUnordered(v.raw.Type()))
		return 0, false
	case c.ordered && w.origin == compound:
		c.fail(errUnordered(w.raw.Type()))
		return 0, false
	case !v.mayBeNumeral() && !w.mayBeNumeral():
		return strings.Compare(v.s, w.s), true
	case !v.mayBeNumeral() || w.origin == numeral:
		order, ok = c.compareNumerals(w, v)
		return -order, ok
	}
	return c.compareNumerals(v, w)
}

// compareNumerals compares two texts, of which the first may be a number.
func (c *comparer) compareNumerals(v, w *value) (order int, ok bool) {
	x, y := &c.spares[0], &c.spares[1]
	x.setDigits(v.s)
	y.setDigits(w.s)
	asText := strings.Compare(v.s, w.s)
	asNumbers, areNumbers := x.compare(y)
	switch {
	case !c.ordered && (!isNumeral(v.s) || !isNumeral(w.s)):
		return asText, v.origin != numeral || (v.s != "NaN" && w.s != "NaN")
	case v.origin == numeral && areNumbers:
		return asNumbers, true
	case v.origin == numeral && (v.s == "NaN" || w.s == "NaN"):
		return 0, false
	case v.origin == numeral:
		return c.compareLabels(v, w)
	case areNumbers && asNumbers != asText && (c.ordered || asNumbers == 0):
		c.fail(errAmbiguous(v.raw.Type()))
	}
	return asText, true
}

// compareLabels orders the text of a Go number that is not written as one, such as a day or a level.
func (c *comparer) compareLabels(v, w *value) (order int, ok bool) {
	if order, ok := c.compareAs(dialect.Instant, v, w); ok {
		return order, true
	}
	c.spares[0].setSeconds(v)
	c.spares[1].setSeconds(w)
	order, ok = c.spares[0].compare(&c.spares[1])
	if !ok {
		c.fail(phrase.Errorf("the Value method of %s returns labels, which have no order; compare them with = or !=, "+
			"or use a numeric type for the field", v.raw.Type()))
	}
	return order, ok
}
