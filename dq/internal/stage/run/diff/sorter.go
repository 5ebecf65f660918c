package diff

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/assay/assay/internal/phrase"
)

const (
	sorterBytes = 4 << 20 // the memory limit; more records than this go to temporary files
	fanIn       = 32      // this many files of one level are merged into one file of the next level
	sliceBytes  = 24
)

// sorter sorts records in bounded memory. It can be filled again after next has reached the end. After an error,
// next returns nil and err is set.
type sorter struct {
	limit   int // overrides sorterBytes, if set
	arena   []byte
	records []record
	size    int
	files   []*sortedFile
	reading bool
	taken   int // how many of the records have been returned
	err     error
}

func (s *sorter) add(r record) {
	if len(s.arena)+len(r) > cap(s.arena) { // earlier records keep the old block alive
		s.arena = make([]byte, 0, max(len(r), batchBytes))
	}
	s.arena = append(s.arena, r...)
	s.records = append(s.records, s.arena[len(s.arena)-len(r):])
	s.size += len(r) + sliceBytes
	if s.size > cmp.Or(s.limit, sorterBytes) {
		s.spill()
	}
}

func (s *sorter) empty() {
	clear(s.records)
	s.arena = s.arena[:0]
	s.records = s.records[:0]
	s.size = 0
	s.taken = 0
	s.reading = false
}

func (s *sorter) spill() {
	slices.SortFunc(s.records, bytes.Compare)
	s.write(0, s.nextInMemory)
	s.empty()
	for s.err == nil && len(s.files) >= fanIn {
		n := len(s.files)
		level := s.files[n-1].level
		if s.files[n-fanIn].level != level {
			return
		}
		part := sorter{files: slices.Clone(s.files[n-fanIn:])}
		s.files = s.files[:n-fanIn]
		s.write(level+1, part.next)
		s.err = errors.Join(s.err, part.err)
		part.close()
	}
}

func (s *sorter) nextInMemory() record {
	if s.taken == len(s.records) {
		return nil
	}
	s.taken++
	return s.records[s.taken-1]
}

// next returns the next record, or nil at the end. A record is valid until the sorter is filled again.
func (s *sorter) next() record {
	if !s.reading {
		if len(s.files) > 0 && len(s.records) > 0 {
			s.spill()
		}
		slices.SortFunc(s.records, bytes.Compare)
		slices.SortFunc(s.files, byFirst)
		s.reading = true
	}
	switch {
	case s.err != nil:
		return nil
	case len(s.files) > 0:
		return s.nextInFiles()
	}
	r := s.nextInMemory()
	if r == nil {
		s.empty()
	}
	return r
}

func (s *sorter) nextInFiles() record {
	f := s.files[0]
	r := f.first
	s.fail(f.advance())
	s.files = slices.Delete(s.files, 0, 1)
	if f.first == nil {
		f.close()
		return r
	}
	at, _ := slices.BinarySearchFunc(s.files, f, byFirst)
	s.files = slices.Insert(s.files, at, f)
	return r
}

// drain calls emit with every record, in order.
func (s *sorter) drain(emit func(record) error) error {
	if len(s.records) == 1 && len(s.files) == 0 && s.err == nil { // the usual case if keys are unique
		r := s.records[0]
		s.empty()
		return emit(r)
	}
	for r := s.next(); r != nil; r = s.next() {
		if err := emit(r); err != nil {
			return err
		}
	}
	return s.err
}

func (s *sorter) close() {
	for _, f := range s.files {
		f.close()
	}
	s.files = nil
}

func (s *sorter) fail(err error) {
	if s.err == nil && err != nil {
		s.err = phrase.Errorf("keeping rows in a temporary file: %w", err)
	}
}

// sortedFile is a file of sorted records. Its first record has already been read.
type sortedFile struct {
	file   *os.File
	reader *bufio.Reader
	first  record
	level  int // how often its records have been merged
}

func byFirst(a, b *sortedFile) int { return bytes.Compare(a.first, b.first) }

func (s *sorter) write(level int, next func() record) {
	file, err := os.CreateTemp("", "assay-")
	if err != nil {
		s.fail(err)
		return
	}
	// On systems that can remove an open file, this ensures that not even a crash leaves it behind.
	_ = os.Remove(file.Name())
	f := &sortedFile{file: file, level: level, reader: bufio.NewReader(io.NewSectionReader(file, 0, 1<<62))}
	s.files = append(s.files, f)
	w := bufio.NewWriterSize(file, batchBytes)
	for r := next(); r != nil; r = next() {
		_, _ = w.Write(appendFramed(w.AvailableBuffer(), r)) // Flush returns any error.
	}
	s.fail(w.Flush())
	s.fail(f.advance())
}

func appendFramed(b []byte, r record) []byte {
	return append(binary.AppendUvarint(b, uint64(len(r))), r...)
}

func (f *sortedFile) advance() error {
	f.first = nil
	n, err := binary.ReadUvarint(f.reader)
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	f.first = make(record, n)
	_, err = io.ReadFull(f.reader, f.first)
	return err
}

func (f *sortedFile) close() {
	_ = f.file.Close()
	_ = os.Remove(f.file.Name())
}
