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
	size int64 // the number of bytes that were added without error
}

// addAll calls fill and keeps the texts that it adds. If fill fails, none of them are kept.
func (s *spool) addAll(fill func(add func(string) error) error) (err error) {
	if s.file == nil {
		s.file, err = os.CreateTemp("", "assay-quarantine-")
		if err != nil {
			return err
		}
		// If the system can remove an open file, even a crash leaves no rows behind.
		_ = os.Remove(s.file.Name())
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

// batches calls each with the texts in order, in batches of about the given number of bytes.
func (s *spool) batches(bytes int, each func([]string) error) error {
	if s.size == 0 {
		return nil
	}
	var batch []string
	size := 0
	decoder := json.NewDecoder(io.NewSectionReader(s.file, 0, s.size))
	for {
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
		batch = append(batch, text)
		size += len(text)
	}
}

func (s *spool) discard() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
