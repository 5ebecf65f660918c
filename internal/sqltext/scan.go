// Package sqltext scans the SQL that users write. It understands just enough to prevent a fragment from
// changing the statement around it, and to fill in parameters as data. A reference is a placeholder for
// a parameter, such as ${name}.
package sqltext

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/internal/phrase"
)

// Syntax describes an engine's quotes and comments. It mirrors dialect.Syntax, which documents the fields.
type Syntax struct {
	BackslashEscapes    bool
	BackslashByMode     bool
	DoubleQuotedStrings bool
	DollarQuotes        bool
	EscapeStrings       bool
	RawStrings          bool
	BracketNames        bool
	BackslashInNames    bool
	HashComments        bool
	SlashComments       bool
	NestedComments      bool
	SpaceAfterDashes    bool

	UnknownNamesAreStrings bool
}

type tokenKind int

const (
	space     tokenKind = iota // white space, or a comment
	word                       // a keyword, bare name or number
	symbol                     // any other character, or a hint
	quoted                     // a string or a quoted name
	reference                  // ${name}, #{name} or @[name]
)

type token struct {
	kind        tokenKind
	text        string // for a quoted token, the text between open and close
	open, close string
	escapes     bool // a backslash in text may be an escape
}

func (t token) String() string { return t.open + t.text + t.close }

var (
	dollarTag = regexp.MustCompile(`^\$([\p{L}_][\p{L}\p{N}_]*)?\$`)
	macro     = regexp.MustCompile(`^@\[(?i:tableName|column)\]`)
)

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// scan splits sql into tokens. Comments become spaces, so that the engine cannot disagree about
// where one ends.
func scan(sql string, syntax Syntax) ([]token, error) {
	if strings.ContainsRune(sql, 0) || !utf8.ValidString(sql) {
		return nil, phrase.Errorf("it contains a NUL or bytes that are not UTF-8")
	}
	tokens := make([]token, 0, min(len(sql)/2+1, 64))
	for sql != "" {
		t, size, err := next(sql, syntax)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, t)
		sql = sql[size:]
	}
	return tokens, nil
}

// CutAfterSelect splits a query after its first SELECT outside parentheses, where a hint belongs.
func CutAfterSelect(sql string, syntax Syntax) (before, after string, found bool) {
	for at, depth := 0, 0; at < len(sql); {
		t, size, err := next(sql[at:], syntax)
		at += size
		switch {
		case err != nil:
			return sql, "", false
		case t.String() == "(":
			depth++
		case t.String() == ")":
			depth--
		case depth == 0 && t.kind == word && strings.EqualFold(t.text, "select"):
			return sql[:at], sql[at:], true
		}
	}
	return sql, "", false
}

func next(sql string, syntax Syntax) (token, int, error) {
	first, size := utf8.DecodeRuneInString(sql)
	if name, size := leadingReference(sql); size > 0 {
		return token{kind: reference, text: name}, size, nil
	}
	switch {
	case first == '@' && macro.MatchString(sql):
		if strings.EqualFold(sql[2:3], "t") {
			return token{kind: reference, text: "table_name"}, len("@[tableName]"), nil
		}
		return token{kind: reference, text: "target_column"}, len("@[column]"), nil
	case unicode.IsSpace(first):
		return token{kind: space, text: " "}, len(sql) - len(strings.TrimLeftFunc(sql, unicode.IsSpace)), nil
	case startsLineComment(sql, syntax):
		end := strings.IndexAny(sql, "\r\n")
		if end < 0 {
			end = len(sql)
		}
		return token{kind: space, text: " "}, end, nil
	case strings.HasPrefix(sql, "/*"):
		return blockComment(sql, syntax)
	case first == '\'' || first == '"' || first == '`' || (first == '[' && syntax.BracketNames):
		return quotedToken(sql, 0, syntax)
	case first == '$' && syntax.DollarQuotes && dollarTag.MatchString(sql):
		tag := dollarTag.FindString(sql)
		body, _, closed := strings.Cut(sql[len(tag):], tag)
		if !closed {
			return token{}, 0, phrase.Errorf("the %s quote is never closed", tag)
		}
		return token{kind: quoted, text: body, open: tag, close: tag}, len(body) + 2*len(tag), nil
	case isWordRune(first):
		return wordToken(sql, syntax)
	}
	return token{kind: symbol, text: sql[:size]}, size, nil
}

func startsLineComment(sql string, syntax Syntax) bool {
	if rest, ok := strings.CutPrefix(sql, "--"); ok {
		return !syntax.SpaceAfterDashes || rest == "" || rest[0] <= ' '
	}
	return (sql[0] == '#' && syntax.HashComments) || (strings.HasPrefix(sql, "//") && syntax.SlashComments)
}

func blockComment(sql string, syntax Syntax) (token, int, error) {
	depth := 1
	for i := 2; i+1 < len(sql); i++ {
		switch pair := sql[i : i+2]; {
		case pair == "/*" && syntax.NestedComments:
			depth++
			i++
		case pair == "*/":
			depth--
			i++
			if depth > 0 {
				continue
			}
			if sql[2] == '+' || sql[2] == '!' { // a hint, which the engine reads
				return token{kind: symbol, text: sql[:i+1]}, i + 1, nil
			}
			return token{kind: space, text: " "}, i + 1, nil
		}
	}
	return token{}, 0, phrase.Errorf("a /* comment is never closed")
}

func wordToken(sql string, syntax Syntax) (token, int, error) {
	end := len(sql)
	for i, r := range sql {
		if _, size := leadingReference(sql[i:]); size > 0 || (!isWordRune(r) && r != '$') {
			end = i
			break
		}
	}
	isPrefix := end == 1 || sql[0] == '_' // as in E'…' and _utf8mb4'…'
	if isPrefix && strings.HasPrefix(sql[end:], "'") {
		return quotedToken(sql, end, syntax)
	}
	return token{kind: word, text: sql[:end]}, end, nil
}

// quotedToken reads the string or name whose opening quote is at sql[at].
func quotedToken(sql string, at int, syntax Syntax) (token, int, error) {
	quote := sql[at]
	prefix := strings.ToLower(sql[:at])
	if quote == '[' {
		quote = ']'
	}
	isString := quote == '\'' || (quote == '"' && syntax.DoubleQuotedStrings)
	escapes := (isString && syntax.BackslashEscapes && (prefix != "r" || !syntax.RawStrings)) ||
		(prefix == "e" && syntax.EscapeStrings) || (!isString && syntax.BackslashInNames)
	for i := at + 1; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' && escapes:
			i++
		case sql[i] == quote && quote != ']' && i+1 < len(sql) && sql[i+1] == quote:
			i++
		case sql[i] == quote:
			t := token{kind: quoted, text: sql[at+1 : i], open: sql[:at+1], close: string(quote), escapes: escapes}
			return t, i + 1, nil
		}
	}
	return token{}, 0, phrase.Errorf("a %c quote is never closed", sql[at])
}
