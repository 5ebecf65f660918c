package sqltext

import "strings"

// ReadsTable reports whether SQL has a table of the given name in a FROM clause, in any schema and letter case.
func ReadsTable(sql string, syntax Syntax, name string) bool {
	tokens, _ := scan(sql, syntax) // SQL that cannot be scanned is rejected elsewhere.
	inFrom := []bool{false}        // at each depth of parentheses
	isTableNext := false
	for i, t := range tokens {
		here := &inFrom[len(inFrom)-1]
		switch one := tokens[i : i+1]; {
		case t.kind == space:
		case t.String() == "(":
			inFrom = append(inFrom, isTableNext)
		case t.String() == ")" && len(inFrom) > 1:
			inFrom = inFrom[:len(inFrom)-1]
			isTableNext = false
		case startsWith(one, "from", "join", "straight_join", "table"):
			*here = true
			isTableNext = true
		case startsWith(one, "select", "where", "group", "having", "order", "window", "qualify", "values"):
			*here = false
			isTableNext = false
		case startsWith(one, "in"): // SQLite also takes a table in place of a list.
			isTableNext = !startsWithText(tokens[i+1:], "(")
		case t.String() == ",":
			isTableNext = *here
		case !isTableNext || t.String() == "." || startsWith(one, "only", "lateral"):
		case startsWithText(tokens[i+1:], "."):
		case t.kind != reference && strings.EqualFold(t.text, name):
			return true
		default:
			isTableNext = false
		}
	}
	return false
}

func startsWithText(tokens []token, text string) bool {
	tokens = trim(tokens)
	return len(tokens) > 0 && tokens[0].String() == text
}

// Names lists the words and quoted names in SQL that could be columns. It leaves out strings, comments and functions.
func Names(sql string, syntax Syntax) (names []string) {
	tokens, _ := scan(sql, syntax) // SQL that cannot be scanned is rejected elsewhere.
	for i, t := range tokens {
		isQuotedName := t.kind == quoted &&
			(t.open == "`" || t.open == "[" || (t.open == `"` && !syntax.DoubleQuotedStrings))
		if isQuotedName || (t.kind == word && !startsWithText(tokens[i+1:], "(")) {
			names = append(names, t.text)
		}
	}
	return names
}
