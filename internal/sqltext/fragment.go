package sqltext

import (
	"slices"
	"strings"

	"github.com/assay/assay/internal/phrase"
)

// Binding is the value that replaces a reference.
type Binding struct {
	Text  string // used inside quotes, and as part of a name
	SQL   string // used anywhere else
	List  bool   // SQL is several literals, separated by commas
	Code  bool   // SQL is a name or a condition, and is never joined with adjacent tokens
	Alias string // is added after Code that is a subquery, unless the user wrote an alias
}

// Filler fills in the references of fragments for one engine.
type Filler struct {
	Syntax  Syntax
	Lookup  func(name string) (Binding, error)
	Literal func(text string) (string, error)
	Concat  func(parts []string) (string, error)
}

// Condition fills in a filter, and removes its leading AND or WHERE. The result is empty if sql is blank.
func (f Filler) Condition(sql string) (string, error) {
	tokens, err := f.parse(sql)
	if err != nil {
		return "", err
	}
	if startsWith(tokens, "and", "where") {
		tokens = trim(tokens[1:])
	}
	if len(tokens) == 0 && strings.TrimSpace(sql) != "" {
		return "", phrase.Errorf("it contains no condition")
	}
	return f.fill(tokens)
}

// Query fills in a query. It returns an error for any other kind of statement.
func (f Filler) Query(sql string) (string, error) {
	const complaint phrase.Format = "it must be a query, starting with SELECT or WITH"
	return f.statement(sql, complaint, "select", "with", "values", "table", "from", "(")
}

// Setting fills in a SET statement. It returns an error for any other kind of statement.
func (f Filler) Setting(sql string) (string, error) {
	return f.statement(sql, "it must be a SET statement", "set")
}

func (f Filler) statement(sql string, complaint phrase.Format, keywords ...string) (string, error) {
	tokens, err := f.parse(sql)
	if err != nil {
		return "", err
	}
	if !startsWith(tokens, keywords...) {
		return "", phrase.Word(complaint).Err()
	}
	return f.fill(tokens)
}

func startsWith(tokens []token, words ...string) bool {
	return len(tokens) > 0 && tokens[0].kind != reference && slices.Contains(words, strings.ToLower(tokens[0].String()))
}

func trim(tokens []token) []token {
	for len(tokens) > 0 && tokens[0].kind == space {
		tokens = tokens[1:]
	}
	for n := len(tokens); n > 0 && (tokens[n-1].kind == space || tokens[n-1].String() == ";"); n-- {
		tokens = tokens[:n-1]
	}
	return tokens
}

// parse scans sql, and checks that it cannot escape from the parentheses that are put around it.
func (f Filler) parse(sql string) ([]token, error) {
	tokens, err := scan(sql, f.Syntax)
	if f.Syntax.BackslashByMode {
		other := f.Syntax
		other.BackslashEscapes = !other.BackslashEscapes
		otherTokens, otherErr := scan(sql, other)
		same := func(a, b token) bool { return a.String() == b.String() }
		switch {
		case otherErr != nil:
		case err != nil:
			tokens, err = otherTokens, nil
		case !slices.EqualFunc(tokens, otherTokens, same) && HasReference(sql):
			return nil, phrase.Errorf(`where its strings end depends on the server's mode; write '' instead of \'`)
		}
	}
	if err != nil {
		return nil, err
	}
	tokens = trim(tokens)
	depth := 0
	for _, t := range tokens {
		if t.kind != symbol {
			continue
		}
		switch t.text {
		case ";":
			return nil, phrase.Errorf("it contains more than one statement")
		case "(":
			depth++
		case ")":
			depth--
			if depth < 0 {
				return nil, phrase.Errorf("it closes a parenthesis that it did not open")
			}
		}
	}
	if depth > 0 {
		return nil, phrase.Errorf("a parenthesis is never closed")
	}
	return tokens, nil
}

