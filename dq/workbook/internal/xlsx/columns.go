package xlsx

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// attributes are those of a range of columns, by name.
type attributes map[string]string

func (a attributes) element(first, last int) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<col min="%d" max="%d"`, first, last)
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if name != "min" && name != "max" {
			fmt.Fprintf(&out, ` %s="%s"`, name, escape(a[name]))
		}
	}
	return out.String() + "/>"
}

// changeColumns changes the attributes of those of the columns that the sheet describes.
func (e *Editor) changeColumns(sheet string, columns []int, change func(attributes)) error {
	columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	return e.rewrite(e.sheetPart(sheet), func(el *element, raw string) string {
		if el.name != "col" || el.parent.name != "cols" {
			return raw
		}
		shared := attributes{}
		for _, a := range el.attrs {
			shared[a.Name.Local] = a.Value
		}
		first, _ := strconv.Atoi(shared["min"])
		last, _ := strconv.Atoi(shared["max"])
		var out strings.Builder
		for _, column := range columns {
			if column < first || column > last {
				continue
			}
			if column > first {
				out.WriteString(shared.element(first, column-1))
			}
			own := maps.Clone(shared)
			change(own)
			out.WriteString(own.element(column, column))
			first = column + 1
		}
		if first <= last {
			out.WriteString(shared.element(first, last))
		}
		return out.String()
	})
}

const usualWidth = "12"

// Unfold shows the columns, if they are hidden or folded away.
func (e *Editor) Unfold(sheet string, columns []int) error {
	return e.changeColumns(sheet, columns, func(a attributes) {
		delete(a, "hidden")
		if width, err := strconv.ParseFloat(a["width"], 64); err == nil && width < 1 {
			a["width"] = usualWidth
		}
	})
}

// Fold makes the last columns of a new sheet a closed group. The sheet must have a height for its rows, and a width
// for each of those columns.
func (e *Editor) Fold(sheet string, first, last int) error {
	var columns []int
	for column := first; column <= last; column++ {
		columns = append(columns, column)
	}
	part := e.sheetPart(sheet)
	button := attributes{"collapsed": "1", "width": usualWidth}.element(last+1, last+1) // The + is above this column.
	return cmp.Or(
		e.changeColumns(sheet, columns, func(a attributes) {
			a["hidden"] = "1"
			a["outlineLevel"] = "1"
		}),
		e.appendTo(part, "cols", button),
		e.rewrite(part, func(el *element, raw string) string { // Excel leaves room for this many levels of groups.
			if el.name != "sheetFormatPr" {
				return raw
			}
			height := el.attr("defaultRowHeight")
			return fmt.Sprintf(`<sheetFormatPr defaultRowHeight="%s" outlineLevelCol="1"/>`, height)
		}),
	)
}
