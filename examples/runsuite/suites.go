package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/dq/workbook"
)

// readSuites returns the suites of FILE. It is an error if there are none.
func readSuites(path string, stderr io.Writer) ([]dq.Suite, error) {
	suites, err := readByType(path, stderr)
	if err == nil && len(suites) == 0 {
		err = fmt.Errorf("%s has no suites, so nothing would be checked", path)
	}
	return suites, err
}

// readByType has a case for each type of file.
func readByType(path string, stderr io.Writer) ([]dq.Suite, error) {
	warnings := suitefile.WithWarnings(printWarning[suitefile.Mistake](stderr))
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		file, err := suitefile.ReadFS(os.DirFS(path), ".", warnings)
		return file.Suites, err
	case isSheet(path):
		file, err := workbook.ReadFile(path, workbook.WithWarnings(printWarning[workbook.Mistake](stderr)))
		return file.Suites, err
	default:
		file, err := suitefile.ReadFile(path, warnings)
		if err != nil && info.Mode().IsRegular() { // a pipe cannot be read again
			return readContract(path, err, stderr)
		}
		return file.Suites, err
	}
}

// isSheet also accepts an old .xls file, so that the workbook reader can explain how to convert it.
func isSheet(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return strings.HasPrefix(extension, ".xls") || slices.Contains([]string{".csv", ".tsv"}, extension)
}

func printWarning[W fmt.Stringer](stderr io.Writer) func(W) {
	return func(warning W) { _, _ = fmt.Fprintln(stderr, "warning:", warning) }
}
