package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/phrase"
)

const (
	schemas        = "http://schemas.openxmlformats.org/"
	sheetNamespace = schemas + "spreadsheetml/2006/main"
	linkNamespace  = schemas + "officeDocument/2006/relationships"
	listNamespace  = schemas + "package/2006/relationships"
	typesPart      = "[content_types].xml"
)

// Editor changes some elements of a workbook that excelize has written, and leaves all other bytes as they are.
type Editor struct {
	book    *Book
	changed map[string]string // the new text of parts, by their names in lower case
	added   []string          // the names of the new parts
}

// Edit returns a workbook with the edits applied. It sets no limits, because the workbook is our own output.
func Edit(data []byte, edits ...func(*Editor) error) ([]byte, error) {
	if len(edits) == 0 {
		return data, nil
	}
	book, err := Open(data, syntax.NewBudget(math.MaxInt, math.MaxInt, 0))
	if err != nil {
		return nil, err
	}
	e := &Editor{book: book, changed: map[string]string{}}
	for _, edit := range edits {
		if err := edit(e); err != nil {
			return nil, err
		}
	}
	return e.archive()
}

func (e *Editor) archive() ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	write := func(name, text string) error {
		to, err := w.Create(name)
		if err == nil {
			_, err = io.WriteString(to, text)
		}
		return err
	}
	var err error
	for _, part := range slices.Sorted(maps.Keys(e.book.parts)) {
		if text, ok := e.changed[part]; ok {
			err = cmp.Or(err, write(e.book.parts[part].Name, text))
		} else {
			err = cmp.Or(err, w.Copy(e.book.parts[part]))
		}
	}
	for _, name := range e.added {
		err = cmp.Or(err, write(name, e.changed[strings.ToLower(name)]))
	}
	err = cmp.Or(err, w.Close())
	return out.Bytes(), err
}

func (e *Editor) sheetPart(name string) string {
	if i := slices.Index(e.book.Sheets, name); i >= 0 {
		return e.book.sheetParts[i]
	}
	return ""
}

func (e *Editor) has(part string) bool {
	_, isChanged := e.changed[part]
	return isChanged || e.book.parts[part] != nil
}

func (e *Editor) text(part string) (string, error) {
	if text, ok := e.changed[part]; ok {
		return text, nil
	}
	if !e.has(part) {
		return "", damaged(part, phrase.Errorf("a part is missing"))
	}
	content, err := e.book.parts[part].Open()
	if err != nil {
		return "", damaged(part, err)
	}
	defer content.Close()
	text, err := io.ReadAll(content)
	return string(text), err
}

// rewrite replaces each element of a part with what change returns for its XML. It visits children first, and must
// not be used to change both an element and one inside it.
func (e *Editor) rewrite(part string, change func(el *element, raw string) string) error {
	text, err := e.text(part)
	if err != nil {
		return err
	}
	var out strings.Builder
	done := 0
	err = walkXML(part, strings.NewReader(text), func(el *element) error {
		raw := text[el.start:el.end]
		if changed := change(el, raw); changed != raw && el.start >= done {
			out.WriteString(text[done:el.start])
			out.WriteString(changed)
			done = el.end
		}
		return nil
	})
	if done > 0 {
		e.changed[part] = out.String() + text[done:]
	}
	return err
}

// remove removes the elements that match.
func (e *Editor) remove(part string, matches func(el *element, raw string) bool) error {
	return e.rewrite(part, func(el *element, raw string) string {
		if matches(el, raw) {
			return ""
		}
		return raw
	})
}

var tagName = regexp.MustCompile(`^<([^\s/>]+)`)

// withLast returns the XML of an element with more content at its end.
func withLast(raw, content string) string {
	if open, isEmpty := strings.CutSuffix(raw, "/>"); isEmpty {
		return open + ">" + content + "</" + tagName.FindStringSubmatch(raw)[1] + ">"
	}
	end := strings.LastIndex(raw, "</")
	return raw[:end] + content + raw[end:]
}

// appendTo adds content at the end of the named element.
func (e *Editor) appendTo(part, name, content string) error {
	return e.rewrite(part, func(el *element, raw string) string {
		if el.name != name {
			return raw
		}
		return withLast(raw, content)
	})
}

// sheetOrder lists the children of a worksheet in the order that Excel insists on.
var sheetOrder = strings.Fields("sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr " +
	"sheetProtection protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells " +
	"phoneticPr conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter " +
	"rowBreaks colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing")

// insert adds a child to a worksheet, after the last that must come before it.
func (e *Editor) insert(part, name, child string) error {
	text, err := e.text(part)
	if err != nil {
		return err
	}
	earlier := sheetOrder[:slices.Index(sheetOrder, name)+1]
	at := 0
	err = walkXML(part, strings.NewReader(text), func(el *element) error {
		if el.parent.name == "worksheet" && slices.Contains(earlier, el.name) {
			at = el.end
		}
		return nil
	})
	if err == nil && at == 0 {
		err = errNotXLSX
	}
	e.changed[part] = text[:at] + child + text[at:]
	return err
}

func linksPart(part string) string {
	dir, name := path.Split(part)
	return dir + "_rels/" + name + ".rels"
}

// addPart adds a part that a sheet refers to, and returns its name in lower case and the ID of the link. The format
// of its name takes a number.
func (e *Editor) addPart(sheet, nameFormat, linkType, contentType, text string) (part, id string, err error) {
	var name string
	for n := 1; part == "" || e.has(part); n++ {
		name = fmt.Sprintf(nameFormat, n)
		part = strings.ToLower(name)
	}
	e.create(name, text)
	if !e.has(linksPart(sheet)) {
		e.create(linksPart(e.book.parts[sheet].Name), `<Relationships xmlns="`+listNamespace+`"/>`)
	}
	list, err := e.text(linksPart(sheet))
	for n := 1; id == "" || strings.Contains(list, id); n++ {
		id = fmt.Sprint("rId", n)
	}
	target := "/" + name
	if path.Dir(sheet) == "xl/worksheets" { // Some programs, such as excelize, expect the usual relative form.
		target = ".." + strings.TrimPrefix(name, "xl")
	}
	link := fmt.Sprintf(`<Relationship xmlns="%s" Id="%s" Type="%s/%s" Target="%s"/>`,
		listNamespace, id, linkNamespace, linkType, target)
	override := fmt.Sprintf(`<Override PartName="/%s" ContentType="application/vnd.openxmlformats-officedocument.%s"/>`,
		name, contentType)
	err = cmp.Or(err, e.appendTo(linksPart(sheet), "Relationships", link), e.appendTo(typesPart, "Types", override))
	return part, id, err
}

func (e *Editor) create(name, text string) {
	e.added = append(e.added, name)
	e.changed[strings.ToLower(name)] = text
}
