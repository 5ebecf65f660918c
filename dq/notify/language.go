package notify

import (
	"cmp"
	"slices"
	"sync"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Alerts are decided, numbered and stored in English, so that no choice of a language can change them. Each finding and
// each message carries its translations, and a channel picks one only when it sends.

// WithLanguage sets the language of a channel's messages and errors. By default a message is in the language of its
// report. A language that Assay does not have is an error.
//
// A template and a [Func] get the [Message] in that language, including [Finding.Label] and [Finding.Place].
func WithLanguage(l dq.Language) Option {
	return option(func(c *config) { c.language = phrase.Language(l) })
}

// wording is what it takes to show a finding or a message in any language. Its JSON is part of the stored format.
type wording struct {
	Language phrase.Language `json:"language,omitzero"` // of the report
	Texts    []versions      `json:"texts,omitempty"`   // A message has only its title.

	shown phrase.Language // the language that the texts are in now
}

// versions is one text in every language.
type versions map[phrase.Language]string

func versionsOf(text func(phrase.Language) string) versions {
	v := versions{}
	for _, l := range phrase.Languages() {
		v[l] = text(l)
	}
	return v
}

// with adds a text, unless it is the same in every language.
func (w wording) with(v versions) wording {
	for _, text := range v {
		if text != v[phrase.English] {
			w.Texts = append(slices.Clip(w.Texts), v)
			break
		}
	}
	return w
}

// translate leaves a text that it does not know as it is, such as one that a user wrote or an earlier release stored.
func (w wording) translate(text string, to phrase.Language) string {
	for _, v := range w.Texts {
		if v[cmp.Or(w.shown, phrase.English)] == text {
			return cmp.Or(v[to], v[phrase.English])
		}
	}
	return text
}

// languageFor returns the language in which the channel shows a message. One that a caller made follows its findings.
func (c *Channel) languageFor(m Message) phrase.Language {
	l := cmp.Or(c.language, m.wording.shown, m.wording.Language)
	if len(m.Findings) > 0 {
		l = cmp.Or(l, m.Findings[0].wording.shown)
	}
	l, _ = l.Match() // An alert in English is better than none.
	return l
}

func (f Finding) in(l phrase.Language) Finding {
	for _, text := range []*string{&f.Description, &f.Detail, &f.Measured, &f.Why} {
		*text = f.wording.translate(*text, l)
	}
	if l != cmp.Or(f.wording.shown, phrase.English) {
		f.Err = dq.Language(l).Translate(f.Err)
	}
	f.wording.shown = l
	return f
}

func (m Message) in(l phrase.Language) Message {
	isOwnSummary := !slices.Equal(m.Summary, summaryOf(m.Findings, m.wording.shown))
	m.Title = m.wording.translate(m.Title, l)
	m.Findings = lists.Map(m.Findings, func(f Finding) Finding { return f.in(l) })
	if !isOwnSummary {
		m.Summary = summaryOf(m.Findings, l)
	}
	m.wording.shown = l
	return m
}

func (f *Finding) setDetail(detail phrase.Text) {
	f.Detail = detail.String()
	f.wording = f.wording.with(versionsOf(detail.In))
}

// run is a report in English, with what its results say in every language.
type run struct {
	*dq.Report
	language phrase.Language // that it came in
	// translations has the results by language and ID. Most runs have no finding, and never need it.
	translations func() map[phrase.Language]map[string]dq.Result
}

func runOf(r *dq.Report) run {
	english := r
	if !phrase.Language(r.Language).IsEnglish() {
		english = r.In(dq.English)
	}
	translate := func() map[phrase.Language]map[string]dq.Result {
		all := map[phrase.Language]map[string]dq.Result{}
		for _, l := range phrase.Languages()[1:] {
			all[l] = map[string]dq.Result{}
			for _, result := range r.In(dq.Language(l)).Results {
				all[l][result.ID] = result
			}
		}
		return all
	}
	return run{english, phrase.Language(r.Language), sync.OnceValue(translate)}
}

// wordingOf returns the wording of a result's finding.
func (r run) wordingOf(result dq.Result) wording {
	w := wording{Language: r.language}
	for i := range textsOf(result) {
		w = w.with(versionsOf(func(l phrase.Language) string {
			if translated, ok := r.translations()[l][result.ID]; ok {
				return line(textsOf(translated)[i])
			}
			return line(textsOf(result)[i])
		}))
	}
	return w
}

func textsOf(r dq.Result) []string { return []string{r.Description, r.Message, r.Measured, whyOf(r)} }

func whyOf(r dq.Result) string {
	if r.Diagnosis == nil || len(r.Diagnosis.Notes) == 0 {
		return ""
	}
	return r.Diagnosis.Notes[0]
}
