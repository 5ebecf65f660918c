package xlsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/internal/phrase"
)

// Row is a row with at least one cell that is not inherited.
type Row struct {
	Number int
	Cells  []Cell // from left to right
}

// Sheet is what a sheet holds.
type Sheet struct {
	Rows  []Row
	Width int // the last column that is used
	// Extent is how many cells and rows a reader would hold if it also kept the empty ones.
	Extent int64
}

// cellBytes is the size charged for a cell, in addition to its text.
const cellBytes = 48

// Sheet reads the sheet at an index of Book.Sheets.
func (b *Book) Sheet(index int) (Sheet, error) {
	if b.loose != nil {
		return *b.loose, nil
	}
	r := sheetReader{Book: b}
	if err := b.walk(b.sheetParts[index], r.visit); err != nil {
		return Sheet{}, err
	}
	slices.SortFunc(r.cells, byPlace)
	s := Sheet{Width: r.width, Extent: r.extent + int64(r.lastRow)}
	for start, i := 0, 1; i <= len(r.cells); i++ {
		if i == len(r.cells) || r.cells[i].Row != r.cells[start].Row {
			s.Rows = append(s.Rows, Row{r.cells[start].Row, r.cells[start:i:i]})
			start = i
		} else if r.cells[i].Column == r.cells[i-1].Column {
			return Sheet{}, badPlace(r.cells[i].Name())
		}
	}
	return s, r.merge(s.Rows)
}

func byPlace(a, b Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) }

func badPlace(name string) error {
	return phrase.Errorf("the workbook is damaged at %.40q; open it in a spreadsheet program and save it again", name)
}

type area struct{ top, left, bottom, right int }

type sheetReader struct {
	*Book
	cells  []Cell
	merged []area

	row, column    int // the position of the last cell, because a cell may omit its own
	rowNumber      int // the position of the last row element among its siblings
	lastRow, width int
	extent         int64
	value, inline  []byte // the current cell's stored value and inline text
	hasValue       bool
	hasFormula     bool
	formula        []byte
}

func (r *sheetReader) visit(e *element) error {
	switch {
	case e.name == "v" && e.parent.name == "c":
		r.value = append(r.value, e.text...)
		r.hasValue = true
	case e.isRun() && (e.parent.name == "is" || e.parent.name == "r"):
		r.inline = append(r.inline, e.text...)
		r.hasValue = true
	case e.name == "f" && e.parent.name == "c":
		r.formula = append(r.formula[:0], e.text...)
		r.hasFormula = true
	case e.name == "c" && e.parent.name == "row":
		return r.endCell(e)
	case e.name == "row" && e.parent.name == "sheetData":
		return r.enterRow(e)
	case e.name == "mergeCell":
		return r.addMerged(e.attr("ref"))
	}
	return nil
}

func (r *sheetReader) enterRow(e *element) (err error) {
	if e.number == r.rowNumber {
		return nil
	}
	r.rowNumber = e.number
	r.row++
	r.column = 0
	if given := e.attr("r"); given != "" {
		r.row, err = strconv.Atoi(given)
	}
	if err != nil || r.row < 1 || r.row > excelize.TotalRows {
		return badPlace(e.attr("r") + ":" + e.attr("r"))
	}
	r.lastRow = max(r.lastRow, r.row)
	return nil
}

func (r *sheetReader) endCell(e *element) error {
	err := r.enterRow(e.parent)
	c := Cell{Row: r.row, Column: r.column + 1}
	if name := e.attr("r"); name != "" && err == nil {
		c.Column, c.Row, err = excelize.CellNameToCoordinates(name)
	}
	if err != nil || c.Column > excelize.MaxColumns {
		return badPlace(e.attr("r"))
	}
	r.extent += int64(max(c.Column-r.column, 1))
	r.column = c.Column
	r.lastRow = max(r.lastRow, c.Row)
	r.width = max(r.width, c.Column)
	c.Content = r.content(e)
	r.value = r.value[:0]
	r.inline = r.inline[:0]
	r.hasValue = false
	r.hasFormula = false
	if c.Text == "" {
		return nil
	}
	if strings.TrimSpace(c.Text) != "" {
		r.cells = append(r.cells, c)
	}
	return r.Spend(cellBytes+len(c.Text), 1)
}

