package workbook

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/workbook/internal/xlsx"
)

// entry is a cell under a known header.
type entry struct {
	*header
	cell xlsx.Cell
	at   place
}

// record is a row's entries, from left to right.
type record struct {
	entries []entry
	flawed  bool // a cell of the row could not be placed under a header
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

// place gives the cell that stands for the whole row.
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
	*header        // nil for a column of the author's own
	marked    bool // as the author's own
	continues bool
	at        place
	complaint string // that is due if the column holds anything
}

// sheetReader finds the records among a sheet's titles, headers and notes.
type sheetReader struct {
	*reader
	sheet       place
	columns     map[int]column // of the last header row
	first, kind int            // the numbers of two of them
}

const ownAdvice = "if it is your own, start its name with #"

func (r *reader) readSheet(sheet place, rows []xlsx.Row) {
	s := sheetReader{reader: r, sheet: sheet}
	var stray []xlsx.Row // that look like rules, but have no header above them
	for _, row := range rows {
		row.Cells = slices.DeleteFunc(row.Cells, func(c xlsx.Cell) bool { return annotation.MatchString(c.Text) })
		switch {
		case r.stopped:
			return
		case len(row.Cells) == 0 || (len(row.Cells) == 1 && isOwn(row.Cells[0].Text)):
		case s.isHeaderRow(row) && (s.columns == nil || s.startsAnew(row)):
			s.readHeaders(row)
		case s.columns != nil:
			s.readRow(row)
		case s.looksLikeRules(row):
			stray = append(stray, row)
		}
	}
	if s.columns != nil {
		for _, row := range stray {
			if s.holdsRule(row) {
				r.addf(s.at(row, row.Cells[0]), "the row looks like a rule, but stands above the headers; move it below them or, if it is a title, keep it in one cell that starts with #")
			}
		}
	} else if len(stray) > 0 && !isGuide(sheet.sheet) {
		r.addf(s.at(stray[0], stray[0].Cells[0]), "the sheet looks like rules, but no row of it has the header %q beside others such as %q; "+
			"add or correct the headers or, if the sheet is your own, start its name with #", kindHeader, tableHeader)
	}
}

func (s *sheetReader) at(row xlsx.Row, c xlsx.Cell) place {
	at := s.sheet
	at.row, at.column = row.Number, c.Column
	return at
}

// headersIn gives the different headers that a row's cells spell.
func (v *vocabulary) headersIn(row xlsx.Row) (found []*header) {
	for _, c := range row.Cells {
		if h, _ := v.find(c.Text); h != nil && !slices.Contains(found, h) {
			found = append(found, h)
		}
	}
	return found
}

// isHeaderRow reports whether a row heads rules, definitions or the settings of suites.
func (v *vocabulary) isHeaderRow(row xlsx.Row) bool {
	found := v.headersIn(row)
	has := func(wanted role) bool {
		return slices.ContainsFunc(found, func(h *header) bool { return h.role == wanted })
	}
	return len(found) > 1 && (has(ofDefinition) || (has(namesSuite) && has(ofSuite)) ||
		slices.ContainsFunc(found, func(h *header) bool {
			return slices.Contains([]string{kindHeader, templateHeader, elementHeader}, h.name)
		}))
}

// startsAnew tells a further row of headers from a rule on, say, a column called "kind".
func (s *sheetReader) startsAnew(row xlsx.Row) bool {
	return slices.ContainsFunc(s.headersIn(row), func(h *header) bool { return h.role == namesSuite || h.role == ofDefinition }) &&
		!slices.ContainsFunc(row.Cells, func(c xlsx.Cell) bool { return c.Column == s.kind && s.kinds[fold(c.Text)] })
}

// holdsRule reports whether a row has a kind beside other words, in cells of their own or pasted into one.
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
	return len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { return v.kinds[fold(word)] })
}

// looksLikeRules also takes in headers without a kind, unless a plain list of tables or columns would have them.
func (v *vocabulary) looksLikeRules(row xlsx.Row) bool {
	found := v.headersIn(row)
	return v.holdsRule(row) || (len(found) > 1 && slices.ContainsFunc(found, func(h *header) bool {
		return slices.Contains(strings.Fields("expect alert_if warn_if strength min max values pattern where sql suite.where"), h.name)
	}))
}

