package dqtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
)

// shownDifferences is how many rows a difference prints.
const shownDifferences = 10

// rowKind says how a row differs.
type rowKind string

const (
	missing    rowKind = "missing"
	unexpected rowKind = "unexpected"
	changed    rowKind = "changed"
)

// rowKinds has the kind for each name that same_rows uses, both for a metric and in a failing row.
var rowKinds = map[string]rowKind{"only_there": missing, "only_here": unexpected, "changed": changed}

// difference is how the rows that a test got differ from those that it wants.
type difference struct {
	columns []string
	counts  map[rowKind]int64
	rows    []differentRow // only the first few
}

type differentRow struct {
	kind  rowKind
	cells []string // one for each column; empty for a value that did not change
}

// differenceOf reads the result of a same_rows rule.
func differenceOf(result dq.Result, key, compared []string) *difference {
	d := &difference{columns: slices.Concat(key, compared), counts: map[rowKind]int64{}}
	for metric, kind := range rowKinds {
		d.counts[kind], _ = result.Metrics[metric].Int64()
	}
	for _, row := range result.FailingRows {
		kind := rowKinds[row.Value("diff.kind").String()]
		changes := ", " + row.Value("diff.columns").String() + ", "
		cells := lists.Map(key, func(column string) string { return cell(row.Value(column)) })
		for _, column := range compared {
			got, want := cell(row.Value("here."+column)), cell(row.Value("there."+column))
			switch {
			case kind == missing:
				cells = append(cells, want)
			case kind == unexpected:
				cells = append(cells, got)
			case strings.Contains(changes, ", "+column+", "):
				cells = append(cells, got+" (want "+want+")")
			default:
				cells = append(cells, "")
			}
		}
		d.rows = append(d.rows, differentRow{kind, cells})
	}
	return d
}

// cell puts text in quotes, so that it cannot look like a number or like NULL.
func cell(v expect.Value) string {
	if v.Type() == expect.TypeText {
		return display.Quoted(v.String())
	}
	return display.Value(v.String())
}

func (d *difference) String() string {
	var counts []string
	var total int64
	for _, kind := range []rowKind{missing, unexpected, changed} {
		if n := d.counts[kind]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, kind))
			total += n
		}
	}
	text := "the rows differ: " + strings.Join(counts, ", ") + "\n" + d.table()
	if more := total - int64(len(d.rows)); more > 0 {
		text += fmt.Sprintf("\nand %d more", more)
	}
	return text
}

// table aligns the rows. It leaves out the columns in which there is nothing to show.
func (d *difference) table() string {
	lines := [][]string{{"ROW"}}
	for _, row := range d.rows {
		lines = append(lines, []string{string(row.kind)})
	}
	for i, column := range d.columns {
		if !slices.ContainsFunc(d.rows, func(row differentRow) bool { return row.cells[i] != "" }) {
			continue
		}
		lines[0] = append(lines[0], column)
		for n, row := range d.rows {
			lines[n+1] = append(lines[n+1], row.cells[i])
		}
	}
	return display.Table(lines)
}
