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
	rows, err := inOrder(r.rows)
	if err != nil {
		return Sheet{}, err
	}
	return Sheet{Rows: rows, Width: r.width, Extent: r.extent + int64(r.lastRow)}, r.merge(rows)
}

// withCell adds a cell to the last row, or starts a new one. One list of all cells would need several times
// their memory while it grows.
func withCell(rows []Row, c Cell) []Row {
	if len(rows) > 0 {
		last := &rows[len(rows)-1]
		if last.Number == c.Row {
			last.Cells = append(last.Cells, c)
			return rows
		}
		last.Cells = slices.Clone(last.Cells) // frees the spare capacity
	}
	return append(rows, Row{c.Row, []Cell{c}})
}

// inOrder sorts the rows and their cells, and joins the parts of a row.
func inOrder(parts []Row) ([]Row, error) {
	slices.SortFunc(parts, func(a, b Row) int { return a.Number - b.Number })
	rows := parts[:0]
	for _, part := range parts {
		if last := len(rows) - 1; last >= 0 && rows[last].Number == part.Number {
			rows[last].Cells = append(rows[last].Cells, part.Cells...)
		} else {
			rows = append(rows, part)
		}
	}
	for _, row := range rows {
		slices.SortFunc(row.Cells, leftToRight)
		for i, c := range row.Cells[1:] {
			if c.Column == row.Cells[i].Column {
				return nil, badPlace(c.Name())
			}
		}
	}
	return rows, nil
}

func leftToRight(a, b Cell) int { return a.Column - b.Column }

// cellAt returns nil if the cell is blank.
func cellAt(rows []Row, row, column int) *Cell {
	i, found := slices.BinarySearchFunc(rows, row, func(r Row, number int) int { return r.Number - number })
	if !found {
		return nil
	}
	if j, found := slices.BinarySearchFunc(rows[i].Cells, Cell{Column: column}, leftToRight); found {
		return &rows[i].Cells[j]
	}
	return nil
}

func badPlace(name string) error {
	return phrase.Errorf("the workbook is damaged at %.40q; open it in a spreadsheet program and save it again", name)
}

type area struct{ top, left, bottom, right int }

type sheetReader struct {
	*Book
	rows   []Row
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
		r.hasValue = true
		return gather(&r.value, e.text)
	case e.isRun() && (e.parent.name == "is" || e.parent.name == "r"):
		r.hasValue = true
		return gather(&r.inline, e.text)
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
		r.rows = withCell(r.rows, c)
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
	return r.Spend(entryBytes, 1)
}

// merge adds to each row the merged cells that extend into it from above.
func (r *sheetReader) merge(rows []Row) error {
	type mergedCell struct {
		Cell
		bottom int
	}
	var waiting, active []mergedCell
	for _, a := range r.merged {
		if first := cellAt(rows, a.top, a.left); first != nil {
			if a.right > a.left {
				first.Through = a.right
			}
			waiting = append(waiting, mergedCell{*first, a.bottom})
		}
	}
	slices.SortFunc(waiting, func(a, b mergedCell) int { return a.Row - b.Row })
	for i, row := range rows {
		for ; len(waiting) > 0 && waiting[0].Row < row.Number; waiting = waiting[1:] {
			active = append(active, waiting[0])
		}
		active = slices.DeleteFunc(active, func(m mergedCell) bool { return m.bottom < row.Number })
		for _, m := range active {
			if err := r.Spend(cellBytes+len(m.Text), 1); err != nil {
				return err
			}
			own, hidden := slices.BinarySearchFunc(row.Cells, m.Cell, leftToRight)
			m.Inherited = true
			if !hidden {
				rows[i].Cells = append(rows[i].Cells, m.Cell)
			} else if c := &rows[i].Cells[own]; c.Text != m.Text {
				c.Content = Damage(c.Shown(), phrase.New(
					"the cell is merged with %s, but hides a value of its own; unmerge them", m.Name()))
			}
		}
		slices.SortFunc(rows[i].Cells, leftToRight)
	}
	return nil
}
