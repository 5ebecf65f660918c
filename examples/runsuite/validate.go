package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/workbook"
)

// validateFile looks for mistakes in FILE and, if there is a database, for those that only the database can find.
func (j *job) validateFile(ctx context.Context) error {
	switch {
	case j.annotate == "":
	case !isSheet(j.file):
		return errors.New("-annotate needs a workbook or a CSV file")
	case isSameFile(j.file, j.annotate):
		return errors.New("-annotate would overwrite the workbook; give the copy another name")
	}
	var validate func(dq.Suite) error
	var runner *dq.Runner
	if j.db != "" {
		var err error
		if runner, err = j.newRunner(ctx); err != nil {
			return err
		}
		validate = func(suite dq.Suite) error { return j.validateSuite(ctx, runner, suite) }
	}
	_, err := j.readSuites(validate)
	if invalid, ok := errors.AsType[*workbook.Error](err); ok && j.annotate != "" {
		return j.writeAnnotated(invalid)
	}
	if err != nil || runner == nil {
		return err
	}
	for _, suite := range j.inFile { // Only the whole file shows whether two suites would share a history.
		_, shared := j.matchFreeTables(ctx, runner, suite)
		err = errors.Join(err, shared)
	}
	return err
}

// writeAnnotated always returns an error, which lists the mistakes.
func (j *job) writeAnnotated(invalid *workbook.Error) error {
	var annotated bytes.Buffer
	if err := invalid.Annotate(&annotated); err != nil {
		return errors.Join(invalid, err)
	}
	if err := os.WriteFile(j.annotate, annotated.Bytes(), 0o644); err != nil {
		return errors.Join(invalid, err)
	}
	return fmt.Errorf(pick(j.language, "%w\nthe mistakes are marked in %s", "%w\n错误已标注在 %s 中"), invalid, j.annotate)
}

func (j *job) validateSuite(ctx context.Context, runner *dq.Runner, suite dq.Suite) error {
	matched, err := j.matchTables(ctx, runner, suite)
	errs := []error{err}
	for _, one := range matched {
		files, err := j.fileSources(one)
		if err == nil {
			err = runner.Validate(ctx, one, files...)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
