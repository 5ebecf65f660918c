// Package datafile makes CSV, TSV and JSON Lines files into sources, in pure Go. For Parquet, see the package
// parquet below this one.
//
// A file may be compressed with gzip. Its text is UTF-8, or UTF-16 with a byte order mark, and a line may have up to
// 32 MiB. The file is not opened until a run needs it. It is read once to find its columns and their types, and
// again to measure them. A source keeps the types for later runs while the file has the same size and time.
//
// A line that cannot be read does not end the run. It is a row that fails every row rule, and the failing rows of a
// file say where each row starts and what is wrong with it.
package datafile

import (
	"io/fs"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/internal/hidden"
)

// CSV returns the rows of a CSV or TSV file as a source. The first line names the columns. The separator is a comma,
// or else a semicolon, a tab or a bar (|), whichever that line has. An empty cell is NULL, even in quotes.
//
// If a column's cells are all integers, all numbers, all true or false, or all ISO 8601 dates or times, the column
// has that type. Any other column is text, including one in which a number has a leading zero. To read a column in
// another way, use the ReadAs of a [dq.Suite].
func CSV(path string, options ...Option) dq.Source {
	s := settings{nulls: []string{""}}.with(options)
	return s.source(path, s.describeCSV)
}

// JSONLines returns a file that has one JSON object on each line as a source. The columns are all the keys that occur
// in any object, and a rule can name a nested value by its path. A missing key and a JSON null are NULL. Numbers keep
// all their digits. Blank lines are skipped.
func JSONLines(path string, options ...Option) dq.Source {
	s := settings{}.with(options)
	return s.source(path, s.describeJSONLines)
}

// Option changes how a file is read.
type Option struct{ apply func(*settings) }

// WithFS looks for the file in fsys, such as an [embed.FS]. By default the path is one of the operating system.
func WithFS(fsys fs.FS) Option {
	return Option{func(s *settings) { s.fsys = fsys }}
}

// WithNulls sets the texts that mean NULL, such as "NA". In CSV they replace the default, which is the empty cell,
// so include "" to keep that. In JSON Lines they apply to strings that are not nested, and there is no default.
func WithNulls(texts ...string) Option {
	texts = slices.Clone(texts)
	return Option{func(s *settings) { s.nulls = texts }}
}

// WithSeparator sets the ASCII character between the cells of a CSV file. Use it if the separator is unusual, or if
// a column's name has a comma without quotes. It has no effect on JSON Lines.
func WithSeparator(separator rune) Option {
	return Option{func(s *settings) { s.separator = separator }}
}

type settings struct {
	fsys      fs.FS
	nulls     []string
	separator rune
}

func (s settings) with(options []Option) settings {
	for _, option := range options {
		if option.apply != nil {
			option.apply(&s)
		}
	}
	return s
}

func (s settings) source(path string, format input.Format) dq.Source {
	return hidden.In[dq.Source](session.OfFile(input.NewFile(input.Location{FS: s.fsys, Path: path}, format)))
}
