package expect

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/assay/assay/internal/phrase"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	nameToken // in double quotes
	boundToken
	symbolToken
)

type token struct {
	kind tokenKind
	text string
}

func (t token) shown() phrase.Text {
	if t.kind == endToken {
		return phrase.Word("the end")
	}
	return phrase.Plain(strconv.Quote(t.text))
}

var tokenText = regexp.MustCompile(`^(?:` +
	`(\d{4}-\d\d-\d\d(?:[ Tt]\d\d:[\d:.]+(?:[Zz]|[+-][\d:]+)?)?|-?\d+:\d[\d:.]*` +
	`|[$#]\{[^}]*\}|[+-]?\.?\d(?:[eE][+-]|[\w.])*(?:\s*%)?)` +
	`|([\p{L}_\p{Han}][\p{L}\p{N}_.\p{Han}]*)` +
	`|(<=|>=|!=|<>|==|[=<>(),]))`)

// lex splits text into tokens. Outside quoted names, full-width characters are read as their ASCII equivalents.
func lex(text string) ([]token, error) {
	signs := strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "−", "-", "≦", "<=", "≧", ">=")
	var tokens []token
	parts := strings.Split(text, `"`)
	if len(parts)%2 == 0 {
		return nil, phrase.Errorf("a quote is never closed")
	}
	for i, part := range parts {
		switch {
		case i%2 == 0:
			more, err := lexBare(signs.Replace(width.Fold.String(part)))
			if err != nil {
				return nil, err
			}
			tokens = append(tokens, more...)
		case i > 1 && parts[i-1] == "": // a doubled quote
			tokens[len(tokens)-1].text += `"` + part
		default:
			tokens = append(tokens, token{nameToken, part})
		}
	}
	return append(tokens, token{}), nil
}

func lexBare(text string) ([]token, error) {
	var tokens []token
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if text == "" {
			return tokens, nil
		}
		m := tokenText.FindStringSubmatch(text)
		switch {
		case m == nil:
			return nil, phrase.Errorf("unexpected %q", []rune(text)[0])
		case m[1] != "":
			tokens = append(tokens, token{boundToken, m[1]})
		case m[2] != "":
			tokens = append(tokens, token{wordToken, strings.ToLower(m[2])})
		default:
			tokens = append(tokens, token{symbolToken, m[3]})
		}
		text = text[len(m[0]):]
	}
}
