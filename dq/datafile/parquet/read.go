package parquet

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"

	pq "github.com/parquet-go/parquet-go"

	"github.com/assay/assay/dq/internal/base/record"
	"github.com/assay/assay/dq/internal/formats/input"
	"github.com/assay/assay/internal/phrase"
)

func describe(_ context.Context, version input.Version) (input.Contents, error) {
	var columns []record.Column
	var count int64
	err := open(version, func(file *pq.File) error {
		columns = columnsOf(fieldsOf(file))
		count = file.NumRows()
		return nil
	})
	read := func(_ context.Context, wanted []int, rows *input.Queue) error {
		return open(version, func(file *pq.File) error {
			fields := fieldsOf(file)
			if !slices.Equal(columnsOf(fields), columns) {
				return input.ErrChanged
			}
			r := newReader(fields, wanted, rows)
			for _, group := range file.RowGroups() {
				if err := r.readGroup(group); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return input.Contents{Columns: columns, Rows: count, Read: read}, err
}

// open reads the footer of a file, and calls use while the file is open.
func open(version input.Version, use func(*pq.File) error) error {
	return version.Use(func(opened fs.File) (err error) {
		defer func() {
			if p := recover(); p != nil { // The library panics on some damaged files.
				err = damaged(phrase.Errorf("%v", p))
			}
		}()
		r, ok := opened.(io.ReaderAt)
		if !ok {
			return phrase.Errorf("its file system does not provide io.ReaderAt, which Parquet needs; copy it to disk")
		}
		file, err := pq.OpenFile(r, version.Size, pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
		if err != nil {
			return damaged(err)
		}
		var rows int64
		for _, group := range file.RowGroups() {
			rows += max(group.NumRows(), 0)
		}
		if rows != file.NumRows() {
			return damaged(phrase.Errorf("it declares %d rows, but its row groups have %d", file.NumRows(), rows))
		}
		return use(file)
	})
}

func damaged(err error) error {
	return phrase.Errorf("it is not a Parquet file, or is incomplete or damaged: %w", err)
}

// reader reads some columns of a file, one row group after another.
type reader struct {
	fields  []*field // the wanted ones
	indexes []int    // of each field's cell
	cursors []*cursor
	rows    *input.Queue
	number  int64 // of the last row
}

func newReader(fields []*field, wanted []int, rows *input.Queue) *reader {
	r := &reader{rows: rows}
	for i, f := range fields {
		if slices.Contains(wanted, i) {
			r.fields = append(r.fields, f)
			r.indexes = append(r.indexes, i)
			r.cursors = append(r.cursors, f.cursors...)
		}
	}
	return r
}

func (r *reader) readGroup(group pq.RowGroup) error {
	if group.NumRows() == 0 {
		return nil
	}
	for _, c := range r.cursors {
		values := pq.NewColumnChunkValueReader(group.ColumnChunks()[c.column.Index()])
		defer values.Close()
		c.start(values)
	}
	size := 0
	for range group.NumRows() {
		r.number++
		row, err := r.rows.Add(r.number, size) // The size of the row before is the best guess for this one.
		if err != nil {
			return err
		}
		for i, f := range r.fields {
			f.readCell(&row.Cells[r.indexes[i]])
		}
		size = 0
		for _, c := range r.cursors {
			if c.err != nil {
				return c.damage(c.err)
			}
			size += c.bytes
			c.bytes = 0
		}
	}
	for _, c := range r.cursors {
		if _, more := c.peek(); more || c.err != nil {
			return c.damage(cmp.Or(c.err, phrase.Errorf("it has more values than the file has rows")))
		}
	}
	return nil
}
