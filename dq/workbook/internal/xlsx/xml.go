package xlsx

import (
	"bytes"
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

// These are far above what a valid workbook has. A cell holds 32,767 characters.
const (
	deepest        = 64
	mostAttributes = 1000
	longestText    = 4 << 20 // in bytes, of a tag or a text
)

var errTooLong = phrase.Errorf("a cell or a tag exceeds the limit of %d bytes", longestText)

// gather adds a piece to a text that is stored in several.
func gather(text *[]byte, piece []byte) error {
	if len(*text)+len(piece) > longestText {
		return errTooLong
	}
	*text = append(*text, piece...)
	return nil
}

func walkXML(part string, content io.Reader, visit func(*element) error) error {
	const readAhead = 64 << 10
	var open [deepest + 1]element
	limited := &io.LimitedReader{R: content} // The decoder holds a whole token, at up to ten times its size.
	for depth, decoder := 0, xml.NewDecoder(limited); ; {
		start := int(decoder.InputOffset())
		limited.N = longestText + readAhead
		token, err := decoder.Token()
		switch {
		case limited.N == 0:
			return damaged(part, errTooLong)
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
			if len(t.Attr) > mostAttributes {
				return damaged(part, phrase.Errorf("a tag has more than %d attributes", mostAttributes))
			}
			current.count++
			open[depth] = element{
				name: t.Name.Local, attrs: t.Attr, text: open[depth].text[:0], parent: current, number: current.count,
				start: start,
			}
		case xml.CharData:
			isIndent := current.count > 0 && len(bytes.TrimSpace(t)) == 0
			if !isIndent && gather(&current.text, t) != nil {
				return damaged(part, errTooLong)
			}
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
