package phrase

import (
	"embed"
	"encoding/json"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"
)

// files has one file for each language other than English. Its name is the language's tag, and it maps each English
// format to its translation.
//
//go:embed catalogue/*.json
var files embed.FS

// Language is a BCP 47 tag, such as "zh" or "zh-CN". The empty Language is English.
type Language string

// English is the language in which formats are written.
const English Language = "en"

// Sprintf returns [New]'s text in l.
func (l Language) Sprintf(format Format, args ...any) string { return New(format, args...).In(l) }

// Languages lists the languages of the catalogue, English first.
// Callers must not change the list.
func Languages() []Language { return languages() }

var languages = sync.OnceValue(func() []Language {
	all := []Language{English}
	entries, _ := files.ReadDir("catalogue") // The folder is embedded.
	for _, entry := range entries {
		all = append(all, Language(strings.TrimSuffix(entry.Name(), ".json")))
	}
	return all
})

// Match returns the language of the catalogue that a reader of l understands. If there is none, it returns English
// and an error.
func (l Language) Match() (Language, error) {
	if l == "" || l == English {
		return English, nil
	}
	c := load()
	if _, ok := c.tags[l]; ok {
		return l, nil
	}
	if tag, err := language.Parse(string(l)); err == nil {
		_, i, confidence := c.matcher.Match(tag)
		if confidence != language.No && sameBase(tag, c.tags[c.languages[i]]) {
			return c.languages[i], nil
		}
	}
	return English, Errorf("the language %.40q is not known; use one of %s", l, List(c.languages))
}

// sameBase rules out the second languages that a matcher offers, such as English for a reader of Welsh.
func sameBase(a, b language.Tag) bool {
	baseA, _ := a.Base()
	baseB, _ := b.Base()
	return baseA == baseB
}

// IsEnglish reports whether text in l is English.
func (l Language) IsEnglish() bool {
	matched, _ := l.Match()
	return matched == English
}

// translator returns nil for English.
func (l Language) translator() func(Format) (string, bool) {
	matched, _ := l.Match()
	if matched == English {
		return nil
	}
	c := load()
	return func(format Format) (string, bool) {
		var found template
		err := c.messages.Context(c.tags[matched], &found).Execute(format)
		return found.String(), err == nil
	}
}

// template receives a translation from the catalogue, with its verbs still in it.
type template struct{ strings.Builder }

func (t *template) Render(piece string) { t.WriteString(piece) }

func (*template) Arg(int) any { return nil }

type catalogue struct {
	messages  *catalog.Builder
	languages []Language
	tags      map[Language]language.Tag
	matcher   language.Matcher
}

// load reads the catalogue when it is first needed. Tests show that its files are valid.
var load = sync.OnceValue(func() catalogue {
	c := catalogue{messages: catalog.NewBuilder(), languages: Languages(), tags: map[Language]language.Tag{}}
	var tags []language.Tag
	for _, l := range c.languages {
		tag := language.Make(string(l))
		c.tags[l] = tag
		tags = append(tags, tag)
		// Package catalog takes ${name} for a macro, but our messages show parameters in that way.
		_ = c.messages.SetMacro(tag, "dollar", catalog.String("$"))
		for format, translation := range translations(l) {
			if translation != "" {
				_ = c.messages.SetString(tag, format, strings.ReplaceAll(translation, "${", "${dollar(1)}{"))
			}
		}
	}
	c.matcher = language.NewMatcher(tags)
	return c
})

func translations(l Language) (byFormat map[Format]string) {
	if text, err := files.ReadFile("catalogue/" + string(l) + ".json"); err == nil {
		_ = json.Unmarshal(text, &byFormat)
	}
	return byFormat
}
