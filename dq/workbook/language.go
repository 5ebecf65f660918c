package workbook

import (
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Language is the language that a workbook is written in, or that its mistakes are reported in. Reading accepts
// workbooks in all languages. It has the same values as [dq.Language], so each converts to the other.
type Language string

// The languages. The default is English.
const (
	English Language = "en"
	Chinese Language = "zh"
)

func (l Language) tag() phrase.Language { return phrase.Language(l) }

func (l Language) translate(err error) error {
	if l == "" {
		return err
	}
	return dq.Language(l).Translate(err)
}

func (l Language) say(format phrase.Format) string { return phrase.Word(format).In(l.tag()) }

func (l Language) sayAll(formats ...phrase.Format) []string { return lists.Map(formats, l.say) }

// languageOf returns the language in which a known header was typed.
func languageOf(typed string) Language {
	if words.HasChinese(typed) {
		return Chinese
	}
	return English
}

// headerLanguage returns the language of most of the headers that were read.
func (r *reader) headerLanguage() Language {
	if r.headerCounts[Chinese] > r.headerCounts[English] {
		return Chinese
	}
	return English
}
