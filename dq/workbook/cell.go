package workbook

import (
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/workbook/internal/xlsx"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// readCell parses a cell according to its header.
func (v *vocabulary) readCell(h *header, c xlsx.Cell, limits cellLimits) (*field.Node, error) {
	if err := checkType(h, c); err != nil {
		return nil, err
	}
	raw := typedText(c.Text)
	text, isExact := readText(raw)
	switch h.shape {
	case field.Names, field.Dates, field.Values:
		return parseList(raw, limits)
	case field.Types:
		return parseTypes(raw, limits)
	case field.Params:
		return parsePairs(raw, limits)
	case field.Fragments:
		n := &field.Node{Form: field.List}
		for _, fragment := range fragmentBreaks.Split(raw, limits.items+1) {
			text, _ := readText(fragment)
			n.Items = append(n.Items, field.Word(text))
		}
		return n, limits.checkItems(len(n.Items))
	case field.Bound, field.Tolerance:
		if isExact {
			break
		}
		if looksLikePairs(h, text) {
			return parsePairs(text, limits)
		}
		text = plainBound(h, text)
	}
	return field.Word(text), nil
}

func textCell(text string) xlsx.Cell { return xlsx.Cell{Content: xlsx.Content{Text: text}} }

func looksLikePairs(h *header, text string) bool {
	return strings.HasPrefix(text, "{") || (h.shape == field.Tolerance && strings.ContainsAny(text, colons))
}

// checkType returns an error if the spreadsheet converted a cell, and the original text matters but is lost.
func checkType(h *header, c xlsx.Cell) error {
	acceptsConverted := h.shape == field.Bound || h.shape == field.Tolerance || h.shape == field.Flag ||
		strings.HasSuffix(h.name, "description")
	switch {
	case c.Type == xlsx.Damaged:
		return c.Err()
	case c.Type == xlsx.Clock && h.shape != field.Bound:
		return xlsx.TakenForATime.Err()
	case acceptsConverted, h.shape == field.Dates && c.Type == xlsx.Date:
		return nil
	case c.Type == xlsx.Reshaped:
		return phrase.Errorf("the spreadsheet converted this to the one number %s, "+
			"as it does with 100,200 or 1/2 or 1E5; %s", c.Text, xlsx.TypeAsText)
	case h.shape != field.Values && (c.Type == xlsx.Date || c.Type == xlsx.Boolean):
		return phrase.Errorf("the spreadsheet turned this into %s, and how it was typed is lost; %s",
			c.Text, xlsx.TypeAsText)
	}
	return nil
}

// plainBound rewrites a percentage as a fraction, because spreadsheet users write a fraction as a percentage. It
// keeps the percentage in the fields that tell one from a number.
func plainBound(h *header, text string) string {
	percent, err := expect.TypePercent.Parse(width.Fold.String(text))
	if err == nil && h.shape == field.Bound && !isListed(h.name, "sample pool_below skip_below baseline.tolerance") {
		return expect.ValueOf(percent.Rat()).String()
	}
	return text
}

// writeCell returns the text that readCell reads as n.
func (l Language) writeCell(h *header, n *field.Node) string {
	switch h.shape {
	case field.Flag:
		if n.Spells("false") {
			return l.word("no", chineseKeywords)
		}
		return l.word("yes", chineseKeywords)
	case field.Names, field.Dates, field.Values:
		if len(n.AsList()) == 0 { // Only a weekend is written when it is empty.
			return l.pick(field.NoDays, "无")
		}
		return writeMembers(&field.Node{Items: n.AsList()})
	case field.Types, field.Params:
		return writeMembers(n)
	case field.Fragments:
		var fragments []string
		for _, item := range n.AsList() {
			text := writeText(item.Text)
			if fragmentBreaks.MatchString("\n" + text + "\n") {
				text = exactly(item.Text)
			}
			fragments = append(fragments, text)
		}
		return strings.Join(fragments, fragmentBreak)
	case field.Bound, field.Tolerance:
		if n.Form == field.Map {
			return writeMember(n)
		}
		if looksLikePairs(h, n.Text) || plainBound(h, n.Text) != n.Text {
			return exactly(n.Text)
		}
	}
	if slices.Contains(h.choices, n.Text) {
		return l.choice(h, n.Text)
	}
	return writeText(n.Text)
}
