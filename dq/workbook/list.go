package workbook

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/phrase"
)

// The words that represent NULL and empty text in a list.
const (
	nullWord  = "hive_none"
	emptyWord = "hive_empty"
)

const (
	commas  = ",，、"
	colons  = ":：="
	openers = `"'“‘`
	closers = `"'”’`
)

// cellLimits are the levels of nesting and the number of items that one cell may have.
type cellLimits struct{ levels, items int }

// checkItems keeps a huge cell from filling the memory before its rule is validated.
func (l cellLimits) checkItems(count int) error {
	if count > l.items {
		return phrase.Errorf("the cell exceeds the limit of %d items; put them in a table and use references", l.items)
	}
	return nil
}

// listParser reads a cell that holds a list, as in new, "a, b", hive_none, or pairs, as in
// floor: 0, shops: [1, 2].
type listParser struct {
	rest string
	cellLimits
	depth, count int  // the levels that are open, and the members so far
	inType       bool // it reads types, so the comma in decimal(12,2) separates nothing
}

var (
	bracketed = regexp.MustCompile(`^\[([^\[\]]*[,，、"'“‘][^\[\]]*)\]$|^[(（]([^()（）]*[,，、"'“‘][^()（）]*)[)）]$`)
	// thousands finds 1,000 anywhere, and 1,500 in a list that has a space after its other commas.
	thousands = regexp.MustCompile(`(^|[,，\s])[-+]?[1-9]\d{0,2}(,\d{3})*,0\d\d\b|` +
		`[,，]\s+[-+]?[1-9]\d{0,2}(,\d{3})+\b|` +
		`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?[,，]\s`)
	digitsAroundComma = regexp.MustCompile(`,\d{3}`)
	quotedRun         = regexp.MustCompile(exactPrefix + `"(\\.|[^"\\])*"|"[^"]*"|'[^']*'|“[^”]*”`)
)

func parseList(text string, limits cellLimits) (*field.Node, error) {
	if m := bracketed.FindStringSubmatch(text); m != nil {
		text = m[1] + m[2]
	}
	if digitsAroundComma.MatchString(text) {
		if found := thousands.FindString(quotedRun.ReplaceAllString(text, `""`)); found != "" {
			return nil, phrase.Errorf("%.40q could be one number or several; "+
				"put a space after each comma between values, and no comma inside a number",
				strings.Trim(found, commas+" \n"))
		}
	}
	return (&listParser{rest: text, cellLimits: limits}).collection(field.List, "")
}

func parsePairs(text string, limits cellLimits) (*field.Node, error) {
	return (&listParser{rest: text, cellLimits: limits}).pairs()
}

func parseTypes(text string, limits cellLimits) (*field.Node, error) {
	return (&listParser{rest: text, cellLimits: limits, inType: true}).pairs()
}

func (p *listParser) pairs() (*field.Node, error) {
	if !p.take("{") {
		return p.collection(field.Map, "")
	}
	n, err := p.collection(field.Map, "}")
	if err == nil && trim(p.rest) != "" {
		err = phrase.Errorf("%.40q comes after the closing }; remove it", p.rest)
	}
	return n, err
}

// take consumes the next character if it is one of chars, and reports whether it did.
func (p *listParser) take(chars string) bool {
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 || !strings.ContainsRune(chars, r) {
		return false
	}
	p.rest = p.rest[size:]
	return true
}

// skipSpace consumes white space, and reports whether it included a line break.
func (p *listParser) skipSpace() bool {
	before := p.rest
	p.rest = strings.TrimLeftFunc(p.rest, isSpace)
	return strings.Contains(before[:len(before)-len(p.rest)], "\n")
}

// collection reads items or pairs up to the bracket closer, or to the end of the cell if closer is empty.
func (p *listParser) collection(form field.Form, closer string) (*field.Node, error) {
	p.depth++
	if p.depth > p.levels {
		return nil, phrase.Errorf("the cell exceeds the limit on levels of nesting")
	}
	defer func() { p.depth-- }()
	n := &field.Node{Form: form}
	names := map[string]bool{}
	var byComma, byLine bool // which separators the list has used
	separated := true
	p.skipSpace()
	for !p.take(closer) && (p.rest != "" || closer != "") {
		switch {
		case p.rest == "":
			return nil, phrase.Errorf("a closing %s is missing; "+
				"if the bracket is part of a value, put the value in double quotes", closer)
		case !separated:
			return nil, phrase.Errorf("a comma is missing before %.40q; inside quotes, write a quote twice", p.rest)
		case byComma && byLine && form == field.List:
			return nil, errMixedSeparators
		}
		if err := p.member(n, names, closer); err != nil {
			return nil, err
		}
		newLine := p.skipSpace()
		comma := p.take(commas)
		separated = newLine || comma
		byComma = byComma || comma
		byLine = byLine || (newLine && !comma && trim(p.rest) != closer)
		p.skipSpace()
	}
	return n, nil
}

var errMixedSeparators = phrase.Errorf("both commas and line breaks separate the values, " +
	"so a comma could be part of one; use only one of the two")

