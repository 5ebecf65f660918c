package workbook

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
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
	if h.role != ofRule {
		return l.pick("suite.", "规则集.")
	}
	return l.pick("rule.", "规则.")
}

// defineLater adds a header that version 1 did not have.
func (v *vocabulary) defineLater(h *header) {
	h.isLater = true
	v.headers = append(v.headers, h)
	v.named[h.name] = h
	for _, name := range append(chineseHeaders[h.name].spellings(), h.key()) {
		v.later[laterKey(English.laterPrefix(h), name)] = h
		v.later[laterKey(Chinese.laterPrefix(h), name)] = h
	}
}

// laterKey includes the prefix, because a suite and a rule can have fields of the same name.
func laterKey(prefix, name string) string { return fold(prefix) + "." + fold(name) }

// key returns the name that a header's field has in suite files.
func (h *header) key() string { return withoutPrefix(h.name) }

func withoutPrefix(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "suite."), "rule.")
}

// spelled returns the header that text names, or nil.
func (v *vocabulary) spelled(text string) *header {
	prefix, name, _ := strings.Cut(width.Fold.String(text), ".")
	if h := v.later[laterKey(prefix, name)]; h != nil {
		return h
	}
	return v.bySpelling[fold(text)]
}

// kindOf returns the kind that text means under the header of kinds, or the zero KindInfo.
func (v *vocabulary) kindOf(text string) dq.KindInfo {
	term, _ := words.FindKind(text)
	return v.kinds[fold(cmp.Or(string(term.Kind), text))]
}

// isVersion1Kind reports whether text, wherever it stands, suggests that its row is a rule.
func (v *vocabulary) isVersion1Kind(text string) bool { return v.version1Kinds[fold(text)] }

// checkUnprefixed reports each column of the author's own that is named like an argument of the row's kind.
// Otherwise the rule would run without that argument. For a kind of version 1 this is only a warning, because the
// workbook may be older than the argument.
func (s *sheetReader) checkUnprefixed(rec *record, own []column) {
	kind, _ := rec.find(kindHeader)
	for _, col := range own {
		h := col.unprefixed
		if !slices.Contains(s.kindOf(kind.cell.Text).Args, h.name) {
			continue
		}
		if s.isVersion1Kind(kind.cell.Text) {
			s.addWarning(col.at, notRead(h))
		} else {
			s.addText(col.at, notRead(h))
			rec.incomplete = true
		}
	}
}

func notRead(meant *header) phrase.Text {
	return phrase.New("the column is not read under this header; write %q (%s) or, %s",
		English.header(meant), Chinese.header(meant), ownAdvice)
}

// resemblesLater returns the later header that an unknown one was probably meant to be, or nil. Plain words are
// common in an author's own headers, so they count only if they are exactly the name of a suite's setting.
func (v *vocabulary) resemblesLater(text string) (meant *header) {
	word := fold(text)
	if word == "" || isOwn(text) {
		return nil
	}
	looksLikeKey := strings.ContainsAny(width.Fold.String(text), "._")
	if h := v.later[laterKey("rule", text)]; h != nil && looksLikeKey {
		return h
	}
	if h := v.later[laterKey("suite", text)]; h != nil || !looksLikeKey {
		return h
	}
	mostShared := 0
	for _, h := range v.headers {
		if !h.isLater {
			continue
		}
		for _, known := range []string{fold(English.header(h)), fold(Chinese.header(h))} {
			if shared := sharedEnds(word, known); shared > mostShared && nearest.Near(word, known) {
				meant = h
				mostShared = shared
			}
		}
	}
	return meant
}

// warnOfUnreadSuites warns of a row that would be a header row for suites if its later headers were spelled in full.
// Without a warning, a whole sheet of monitored tables would be skipped unnoticed.
func (s *sheetReader) warnOfUnreadSuites(row xlsx.Row) {
	if !slices.ContainsFunc(s.headersIn(row), func(h *header) bool { return h.role == namesSuite }) {
		return
	}
	for _, c := range row.Cells {
		if h, _ := s.find(c.Text); h != nil {
			continue
		}
		if meant := s.guess(s.at(row, c), c.Text).later; meant != nil && meant.role != ofRule {
			s.addWarning(s.at(row, c), notRead(meant))
		}
	}
}
