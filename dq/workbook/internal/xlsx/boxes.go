package xlsx

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/assay/assay/dq/internal/base/display"
)

// The boxes of notes are shapes in a VML drawing. Excel does not always write that as valid XML, so it is searched
// with patterns.
var (
	shape       = regexp.MustCompile(`(?s)<(?:\w+:)?shape\s(?:[^>]*/>|.*?</(?:\w+:)?shape>)`)
	shapeNumber = regexp.MustCompile(`_x0000_s(\d{1,9})`)
	noteCell    = regexp.MustCompile(`(?s)ObjectType=["']Note["'].*[<:]Row>\s*(\d+).*?[<:]Column>\s*(\d+)`)
)

const (
	vmlNamespaces = `xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office" ` +
		`xmlns:x="urn:schemas-microsoft-com:office:excel"`
	emptyDrawing = `<xml ` + vmlNamespaces + `><o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data="%d"/>` +
		`</o:shapelayout></xml>`
	boxType = `<v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202" ` +
		`path="m,l,21600r21600,l21600,xe" ` + vmlNamespaces + `><v:stroke joinstyle="miter"/>` +
		`<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>`
	box = `<v:shape id="_x0000_s%d" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto" ` +
		`style="position:absolute;margin-left:60pt;margin-top:15pt;width:%dpt;height:%dpt;visibility:hidden" ` +
		vmlNamespaces + `><v:fill color2="#ffffe1"/><v:shadow on="t" color="black" obscured="t"/>` +
		`<v:path o:connecttype="none"/><v:textbox/><x:ClientData ObjectType="Note"><x:MoveWithCells/>` +
		`<x:SizeWithCells/><x:AutoFill>False</x:AutoFill><x:Row>%d</x:Row><x:Column>%d</x:Column>` +
		`</x:ClientData></v:shape>`

	shapesPerSheet = 1024 // Each sheet numbers its shapes from a multiple of this.
)

// drawBoxes replaces the boxes of the notes that have changed. A note without text gets none.
func (e *Editor) drawBoxes(sheet string, linked links, notes map[string]string) error {
	block := slices.Index(e.book.sheetParts, sheet) + 1
	part, err := e.drawingOf(sheet, linked, block)
	if err != nil {
		return err
	}
	drawing, err := e.text(part)
	if err != nil {
		return err
	}
	drawing = strings.TrimSpace(shape.ReplaceAllStringFunc(drawing, func(raw string) string {
		if _, changed := notes[cellOfBox(raw)]; changed {
			return ""
		}
		return raw
	}))
	if !strings.Contains(drawing, "</") {
		drawing = fmt.Sprintf(emptyDrawing, block)
	}
	number := block * shapesPerSheet
	for _, match := range shapeNumber.FindAllStringSubmatch(drawing, -1) {
		n, _ := strconv.Atoi(match[1])
		number = max(number, n)
	}
	var added strings.Builder
	if !strings.Contains(drawing, `id="_x0000_t202"`) {
		added.WriteString(boxType)
	}
	for _, cell := range slices.Sorted(maps.Keys(notes)) {
		if column, row, err := excelize.CellNameToCoordinates(cell); err == nil && notes[cell] != "" {
			number++
			width, height := boxSize(notes[cell])
			fmt.Fprintf(&added, box, number, width, height, row-1, column-1)
		}
	}
	end := strings.LastIndex(drawing, "</")
	e.changed[part] = drawing[:end] + added.String() + drawing[end:]
	return nil
}

// drawingOf returns the part that has the boxes of a sheet, which it adds if there is none.
func (e *Editor) drawingOf(sheet string, linked links, block int) (part string, err error) {
	err = e.book.walk(sheet, func(el *element) error {
		if el.name == "legacyDrawing" {
			part = cmp.Or(linked.byID[el.attr("id")], el.name) // A broken link is reported as a missing part.
		}
		return nil
	})
	if err != nil || part != "" {
		return part, err
	}
	empty := fmt.Sprintf(emptyDrawing, block)
	part, id, err := e.addPart(sheet, "xl/drawings/vmlDrawing%d.vml", "vmlDrawing", "vmlDrawing", empty)
	link := fmt.Sprintf(`<legacyDrawing xmlns:r="%s" r:id="%s"/>`, linkNamespace, id)
	return part, cmp.Or(err, e.insert(sheet, "legacyDrawing", link))
}

// cellOfBox returns the cell of the note that a shape shows, or "" for any other shape.
func cellOfBox(raw string) string {
	match := noteCell.FindStringSubmatch(raw)
	if match == nil {
		return ""
	}
	row, _ := strconv.Atoi(match[1])
	column, _ := strconv.Atoi(match[2])
	return Cell{Row: row + 1, Column: column + 1}.Name()
}

// boxSize returns a size in points that shows all of a note, because Excel does not fit a box to its text.
func boxSize(text string) (width, height int) {
	const columns, columnWidth, lineHeight = 50, 6, 15
	return columns * columnWidth, (Lines(text, columns) + 1) * lineHeight
}

// Lines estimates how many lines text needs when it is wrapped in a column of the given width.
func Lines(text string, width int) (lines int) {
	for line := range strings.Lines(text) {
		lines += display.Width(line)/width + 1
	}
	return lines
}
