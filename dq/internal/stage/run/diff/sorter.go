package diff

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

const (
	sorterBytes = 4 << 20 // held in memory, past which records go to temporary files
	fanIn       = 32      // so many files of one size are merged into one of the next
	sliceBytes  = 24
)

// sorter gives back in order the records that it was given, in bounded memory. Once next has reached
// the end it can be filled again. After an error it gives nothing, and err says why.
type sorter struct {
	limit   int // in place of sorterBytes, if set
	arena   []byte
	records []record
	size    int
	files   []*sortedFile
	reading bool
	taken   int // of the records
	err     error
}

func (s *sorter) add(r record) {
	if len(s.arena)+len(r) > cap(s.arena) { // earlier records keep the old block alive
		s.arena = make([]byte, 0, max(len(r), batchBytes))
	}
	s.arena = append(s.arena, r...)
	s.records, s.size = append(s.records, s.arena[len(s.arena)-len(r):]), s.size+len(r)+sliceBytes
	if s.size > cmp.Or(s.limit, sorterBytes) {
		s.spill()
	}
}

func (s *sorter) empty() {
	clear(s.records)
	s.arena, s.records, s.size, s.taken, s.reading = s.arena[:0], s.records[:0], 0, 0, false
}

func (s *sorter) spill() {
	slices.SortFunc(s.records, bytes.Compare)
	s.write(0, s.nextInMemory)
	s.empty()
	for n := len(s.files); s.err == nil && n >= fanIn && s.files[n-fanIn].level == s.files[n-1].level; n = len(s.files) {
		part, level := sorter{files: slices.Clone(s.files[n-fanIn:])}, s.files[n-1].level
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

// next gives nil at the end. A record is valid until the sorter is filled again.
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
	if s.files = slices.Delete(s.files, 0, 1); f.first == nil {
		f.close()
		return r
	}
	at, _ := slices.BinarySearchFunc(s.files, f, byFirst)
	s.files = slices.Insert(s.files, at, f)
	return r
}

// drain passes on every record.
func (s *sorter) drain(emit func(record) error) error {
	if len(s.records) == 1 && len(s.files) == 0 && s.err == nil { // as after each row, where keys are unique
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
		s.err = fmt.Errorf("keeping rows in a temporary file: %w", err)
	}
}

// sortedFile is records in order, of which the first has been read.
type sortedFile struct {
	file   *os.File
	reader *bufio.Reader
	first  record
	level  int // how often its records have been merged
}

func byFirst(a, b *sortedFile) int { return bytes.Compare(a.first, b.first) }

func (s *sorter) write(level int, next func() record) {
	file, err := os.CreateTemp("", "assay-")
	if s.fail(err); err != nil {
		return
	}
	_ = os.Remove(file.Name()) // where an open file can lose its name, not even a crash leaves it behind
	f := &sortedFile{file: file, level: level, reader: bufio.NewReader(io.NewSectionReader(file, 0, 1<<62))}
	s.files = append(s.files, f)
	w := bufio.NewWriterSize(file, batchBytes)
	for r := next(); r != nil; r = next() {
		_, _ = w.Write(appendFramed(w.AvailableBuffer(), r)) // Flush reports it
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
