package workbook

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/internal/phrase"
)

// entry is a cell under a known header.
type entry struct {
	*header
	typed string // the header as its author wrote it
	cell  xlsx.Cell
	at    place
}

// record is a row's entries, from left to right.
type record struct {
	entries    []entry
	remarks    map[string]string // the cells in the author's own columns
	incomplete bool              // a cell of the row could not be placed under a header
}

func (r record) find(name string) (entry, bool) {
	if i := slices.IndexFunc(r.entries, func(e entry) bool { return e.name == name }); i >= 0 {
		return r.entries[i], true
	}
	return entry{}, false
}

func (r record) has(wanted role) bool {
	return slices.ContainsFunc(r.entries, func(e entry) bool { return e.role == wanted })
}

// place returns the cell at which a mistake about the whole row is reported.
func (r record) place() place {
	for _, name := range []string{kindHeader, templateHeader, elementHeader} {
		if e, ok := r.find(name); ok {
			return e.at
		}
	}
	return r.entries[0].at
}

// column is a cell of a header row.
type column struct {
	*header          // nil for a column of the author's own
	typed     string // the header as its author wrote it
	remark    string // the key under which a cell of the author's own is kept
	marked    bool   // its header starts with #
	continues bool
	at        place
	problem   phrase.Text // the mistake to report if the column has any content

	unprefixed *header // the later header that a column of the author's own is named like
	meant      *header // the later header that it was probably meant to have, whatever the kind of a row
}

// sheetReader finds the records among a sheet's titles, headers and notes.
type sheetReader struct {
	*reader
	sheet       place
	columns     map[int]column // from the most recent header row
	first, kind int            // the numbers of the first column and of the kind column
}

var ownAdvice = phrase.Word("if it is your own, start its name with #")

func (r *reader) readSheet(sheet place, rows []xlsx.Row) {
	s := sheetReader{reader: r, sheet: sheet}
	var stray []xlsx.Row // rows that look like rules, but have no header above them
	for _, row := range rows {
		row.Cells = slices.DeleteFunc(row.Cells, func(c xlsx.Cell) bool { return annotation.MatchString(c.Text) })
		switch {
		case r.stopped:
			return
		case len(row.Cells) == 0 || (len(row.Cells) == 1 && isOwn(row.Cells[0].Text)):
		case s.isHeaderRow(row) && (s.columns == nil || s.startsNewTable(row)):
			s.readHeaders(row)
		case s.columns != nil:
			s.readRow(row)
		case s.looksLikeRules(row):
			stray = append(stray, row)
		case !isGuide(sheet.sheet):
			s.warnOfUnreadSuites(row)
		}
	}
	if s.columns != nil {
		for _, row := range stray {
			if s.holdsRule(row) {
				r.addf(s.at(row, row.Cells[0]), "the row looks like a rule, but is above the headers; "+
					"move it below them or, if it is a title, keep it in one cell that starts with #")
			}
		}
	} else if len(stray) > 0 && !isGuide(sheet.sheet) {
		r.addf(s.at(stray[0], stray[0].Cells[0]), "the sheet looks like rules, "+
			`but none of its rows has the header "kind" together with others such as "table"; `+
			"add or correct the headers or, if the sheet is your own, start its name with #")
	}
}

func (s *sheetReader) at(row xlsx.Row, c xlsx.Cell) place {
	at := s.sheet
	at.row, at.column = row.Number, c.Column
	return at
}

// headersIn returns the different headers that a row's cells name.
func (v *vocabulary) headersIn(row xlsx.Row) (found []*header) {
	for _, c := range row.Cells {
		if h, _ := v.find(c.Text); h != nil && !slices.Contains(found, h) {
			found = append(found, h)
		}
	}
	return found
}

// isHeaderRow reports whether a row is the header row for rules, definitions or the settings of suites.
func (v *vocabulary) isHeaderRow(row xlsx.Row) bool {
	found := v.headersIn(row)
	has := func(wanted role) bool {
		return slices.ContainsFunc(found, func(h *header) bool { return h.role == wanted })
	}
	hasSettings := has(ofSuite) || slices.ContainsFunc(found, func(h *header) bool { return h.name == tablesHeader })
	return len(found) > 1 && (has(ofDefinition) || (has(namesSuite) && hasSettings) ||
		slices.ContainsFunc(found, func(h *header) bool {
			return slices.Contains([]string{kindHeader, templateHeader, elementHeader}, h.name)
		}))
}

