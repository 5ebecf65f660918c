package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/suitefile"
	"github.com/assay/assay/dq/workbook"
)

// readSuites returns the selected suites of FILE. It is an error if there are none. If validate is set, its mistakes
// are reported at their places in FILE.
func (j *job) readSuites(validate func(dq.Suite) error) ([]dq.Suite, error) {
	suites, err := j.readByType(j.file, validate)
	if err != nil {
		return nil, err
	}
	if len(suites) == 0 {
		return nil, fmt.Errorf(pick(j.language, "%s has no suites, so nothing would be checked", "%s 中没有规则集"), j.file)
	}
	j.inFile = suites
	return dq.Select(suites, j.selection)
}

// readByType has a case for each type of file.
func (j *job) readByType(path string, validate func(dq.Suite) error) ([]dq.Suite, error) {
	options := []suitefile.Option{
		suitefile.WithWarnings(printWarning[suitefile.Mistake](j)), suitefile.WithLanguage(j.language),
		suitefile.WithValidation(validate),
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		file, err := suitefile.ReadFS(os.DirFS(path), ".", options...)
		return file.Suites, err
	case isSheet(path):
		file, err := workbook.ReadFile(path, workbook.WithWarnings(printWarning[workbook.Mistake](j)),
			workbook.WithLanguage(workbook.Language(j.language)), workbook.WithValidation(validate))
		return file.Suites, err
	default:
		file, err := suitefile.ReadFile(path, options...)
		if err != nil && info.Mode().IsRegular() { // a pipe cannot be read again
			return j.readContract(path, err, validate)
		}
		return file.Suites, err
	}
}

// isSheet also accepts an old .xls file, so that the workbook reader can explain how to convert it.
func isSheet(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return strings.HasPrefix(extension, ".xls") || slices.Contains([]string{".csv", ".tsv"}, extension)
}

func printWarning[W fmt.Stringer](j *job) func(W) {
	prefix := pick(j.language, "warning: ", "警告：")
	return func(warning W) { _, _ = fmt.Fprintln(j.stderr, prefix+warning.String()) }
}
