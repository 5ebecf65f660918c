// Package phrase has the text that people read, in every language of the catalogue.
//
// Code builds a [Text] from an English [Format] and its arguments, and leaves the choice of a language to whoever
// shows it. The English format is also its key in the catalogue. An argument is never translated, unless it is itself
// a Text or an error, so names, values and a database's own errors stay as they came.
package phrase

import (
	"fmt"
	"slices"
	"strings"
)

// Format is an English message with the verbs of package fmt, or with names in braces for [Fill]. Every constant that
// is used as a Format must be in the catalogue; internal/project tests that.
//
// If one English text needs two translations, start it with a word and a bar, as in "metric|value". That part is
// not shown.
type Format = string

// Text is a message that can be shown in any language. The zero Text is empty.
type Text struct {
	english string
	format  Format // empty if the text is the same in every language
	args    []Text
}

// New is like fmt.Sprintf. The format must use each argument once, and in order.
func New(format Format, args ...any) Text {
	if false {
		_ = fmt.Sprintf(format, args...) // This makes go vet check the callers.
	}
	var texts []Text
	for _, slot := range verbs(format) {
		if slot.arg < len(args) {
			texts = append(texts, argument(format[slot.start:slot.end], args[slot.arg]))
		}
	}
	return compose(format, texts)
}

func argument(verb string, arg any) Text {
	if verb == "%s" || verb == "%v" || verb == "%w" {
		switch arg := arg.(type) {
		case string:
			return Plain(arg)
		case Text:
			return arg
		case error:
			return Of(arg)
		}
	}
	return Plain(fmt.Sprintf(verb, arg))
}

// Word returns a format that has no arguments as a Text. It suits formats that come from a table.
func Word(format Format) Text { return compose(format, nil) }

// Fill returns a format in which each {name} is replaced.
func Fill(format Format, value func(name string) Text) Text {
	var texts []Text
	for _, slot := range names(format) {
		texts = append(texts, value(slot.name))
	}
	return compose(format, texts)
}

func compose(format Format, args []Text) Text {
	if format == aside {
		return Text{format: format, args: args}
	}
	english := withoutContext(format)
	return Text{expand(english, slotsOf(english, english, len(args)), args, Text.String, nil), format, args}
}

// Plain returns text that is never translated.
func Plain(text string) Text { return Text{english: text} }

const aside Format = "aside|%s"

// Aside returns text that only translations show.
func Aside(t Text) Text { return compose(aside, []Text{t}) }

// Count chooses between the singular and the plural. Each has one %d.
func Count[N ~int | ~int64](n N, one, other Format) Text {
	if n == 1 {
		other = one
	}
	return compose(other, []Text{Plain(fmt.Sprint(n))})
}

// Concat puts texts next to each other.
func Concat(texts ...Text) Text { return Join(texts, Text{}) }

// Join puts a separator between the texts that are not empty.
func Join(texts []Text, separator Text) Text {
	texts = slices.DeleteFunc(slices.Clone(texts), Text.IsZero)
	if len(texts) == 1 {
		return texts[0]
	}
	var english strings.Builder
	var parts []Text
	for i, t := range texts {
		if i > 0 && !separator.IsZero() {
			parts = append(parts, separator)
			english.WriteString(separator.english)
		}
		parts = append(parts, t)
		english.WriteString(t.english)
	}
	if !slices.ContainsFunc(parts, Text.IsTranslatable) {
		parts = nil
	}
	return Text{english: english.String(), args: parts}
}

// List puts commas between names or values.
func List[S ~string](items []S) Text { return Between(items, "list|, ") }

// Between puts a separator between names or values.
func Between[S ~string](items []S, separator Format) Text {
	texts := make([]Text, len(items))
	for i, item := range items {
		texts[i] = Plain(string(item))
	}
	return Join(texts, Word(separator))
}

// Clauses puts commas between the parts of a sentence.
func Clauses(texts ...Text) Text { return Join(texts, Word(", ")) }

// Sentences puts semicolons between statements.
func Sentences(texts ...Text) Text { return Join(texts, Word("; ")) }

// IsZero reports whether t is empty.
func (t Text) IsZero() bool { return t.english == "" && !t.IsTranslatable() }

// IsTranslatable reports whether t may differ between languages.
func (t Text) IsTranslatable() bool { return t.format != "" || len(t.args) > 0 }

func (t Text) isWord() bool { return t.format != "" && len(t.args) == 0 }

// String returns the text in English.
func (t Text) String() string { return t.english }

// In returns the text in a language. What the catalogue lacks is in English.
func (t Text) In(l Language) string {
	if translate := l.translator(); translate != nil {
		return t.translated(translate)
	}
	return t.english
}

func (t Text) translated(translate func(Format) (string, bool)) string {
	show := func(arg Text) string { return arg.translated(translate) }
	switch {
	case !t.IsTranslatable():
		return t.english
	case t.format == "":
		var joined []byte
		for i, part := range t.args {
			if i > 0 && (part.isWord() || t.args[i-1].isWord()) {
				joined = appendUnspaced(joined, show(part))
			} else {
				joined = append(joined, show(part)...)
			}
		}
		return string(joined)
	}
	english := withoutContext(t.format)
	template, ok := translate(t.format)
	if !ok {
		template = english
	}
	return expand(template, slotsOf(template, english, len(t.args)), t.args, show, appendUnspaced)
}

// Map returns t with a change applied to each of its arguments, such as removing a secret.
func (t Text) Map(change func(string) string) Text {
	if !t.IsTranslatable() {
		return Plain(change(t.english))
	}
	var args []Text
	for _, arg := range t.args {
		args = append(args, arg.Map(change))
	}
	if t.format == "" {
		return Concat(args...)
	}
	return compose(t.format, args)
}
