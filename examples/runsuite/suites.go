package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/dq/workbook"
)

// readSuites gives the suites of FILE, of which there must be one at least.
func readSuites(path string, stderr io.Writer) ([]dq.Suite, error) {
	suites, err := readByType(path, stderr)
	if err == nil && len(suites) == 0 {
		err = fmt.Errorf("%s has no suites, so nothing would be checked", path)
	}
	return suites, err
}

// readByType has a case for each type of file.
func readByType(path string, stderr io.Writer) ([]dq.Suite, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		file, err := suitefile.ReadFS(os.DirFS(path), ".")
		return file.Suites, err
	case strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".xls"): // an old .xls too, to be told what to do with it
		file, err := workbook.ReadFile(path)
		return file.Suites, err
	default:
		file, err := suitefile.ReadFile(path)
		if err != nil && info.Mode().IsRegular() { // a pipe cannot be read again
			return readContract(path, err, stderr)
		}
		return file.Suites, err
	}
}