func (r *sheetReader) content(e *element) Content {
	value := string(r.value)
	cellType := e.attr("t")
	// Some programs write both a value and inline text. The cell's type says which one applies.
	if len(r.inline) > 0 && (cellType == "inlineStr" || value == "") {
		value = string(r.inline)
	}
	switch {
	case r.hasFormula && (!r.hasValue || (value == "" && cellType != "str")):
		return Damage("="+string(r.formula), phrase.Word("the cell holds a formula that was never calculated; "+
			"open the workbook and save it again, or type the value"))
	case value == "":
		return Content{}
	case cellType == "s":
		if i, err := strconv.Atoi(strings.TrimSpace(value)); err == nil && i >= 0 && i < len(r.shared) {
			return Content{Text: r.shared[i]}
		}
		return Damage("", phrase.Word("the cell's text is missing from the file; type it again"))
	case cellType == "str" || cellType == "inlineStr":
		return Content{Text: unescape(value)}
	case cellType == "b":
		return Content{Text: strconv.FormatBool(value == "1" || value == "true"), Type: Boolean}
	case cellType == "e":
		return Damage(value, phrase.New("the cell shows the error %.20s; %s", value, TypeAsText))
	}
	var f format
	if style, _ := strconv.Atoi(e.attr("s")); style >= 0 && style < len(r.formats) {
		f = r.formats[style]
	} else if style > 0 && r.lostStyles {
		return Damage(value, phrase.New(
			"the workbook has lost its styles, so this number could be a date or a percent; %s", TypeAsText))
	}
	if cellType == "d" {
		return f.isoDate(value)
	}
	return f.number(value, r.from1904)
}

func (r *sheetReader) addMerged(ref string) error {
	first, last, _ := strings.Cut(ref, ":")
	left, top, err := excelize.CellNameToCoordinates(first)
	right, bottom, err2 := excelize.CellNameToCoordinates(cmp.Or(last, first))
	if err != nil || err2 != nil {
		return badPlace(ref)
	}
	a := area{min(top, bottom), min(left, right), max(top, bottom), max(left, right)}
	r.merged = append(r.merged, a)
	r.extent += int64(a.bottom-a.top+1) * int64(a.right-a.left+1)
	r.lastRow = max(r.lastRow, a.bottom)
	r.width = max(r.width, a.right)
	return nil
}

// merge adds to each row the merged cells that extend into it from above.
func (r *sheetReader) merge(rows []Row) error {
	type mergedCell struct {
		Cell
		bottom int
	}
	var waiting, active []mergedCell
	for _, a := range r.merged {
		if i, found := slices.BinarySearchFunc(r.cells, Cell{Row: a.top, Column: a.left}, byPlace); found {
			if a.right > a.left {
				r.cells[i].Through = a.right
			}
			waiting = append(waiting, mergedCell{r.cells[i], a.bottom})
		}
	}
	slices.SortFunc(waiting, func(a, b mergedCell) int { return a.Row - b.Row })
	byColumn := func(c Cell, column int) int { return c.Column - column }
	for i, row := range rows {
		for ; len(waiting) > 0 && waiting[0].Row < row.Number; waiting = waiting[1:] {
			active = append(active, waiting[0])
		}
		active = slices.DeleteFunc(active, func(m mergedCell) bool { return m.bottom < row.Number })
		for _, m := range active {
			if err := r.Spend(cellBytes+len(m.Text), 1); err != nil {
				return err
			}
			own, hidden := slices.BinarySearchFunc(row.Cells, m.Column, byColumn)
			m.Inherited = true
			if !hidden {
				rows[i].Cells = append(rows[i].Cells, m.Cell)
			} else if c := &rows[i].Cells[own]; c.Text != m.Text {
				c.Content = Damage(c.Shown(), phrase.New(
					"the cell is merged with %s, but hides a value of its own; unmerge them", m.Name()))
			}
		}
		slices.SortFunc(rows[i].Cells, func(a, b Cell) int { return a.Column - b.Column })
	}
	return nil
}