func (f Filler) fill(tokens []token) (string, error) {
	var out strings.Builder
	for i, t := range tokens {
		text := t.text
		var err error
		switch t.kind {
		case reference:
			text, err = f.fillBare(tokens, i)
		case quoted:
			text, err = f.fillQuoted(t)
		}
		if err != nil {
			return "", err
		}
		if t.open == `"` && f.Syntax.UnknownNamesAreStrings {
			text = inBackticks(text)
		}
		if runTogether(out.String(), text) {
			out.WriteByte(' ')
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

// runTogether reports whether two pieces of SQL need a space between them. Two names in backticks would be read as
// one. Two minus signs could start a comment, even in MySQL, because a comment that follows them becomes a space.
func runTogether(before, after string) bool {
	meetAt := func(sign string) bool { return strings.HasSuffix(before, sign) && strings.HasPrefix(after, sign) }
	return meetAt("`") || meetAt("-")
}

var requoter = strings.NewReplacer(`""`, `"`, "`", "``")

// inBackticks converts a name in double quotes to a name in backticks.
func inBackticks(name string) string { return "`" + requoter.Replace(name[1:len(name)-1]) + "`" }

// fillBare fills in a reference outside quotes.
func (f Filler) fillBare(tokens []token, i int) (string, error) {
	name := tokens[i].text
	b, err := f.Lookup(name)
	if err != nil || b.Code {
		if b.Alias != "" && !startsWithAlias(trim(tokens[i+1:])) {
			b.SQL += " " + b.Alias
		}
		return b.SQL, err
	}
	var left, right token
	if i > 0 {
		left = tokens[i-1]
	}
	if i+1 < len(tokens) {
		right = tokens[i+1]
	}
	joins := func(t token) bool { return t.kind == word || t.kind == reference || t.String() == "." }
	switch {
	case b.List:
		before := trim(tokens[:i])
		if startsWith(before[max(len(before)-1, 0):], "in") {
			return "(" + b.SQL + ")", nil
		}
	case joins(left) || joins(right):
		if b.Text == "" || strings.TrimFunc(b.Text, isWordRune) != "" {
			return "", phrase.Errorf("${%s} is part of a name, so it may contain only letters, digits and _", name)
		}
		return b.Text, nil
	}
	if left.kind == quoted || right.kind == quoted || left.String() == "$" || left.String() == "&" {
		return " " + b.SQL + " ", nil
	}
	return b.SQL, nil
}

func startsWithAlias(tokens []token) bool {
	return len(tokens) > 0 && (tokens[0].kind == word || tokens[0].kind == quoted) && !startsWith(tokens,
		"where", "group", "having", "order", "limit", "offset", "fetch", "window", "qualify",
		"union", "intersect", "except",
		"join", "inner", "left", "right", "full", "cross", "natural", "on", "using")
}

// fillQuoted fills in the references inside a string or a quoted name. A value without special characters is
// inserted directly, so that DATE '${DATE}' works. Any other becomes a separate literal, concatenated with the rest.
func (f Filler) fillQuoted(t token) (string, error) {
	var parts []string
	pending := ""
	flush := func() {
		if pending != "" {
			parts = append(parts, t.open+pending+t.close)
		}
		pending = ""
	}
	for _, p := range split(t.text) {
		if !p.reference && !p.escaped {
			pending += p.text
			continue
		}
		value, err := f.quotedValue(p)
		if err != nil {
			return "", err
		}
		backslashes := len(pending) - len(strings.TrimRight(pending, `\`))
		switch {
		case t.escapes && backslashes%2 == 1:
			return "", phrase.Errorf("there is a backslash right before ${%s}; double it", p.text)
		case !strings.ContainsAny(value, "\\$\x00\r\n;"+t.close[:1]):
			pending += value
		case t.close == "'" || t.close[0] == '$' || (t.close == `"` && f.Syntax.DoubleQuotedStrings):
			flush()
			literal, err := f.Literal(value)
			if err != nil {
				return "", err
			}
			parts = append(parts, literal)
		default:
			return "", phrase.Errorf(
				"${%s} is part of a quoted name, so it may not contain quotes, $, ; or a backslash", p.text)
		}
	}
	if len(parts) == 0 {
		return t.open + pending + t.close, nil
	}
	flush()
	if len(parts) == 1 {
		return " " + parts[0] + " ", nil
	}
	joined, err := f.Concat(parts)
	return " " + joined + " ", err
}

func (f Filler) quotedValue(p piece) (string, error) {
	if p.escaped {
		return p.text, nil
	}
	b, err := f.Lookup(p.text)
	if err == nil && b.List {
		err = phrase.Errorf("${%s} is a list, so it cannot be used inside quotes", p.text)
	}
	return b.Text, err
}
