package xlsx

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A note has its text in one part, and its box in another. Excelize cannot be used for either: it fails on the boxes
// of other programs, and loses notes if the parts are not numbered as it would number them.

const emptyNotes = `<comments xmlns="` + sheetNamespace + `"><authors><author>Assay</author></authors>` +
	`<commentList/></comments>`

// SetNotes replaces the lines that start with a prefix in all notes of a sheet. It takes the new lines by cell, without
// the prefix. All other lines stay, and a note without any lines is removed.
func (e *Editor) SetNotes(sheet, prefix string, lines map[string][]string) error {
	part := e.sheetPart(sheet)
	linked, _ := e.book.linksOf(part) // A sheet need not have links.
	notes := linked.byType["comments"]
	if !e.has(notes) && len(lines) == 0 {
		return nil
	}
	if notes == "" {
		var err error
		notes, _, err = e.addPart(part, "xl/comments%d.xml", "comments", "spreadsheetml.comments+xml", emptyNotes)
		if err != nil {
			return err
		}
	}
	changed, err := e.rewriteNotes(notes, prefix, lines)
	if err != nil || len(changed) == 0 {
		return err
	}
	return e.drawBoxes(part, linked, changed)
}

// rewriteNotes returns the new text of each note that has changed, by its cell.
func (e *Editor) rewriteNotes(part, prefix string, lines map[string][]string) (map[string]string, error) {
	changed := map[string]string{}
	note := func(cell, author string, own []string) string {
		for _, line := range lines[cell] {
			own = append(own, prefix+line)
		}
		changed[cell] = strings.TrimSpace(strings.Join(own, "\n"))
		if changed[cell] == "" {
			return ""
		}
		const format = `<comment xmlns="%s" ref="%s" authorId="%s"><text><r><rPr><sz val="10"/></rPr>` +
			`<t xml:space="preserve">%s</t></r></text></comment>`
		return fmt.Sprintf(format, sheetNamespace, escape(cell), escape(author), escape(changed[cell]))
	}
	isOurs := func(line string) bool { return strings.HasPrefix(line, prefix) }
	var runs []byte
	err := e.rewrite(part, func(el *element, raw string) string {
		if el.isRun() {
			runs = append(runs, el.text...)
		}
		if el.name != "comment" {
			return raw
		}
		old := strings.Split(unescape(string(runs)), "\n")
		runs = runs[:0]
		if lines[el.attr("ref")] == nil && !slices.ContainsFunc(old, isOurs) {
			return raw
		}
		return note(el.attr("ref"), el.attr("authorId"), slices.DeleteFunc(old, isOurs))
	})
	var added strings.Builder
	for _, cell := range slices.Sorted(maps.Keys(lines)) {
		if _, done := changed[cell]; !done {
			added.WriteString(note(cell, "0", nil))
		}
	}
	return changed, cmp.Or(err, e.appendTo(part, "commentList", added.String()))
}