// startsNewTable distinguishes another header row from a rule that uses header words, such as a column "kind".
func (s *sheetReader) startsNewTable(row xlsx.Row) bool {
	namesSuiteOrDefinition := func(h *header) bool { return h.role == namesSuite || h.role == ofDefinition }
	isKind := func(c xlsx.Cell) bool { return c.Column == s.kind && s.kinds[fold(c.Text)].Name != "" }
	return slices.ContainsFunc(s.headersIn(row), namesSuiteOrDefinition) && !slices.ContainsFunc(row.Cells, isKind)
}

// holdsRule reports whether a row has a kind and other words, either in separate cells or pasted into one cell.
func (v *vocabulary) holdsRule(row xlsx.Row) bool {
	var words []string
	for _, c := range row.Cells {
		if c.Type == xlsx.Text {
			words = append(words, c.Text)
		}
	}
	if len(words) == 1 {
		words = strings.FieldsFunc(words[0], func(r rune) bool { return strings.ContainsRune(",，;\t|", r) })
	}
	return len(words) > 1 && slices.ContainsFunc(words, v.isVersion1Kind)
}

// looksLikeRules reports whether a row holds a rule, or is a header row for rules that lacks the kind header.
// Headers that a plain list of tables or columns could also have do not count.
func (v *vocabulary) looksLikeRules(row xlsx.Row) bool {
	const ruleHeaders = "expect alert_if warn_if strength min max values pattern where sql suite.where"
	isRuleHeader := func(h *header) bool { return slices.Contains(strings.Fields(ruleHeaders), h.name) }
	found := v.headersIn(row)
	return v.holdsRule(row) || (len(found) > 1 && slices.ContainsFunc(found, isRuleHeader))
}

func (s *sheetReader) readHeaders(row xlsx.Row) {
	s.columns = map[int]column{}
	s.first = row.Cells[0].Column
	s.kind = 0
	taken := map[*header]place{}
	keys := remarkKeys{}
	for _, c := range row.Cells {
		col := column{at: s.at(row, c), typed: trim(c.Text), marked: isOwn(c.Text)}
		col.header, col.continues = s.find(c.Text)
		switch first, repeated := taken[col.header]; {
		case col.header == nil:
			col.remark = keys.next(c)
			col.unprefixed = s.later[laterKey("rule", c.Text)]
			like := s.guess(col.at, c.Text)
			col.meant = like.later
			if like.version1 != nil {
				near := cmp.Or(like.later, like.version1)
				col.problem = phrase.New("the header %.60q is not known, but is like %q (%s); correct it or, %s",
					col.typed, English.header(near), Chinese.header(near), ownAdvice)
			}
		case col.continues:
		case repeated:
			col.problem = phrase.New("%s is also the header at %s; keep one or, %s",
				col.typed, first.cell(), ownAdvice)
			col.header = nil
		default:
			taken[col.header] = col.at
			s.headerCounts[languageOf(c.Text)]++
			if col.name == kindHeader {
				s.kind = c.Column
			}
		}
		s.columns[c.Column] = col
	}
}

// likeness holds the headers that an unknown one resembles. Only to resemble one of version 1 is a mistake.
type likeness struct{ version1, later *header }

// guess compares an unknown header with every spelling, so it keeps the result.
func (r *reader) guess(at place, text string) likeness {
	like, known := r.resembled[text]
	if !known && r.spend(at, longestWord, len(r.spellings)) {
		like = likeness{r.resembles(text), r.resemblesLater(text)}
		r.resembled[text] = like
	}
	return like
}

