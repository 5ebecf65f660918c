package datafile

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/formats/cells"
	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/internal/phrase"
)

// maxKeys is the limit on the columns of a JSON Lines file. Without it, memory would grow with a file that uses
// its keys as data.
const maxKeys = 10_000

// jsonFile is what was found by reading a JSON Lines file for the first time.
type jsonFile struct {
	settings
	text         input.Text
	forms        map[string]cells.Form // of each key's values
	columns      []record.Column
	firstProblem error
	objects      int64
}

// jsonLine is a line that is not blank.
type jsonLine struct {
	number  int64
	bytes   int
	members map[string]json.RawMessage
	problem error
}

func (s settings) describeJSONLines(ctx context.Context, version input.Version) (input.Contents, error) {
	f := &jsonFile{settings: s, forms: map[string]cells.Form{}}
	var err error
	f.text, err = input.ReadText(ctx, version, func(lines *input.Lines) error { return eachLine(lines, f.survey) })
	switch {
	case err != nil:
		return input.Contents{}, err
	case f.firstProblem != nil && f.objects == 0:
		return input.Contents{}, phrase.Errorf("it is not JSON Lines, which has one whole object on each line: %w",
			f.firstProblem)
	}
	for _, key := range slices.Sorted(maps.Keys(f.forms)) {
		column := cells.Column(key, jsonKind(f.forms[key]))
		column.KeepsText = column.Type.Kind.IsTime() // Only these were strings.
		f.columns = append(f.columns, column)
	}
	return input.Contents{
		Columns: f.columns, Rows: f.objects, Sparse: true, HasProblems: f.firstProblem != nil, Read: f.read,
	}, nil
}

func eachLine(lines *input.Lines, each func(jsonLine) error) error {
	members := map[string]json.RawMessage{}
	for {
		text, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		text = strings.TrimLeft(text, " \t")
		if text == "" {
			continue
		}
		line := jsonLine{number: lines.Number, bytes: len(text), members: members}
		if err := decodeObject(text, members); err != nil {
			line.problem = phrase.Errorf("line %d: %w", line.number, err)
		}
		if err := each(line); err != nil {
			return err
		}
	}
}

func decodeObject(text string, members map[string]json.RawMessage) error {
	switch {
	case !input.IsText(text): // Package json would replace the bad bytes without an error.
		return phrase.Errorf("it is not UTF-8 text")
	case text[0] != '{':
		return phrase.Errorf("it is not a JSON object")
	}
	clear(members)
	if err := json.Unmarshal([]byte(text), &members); err != nil {
		return phrase.Errorf("it is not valid JSON: %w", err)
	}
	return nil
}

func (f *jsonFile) survey(line jsonLine) error {
	if line.problem != nil {
		if f.firstProblem == nil {
			f.firstProblem = line.problem
		}
		return nil
	}
	f.objects++
	for key, value := range line.members {
		f.forms[key] |= f.formOf(value)
	}
	if len(f.forms) > maxKeys {
		return phrase.Errorf("line %d exceeds the limit of %d different keys in a file", line.number, maxKeys)
	}
	return nil
}

func (f *jsonFile) read(ctx context.Context, wanted []int, rows *input.Queue) error {
	readers := make([]cells.Reader, len(f.columns))
	for _, i := range wanted {
		readers[i] = jsonReader(f.columns[i].Type.Kind)
	}
	add := func(line jsonLine) error {
		row, err := rows.Add(line.number, line.bytes)
		if err == nil && !f.fill(row, line, wanted, readers) {
			return input.ErrChanged
		}
		return err
	}
	return f.text.Reread(ctx, func(lines *input.Lines) error { return eachLine(lines, add) })
}

// fill returns false if the line does not agree with the survey.
func (f *jsonFile) fill(row *record.Row, line jsonLine, wanted []int, readers []cells.Reader) bool {
	if line.problem != nil {
		row.Problem = line.problem
		return f.firstProblem != nil
	}
	for _, i := range wanted {
		value := line.members[f.columns[i].Name]
		if f.isNull(value) {
			row.Cells[i] = record.Cell{}
		} else if !readers[i](string(value), &row.Cells[i]) {
			return false
		}
	}
	return true
}