func (s *sheetReader) readHeaders(row xlsx.Row) {
	s.columns, s.first, s.kind = map[int]column{}, row.Cells[0].Column, 0
	taken := map[*header]place{}
	for _, c := range row.Cells {
		col := column{at: s.at(row, c), marked: isOwn(c.Text)}
		col.header, col.continues = s.find(c.Text)
		switch first, repeated := taken[col.header]; {
		case col.header == nil:
			near, known := s.resembled[c.Text]
			if !known && s.spend(col.at, longestWord, len(s.spellings)) { // it is compared with each
				near = s.resembles(c.Text)
				s.resembled[c.Text] = near
			}
			if near != nil {
				col.complaint = fmt.Sprintf("the header %.60q is not known, but is like %q (%s); correct it or, %s",
					trim(c.Text), near.name, Chinese.header(near), ownAdvice)
			}
		case col.continues:
		case repeated:
			col.header, col.complaint = nil, fmt.Sprintf("%s is also the header at %s; keep one or, %s", col.name, first.cell(), ownAdvice)
		default:
			if taken[col.header] = col.at; col.name == kindHeader {
				s.kind = c.Column
			}
		}
		s.columns[c.Column] = col
	}
}

func (s *sheetReader) readRow(row xlsx.Row) {
	if len(row.Cells) == 1 && row.Cells[0].Through > 0 && !s.holdsRule(row) && !s.kinds[fold(row.Cells[0].Text)] {
		return // a heading across the columns
	}
	var rec record
	var continuing map[*header][]xlsx.Cell
	own, strayKind := false, false
	for _, c := range row.Cells {
		switch col, headed := s.columns[c.Column]; {
		case !headed && c.Column < s.first && c.Type == xlsx.Number: // the row's number
		case !headed:
			s.addf(s.at(row, c), "the cell has no header, so it would be lost; move it, or give the column a header, which may be your own")
		case col.complaint != "":
			s.addf(col.at, "%s", col.complaint)
			rec.flawed = true
		case col.continues:
			if continuing == nil {
				continuing = map[*header][]xlsx.Cell{}
			}
			continuing[col.header] = append(continuing[col.header], c)
		case col.header != nil:
			own = own || !c.Inherited
			rec.entries = append(rec.entries, entry{col.header, c, s.at(xlsx.Row{Number: c.Row}, c)})
		case !col.marked:
			strayKind = strayKind || s.kinds[fold(c.Text)]
		}
	}
	for i, e := range rec.entries {
		rec.entries[i].cell = s.complete(e, continuing[e.header])
		delete(continuing, e.header)
	}
	for h, left := range continuing {
		s.addf(s.at(row, left[0]), "the cell continues %s, whose first part is missing", h.name)
	}
	switch {
	case strayKind && len(row.Cells) > 1 && !rec.has(ofRule) && !rec.flawed:
		s.addf(s.at(row, row.Cells[0]), "the row looks like a rule, but its kind does not stand under the header %q; move it, or correct the header", kindHeader)
	case own && !s.isExample(rec):
		s.addRecord(rec)
	}
}

// complete joins a cell with those that continue it, and marks it as damaged if it is not whole.
func (s *sheetReader) complete(e entry, rest []xlsx.Cell) xlsx.Cell {
	damaged := func(format string, args ...any) xlsx.Cell {
		return xlsx.Cell{Type: xlsx.Damaged, Text: fmt.Sprintf(format, args...)}
	}
	for number := e.cell.Column + 1; number <= e.cell.Through; number++ {
		if other := s.columns[number].header; other != nil {
			return damaged("the cell is merged across %s and %s, so it could belong to either; unmerge it", e.name, other.name)
		} else if !s.spend(e.at, 1, 1) {
			break
		}
	}
	var texts []string
	for _, c := range append([]xlsx.Cell{e.cell}, rest...) {
		if c.Type == xlsx.Damaged {
			return c
		} else if c.Type == xlsx.Clock && len(rest) > 0 {
			return damaged("%s", xlsx.TakenForATime)
		} else if len(c.Text) >= excelize.TotalCellChars && len(utf16.Encode([]rune(c.Text))) == excelize.TotalCellChars {
			return damaged("the cell is full at %d characters, so its end was probably cut off; split it over columns headed %q, ending the parts with%s and so on",
				excelize.TotalCellChars, e.name+continuedRemark, markOf(1, 2))
		}
		texts = append(texts, c.Text)
	}
	whole, err := join(texts)
	if e.cell.Text = whole; err != nil {
		return damaged("%v", err)
	}
	return e.cell
}

// isExample tells the guide's own rows from any that were added among them.
func (s *sheetReader) isExample(rec record) bool {
	table, _ := rec.find(tableHeader)
	return table.cell.Text == exampleTable && examplesSheet.is(s.sheet.sheet)
}