func (s *sheetReader) readRow(row xlsx.Row) {
	if len(row.Cells) == 1 && row.Cells[0].Through > 0 && !s.holdsRule(row) && !s.isVersion1Kind(row.Cells[0].Text) {
		return // a heading across the columns
	}
	var rec record
	var continuing map[*header][]xlsx.Cell
	var unprefixed []column
	var remarks []ownCell
	var conditions []xlsx.Cell // in the author's own columns
	own, strayKind := false, false
	for _, c := range row.Cells {
		switch col, headed := s.columns[c.Column]; {
		case !headed && c.Column < s.first && c.Type == xlsx.Number: // the row's number
		case !headed:
			s.addf(s.at(row, c), "the cell has no header, so it would be lost; "+
				"move it, or give the column a header, which can be any name of your own")
		case !col.problem.IsZero():
			s.addText(col.at, col.problem)
			rec.incomplete = true
		case col.continues:
			if continuing == nil {
				continuing = map[*header][]xlsx.Cell{}
			}
			continuing[col.header] = append(continuing[col.header], c)
		case col.header != nil:
			own = own || !c.Inherited
			rec.entries = append(rec.entries, entry{col.header, col.typed, c, s.at(xlsx.Row{Number: c.Row}, c)})
		case col.marked:
			remarks = append(remarks, ownCell{col.remark, c.Shown()})
		default:
			remarks = append(remarks, ownCell{col.remark, c.Shown()})
			strayKind = strayKind || s.isVersion1Kind(c.Text)
			if likeCondition.MatchString(c.Text) {
				conditions = append(conditions, c)
			}
			if col.meant != nil {
				s.addWarning(col.at, notRead(col.meant))
			}
			if col.unprefixed != nil {
				unprefixed = append(unprefixed, col)
			}
		}
	}
	rec.remarks = readRemarks(remarks)
	s.checkUnprefixed(&rec, unprefixed)
	s.checkStrayConditions(&rec, row, conditions)
	for i, e := range rec.entries {
		rec.entries[i].cell = s.complete(e, continuing[e.header])
		delete(continuing, e.header)
	}
	for h, left := range continuing {
		name := languageOf(s.columns[left[0].Column].typed).header(h)
		s.addf(s.at(row, left[0]), "the cell continues %s, whose first part is missing", name)
	}
	switch {
	case strayKind && len(row.Cells) > 1 && !rec.has(ofRule) && !rec.incomplete:
		s.addf(s.at(row, row.Cells[0]), `the row looks like a rule, but its kind is not under the header "kind"; `+
			"move it, or correct the header")
	case own && !s.isExample(rec):
		s.addRecord(rec)
	}
}

// complete joins a cell with those that continue it, and marks it as damaged if any part is missing or invalid.
func (s *sheetReader) complete(e entry, rest []xlsx.Cell) xlsx.Cell {
	damaged := func(format phrase.Format, args ...any) xlsx.Cell {
		return xlsx.Cell{Content: xlsx.Damage(e.cell.Text, phrase.New(format, args...))}
	}
	for number := e.cell.Column + 1; number <= e.cell.Through; number++ {
		if other := s.columns[number]; other.header != nil {
			return damaged("the cell is merged across %s and %s, so it could belong to either; unmerge it",
				e.typed, other.typed)
		}
		if !s.spend(e.at, 1, 1) {
			break
		}
	}
	var texts []string
	for _, c := range append([]xlsx.Cell{e.cell}, rest...) {
		if c.Type == xlsx.Damaged {
			return c
		}
		if c.Type == xlsx.Clock && len(rest) > 0 {
			return xlsx.Cell{Content: xlsx.Damage(c.Text, xlsx.TakenForATime)}
		}
		if len(c.Text) >= excelize.TotalCellChars && len(utf16.Encode([]rune(c.Text))) == excelize.TotalCellChars {
			return damaged("the cell is full at %d characters, so its end was probably cut off; "+
				"split it across columns with the header %q, and end the parts with%s and so on",
				excelize.TotalCellChars, languageOf(e.typed).header(e.header)+continuedRemark, markOf(1, 2))
		}
		texts = append(texts, c.Text)
	}
	whole, err := join(texts)
	if err != nil {
		return xlsx.Cell{Content: xlsx.Damage(e.cell.Text, phrase.Of(err))}
	}
	e.cell.Text = whole
	return e.cell
}

// isExample reports whether a row is one of the generated examples, and not a rule that was added to their sheet.
func (s *sheetReader) isExample(rec record) bool {
	table, _ := rec.find(tableHeader)
	return table.cell.Text == exampleTable && examplesSheet.is(s.sheet.sheet)
}
