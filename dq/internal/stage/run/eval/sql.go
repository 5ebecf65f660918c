package eval

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// sqlCondition compiles a user's condition, or a condition inside it.
func (sc *scan) sqlCondition(e *expr.Expr) condition {
	switch e.Op {
	case expr.OpSQL:
		decide := sc.decision(e)
		return when(func() truth { return decide().truth })
	case expr.OpUndecided:
		decide := sc.decision(e.Args[0])
		return when(func() truth { return truthOf(decide().undecided) })
	case expr.OpIsTrue:
		return sc.test(e, func(v *value) bool { return sc.needs(v.kind == boolean) && v.i == 1 })
	case expr.OpLike:
		return sc.like(e)
	}
	return sc.compareAsSQL(e)
}

// decision compiles a user's condition, which is evaluated once for each row.
func (sc *scan) decision(e *expr.Expr) func() *outcome {
	if len(e.Args) == 0 {
		sc.unsupported(e)
		return nil
	}
	c, last := sc.condition(e.Args[0]), sc.outcomeOf(e)
	return func() *outcome {
		if last.row == sc.number {
			return last
		}
		sc.undecided = false
		last.truth = c.get()
		last.undecided = sc.undecided
		if last.undecided {
			last.truth = yes
		}
		if sc.taskErr == nil { // An error is not cached, so that every user of the condition gets it.
			last.row = sc.number
		}
		return last
	}
}

// needs returns ok. If that is false, a value has the wrong type, so the condition is undecided.
func (sc *scan) needs(ok bool) bool {
	sc.undecided = sc.undecided || !ok
	return ok
}

func (sc *scan) sqlValue(e *expr.Expr) scalar {
	switch e.Op {
	case expr.OpNull:
		return scalar{at: new(value)}
	case expr.OpCalculate:
		return sc.calculate(e)
	case expr.OpCall:
		return sc.call(e)
	}
	x, unreadable := sc.scalar(e.Args[0]), expr.Unreadable(e.Args[0])
	if unreadable.Is(false) {
		return x
	}
	isUnreadable := sc.condition(unreadable)
	return computed(func() *value {
		sc.needs(isUnreadable.get() != yes)
		return x.get()
	})
}

// stringLiteral is a string in a condition, with what it means to a value of another kind.
type stringLiteral struct{ number, flag value }

// newStringLiteral returns nil if e is not a string.
func newStringLiteral(e *expr.Expr) *stringLiteral {
	if e.Op != dialect.OpLiteral || e.Type.Kind != dialect.Text {
		return nil
	}
	s := new(stringLiteral)
	if _, ok := exact.Parse(e.Text); ok {
		s.number.setDigits(e.Text)
	}
	if b, err := strconv.ParseBool(e.Text); err == nil {
		s.flag.setBool(b)
	}
	return s
}

// against returns v, or the literal's meaning to the other value.
func (s *stringLiteral) against(v, other *value) *value {
	switch {
	case s == nil:
	case other.kind == boolean && s.flag.kind != null:
		return &s.flag
	case other.kind.isNumber() && s.number.kind != null:
		return &s.number
	}
	return v
}

func (sc *scan) compareAsSQL(e *expr.Expr) condition {
	accepts := sc.acceptedOrders(e)
	x, y := sc.scalar(e.Args[0]), sc.scalar(e.Args[1])
	left, right := newStringLiteral(e.Args[0]), newStringLiteral(e.Args[1])
	c := &comparer{scan: sc, ordered: e.Text != "=" && e.Text != "<>"}
	return when(func() truth {
		v, w := x.get(), y.get()
		if v.kind == null || w.kind == null {
			return unknown
		}
		v, w = left.against(v, w), right.against(w, v)
		if v.kind.isNumber() && w.kind.isNumber() && (v.isNaN() || w.isNaN()) { // NaN is the greatest number.
			return truthOf(accepts[int(truthOf(v.isNaN()))-int(truthOf(w.isNaN()))+1])
		}
		order, ok := c.compare(v, w)
		return truthOf(sc.needs(ok) && accepts[order+1])
	})
}

func (sc *scan) like(e *expr.Expr) condition {
	x, y := sc.scalar(e.Args[0]), sc.scalar(e.Args[1])
	return when(func() truth {
		v, pattern := x.get(), y.get()
		if v.kind == null || pattern.kind == null || !sc.needs(v.kind == text && pattern.kind == text) {
			return unknown
		}
		matched, err := like(v.s, pattern.s, e.Text)
		sc.fail(err)
		return truthOf(matched)
	})
}

var errLastEscape = phrase.Errorf("a LIKE pattern ends with its escape character")

// like matches text with a pattern of LIKE. After a mismatch, only the last % needs to take one more character.
func like(text, pattern, escape string) (bool, error) {
	var textAtPercent, afterPercent string
	hasPercent := false
	for text != "" || pattern != "" {
		rest, isEscaped := strings.CutPrefix(pattern, escape)
		isEscaped = isEscaped && escape != ""
		if isEscaped && rest == "" {
			return false, errLastEscape
		}
		wanted, patternSize := utf8.DecodeRuneInString(rest)
		found, textSize := utf8.DecodeRuneInString(text)
		switch {
		case wanted == '%' && !isEscaped:
			pattern = rest[patternSize:]
			textAtPercent, afterPercent, hasPercent = text, pattern, true
		case text != "" && rest != "" && (wanted == found || (wanted == '_' && !isEscaped)):
			text, pattern = text[textSize:], rest[patternSize:]
		case hasPercent && textAtPercent != "":
			_, size := utf8.DecodeRuneInString(textAtPercent)
			textAtPercent = textAtPercent[size:]
			text, pattern = textAtPercent, afterPercent
		default:
			return false, nil
		}
	}
	return true, nil
}

func (sc *scan) call(e *expr.Expr) scalar {
	onText := func(f func(string) string) scalar {
		return sc.apply(e, func(v, result *value) {
			sc.needs(v.kind == text)
			result.setText(f(v.s))
		})
	}
	switch e.Text {
	case "lower":
		return onText(strings.ToLower)
	case "upper":
		return onText(strings.ToUpper)
	case "trim":
		return onText(func(s string) string { return strings.Trim(s, " ") })
	case "length":
		return sc.apply(e, func(v, result *value) {
			if v.kind == other && isList(v.raw.Type()) {
				result.setInt(int64(v.raw.Len()))
			} else if sc.needs(v.kind == text) {
				result.setInt(int64(utf8.RuneCountInString(v.s)))
			}
		})
	case "abs":
		return sc.abs(e)
	case "coalesce":
		return sc.coalesce(e)
	}
	return sc.concatenation(e)
}

func (sc *scan) coalesce(e *expr.Expr) scalar {
	args := lists.Map(e.Args, sc.scalar)
	return computed(func() (v *value) {
		for _, arg := range args {
			v = arg.get()
			if v.kind != null {
				break
			}
		}
		return v
	})
}

func (sc *scan) concatenation(e *expr.Expr) scalar {
	parts, result := lists.Map(e.Args, sc.scalar), new(value)
	return computed(func() *value {
		var joined strings.Builder
		for _, part := range parts {
			v := part.get()
			if v.kind == null || !sc.needs(v.kind == text) {
				result.kind = null
				return result
			}
			joined.WriteString(v.s)
		}
		result.setText(joined.String())
		return result
	})
}
