package workbook

import (
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// An author may have columns, sheets and notes of their own, under any name that meant nothing in version 1.
// To keep such a workbook opening as it did, the words that were added later count only where they cannot be
// the author's: a header needs its prefix, and a kind must be under the header of kinds.
const (
	version1Fields = "name kind column columns types min max min_exclusive max_exclusive values missing format " +
		"pattern keyword layouts op other p as_of exact sql failed_rows_sql inverse first_row aggregate key params " +
		"tolerance tolerances to.source to.table to.key to.columns to.where where scope group_by nulls expect " +
		"alert_if warn_if baseline.runs baseline.missing baseline.zero baseline.signed baseline.sensitivity " +
		"strength dimension weight tags disabled allow_no_data description"
	version1SuiteFields = "name description owner tags source table query where time_column period timezone params " +
		"series group_by sample session allow_no_data"
	version1Kinds = "not_null is_null not_empty complete between positive negative zero in not_in matches " +
		"not_matches contains not_contains length no_whitespace date_format compare satisfies references unique " +
		"primary_key row_count count distinct_count sum avg avg_all_rows min max stddev median percentile " +
		"min_length max_length freshness schema sql_rows sql_value same_aggregate same_rows"
)

func isListed(name, list string) bool { return slices.Contains(strings.Fields(list), name) }

func (l Language) laterPrefix(h *header) string {
	if h.role == ofSuite {
		return l.pick("suite.", "规则集.")
	}
	return l.pick("rule.", "规则.")
}

// defineLater adds a header that version 1 did not have.
func (v *vocabulary) defineLater(h *header) {
	h.isLater = true
	v.headers = append(v.headers, h)
	v.named[h.name] = h
	for _, name := range append([]string{h.name}, chineseHeaders[h.name].spellings()...) {
		v.later[fold(name)] = h
	}
}

// spelled returns the header that text names, or nil.
func (v *vocabulary) spelled(text string) *header {
	prefix, name, _ := strings.Cut(width.Fold.String(text), ".")
	for _, l := range []Language{English, Chinese} {
		if h := v.later[fold(name)]; h != nil && fold(prefix) == fold(l.laterPrefix(h)) {
			return h
		}
	}
	return v.bySpelling[fold(text)]
}

// isVersion1Kind reports whether text, wherever it stands, suggests that its row is a rule.
func (v *vocabulary) isVersion1Kind(text string) bool { return v.version1Kinds[fold(text)] }

// checkUnprefixed reports each column of the author's own that is named like an argument of the row's kind.
// Otherwise the rule would run without that argument.
func (s *sheetReader) checkUnprefixed(rec *record, own []column) {
	kind, _ := rec.find(kindHeader)
	for _, col := range own {
		if h := col.unprefixed; slices.Contains(s.kinds[fold(kind.cell.Text)].Args, h.name) {
			s.addf(col.at, "the header needs a prefix to be read; write %q (%s) or, %s",
				English.header(h), Chinese.header(h), ownAdvice)
			rec.incomplete = true
		}
	}
}
