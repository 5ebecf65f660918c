package quarantine

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/lock"
	"github.com/assay/assay/expect"
)

// Directory keeps failing rows in files named SUITE/PERIOD/RULE.csv, which only their owner can read.
// Each part of the path is shortened so that any file system accepts it, and ends in a hash. Each row
// starts with the columns dqc_run_id, dqc_business_time, dqc_rule_id and dqc_rule_description.
type Directory struct {
	path    string
	format  Format
	options Options
	turns   *turns
}

// NewDirectory returns a Directory that writes files under path. It creates path if it does not exist.
func NewDirectory(path string, format Format, options Options) (*Directory, error) {
	if err := errors.Join(format.check(), options.check()); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	return &Directory{path: path, format: format, options: options, turns: &turns{}}, nil
}

var (
	unsafeInName = regexp.MustCompile(`[^\p{L}\p{N}_]+`)
	ownFile      = regexp.MustCompile(`-[0-9a-f]{12}\.(csv|jsonl)(\.\w+\.part)?$`)
)

func fileName(text, key string) string {
	name := []rune(strings.Trim(unsafeInName.ReplaceAllString(text, "-"), "-"))
	return string(name[:min(len(name), 48)]) + "-" + key[:12]
}

func (d *Directory) ruleFile(id string) string {
	return fileName(id, lock.Key(id)) + "." + string(d.format)
}

// Collect writes each rule's failing rows to a temporary file in the period's folder. The function that
// it returns renames these files to their final names.
func (d *Directory) Collect(ctx context.Context, f dq.JudgedRun) (func(context.Context) error, error) {
	r := f.Report
	suite := filepath.Join(d.path, fileName(r.Suite+" "+r.Series, lock.Key(r.Suite, r.Series)))
	period := filepath.Join(suite, fileName(r.BusinessTime.Format("2006-01-02 1504"), periodKey(r)))
	part := "." + r.ID + ".part"
	turn := d.turns.join(periodKey(r))
	var written, kept []string
	var problems []error
	for _, id := range unmeasured(r) {
		kept = append(kept, d.ruleFile(id))
	}
	for _, result := range offenders(r) {
		name := d.ruleFile(result.ID)
		rows := labelled(r, result, d.options.limited(result.ID, f.Rows(ctx, result.ID), &problems))
		if found, err := d.write(filepath.Join(period, name+part), r.Finished, rows); err != nil {
			kept = append(kept, name)
			problems = append(problems, err)
		} else if found {
			written = append(written, name)
		}
	}
	replace := func() error {
		var errs []error
		for _, name := range written {
			errs = append(errs, os.Rename(filepath.Join(period, name+part), filepath.Join(period, name)))
		}
		replaced := func(path string, info fs.FileInfo) bool {
			name := info.Name()
			ofThisPeriod := filepath.Dir(path) == period && filepath.Ext(name) == "."+string(d.format)
			return ofThisPeriod && !slices.Contains(written, name) && !slices.Contains(kept, name)
		}
		return errors.Join(append(errs, sweep(suite, func(path string, info fs.FileInfo) bool {
			return replaced(path, info) || info.ModTime().Before(d.options.expiry(r))
		}))...)
	}
	return func(ctx context.Context) error {
		err := turn.take(ctx, replace)
		for _, name := range written {
			_ = os.Remove(filepath.Join(period, name+part)) // it still exists if a later run stored first
		}
		return err
	}, errors.Join(problems...)
}

// labelled adds columns that identify the run and the rule to the start of each row.
func labelled(r *dq.Report, result dq.Result, rows iter.Seq2[dq.Row, error]) iter.Seq2[dq.Row, error] {
	columns := []string{"dqc_run_id", "dqc_business_time", "dqc_rule_id", "dqc_rule_description"}
	values := []expect.Value{
		expect.ValueOf(r.ID), expect.ValueOf(r.BusinessTime),
		expect.ValueOf(result.ID), expect.ValueOf(result.Description),
	}
	return func(yield func(dq.Row, error) bool) {
		for row, err := range rows {
			row.Columns = slices.Concat(columns, row.Columns)
			row.Values = slices.Concat(values, row.Values)
			if !yield(row, err) {
				return
			}
		}
	}
}

// write writes rows to a new file, and reports whether there were any. If there were none, or after an
// error, it removes the file.
func (d *Directory) write(path string, at time.Time, rows iter.Seq2[dq.Row, error]) (bool, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return false, err
	}
	var mark string
	if d.options.ByteOrderMark {
		mark = byteOrderMark
	}
	err = d.format.write(file, rows, mark)
	info, statErr := file.Stat()
	err = errors.Join(err, statErr, file.Close(), os.Chtimes(path, at, at))
	if err != nil || info.Size() == 0 {
		return false, errors.Join(err, os.Remove(path))
	}
	return true, nil
}

// sweep deletes a suite's outdated files, and any folder that becomes empty as a result.
// It never deletes a file that this package did not write.
func sweep(suite string, outdated func(path string, info fs.FileInfo) bool) error {
	return filepath.Walk(suite, func(path string, info fs.FileInfo, err error) error {
		if err == nil && ownFile.MatchString(path) && outdated(path, info) {
			err = os.Remove(path)
			_ = os.Remove(filepath.Dir(path)) // it fails unless that was the last file
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}
