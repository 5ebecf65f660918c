package xlsx

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/assay/assay/internal/phrase"
)

// element is an XML element whose end has been reached. It is valid until the next one is visited.
type element struct {
	name   string
	attrs  []xml.Attr
	text   []byte
	parent *element
	number int // its position among its parent's children, starting at 1
	count  int // how many children it has so far
}

func (e *element) attr(name string) string {
	for _, a := range e.attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// isRun reports whether e is a piece of a cell's text, and not a phonetic guide.
func (e *element) isRun() bool { return e.name == "t" && e.parent.name != "rPh" }

// walk visits each element of a part, children first.
func (b *Book) walk(part string, visit func(*element) error) error {
	damaged := func(cause error) error {
		const fix = "open it in a spreadsheet program and save it again"
		return phrase.Errorf("the workbook is damaged (%.80s: %w); %s", part, cause, fix)
	}
	f := b.parts[part]
	if f == nil {
		return damaged(phrase.Errorf("a part is missing"))
	} else if err := b.Spend(int(f.UncompressedSize64), 1); err != nil {
		return err
	}
	content, err := f.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()

	const deepest = 64 // far deeper than a valid workbook
	var open [deepest + 1]element
	for depth, decoder := 0, xml.NewDecoder(content); ; {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && open[0].count > 0:
			return nil
		case err != nil:
			return damaged(err)
		}
		current := &open[depth]
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			if depth > deepest {
				return damaged(phrase.Errorf("more than %d levels of nesting", deepest))
			}
			current.count++
			open[depth] = element{
				name: t.Name.Local, attrs: t.Attr, text: open[depth].text[:0], parent: current, number: current.count,
			}
		case xml.CharData:
			current.text = append(current.text, t...)
		case xml.EndElement:
			if err := visit(current); err != nil {
				return err
			}
			depth--
		}
	}
}

var escaped = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// unescape decodes the escapes for characters that XML cannot hold, such as _x000D_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
