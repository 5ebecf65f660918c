// Package profile finds out what a table holds, and suggests rules for it.
//
// [Tables] and [Partitions] list what there is. [Table] measures every column, and
// [Profile.Suggest] turns that into a draft of a suite: rule values, a suite file or Go source.
package profile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// Options say which rows to profile, and what else to look for.
type Options struct {
	Where    string          // an SQL condition, as in a suite
	Timezone string          // in which zone-less times are read; by default the process's
	Preview  int             // how many rows to keep; none by default
	Elements []rules.Element // the data elements to look for among the columns
}

// Profile is what a table held. Every number is exact, and over all of the rows that were asked for.
type Profile struct {
	Table   string
	Rows    int64
	Columns []Column
	Preview []dq.Row
}

// Column is what one column held. Of a type that rules cannot compare, only Nulls is counted.
type Column struct {
	Name     string
	Type     dialect.Type
	Nulls    int64
	Distinct int64 // different values that are not NULL

	Min, Max expect.Value // of finite numbers, times and durations; a time of day is the duration since midnight
	Negative int64
	NaN      int64 // and whatever else is not a value of the column's type, or is infinite

	MinLength, MaxLength int64 // of text, in characters
	Empty                int64

	// Frequent is every value if there are at most 100, and otherwise up to five that recur in
	// the first thousand rows. The most frequent is first.
	Frequent []Frequency
	Formats  []Format        // that most of its text has, the most telling first
	Elements []rules.Element // those of the options that it fits

	neverNull bool // its Go type has no NULL
}

// Frequency is how often a value occurs.
type Frequency struct {
	Value expect.Value
	Count int64
}

// Format is a built-in format, a layout of dates, or a pattern that was learnt from the values.
// Just one of the three is set.
type Format struct {
	Name    rules.Format
	Layout  string
	Pattern string
	Count   int64 // of the values that have it
}

// String gives the name, layout or pattern.
func (f Format) String() string { return string(f.Name) + f.Layout + f.Pattern }

// Table profiles a table, or the rows of [dq.Slice] under that name. It reads a thousand rows, counts
// in one scan, and finds frequent values in a few more. Each data element takes a run of its own.
func Table(ctx context.Context, source dq.Source, table string, o Options) (*Profile, error) {
	p, err := profile(ctx, source, table, o)
	if err != nil {
		return nil, fmt.Errorf("profiling %s: %w", table, err)
	}
	return p, nil
}

func profile(ctx context.Context, source dq.Source, name string, o Options) (*Profile, error) {
	r, err := open(source, o.Timezone, o.Where)
	if err != nil {
		return nil, err
	}
	table, err := r.describe(ctx, name)
	if err != nil {
		return nil, err
	}
	if table.OnePass {
		return nil, errors.New("it takes several readings, and an iterator has one; give dq.Slice the rows")
	}
	scope, err := r.rows.Scope(table)
	if err != nil {
		return nil, err
	}
	s := &survey{engine: r.Engine(""), rows: r.rows, scope: scope}
	s.profile = &Profile{Table: name, Columns: make([]Column, len(table.Columns))}
	if err := s.run(ctx, o.Preview); err != nil {
		return nil, err
	}
	return s.profile, s.profile.matchElements(ctx, source, o)
}

// String gives a table for a person to read, with a line for each column.
func (p *Profile) String() string {
	if p == nil {
		return "no profile"
	}
	lines := [][]string{{"COLUMN", "TYPE", "NULLS", "DISTINCT", "RANGE", "MOSTLY"}}
	for _, c := range p.Columns {
		distinct := strconv.FormatInt(c.Distinct, 10)
		if c.Type.Kind == dialect.Other && c.Distinct == 0 {
			distinct = ""
		}
		typ := cmp.Or(string(c.Type.Subtype), string(c.Type.Kind))
		if c.Type.Kind == dialect.Integer { // a time.Duration is profiled as its nanoseconds
			typ = string(c.Type.Kind)
		}
		lines = append(lines, []string{c.Name, typ, strconv.FormatInt(c.Nulls, 10), distinct, c.span(), c.mostly()})
	}
	return display.Line(p.Table) + ": " + display.Count(int(p.Rows), "row") + "\n" + display.Table(lines)
}

func (c Column) span() string {
	var parts []string
	switch {
	case !c.Min.IsNull():
		parts = append(parts, c.Min.String()+" to "+c.Max.String())
	case c.Type.Kind == dialect.Text && c.Distinct > 0:
		parts = append(parts, fmt.Sprintf("length %d to %d", c.MinLength, c.MaxLength))
	}
	if c.NaN > 0 {
		parts = append(parts, fmt.Sprintf("%d %s", c.NaN, notFinite))
	}
	return strings.Join(parts, "; ")
}

// notFinite describes the values that Column.NaN counts.
const notFinite = "NaN, infinite or invalid"

func (c Column) mostly() string {
	if len(c.Formats) > 0 {
		return fmt.Sprintf("%s (%d)", c.Formats[0], c.Formats[0].Count)
	}
	var parts []string
	for _, f := range c.Frequent[:min(len(c.Frequent), 3)] {
		if f.Count > 1 {
			parts = append(parts, fmt.Sprintf("%.30s (%d)", f.Value, f.Count))
		}
	}
	return strings.Join(parts, ", ")
}
