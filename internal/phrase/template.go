package phrase

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// slot is the place of an argument in a template.
type slot struct {
	start, end int
	arg        int
	name       string // for Fill
}

func withoutContext(format Format) string {
	context, english, found := strings.Cut(format, "|")
	if !found || context == "" || strings.Trim(context, "abcdefghijklmnopqrstuvwxyz_") != "" {
		return format
	}
	return english
}

// verbs finds the verbs of package fmt. A translation can reorder them, as in %[2]s.
func verbs(template string) (slots []slot) {
	next := 0
	for i := 0; i < len(template)-1; i++ {
		if template[i] != '%' {
			continue
		}
		flags := template[i+1:]
		flags = flags[:len(flags)-len(strings.TrimLeft(flags, "+-#.0123456789[]"))]
		last := i + 1 + len(flags)
		if last < len(template) && template[last] < utf8.RuneSelf && unicode.IsLetter(rune(template[last])) {
			if _, index, ok := strings.Cut(flags, "["); ok {
				index, _, _ = strings.Cut(index, "]")
				n, _ := strconv.Atoi(index)
				next = max(n-1, 0)
			}
			slots = append(slots, slot{start: i, end: last + 1, arg: next})
			next++
		}
		i = last
	}
	return slots
}

var inBraces = regexp.MustCompile(`\{[a-z_]+\}`)

func names(template string) (slots []slot) {
	for i, at := range inBraces.FindAllStringIndex(template, -1) {
		slots = append(slots, slot{start: at[0], end: at[1], arg: i, name: template[at[0]+1 : at[1]-1]})
	}
	return slots
}

// slotsOf finds the places of some arguments in an English format or its translation.
func slotsOf(template, english string, args int) []slot {
	if args == 0 {
		return nil
	}
	if slots := verbs(template); len(slots) > 0 {
		return slots
	}
	slots := names(template)
	original := names(english)
	for i, s := range slots {
		slots[i].arg = slices.IndexFunc(original, func(o slot) bool { return o.name == s.name })
	}
	return slots
}

// expand fills in a template. If join is set, it adds each piece to those before it.
func expand(
	template string, slots []slot, args []Text, show func(Text) string, join func(out []byte, piece string) []byte,
) string {
	if len(slots) == 0 {
		return strings.ReplaceAll(template, "%%", "%")
	}
	if join == nil {
		join = func(out []byte, piece string) []byte { return append(out, piece...) }
	}
	out := make([]byte, 0, 2*len(template))
	from := 0
	for _, s := range slots {
		if s.arg >= 0 && s.arg < len(args) {
			out = join(out, strings.ReplaceAll(template[from:s.start], "%%", "%"))
			out = join(out, show(args[s.arg]))
			from = s.end
		}
	}
	return string(join(out, strings.ReplaceAll(template[from:], "%%", "%")))
}

// appendUnspaced drops the space between an argument and the words next to it, if both are Chinese. So a translation
// can always have the spaces that a Latin name or a number needs.
func appendUnspaced(out []byte, piece string) []byte {
	before, hasSpaceBefore := strings.CutSuffix(string(out[max(len(out)-utf8.UTFMax-1, 0):]), " ")
	after, hasSpaceAfter := strings.CutPrefix(piece, " ")
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	isPunctuation := func(r rune) bool { return strings.ContainsRune("，。；：、（）？！", r) }
	bothHan := unicode.Is(unicode.Han, last) && unicode.Is(unicode.Han, first)
	if hasSpaceBefore == hasSpaceAfter || (!bothHan && !isPunctuation(last) && !isPunctuation(first)) {
		return append(out, piece...)
	}
	if hasSpaceBefore {
		out = out[:len(out)-1]
	}
	return append(out, after...)
}
