package eval

import (
	"context"
	"reflect"
	"slices"

	"github.com/assay/assay/internal/phrase"
)

// Judge applies a Watch to single rows. It is not safe for concurrent use.
type Judge struct{ watcher *watcher }

// Judges compiles a Watch whose queries keep nothing from one row to the next, and reads the tables that they look
// keys up in. It returns a function that makes any number of judges, which share those keys.
func (e *Engine) Judges(ctx context.Context, w Watch) (func() *Judge, error) {
	first := e.newScan(ctx)
	if err := first.newWatcher(w, true).err(); err != nil {
		return nil, err
	}
	first.fillLookups()
	for _, l := range first.lookups {
		if l.err != nil {
			return nil, l.err
		}
	}
	return func() *Judge {
		sc := e.newScan(context.Background())
		sc.lookups = slices.Clone(first.lookups)
		return &Judge{sc.newWatcher(w, true)}
	}, nil
}

// Judge returns the verdict on an addressable row, which is valid until the next call. After an error, the judge
// must not be used again.
func (j *Judge) Judge(row reflect.Value) (_ *Verdict, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = phrase.Errorf("checking the row panicked: %v", cause)
		}
	}()
	w := j.watcher
	w.verdict.Faults = w.verdict.Faults[:0]
	if err := w.scan.visit(row, nil); err != nil {
		return nil, err
	}
	return &w.verdict, w.err()
}
