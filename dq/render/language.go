package render

import (
	"cmp"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// inLanguage checks the reports, and calls write with the language to write in, and the reports in that language.
// If no language is chosen, it is that of the first report.
func inLanguage(chosen dq.Language, reports []*dq.Report, write func(phrase.Language, []*dq.Report) error) error {
	if chosen == "" && len(reports) > 0 && reports[0] != nil {
		chosen = reports[0].Language
	}
	l, err := phrase.Language(chosen).Match()
	if err = cmp.Or(err, checkReports(reports)); err == nil {
		err = write(l, translated(reports, l))
	}
	return phrase.Translate(err, l)
}

func translated(reports []*dq.Report, l phrase.Language) []*dq.Report {
	return lists.Map(reports, func(report *dq.Report) *dq.Report {
		if cmp.Or(phrase.Language(report.Language), phrase.English) == l {
			return report // A partial report keeps its recorded messages, which say more.
		}
		return report.In(dq.Language(l))
	})
}