func (p *listParser) member(n *field.Node, names map[string]bool, closer string) error {
	p.count++
	if err := p.checkItems(p.count); err != nil {
		return err
	}
	if n.Form == field.List {
		item, err := p.value(closer)
		n.Items = append(n.Items, item)
		return err
	}
	key, err := p.word(colons + closer)
	p.skipSpace()
	if err != nil {
		return err
	}
	if !p.take(colons) {
		return phrase.Errorf("%.40q has no value; "+
			"write name: value, and put text with a comma in double quotes", key.Text)
	}
	if names[key.Text] {
		return phrase.Errorf("%.40q is given twice; keep one", key.Text)
	}
	p.rest = strings.TrimLeftFunc(p.rest, func(r rune) bool { return r != '\n' && isSpace(r) })
	value, err := p.value(closer)
	names[key.Text] = true
	n.Entries = append(n.Entries, field.Entry{Key: key, Value: value})
	return err
}

func (p *listParser) value(closer string) (*field.Node, error) {
	switch {
	case p.take("["):
		return p.collection(field.List, "]")
	case p.take("{"):
		return p.collection(field.Map, "}")
	}
	n, err := p.word(closer)
	if err != nil || n.Form == field.Quoted {
		return n, err
	}
	switch last, _ := utf8.DecodeLastRuneInString(n.Text); {
	case strings.EqualFold(n.Text, nullWord):
		return &field.Node{Form: field.Null}, nil
	case strings.EqualFold(n.Text, emptyWord):
		return &field.Node{Form: field.Quoted}, nil
	case strings.EqualFold(n.Text, "null"):
		return nil, phrase.Errorf(`%s could be NULL or text; `+
			`write %s for NULL, or "%s" in double quotes`, n.Text, nullWord, n.Text)
	case strings.ContainsAny(n.Text, ";；|\t"):
		return nil, phrase.Errorf("%.40q could be one value or several; "+
			"separate values with commas, or put the one value in double quotes", n.Text)
	case strings.ContainsRune(closers, last) && strings.Count(n.Text, string(last)) == 1:
		return nil, phrase.Errorf("%.40q ends with a quote that was never opened "+
			"(a spreadsheet removes a ' at the start of a cell); use double quotes", n.Text)
	}
	return n, nil
}

var (
	leadingParam     = regexp.MustCompile(`^[$#]\{[^{}]{0,250}\}`)
	leadingPrecision = regexp.MustCompile(`^\( ?\d{1,4} ?, ?\d{1,4} ?\)`)
)

// word reads quoted text, or plain text up to a separator or one of stops.
func (p *listParser) word(stops string) (*field.Node, error) {
	if value, rest, ok := cutExact(p.rest); ok {
		p.rest = rest
		return &field.Node{Form: field.Quoted, Text: value}, nil
	}
	for i, opener := range []rune(openers) {
		if p.take(string(opener)) {
			return p.quoted(string([]rune(closers)[i]))
		}
	}
	start := p.rest
	stops += commas + "\n"
	for p.rest != "" {
		r, size := utf8.DecodeRuneInString(p.rest)
		if strings.ContainsRune(stops, r) {
			break
		}
		if r == '$' || r == '#' {
			size = max(size, len(leadingParam.FindString(p.rest)))
		}
		if r == '(' && p.inType {
			size = max(size, len(leadingPrecision.FindString(p.rest)))
		}
		p.rest = p.rest[size:]
	}
	if text := trim(start[:len(start)-len(p.rest)]); text != "" {
		return field.Word(text), nil
	}
	return nil, phrase.Errorf("a value is missing; write %s for empty text and %s for NULL", emptyWord, nullWord)
}

func (p *listParser) quoted(closer string) (*field.Node, error) {
	var text strings.Builder
	for {
		before, after, closed := strings.Cut(p.rest, closer)
		if !closed {
			return nil, phrase.Errorf("the quote before %.40q is never closed", p.rest)
		}
		text.WriteString(before)
		p.rest = after
		if !p.take(closer) {
			return &field.Node{Form: field.Quoted, Text: text.String()}, nil
		}
		text.WriteString(closer)
	}
}

// needsQuotes matches text that a listParser could misread unless it is quoted.
var needsQuotes = regexp.MustCompile(`(?i)[` + commas + colons + openers + closers + `;；|\n\[\]{}()（）]|` +
	`^(null|` + nullWord + `|` + emptyWord + `)$`)

// writeMembers returns the items or pairs of n, without brackets.
func writeMembers(n *field.Node) string {
	var members []string
	for _, item := range n.Items {
		members = append(members, writeMember(item))
	}
	for _, e := range n.Entries {
		members = append(members, writeWord(e.Key)+": "+writeMember(e.Value))
	}
	return strings.Join(members, ", ")
}

func writeMember(n *field.Node) string {
	switch {
	case n.Form == field.Null:
		return nullWord
	case n.Form == field.List:
		return "[" + writeMembers(n) + "]"
	case n.Form == field.Map:
		return "{" + writeMembers(n) + "}"
	case n.Text == "":
		return emptyWord
	}
	return writeWord(n)
}

func writeWord(n *field.Node) string {
	switch {
	case n.Type != "":
		return n.Text
	case !isPreserved(n.Text) || annotation.MatchString(n.Text):
		return exactly(n.Text)
	case n.Form == field.Quoted || n.Text == "" || n.Text != trim(n.Text) || needsQuotes.MatchString(n.Text):
		return `"` + strings.ReplaceAll(n.Text, `"`, `""`) + `"`
	}
	return n.Text
}
