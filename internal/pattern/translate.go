package pattern

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Flavor describes an engine's regular expressions. It mirrors dialect.Regexp, which documents the fields.
type Flavor struct {
	Prefix            string
	End               string
	CodePoint         string
	MaxRepeat         int
	ASCIIWordBoundary bool
}

// maxTranslatedBytes is well below the size at which engines reject a pattern as too complex.
const maxTranslatedBytes = 16 << 10

// Translate writes p for an engine, or reports false if the engine could not match it as Go does.
// Classes and case folding are written as code points, so the engine's locale has no effect.
func (p *Pattern) Translate(flavor Flavor) (string, bool) {
	if p.tree == nil || flavor.End == "" {
		return "", false
	}
	t := translator{Flavor: flavor}
	t.node(p.tree)
	return flavor.Prefix + t.out.String(), !t.failed && t.out.Len() <= maxTranslatedBytes
}

type translator struct {
	Flavor
	out    strings.Builder
	failed bool
}

func (t *translator) node(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpEmptyMatch:
		t.out.WriteString("(?:)")
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			t.literal(r, re.Flags&syntax.FoldCase != 0)
		}
	case syntax.OpCharClass:
		t.class(re.Rune)
	case syntax.OpAnyCharNotNL:
		t.class([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune})
	case syntax.OpAnyChar:
		t.class([]rune{0, unicode.MaxRune})
	case syntax.OpBeginText:
		t.out.WriteByte('^')
	case syntax.OpEndText:
		t.out.WriteString(t.End)
	case syntax.OpWordBoundary:
		t.failed = t.failed || !t.ASCIIWordBoundary
		t.out.WriteString(`\b`)
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			t.node(sub)
		}
	case syntax.OpAlternate:
		t.group(re.Sub...)
	case syntax.OpStar:
		t.repeat(re.Sub[0], "*")
	case syntax.OpPlus:
		t.repeat(re.Sub[0], "+")
	case syntax.OpQuest:
		t.repeat(re.Sub[0], "?")
	case syntax.OpRepeat:
		t.counted(re)
	default:
		t.failed = true
	}
}

func (t *translator) group(alternatives ...*syntax.Regexp) {
	t.out.WriteString("(?:")
	for i, re := range alternatives {
		if i > 0 {
			t.out.WriteByte('|')
		}
		t.node(re)
	}
	t.out.WriteByte(')')
}

func (t *translator) counted(re *syntax.Regexp) {
	t.failed = t.failed || (t.MaxRepeat > 0 && max(re.Min, re.Max) > t.MaxRepeat)
	switch re.Max {
	case re.Min:
		t.repeat(re.Sub[0], fmt.Sprintf("{%d}", re.Min))
	case -1:
		t.repeat(re.Sub[0], fmt.Sprintf("{%d,}", re.Min))
	default:
		t.repeat(re.Sub[0], fmt.Sprintf("{%d,%d}", re.Min, re.Max))
	}
}

func (t *translator) repeat(sub *syntax.Regexp, quantifier string) {
	t.failed = t.failed || hasAnchor(sub) // engines differ on repeating what matches no text
	if isOneCharacter(sub) || sub.Op == syntax.OpAlternate {
		t.node(sub)
	} else {
		t.group(sub)
	}
	t.out.WriteString(quantifier)
}

func isOneCharacter(re *syntax.Regexp) bool {
	return re.Op == syntax.OpCharClass || re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL ||
		(re.Op == syntax.OpLiteral && len(re.Rune) == 1)
}

func hasAnchor(re *syntax.Regexp) bool {
	return re.Op == syntax.OpBeginText || re.Op == syntax.OpEndText || re.Op == syntax.OpWordBoundary ||
		slices.ContainsFunc(re.Sub, hasAnchor)
}

func (t *translator) literal(r rune, foldCase bool) {
	if !foldCase || unicode.SimpleFold(r) == r {
		t.char(r)
		return
	}
	t.out.WriteByte('[')
	t.char(r)
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		t.char(other)
	}
	t.out.WriteByte(']')
}

// class writes a set given as sorted pairs of first and last code point.
func (t *translator) class(ranges []rune) {
	if len(ranges) == 0 {
		t.failed = true
		return
	}
	t.out.WriteByte('[')
	if last := len(ranges) - 1; last > 1 && ranges[0] == 0 && ranges[last] == unicode.MaxRune {
		t.out.WriteByte('^')
		gaps := slices.Clone(ranges[1:last])
		for i := 0; i < len(gaps); i += 2 {
			gaps[i], gaps[i+1] = gaps[i]+1, gaps[i+1]-1
		}
		ranges = gaps
	}
	for i := 0; i < len(ranges); i += 2 {
		t.char(ranges[i])
		if ranges[i+1] > ranges[i] {
			t.out.WriteByte('-')
			t.char(ranges[i+1])
		}
	}
	t.out.WriteByte(']')
}

func (t *translator) char(r rune) {
	switch {
	case utf16.IsSurrogate(r):
		t.failed = true
	case r < ' ' || r > '~':
		fmt.Fprintf(&t.out, t.CodePoint, r)
	case strings.ContainsRune(`\.+*?()|[]{}^$-&:#~`, r):
		t.out.WriteByte('\\')
		t.out.WriteRune(r)
	default:
		t.out.WriteRune(r)
	}
}
