package eval

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// Engine is a measure.Engine for some Go values and one run.
type Engine struct {
	Data      *Data
	Zone      *time.Location // if nil, which only Rows allows, each time keeps its own
	MaxGroups int
	MaxHeld   int             // keys or values, for one request
	Language  phrase.Language // of the problems that the failing rows of a file show
	// Other returns the engine of the source that a lookup reads.
	Other func(source string) measure.Engine
	// Elsewhere, if set, describes relations other than these rows. For these rows it returns nil, nil.
	Elsewhere func(context.Context, expr.Relation) (*expr.Table, error)
	// Watch, if set, is called before Measure reads an iterator. If it fails, the rows are not read.
	Watch func() (Watch, error)

	opening sync.Once
	opened  *Data // the Data, with the layout of its file
	openErr error

	kept map[string]*watched // by rule
	err  error
}

// Describe returns the columns. For an iterator of maps, they are not known.
func (e *Engine) Describe(ctx context.Context, r expr.Relation) (*expr.Table, error) {
	if e.Elsewhere != nil {
		if t, err := e.Elsewhere(ctx, r); t != nil || err != nil {
			return t, err
		}
	}
	data, err := e.open(ctx)
	if err != nil {
		return nil, err
	}
	return data.describe(r), nil
}

// open describes a file once, so that all scans of the run agree on its columns.
func (e *Engine) open(ctx context.Context) (*Data, error) {
	if !e.Data.IsFile() {
		return e.Data, nil
	}
	e.opening.Do(func() { e.opened, e.openErr = e.Data.open(ctx) })
	return cmp.Or(e.opened, e.Data), e.openErr
}

// Err returns the error that stopped Measure from reading every row, if any.
func (e *Engine) Err() error { return e.err }

// Check compiles the requests.
func (e *Engine) Check(ctx context.Context, requests []measure.Request, done func(int, measure.Result)) {
	sc := e.newScan(ctx)
	for i, r := range requests {
		done(i, measure.Result{Err: sc.request(r)().Err})
	}
}

// Measure answers all the requests in one reading of the rows.
func (e *Engine) Measure(ctx context.Context, requests []measure.Request, done func(int, measure.Result)) {
	var scans []*scan
	answers := make([]func() measure.Result, len(requests))
	byKey := map[string]func() measure.Result{}
	for _, share := range e.split(requests) {
		sc := e.newScan(ctx)
		scans = append(scans, sc)
		for _, i := range share {
			key := requests[i].Key()
			if byKey[key] == nil {
				byKey[key] = sc.request(requests[i])
			}
			answers[i] = byKey[key]
		}
	}
	// The host's code runs here on Assay's goroutine. It may panic or call runtime.Goexit.
	err := phrase.Errorf("the goroutine that read the rows was ended")
	defer func() {
		if value := recover(); value != nil {
			err = phrase.Errorf("reading row %d panicked: %v", max(scans[0].number, 1), value)
		}
		if err != nil && e.err == nil {
			e.err = err
		}
		results := lists.Map(answers, func(answer func() measure.Result) measure.Result {
			if err != nil {
				return measure.Result{Err: cause.Default(reason.Unavailable, err)}
			}
			return answer()
		})
		// The keys and groups that the scans hold are freed before the results are judged.
		clear(scans)
		clear(answers)
		clear(byKey)
		for i, result := range results {
			done(i, result)
		}
	}()
	after, watchErr := scans[0].watch()
	if watchErr != nil {
		err = cause.Default(reason.Invalid, watchErr)
		return
	}
	err = runAll(scans, after)
}

// Explain returns no statements, because Go values need none.
func (*Engine) Explain([]measure.Request, bool, func(int, measure.Result)) []measure.Statement {
	return nil
}

// RowsSQL always fails, because Go values have no SQL.
func (*Engine) RowsSQL(measure.RowQuery) (string, error) {
	return "", phrase.Errorf("the source is not a database, so there is no SQL")
}
