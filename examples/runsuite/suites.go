package main

import (
	"fmt"
	"os"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
)

// readSuites gives the suites of FILE, of which there must be one at least.
func readSuites(path string) ([]dq.Suite, error) {
	suites, err := readByType(path)
	if err == nil && len(suites) == 0 {
		err = fmt.Errorf("%s has no suites, so nothing would be checked", path)
	}
	return suites, err
}

// readByType has a case for each type of file.
func readByType(path string) ([]dq.Suite, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		file, err := suitefile.ReadFS(os.DirFS(path), ".")
		return file.Suites, err
	default:
		file, err := suitefile.ReadFile(path)
		return file.Suites, err
	}
}
