// Package xlsx reads the cells of a workbook, with their types, at a cost proportional to the size of
// the file. Excelize's readers are not suitable: the streaming one hides a cell's type and stops without
// an error at damaged XML, and the other allocates every empty cell up to the last.
//
// Its [Editor] makes the few changes to a workbook that excelize cannot.
package xlsx

import (
	"archive/zip"
	"bytes"
	"path"
	"strings"

	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/phrase"
)

// Book is an open workbook.
type Book struct {
	Sheets     []string          // the names, in order
	Properties map[string]string // the custom document properties

	budget     *syntax.Budget
	parts      map[string]*zip.File // by name, in lower case
	sheetParts []string
	shared     []string
	formats    []format // by style
	from1904   bool
	lostStyles bool   // the workbook refers to styles that are missing
	loose      *Sheet // the only sheet of a book from [NewBook]
}

var errNotXLSX = phrase.Errorf(
	"the file is not an .xlsx workbook, or is damaged; open it in a spreadsheet program and save it as .xlsx")

// compoundFile is the signature of an .xls file or an encrypted workbook.
const compoundFile = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// IsContainer reports whether data is an archive or a compound file, which [Open] handles, and not plain text.
func IsContainer(data []byte) bool {
	return bytes.HasPrefix(data, []byte(compoundFile)) || bytes.Contains(data, []byte("PK\x03\x04"))
}

// Open reads all of a workbook except its sheets. Its errors are written for the file's author.
func Open(data []byte, budget *syntax.Budget) (*Book, error) {
	if bytes.HasPrefix(data, []byte(compoundFile)) { // a compound file names its streams in UTF-16
		if bytes.Contains(data, []byte(strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))) {
			return nil, phrase.Errorf("the workbook is encrypted; save a copy without a password")
		}
		return nil, phrase.Errorf("the file is in the old .xls format; save it as .xlsx")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errNotXLSX
	}
	b := &Book{budget: budget, parts: map[string]*zip.File{}, Properties: map[string]string{}}
	room := uint64(budget.ExpandedBytes)
	for _, f := range archive.File {
		if f.UncompressedSize64 > room { // package zip enforces the size that each part declares
			return nil, b.tooLarge()
		}
		room -= f.UncompressedSize64
		b.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	return b, b.readRoot()
}

func (b *Book) tooLarge() error {
	const format = "unpacked and expanded, the workbook exceeds the limit of %d bytes; split it, or raise the limit"
	return phrase.Errorf(format, b.budget.ExpandedBytes)
}

// entryBytes is the size charged for a sheet, a link, a property, a format or a merged range.
const entryBytes = 256

// Spend counts size * times bytes against the limit on expansion.
func (b *Book) Spend(size, times int) error {
	if b.budget.Spend(size, times, nil) != nil {
		return b.tooLarge()
	}
	return nil
}

// links are the parts that one part refers to.
type links struct{ byID, byType map[string]string }

func (b *Book) linksOf(part string) (links, error) {
	dir, _ := path.Split(part)
	l := links{map[string]string{}, map[string]string{}}
	list := linksPart(part)
	if b.parts[list] == nil {
		return l, errNotXLSX
	}
	return l, b.walk(list, func(e *element) error {
		if e.name == "Relationship" {
			target, absolute := strings.CutPrefix(strings.ToLower(e.attr("Target")), "/")
			if !absolute {
				target = path.Join(dir, target)
			}
			l.byID[e.attr("Id")] = target
			l.byType[path.Base(e.attr("Type"))] = target
			return b.Spend(entryBytes, 1)
		}
		return nil
	})
}

func (b *Book) readRoot() error {
	root, err := b.linksOf("")
	if err != nil {
		return err
	}
	main := root.byType["officeDocument"]
	if path.Ext(main) != ".xml" {
		return errNotXLSX
	}
	linked, err := b.linksOf(main)
	if err == nil {
		err = b.readSheetList(main, linked)
	}
	if part := linked.byType["sharedStrings"]; err == nil && b.parts[part] != nil {
		err = b.readShared(part)
	}
	if part := linked.byType["styles"]; err == nil && b.parts[part] != nil {
		err = b.readFormats(part)
	} else {
		b.lostStyles = part != ""
	}
	if part := root.byType["custom-properties"]; err == nil && b.parts[part] != nil {
		err = b.walk(part, func(e *element) error {
			if e.parent.name == "property" {
				b.Properties[e.parent.attr("name")] = string(e.text)
				return b.Spend(entryBytes, 1)
			}
			return nil
		})
	}
	return err
}

func (b *Book) readSheetList(main string, linked links) error {
	err := b.walk(main, func(e *element) error {
		switch {
		case e.name == "workbookPr" && e.parent.name == "workbook":
			b.from1904 = e.attr("date1904") == "1" || e.attr("date1904") == "true"
		case e.name == "sheet" && e.parent.name == "sheets":
			b.Sheets = append(b.Sheets, e.attr("name"))
			b.sheetParts = append(b.sheetParts, linked.byID[e.attr("id")])
			return b.Spend(entryBytes, 1)
		}
		return nil
	})
	if err == nil && len(b.Sheets) == 0 {
		return errNotXLSX
	}
	return err
}

func (b *Book) readShared(part string) error {
	var runs []byte
	return b.walk(part, func(e *element) error {
		if e.isRun() {
			return gather(&runs, e.text)
		} else if e.name == "si" {
			b.shared = append(b.shared, unescape(string(runs)))
			runs = runs[:0]
			return b.Spend(syntax.NodeBytes, 1)
		}
		return nil
	})
}

func (b *Book) readFormats(part string) error {
	custom := map[string]format{}
	return b.walk(part, func(e *element) error {
		switch id := e.attr("numFmtId"); {
		case e.name == "numFmt" && e.parent.name == "numFmts":
			custom[id] = formatOf(e.attr("formatCode"))
			return b.Spend(entryBytes, 1)
		case e.name == "xf" && e.parent.name == "cellXfs":
			f, ok := custom[id]
			if !ok {
				f = formatOf(builtInCode(id))
				custom[id] = f
			}
			b.formats = append(b.formats, f)
			return b.Spend(syntax.NodeBytes, 1)
		}
		return nil
	})
}
