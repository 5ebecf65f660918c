package display

import (
	"net/url"
	"strings"
	"unicode"
)

// IsLink reports whether text is the address of a web page.
func IsLink(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != "" &&
		!strings.ContainsFunc(text, unicode.IsSpace)
}

// RunPlaceholder stands for the ID of a run in the template of its page's address.
const RunPlaceholder = "{id}"

// RunURL fills in such a template.
func RunURL(template, id string) string {
	return strings.ReplaceAll(template, RunPlaceholder, EscapeURL(id))
}

// EscapeURL escapes text for use in either a path or a query.
func EscapeURL(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
