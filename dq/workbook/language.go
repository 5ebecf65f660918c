package workbook

import (
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Language is the language that a workbook is written in. Reading accepts all languages.
type Language string

// The languages. The default is English.
const (
	English Language = "en"
	Chinese Language = "zh"
)

func (l Language) tag() phrase.Language { return phrase.Language(l) }

func (l Language) say(format phrase.Format) string { return phrase.Word(format).In(l.tag()) }

func (l Language) sayAll(formats ...phrase.Format) []string { return lists.Map(formats, l.say) }
