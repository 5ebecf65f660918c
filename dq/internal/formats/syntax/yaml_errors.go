package syntax

import (
	"bytes"
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/phrase"
)

var (
	unquotedParam    = regexp.MustCompile(`[$#]\{[^{}]*\}`)
	unquotedVariable = regexp.MustCompile(`\s(#\{[^{}:]*\})`)
	unquotedSign     = regexp.MustCompile(`[:\[,-]\s*([>|@*%!&` + "`" + `])`)
	quotedText       = regexp.MustCompile(`([:\[{,-]\s*)("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
)

// syntaxMistake adds the position and the likely cause to an error of the YAML parser.
func (p *parser) syntaxMistake(text *source, err error) error {
	at := &field.Node{File: text.name, Line: 1, Column: 1}
	e, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case !ok:
		return at.Mistakef("%v", err)
	case strings.Contains(e.Message, "max depth"):
		at.Line = max(e.Mark.Line, 1)
		at.Column = max(e.Mark.Column, 1)
		return p.budget.tooDeep(at)
	case e.Mark.Line == 0:
		return text.at(min(e.Mark.Index, len(text.data))).Mistakef("%s; save the file as UTF-8 text", worded(e.Message))
	}
	at.Line = e.Mark.Line
	at.Column = e.Mark.Column
	inFlow := strings.Contains(e.ContextMsg, "flow")
	var hint phrase.Text
	number := 0
	for line := range strings.Lines(string(text.data)) {
		number++
		if number > e.Mark.Line {
			break
		} else if number < e.Mark.Line && (!inFlow || number < e.ContextMark.Line) {
			continue
		}
		line = quotedText.ReplaceAllString(line, "$1''")
		if m := unquotedVariable.FindStringSubmatch(line); m != nil { // the parser only notices on a later line
			at.Line = number
			at.Column = 1
			if number == e.ContextMark.Line {
				at.Column = e.ContextMark.Column
			}
			return takenForComment(at, m[1])
		} else if number == e.Mark.Line {
			hint = syntaxHint(e.Message, line, inFlow)
		}
	}
	if hint.IsZero() || strings.Contains(e.Message, "mapping values") {
		if distant := distantHint(text.data); !distant.IsZero() {
			hint = distant
		}
	}
	if hint.IsZero() && e.ContextMark.Line > 0 && e.ContextMark.Line != e.Mark.Line {
		return at.Mistakef("%s, %s from line %d", worded(e.Message), worded(e.ContextMsg), e.ContextMark.Line)
	}
	return at.Mistakef("%s", phrase.Sentences(worded(e.Message), hint))
}

var (
	oddSpace     = regexp.MustCompile(`(?m)^[ -]*\w+:[\x{A0}\x{3000}]`)
	slashComment = regexp.MustCompile(`(?m)^[ \t]*//`)
)

// distantHint looks for causes that the parser only detects on a later line.
func distantHint(data []byte) phrase.Text {
	line := func(match []int) int { return bytes.Count(data[:match[0]], []byte("\n")) + 1 }
	if match := oddSpace.FindIndex(data); match != nil {
		return phrase.New("line %d has a no-break or full-width space after its colon, so type an ordinary one",
			line(match))
	}
	if match := slashComment.FindIndex(data); match != nil {
		return phrase.New("line %d starts with //, which is not a comment in JSON or YAML", line(match))
	}
	return phrase.Text{}
}

func syntaxHint(message, line string, inFlow bool) phrase.Text {
	param := unquotedParam.FindString(line)
	sign := unquotedSign.FindStringSubmatch(line)
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && !inFlow:
		return phrase.Word("indent with spaces, not tabs")
	case strings.HasPrefix(line, "```"):
		return phrase.Word("remove the ``` lines of Markdown")
	case strings.Contains(message, "escape") || strings.Contains(message, "hexadecimal"):
		return phrase.Word(`a backslash is special in "double quotes", so put a pattern in 'single quotes'`)
	case inFlow && param != "":
		return phrase.New("inside { } or [ ], YAML cannot read the unquoted %s, so put the whole value in quotes",
			param)
	case sign != nil:
		return phrase.New("put a value that starts with %s in quotes", sign[1])
	case strings.Contains(line, "："):
		return phrase.Word("after a key, write a colon and a space in place of the full-width colon")
	case strings.Contains(message, "mapping values"):
		return phrase.Word("check the indentation, and put a value that holds a colon in quotes")
	case inFlow:
		return phrase.Word("check the brackets, and put a value that holds a comma or a bracket in quotes")
	}
	return phrase.Text{}
}

// commonErrors has our words for the common messages of the YAML parser, and for the places that it names.
var commonErrors = map[string]phrase.Format{
	"did not find expected key":           "a key should start here, so the indentation may be wrong",
	"did not find expected '-' indicator": "an item should start here, so the indentation may be wrong",

	"could not find expected ':'":                            "a colon is missing after the key",
	"did not find expected ',' or '}'":                       "a comma or a closing } is missing",
	"did not find expected ',' or ']'":                       "a comma or a closing ] is missing",
	"did not find expected node content":                     "a value is missing",
	"did not find expected <document start>":                 "there is text after the end of the document",
	"did not find expected comment or line break":            "YAML takes this for the start of a block of text",
	"found an indentation indicator equal to 0":              "YAML takes this for the start of a block of text",
	"did not find expected alphabetic or numeric character":  "YAML takes this for an alias or an anchor",
	"did not find expected hexadecimal number":               "the escape is not valid",
	"found unknown escape character":                         "the escape is not valid",
	"found unexpected end of stream":                         "the file ends before a quote is closed",
	"found character that cannot start any token":            "this character cannot start a key or a value",
	"mapping values are not allowed in this context":         "a key and its colon cannot stand here",
	"block sequence entries are not allowed in this context": "an item of a list cannot start here",
	"control characters are not allowed":                     "the file has a control character",

	"found a tab character that violates indentation":              "the indentation has a tab",
	"found a tab character where an indentation space is expected": "the indentation has a tab",
	"found mixed spaces and tabs in indentation":                   "the indentation has a tab",
	"found tabs where space indentation is required":               "the indentation has a tab",

	"while parsing a block mapping":    "in the mapping",
	"while parsing a flow mapping":     "in the mapping",
	"while parsing a block collection": "in the list",
	"while parsing a flow sequence":    "in the list",
	"while scanning a simple key":      "in the key",
	"while scanning a plain scalar":    "in the value",
	"while scanning a quoted scalar":   "in the value",
	"while scanning a block scalar":    "in the value",
}

var unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced$`)

// worded returns a message of the YAML parser in our words, or else as it came.
func worded(message string) phrase.Text {
	if format, ok := commonErrors[message]; ok {
		return phrase.Word(format)
	}
	if m := unknownAnchor.FindStringSubmatch(message); m != nil {
		return phrase.New("YAML takes *%s for an alias, but there is no such anchor", m[1])
	}
	return phrase.Plain(message)
}
