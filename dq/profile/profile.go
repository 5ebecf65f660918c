// Package profile measures what a table contains, and suggests rules for it.
//
// [Schemas], [Tables] and [Partitions] list what you can profile. [Describe] returns what a table declares, and
// [Preview] a few of its rows. [Table] measures every column, and [Profile.Suggest] turns the result into a draft
// suite. You can run the draft, or write it as a suite file or as Go source.
package profile

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Options say which rows to profile, and what else to look for.
type Options struct {
	Where    string          // an SQL condition, as in a suite; all rows by default
	Timezone string          // the IANA zone for times that have no zone; the local zone by default
	Preview  int             // how many rows to keep in Profile.Preview; none by default
	Elements []rules.Element // the data elements to look for among the columns; none by default
	Language dq.Language     // of errors, the printed profile and the evidence of suggestions; English by default
}

// Profile describes the contents of a table. Every number is exact, and covers all rows that meet Options.Where.
type Profile struct {
	Table   string
	Rows    int64
	Columns []Column
	Preview []dq.Row

	keys          []declaredKey
	hasPrimaryKey bool
	language      phrase.Language
}

// Column describes the contents of one column. If rules cannot compare its type, only Nulls is counted.
type Column struct {
	Name     string
	Type     dialect.Type
	Nulls    int64
	Distinct int64 // the number of different values, not counting NULL

	// Min and Max are set for finite numbers, times and durations. A time of day is the duration since midnight.
	Min, Max expect.Value
	Negative int64
	NaN      int64 // values that are NaN, infinite, or not valid for the column's type

	MinLength, MaxLength int64 // of text, in characters
	Empty                int64

	// Frequent lists every value if there are at most 100 different ones. Otherwise it lists up to five values that
	// are repeated in the first thousand rows. The most frequent value is first.
	Frequent []Frequency
	Formats  []Format        // the formats that most of its text matches, the most specific first
	Elements []rules.Element // the elements in Options.Elements that fit the column

	neverNull       bool // its Go type has no NULL
	declaredNotNull bool
	inKey           bool // a declared key has it, so its uniqueness must not be guessed
}

// Frequency is how often a value occurs.
type Frequency struct {
	Value expect.Value
	Count int64
}

// Format is a built-in format, a date layout, or a pattern that was learned from the values. Exactly one of Name,
// Layout and Pattern is set.
type Format struct {
	Name    rules.Format
	Layout  string
	Pattern string
	Count   int64 // the number of values that match it
}

// String returns the name, layout or pattern.
func (f Format) String() string { return string(f.Name) + f.Layout + f.Pattern }

// Table profiles a table. If the source is a [dq.Slice], it profiles those rows, and table is only their name.
//
// It reads a thousand rows, computes the counts in one scan, and finds frequent values in a few more scans. Each
// declared key and each data element needs one more run.
func Table(ctx context.Context, source dq.Source, table string, o Options) (*Profile, error) {
	p, err := profile(ctx, source, table, o)
	if err != nil {
		return nil, o.Language.Translate(phrase.Errorf("profiling %s: %w", table, err))
	}
	return p, nil
}

func profile(ctx context.Context, source dq.Source, name string, o Options) (*Profile, error) {
	r, err := open(source, o)
	if err != nil {
		return nil, err
	}
	table, err := r.describe(ctx, name)
	if err != nil {
		return nil, err
	}
	if table.OnePass {
		return nil, phrase.Errorf("a profile reads the rows several times, but an iterator can be read only once; " +
			"use dq.Slice")
	}
	scope, err := r.rows.Scope(table)
	if err != nil {
		return nil, err
	}
	s := &survey{engine: r.Engine(""), rows: r.rows, scope: scope}
	s.profile = &Profile{
		Table: name, Columns: make([]Column, len(table.Columns)), language: phrase.Language(o.Language),
	}
	if err := s.run(ctx, o.Preview); err != nil {
		return nil, err
	}
	if err := s.profile.readKeys(ctx, r, table, source, o); err != nil {
		return nil, err
	}
	return s.profile, s.profile.matchElements(ctx, source, o)
}

var headers = []phrase.Format{
	"profile|COLUMN", "profile|TYPE", "profile|NULLS", "profile|DISTINCT", "profile|RANGE", "profile|MOSTLY",
}

// String returns the profile as a text table, with a line for each column.
func (p *Profile) String() string {
	if p == nil {
		return "no profile"
	}
	lines := [][]string{lists.Map(headers, func(h phrase.Format) string { return phrase.Word(h).In(p.language) })}
	for _, c := range p.Columns {
		distinct := strconv.FormatInt(c.Distinct, 10)
		if c.Type.Kind == dialect.Other && c.Distinct == 0 {
			distinct = ""
		}
		typ := cmp.Or(string(c.Type.Subtype), string(c.Type.Kind))
		if c.Type.Kind == dialect.Integer { // a time.Duration is profiled as its nanoseconds
			typ = string(c.Type.Kind)
		}
		nulls := strconv.FormatInt(c.Nulls, 10)
		lines = append(lines, []string{c.Name, typ, nulls, distinct, c.span().In(p.language), c.mostly()})
	}
	title := p.language.Sprintf("%s: %s", display.Line(p.Table), phrase.Count(p.Rows, "%d row", "%d rows"))
	return title + "\n" + display.Table(lines)
}

func (c Column) span() phrase.Text {
	var parts []phrase.Text
	switch {
	case !c.Min.IsNull():
		parts = append(parts, phrase.New("span|%s to %s", display.Worded(c.Min), display.Worded(c.Max)))
	case c.Type.Kind == dialect.Text && c.Distinct > 0:
		parts = append(parts, phrase.New("length %d to %d", c.MinLength, c.MaxLength))
	}
	if c.NaN > 0 {
		parts = append(parts, phrase.New("%d NaN, infinite or invalid", c.NaN))
	}
	return phrase.Sentences(parts...)
}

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
