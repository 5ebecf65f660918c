package eval

import (
	"context"
	"reflect"
	"slices"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/exact"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// File returns the rows of a file. Each run describes it anew.
func File(file record.File) *Data { return &Data{file: file} }

// IsFile reports whether describing the rows may take as long as reading them.
func (d *Data) IsFile() bool { return d.file != nil }

// open returns the rows of the file as it is now.
func (d *Data) open(ctx context.Context) (*Data, error) {
	layout, err := d.file.Describe(ctx)
	if err != nil {
		return nil, cause.Default(reason.Unavailable, err)
	}
	opened := &Data{file: d.file, layout: &layout, count: layout.Rows, MayBeMalformed: layout.HasProblems}
	for i, c := range layout.Columns {
		read := func(row reflect.Value, into *value) error { return into.setCell(&fileRow(row).Cells[i]) }
		opened.fields = append(opened.fields, namedField{field: field{typ: c.Type, leaf: read, cell: i}, name: c.Name})
	}
	return opened, nil
}

func missingField() field {
	return plain(dialect.Type{Kind: dialect.Dynamic}, func(_ reflect.Value, into *value) error {
		into.kind = null
		return errNoKey
	})
}

// readFile gives each row of the file to all of the scans, which may run at the same time. It reads only the columns
// that they use.
func readFile(scans []*scan, after func() error) error {
	data := scans[0].data
	var wanted []int
	for i, f := range data.fields {
		if slices.ContainsFunc(scans, func(sc *scan) bool { return sc.reads(f.name) }) {
			wanted = append(wanted, i)
		}
	}
	consumers := lists.Map(scans, func(sc *scan) record.Consumer {
		return func(row *record.Row) error {
			var problem error
			if row.Problem != nil {
				problem = Malformed{row.Problem}
			}
			return sc.take(reflect.ValueOf(row), problem, after)
		}
	})
	return data.layout.Read(scans[0].ctx, wanted, consumers...)
}

func (sc *scan) reads(column string) bool {
	isOfColumn := func(s *slot) bool { return s.name == column }
	return slices.Contains(sc.shown, column) || slices.ContainsFunc(sc.slots, isOfColumn)
}

func fileRow(row reflect.Value) *record.Row {
	p, _ := reflect.TypeAssert[*record.Row](row)
	return p
}

func (v *value) setCell(c *record.Cell) error {
	v.origin = ordinary
	if c.Text != "" {
		v.origin, v.s = parsed, c.Text
	}
	switch c.Kind {
	case "":
		v.kind = null
	case dialect.Text:
		v.origin = ordinary
		v.setText(c.Text)
	case dialect.Integer:
		v.setInt(c.Int)
	case dialect.Boolean:
		v.setBool(c.Int == 1)
	case dialect.Float:
		v.setFloat(c.Float)
	case dialect.Decimal:
		if !c.IsSmall {
			return v.setDecimal(c.Decimal)
		}
		v.setSmall(exact.Small{Digits: c.Int, Places: c.Places})
	case dialect.Date:
		v.kind, v.t = day, c.Time
	case dialect.Timestamp:
		v.kind, v.t = wall, c.Time
	case dialect.Instant:
		v.setTime(c.Time)
	default:
		return v.setAny(c.Any)
	}
	return nil
}

// withLine adds the line of the current row to the front of a shown row of a file, and its problem if it has one.
func (sc *scan) withLine(row measure.Row) measure.Row {
	current := fileRow(sc.row)
	names, values := []string{"file.line"}, []expect.Value{expect.ValueOf(current.Line)}
	if sc.data.MayBeMalformed {
		names = append(names, "file.problem")
		values = append(values, expect.Value{})
	}
	if sc.problem != nil {
		values[1] = expect.ValueOf(phrase.Of(current.Problem).In(sc.Language))
	}
	return measure.Row{Names: append(names, row.Names...), Values: append(values, row.Values...)}
}
