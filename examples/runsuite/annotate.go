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

// validateWorkbook checks a workbook against the database, and writes an annotated copy if it has mistakes.
func (j *job) validateWorkbook(ctx context.Context) error {
	if !isSheet(j.file) {
		return errors.New("-annotate needs a workbook or a CSV file")
	}
	if isSameFile(j.file, j.annotate) {
		return errors.New("-annotate would overwrite the workbook; give the copy another name")
	}
	defer j.close()
	runner, err := j.connect(ctx, j.flags)
	if err != nil {
		return err
	}
	runner = runner.With(dq.WithParams(j.params))
	validation := workbook.WithValidation(func(suite dq.Suite) error { return j.validate(ctx, runner, suite) })
	_, err = workbook.ReadFile(j.file, append(j.workbookOptions(), validation)...)
	invalid, ok := errors.AsType[*workbook.Error](err)
	if !ok {
		return err
	}
	var annotated bytes.Buffer
	if err := invalid.Annotate(&annotated); err != nil {
		return errors.Join(invalid, err)
	}
	if err := os.WriteFile(j.annotate, annotated.Bytes(), 0o644); err != nil {
		return errors.Join(invalid, err)
	}
	return fmt.Errorf("%w\nthe mistakes are marked in %s", invalid, j.annotate)
}

func (j *job) validate(ctx context.Context, runner *dq.Runner, suite dq.Suite) error {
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
