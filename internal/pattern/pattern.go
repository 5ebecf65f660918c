// Package pattern compiles users' regular expressions, matches them in Go, and translates them so
// that an engine gives the same result as Go.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/dlclark/regexp2/v2"

	"github.com/assay/assay/internal/phrase"
)

// DefaultTimeout is the time limit for one match of a pattern that needs backtracking.
const DefaultTimeout = time.Second

// maxStackBytes limits the memory for backtracking in one match. The matcher's default is too small for a long pattern.
const maxStackBytes = 32 << 20

// Pattern is a compiled regular expression. It is safe for concurrent use.
type Pattern struct {
	source string
	tree   *syntax.Regexp // nil if it uses lookaround or backreferences
	linear *regexp.Regexp
	fancy  *regexp2.Regexp
}

// Compile reads a pattern in Go's syntax, with \uXXXX, lookaround and backreferences.
// If whole is set it must match all of a value, and otherwise any part.
func Compile(source string, whole bool, timeout time.Duration) (*Pattern, error) {
	text := respell(source, false)
	_, err := syntax.Parse(text, syntax.Perl)
	if err != nil && !needsBacktracking(err) {
		return nil, notParsed(err)
	}
	anchored := func(text string) string {
		if whole {
			return `\A(?:` + text + `)\z`
		}
		return text
	}
	p := &Pattern{source: anchored(text)}
	if err == nil {
		p.linear, err = regexp.Compile(p.source)
		if err == nil {
			p.tree, err = syntax.Parse(p.source, syntax.Perl)
		}
	} else {
		backtracking := respell(source, true)
		// Compile it without anchors first, because their group could hide unbalanced parentheses.
		_, err = regexp2.Compile(backtracking, regexp2.RE2)
		if err == nil {
			p.fancy, err = regexp2.Compile(anchored(backtracking), regexp2.RE2,
				regexp2.OptionMaxBacktrackingStackSize(maxStackBytes/8))
		}
		if err == nil {
			p.fancy.MatchTimeout = timeout
		}
	}
	if err != nil {
		return nil, notParsed(err)
	}
	return p, nil
}

var backtrackingSyntax = regexp.MustCompile(`^(\(\?<?[=!]|\\[1-9k])`)

func needsBacktracking(err error) bool {
	parseErr, ok := errors.AsType[*syntax.Error](err)
	return ok && backtrackingSyntax.MatchString(parseErr.Expr)
}

var escapeOrClass = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)` +
	`|\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\u[[:xdigit:]]{4}|\\.` +
	`|\[:\^?\w+:\]|\[\^?\]?|\]`)

// respell rewrites the escapes that one of the two matchers lacks or reads differently.
func respell(source string, backtracking bool) string {
	inClass := false
	return escapeOrClass.ReplaceAllStringFunc(source, func(s string) string {
		switch {
		case strings.HasPrefix(s, `\Q`):
			return regexp.QuoteMeta(strings.TrimSuffix(s[2:], `\E`))
		case strings.HasPrefix(s, `\u`) && len(s) > 2:
			var units []uint16
			for _, hex := range strings.Split(s, `\u`)[1:] {
				unit, _ := strconv.ParseUint(hex, 16, 16)
				units = append(units, uint16(unit))
			}
			return fmt.Sprintf(`\x{%X}`, utf16.Decode(units)[0])
		case s == `\b` && backtracking && !inClass: // regexp2's \b treats all Unicode letters as word characters
			return `(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`
		case s == `\B` && backtracking && !inClass:
			return `(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))`
		case s[0] == '[' && !strings.HasPrefix(s, "[:"):
			inClass = !inClass || !strings.HasSuffix(s, "]")
		case s == "]":
			inClass = false
		}
		return s
	})
}

// String returns the pattern in Go's syntax, with its anchors.
func (p *Pattern) String() string { return p.source }

// Match reports whether text matches. It returns an error only if backtracking takes too much time or memory.
func (p *Pattern) Match(text string) (bool, error) {
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	matched, err := p.fancy.MatchString(text)
	if errors.Is(err, regexp2.ErrBacktrackingStackLimit) {
		return false, phrase.Errorf("matching one value exceeded the limit of %d MiB for backtracking; "+
			"simplify the pattern", maxStackBytes>>20)
	}
	if err != nil { // its message quotes the value, which may be personal data
		return false, phrase.Errorf("matching one value exceeded the time limit of %s; simplify the pattern",
			phrase.Duration(p.fancy.MatchTimeout.String()))
	}
	return matched, nil
}
