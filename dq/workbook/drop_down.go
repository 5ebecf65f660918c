package workbook

import (
	"fmt"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/internal/lists"
)

// offeredWords has the Chinese names of further keywords, by their header.
var offeredWords = map[string]words.Table{
	formatHeader: words.Formats, "nulls": words.Nulls, "scope": words.Scopes, "against": words.Scopes,
	"as_of": words.AsOfs, "quarantine": words.Quarantines, "of": words.Aspects, "monitor.without": words.Monitors,
	"baseline.runs": words.BaselineRuns, "baseline.missing": words.MissingBaselines,
	"baseline.zero": words.ZeroBaselines, "baseline.sensitivity": words.Sensitivities,
	"monitor.sensitivity": words.Sensitivities, "matching.types": words.ColumnTypes,
	"calendar.weekend": {
		"mon": "周一", "tue": "周二", "wed": "周三", "thu": "周四", "fri": "周五", "sat": "周六", "sun": "周日",
		field.NoDays: "无",
	},
}

// offers returns the keywords of a header, as its drop-down list and the guide offer them.
func (l Language) offers(h *header) []string {
	return lists.Map(h.choices, func(keyword string) string {
		return l.pick(l.choice(h, keyword), offeredWords[h.name].First(keyword))
	})
}

func (w *writer) addDropDown(c *canvas, sheet string, column int, h *header) {
	list := excelize.NewDataValidation(true)
	list.SetSqref(fmt.Sprintf("%s2:%[1]s%d", columnName(column), excelize.TotalRows))
	switch {
	case h.name == kindHeader: // There are too many kinds for an inline list.
		list.SetSqrefDropList(fmt.Sprintf("'%s'!$A$2:$A$%d", kindsSheet.in(w.language), len(dq.Kinds())+1))
	case h.shape == field.Flag:
		yes, no := w.language.word("yes", chineseKeywords), w.language.word("no", chineseKeywords)
		c.check(list.SetDropList([]string{yes, no}))
	case h.choices != nil && h.shape != field.Names: // A drop-down list cannot choose several.
		choices := w.language.offers(h)
		if choices[0] == "=" { // A list that starts with = is read as a formula.
			choices = append(choices[1:], choices[0])
		}
		c.check(list.SetDropList(choices))
	default:
		return
	}
	c.check(c.AddDataValidation(sheet, list))
}
