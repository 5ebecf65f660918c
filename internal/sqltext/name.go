package sqltext

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/internal/phrase"
)

// NamePart is one of the dot-separated parts of a table name.
type NamePart struct {
	Name   string
	Quoted bool
	OrBare bool // if nothing has the quoted name, it is read as if it had no quotes
}

// ParseName reads a table name as SQL does: dots separate the parts, and "…", `…` or […] preserve case.
// A question mark after the quotes sets OrBare.
// The value of a parameter never creates a new part, even if it contains a dot.
func ParseName(name string, lookup func(name string) (string, error)) ([]NamePart, error) {
	var parts []NamePart
	for rest, more := strings.TrimSpace(name), true; more; {
		var part NamePart
		if rest != "" && strings.Contains("\"`[", rest[:1]) {
			t, size, err := quotedToken(rest, 0, Syntax{})
			if err != nil {
				return nil, phrase.Errorf("table %q: %w", name, err)
			}
			part = NamePart{Name: strings.ReplaceAll(t.text, t.close+t.close, t.close), Quoted: true}
			rest, part.OrBare = strings.CutPrefix(rest[size:], "?")
			rest, more = strings.CutPrefix(strings.TrimSpace(rest), ".")
			if !more && rest != "" {
				return nil, phrase.Errorf("table %q: a dot must follow a quoted part", name)
			}
		} else {
			part.Name, rest, more = cutPart(rest)
		}
		var err error
		part.Name, err = Expand(part.Name, lookup)
		if err != nil {
			return nil, err
		}
		if part.Name == "" || strings.ContainsRune(part.Name, 0) {
			return nil, phrase.Errorf("table %q has an empty or unreadable part", name)
		}
		parts = append(parts, part)
		rest = strings.TrimSpace(rest)
	}
	return parts, nil
}

// optionalQuotes finds a part in double quotes, with the question mark that may make them optional.
var optionalQuotes = regexp.MustCompile(`(?:"[^"]*")+\??`)

// WithoutOptionalQuotes returns a table's name as people write it: Orders for "Orders"?.
func WithoutOptionalQuotes(name string) string {
	return optionalQuotes.ReplaceAllStringFunc(name, func(part string) string {
		if quoted, isOptional := strings.CutSuffix(part, `"?`); isOptional {
			return strings.ReplaceAll(quoted[1:], `""`, `"`)
		}
		return part
	})
}

// cutPart cuts text at the first dot that is outside a reference.
func cutPart(text string) (part, rest string, found bool) {
	for i := 0; i < len(text); i++ {
		if _, size := leadingReference(text[i:]); size > 0 {
			i += size - 1
		} else if text[i] == '.' {
			return strings.TrimSpace(text[:i]), text[i+1:], true
		}
	}
	return text, "", false
}

// plainPart matches a part that needs no quotes. Engines fold the case of ASCII letters only.
var plainPart = regexp.MustCompile(`^([a-z0-9_]|[^\x00-\x7f\pZ\pC])+$`)

// WritePart writes one part of a table's name so that [ParseName] reads it back in the same case.
func WritePart(name string) string {
	if plainPart.MatchString(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// OtherSpelling adds or removes the quotes around the last part of a table's name, if that part has
// characters beyond ASCII and means the same either way.
func OtherSpelling(name string) (other string, ok bool) {
	dot := strings.LastIndexByte(name, '.') + 1
	schema, last := name[:dot], name[dot:]
	bare := strings.Trim(last, `"`)
	switch {
	case !plainPart.MatchString(bare) || utf8.RuneCountInString(bare) == len(bare):
		return "", false
	case last == bare:
		return schema + `"` + bare + `"`, true
	}
	return schema + bare, last == `"`+bare+`"`
}
