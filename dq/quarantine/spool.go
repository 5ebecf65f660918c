package quarantine

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
)

// spool holds texts in a temporary file, so that memory does not grow with their number.
type spool struct {
	file *os.File
	size int64 // of what was added without error
}

// addAll keeps what fill adds, unless it fails.
func (s *spool) addAll(fill func(add func(string) error) error) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "assay-quarantine-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // where an open file can be removed, even a crash leaves no rows behind
	}
	end := io.NewOffsetWriter(s.file, s.size)
	out := bufio.NewWriter(end)
	encoder := json.NewEncoder(out)
	if err := errors.Join(fill(func(text string) error { return encoder.Encode(text) }), out.Flush()); err != nil {
		return err
	}
	added, err := end.Seek(0, io.SeekCurrent)
	s.size += added
	return err
}

// batches hands over the texts in order, about so many bytes at a time.
func (s *spool) batches(bytes int, each func([]string) error) error {
	if s.size == 0 {
		return nil
	}
	var batch []string
	size := 0
	for decoder := json.NewDecoder(io.NewSectionReader(s.file, 0, s.size)); ; {
		var text string
		err := decoder.Decode(&text)
		if last := errors.Is(err, io.EOF); last || (len(batch) > 0 && size+len(text) > bytes) {
			if err := each(batch); err != nil || last {
				return err
			}
			batch, size = nil, 0
		}
		if err != nil {
			return err
		}
		batch, size = append(batch, text), size+len(text)
	}
}

func (s *spool) discard() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
