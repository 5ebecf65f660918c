package workbook

import (
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/workbook/internal/xlsx"
)

const (
	// markColour is the fill of a cell with a mistake. No palette has it, so a cell that does was coloured by Annotate.
	markColour     = "FFC6CD"
	markFontColour = "9C0006"
	// reasonPrefix starts each line that Annotate adds to a note. The other lines are the author's.
	reasonPrefix = "⚠ Assay: "
)

var markFill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{markColour}}

// cellReason says what is wrong with a cell, on one line.
type cellReason struct {
	at   xlsx.Cell
	text string
}

// mark shows the reasons on their cells, in place of any earlier ones.
func (c *canvas) mark(sheet string, reasons []cellReason) {
	notes := map[string][]string{}
	var columns []int
	var filled []string
	for _, r := range c.atCorners(sheet, reasons) {
		cell := r.at.Name()
		if notes[cell] == nil && !c.unstyled && !c.fill(sheet, cell) {
			filled = append(filled, cell)
		}
		notes[cell] = append(notes[cell], r.text)
		columns = append(columns, r.at.Column)
		c.check(c.SetRowVisible(sheet, r.at.Row, true))
	}
	if len(reasons) > 0 {
		c.check(c.SetSheetVisible(sheet, true))
		c.afterwards(func(e *xlsx.Editor) error { return e.Unfold(sheet, columns) })
	}
	c.overlay(sheet, filled)
	c.afterwards(func(e *xlsx.Editor) error { return e.SetNotes(sheet, reasonPrefix, notes) })
}

// atCorners moves each reason that a merged cell covers to the first cell of the range, which is the one that is shown.
func (c *canvas) atCorners(sheet string, reasons []cellReason) []cellReason {
	if len(reasons) == 0 {
		return nil
	}
	merged, err := c.GetMergeCells(sheet, true)
	c.check(err)
	for _, m := range merged {
		left, top, _ := excelize.CellNameToCoordinates(m.GetStartAxis())
		right, bottom, _ := excelize.CellNameToCoordinates(m.GetEndAxis())
		for i, r := range reasons {
			if left <= r.at.Column && r.at.Column <= right && top <= r.at.Row && r.at.Row <= bottom {
				reasons[i].at = xlsx.Cell{Row: top, Column: left}
			}
		}
	}
	return reasons
}

// fill colours a cell, and keeps the rest of its style. It reports false if the cell has a fill of its own, which
// could not be restored later.
func (c *canvas) fill(sheet, cell string) bool {
	id, err := c.GetCellStyle(sheet, cell)
	c.check(err)
	styles := c.Styles.CellXfs
	if id < 0 || id >= len(styles.Xf) || !c.isUnfilled(styles.Xf[id].FillID) {
		return false
	}
	if c.marked[id] == 0 {
		style := styles.Xf[id]
		withFill := c.style(excelize.Style{Fill: markFill})
		style.FillID, style.ApplyFill = styles.Xf[withFill].FillID, new(true)
		c.marked[id] = len(styles.Xf)
		styles.Xf = append(styles.Xf, style)
		styles.Count = len(styles.Xf)
	}
	c.check(c.SetCellStyle(sheet, cell, cell, c.marked[id]))
	return true
}

func (c *canvas) isUnfilled(id *int) bool {
	fills := c.Styles.Fills.Fill
	if id == nil || *id < 0 || *id >= len(fills) {
		return true
	}
	fill := fills[*id]
	return fill.GradientFill == nil &&
		(fill.PatternFill == nil || slices.Contains([]string{"", "none"}, fill.PatternFill.PatternType))
}

// clearMarkFills removes the colour of mistakes from every style, and so from every cell, wherever it has moved.
func (c *canvas) clearMarkFills() {
	c.marked = map[int]int{}
	if c.unstyled {
		return
	}
	for i, style := range c.Styles.CellXfs.Xf {
		if c.isUnfilled(style.FillID) {
			continue
		}
		fill := c.Styles.Fills.Fill[*style.FillID].PatternFill
		if fill != nil && fill.FgColor != nil && strings.HasSuffix(strings.ToUpper(fill.FgColor.RGB), markColour) {
			c.Styles.CellXfs.Xf[i].FillID = new(0)
		}
	}
}

// overlay colours cells with a conditional format, which leaves their own fills beneath it. It also colours the text,
// which may be white.
func (c *canvas) overlay(sheet string, cells []string) {
	style := 0
	if len(cells) > 0 {
		var err error
		style, err = c.NewConditionalStyle(&excelize.Style{Fill: markFill, Font: &excelize.Font{Color: markFontColour}})
		c.check(err)
	}
	c.afterwards(func(e *xlsx.Editor) error { return e.SetOverlay(sheet, cells, style) })
}
