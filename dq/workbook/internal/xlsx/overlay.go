package xlsx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// overlayName is in the formula of an overlay, so that it can be found after any program has saved the workbook.
const overlayName = "assay.mistake"

// SetOverlay gives some cells a conditional format that always applies, in place of the one from an earlier call.
// The style is an index of the workbook's conditional styles.
func (e *Editor) SetOverlay(sheet string, cells []string, style int) error {
	part := e.sheetPart(sheet)
	text, err := e.text(part)
	if err != nil || (len(cells) == 0 && !strings.Contains(text, overlayName)) {
		return err
	}
	priority := 0
	err = e.remove(part, func(el *element, raw string) bool {
		if el.name != "cfRule" {
			return false
		}
		n, _ := strconv.Atoi(el.attr("priority"))
		priority = max(priority, n)
		return strings.Contains(raw, overlayName)
	})
	isEmptied := func(el *element, _ string) bool { return el.name == "conditionalFormatting" && el.count == 0 }
	err = cmp.Or(err, e.remove(part, isEmptied))
	if err != nil || len(cells) == 0 {
		return err
	}
	const format = `<conditionalFormatting sqref="%s"><cfRule type="expression" dxfId="%d" priority="%d">` +
		`<formula>ISTEXT("%s")</formula></cfRule></conditionalFormatting>`
	overlay := fmt.Sprintf(format, strings.Join(cells, " "), style, priority+1, overlayName)
	return e.insert(part, "conditionalFormatting", overlay)
}
