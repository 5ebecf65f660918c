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

	start, end int // the offsets of its tags and all between them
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
	f := b.parts[part]
	if f == nil {
		return damaged(part, phrase.Errorf("a part is missing"))
	} else if err := b.Spend(int(f.UncompressedSize64), 1); err != nil {
		return err
	}
	content, err := f.Open()
	if err != nil {
		return damaged(part, err)
	}
	defer content.Close()
	return walkXML(part, content, visit)
}

func damaged(part string, cause error) error {
	return phrase.Errorf("the workbook is damaged (%.80s: %w); "+
		"open it in a spreadsheet program and save it again", part, cause)
}

func walkXML(part string, content io.Reader, visit func(*element) error) error {
	const deepest = 64 // far deeper than a valid workbook
	var open [deepest + 1]element
	for depth, decoder := 0, xml.NewDecoder(content); ; {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && open[0].count > 0:
			return nil
		case err != nil:
			return damaged(part, err)
		}
		current := &open[depth]
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			if depth > deepest {
				return damaged(part, phrase.Errorf("more than %d levels of nesting", deepest))
			}
			current.count++
			open[depth] = element{
				name: t.Name.Local, attrs: t.Attr, text: open[depth].text[:0], parent: current, number: current.count,
				start: start,
			}
		case xml.CharData:
			current.text = append(current.text, t...)
		case xml.EndElement:
			current.end = int(decoder.InputOffset())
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

// escape returns text as it is written in XML, so that unescape returns it.
func escape(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(strings.ReplaceAll(text, "_x", "_x005F_x"))) // A Builder cannot fail.
	return out.String()
}
