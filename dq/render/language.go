package render

import (
	"cmp"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Renderer has the formats that people read, in one language. The zero Renderer is like the functions of this package,
// which write in the language of their first report.
type Renderer struct{ language phrase.Language }

// WithLanguage returns a Renderer that writes in a language, whatever the language of its reports. If Assay does not
// have that language, each method returns an error and writes nothing.
func WithLanguage(l dq.Language) Renderer { return Renderer{phrase.Language(l)} }

// write checks the reports, and calls do with the language to write in, and the reports in that language.
func (r Renderer) write(reports []*dq.Report, do func(phrase.Language, []*dq.Report) error) error {
	l, err := r.languageOf(reports)
	if err = cmp.Or(err, checkReports(reports)); err == nil {
		err = do(l, r.translated(reports, l))
	}
	return phrase.Translate(err, l)
}

func (r Renderer) languageOf(reports []*dq.Report) (phrase.Language, error) {
	if r.language == "" && len(reports) > 0 && reports[0] != nil {
		return phrase.Language(reports[0].Language).Match()
	}
	return r.language.Match()
}

func (r Renderer) translated(reports []*dq.Report, l phrase.Language) []*dq.Report {
	return lists.Map(reports, func(report *dq.Report) *dq.Report {
		if r.language == "" && cmp.Or(phrase.Language(report.Language), phrase.English) == l {
			return report // A partial report keeps its recorded messages, which say more.
		}
		return report.In(dq.Language(l))
	})
}
