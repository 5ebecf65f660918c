package workbook

import (
	"cmp"
	"io"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
)

// canvas is a workbook that is being written. It records the first error, which finish returns.
type canvas struct {
	*excelize.File
	err      error
	unstyled bool        // the workbook has no styles to add to
	marked   map[int]int // the style of a cell with a mistake, by the style that it had
	edits    []func(*xlsx.Editor) error
}

// detectMissingStyles turns off styling if the workbook has no styles. Styles are optional in the file format, but
// excelize assumes that they exist.
func (c *canvas) detectMissingStyles() {
	if s := c.Styles; s == nil || s.Fonts == nil || s.Fills == nil || s.Borders == nil || s.CellXfs == nil {
		c.unstyled = true
	}
}

func (c *canvas) check(err error) { c.err = cmp.Or(c.err, err) }

const font, fontSize = "Calibri", 11

// lineHeight is in points. Chinese characters need more than the usual 15.
const lineHeight = 18

// textFormat is the number format Text. In this format, a spreadsheet does not convert what is typed, so 1-2 does
// not become a date and =x does not become a formula.
const textFormat = 49

func (c *canvas) style(s excelize.Style) int {
	if c.unstyled {
		return 0
	}
	s.NumFmt = textFormat
	id, err := c.NewStyle(&s)
	c.check(err)
	return id
}

// put writes a cell as text. If style is 0, the cell has the style of its column.
func (c *canvas) put(sheet string, column, row int, text string, style int) {
	name := xlsx.Cell{Row: row, Column: column}.Name()
	c.check(c.SetCellStr(sheet, name, text))
	if style != 0 {
		c.check(c.SetCellStyle(sheet, name, name, style))
	}
}

func (c *canvas) hasSheet(name string) bool {
	index, err := c.GetSheetIndex(name)
	return err == nil && index >= 0
}

func columnName(number int) string {
	name, _ := excelize.ColumnNumberToName(number)
	return name
}

// addSheet writes rows under a frozen header row. If wrap is true, long text is wrapped.
func (c *canvas) addSheet(name string, rows [][]string, wrap bool) {
	const narrowest, widest = 10, 60
	_, err := c.NewSheet(name)
	c.check(err)
	c.check(c.SetSheetProps(name, &excelize.SheetPropsOptions{DefaultRowHeight: new(float64(lineHeight))}))
	body := c.style(excelize.Style{Alignment: &excelize.Alignment{Vertical: "top", WrapText: wrap}})
	head := c.style(excelize.Style{
		Font: &excelize.Font{Family: font, Size: fontSize, Bold: true, Color: "FFFFFF"},
		Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"2F5575"}},
	})
	if !c.unstyled {
		c.check(c.SetColStyle(name, "A:"+columnName(len(rows[0])), body))
	}
	widths := make([]int, len(rows[0]))
	for i, cells := range rows {
		for j, text := range cells {
			if wrap {
				c.makeRoom(name, i+1, xlsx.Lines(text, widest))
			}
			if text == "" {
				continue
			}
			widths[j] = max(widths[j], display.Width(text[:min(len(text), 3*widest)]))
			if i == 0 {
				c.put(name, j+1, 1, text, head)
			} else {
				c.put(name, j+1, i+1, text, 0)
			}
		}
	}
	for j, width := range widths {
		c.check(c.SetColWidth(name, columnName(j+1), columnName(j+1), float64(min(max(width+3, narrowest), widest))))
	}
	c.check(c.SetSheetDimension(name, "A1:"+xlsx.Cell{Row: len(rows), Column: len(widths)}.Name()))
	c.check(c.SetPanes(name, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
}

// makeRoom makes a row tall enough for wrapped text, because not every program does that automatically.
func (c *canvas) makeRoom(sheet string, row, lines int) {
	if height, _ := c.GetRowHeight(sheet, row); lines > 1 && height < float64(lines*lineHeight) {
		c.check(c.SetRowHeight(sheet, row, float64(min(lines*lineHeight, excelize.MaxRowHeight))))
	}
}

// afterwards adds a change that excelize cannot make, which is made to the file that it has encoded.
func (c *canvas) afterwards(edit func(*xlsx.Editor) error) { c.edits = append(c.edits, edit) }

func (c *canvas) finish(to io.Writer) error {
	if c.err == nil {
		// Use a buffer, so that nothing is written if encoding fails.
		data, err := c.encode()
		if err == nil {
			_, err = to.Write(data)
		}
		c.check(err)
	}
	return cmp.Or(c.err, c.Close())
}

func (c *canvas) encode() ([]byte, error) {
	encoded, err := c.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return xlsx.Edit(encoded.Bytes(), c.edits...)
}
