package condition

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/assay/assay/internal/phrase"
)

type tokenKind int

const (
	endOfText tokenKind = iota
	word
	quotedName
	text
	number
	symbol
)

type token struct {
	kind tokenKind
	text string // without its quotes
}

// is reports whether the token is a keyword or a symbol.
func (t token) is(spelling string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, spelling)
}

func (t token) describe() phrase.Text {
	switch t.kind {
	case endOfText:
		return phrase.Word("the end of the condition")
	case text: // It may be a secret that a parameter filled in.
		return phrase.Word("a string")
	}
	return phrase.Plain(fmt.Sprintf("%.40q", t.text))
}

var (
	wordText   = regexp.MustCompile(`^[\pL_][\pL\pM\pN_$]*`)
	numberText = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)
	symbolText = regexp.MustCompile(`(?s)^(<=>|->>?|<=|>=|<>|!=|==|\|\||::|.)`)
)

// scan splits a condition, which has no comments, into tokens.
func scan(sql string) (tokens []token, err error) {
	for {
		sql = strings.TrimLeftFunc(sql, unicode.IsSpace)
		if sql == "" {
			return append(tokens, token{kind: endOfText}), nil
		}
		var t token
		t, sql, err = cutToken(sql)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, t)
	}
}

func cutToken(sql string) (t token, rest string, err error) {
	switch sql[0] {
	case '\'':
		return cutQuoted(text, sql)
	case '"', '`':
		return cutQuoted(quotedName, sql)
	}
	if found := wordText.FindString(sql); found != "" {
		return token{word, found}, sql[len(found):], nil
	}
	if found := numberText.FindString(sql); found != "" {
		rest = sql[len(found):]
		if letters := wordText.FindString(rest); letters != "" {
			return t, "", unsupported("the number %.40q", found+letters)
		}
		return token{number, found}, rest, nil
	}
	found := symbolText.FindString(sql)
	return token{symbol, found}, sql[len(found):], nil
}

// cutQuoted reads up to the closing quote. A doubled quote stands for one.
func cutQuoted(kind tokenKind, sql string) (t token, rest string, err error) {
	quote := sql[:1]
	var content strings.Builder
	rest = sql[1:]
	for {
		part, after, closed := strings.Cut(rest, quote)
		if !closed {
			return t, "", phrase.Errorf("a %s is never closed", quote)
		}
		content.WriteString(part)
		rest, closed = strings.CutPrefix(after, quote)
		if !closed {
			return token{kind, content.String()}, rest, nil
		}
		content.WriteString(quote)
	}
}
