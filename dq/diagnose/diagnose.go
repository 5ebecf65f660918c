// Package diagnose says why a rule did not pass: in which segment of the rows, with which values, and since when.
//
// Switch it on for a runner with [dq.WithDiagnosis], or ask after a run with [dq.Runner.Diagnose]. The result is in
// each Result's Diagnosis, and every kind of report shows it.
//
// A segment is the rows that have the same values in up to three columns, such as country = DE and app = ios. If the
// rule has a baseline or a forecast, each segment is compared with itself in those earlier periods. Otherwise the
// failing rows are compared with those that pass. The database does the counting.
package diagnose

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/why"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/hidden"
)

// Options choose the columns of segments, and limit the time. A masked column is never part of a segment.
type Options struct {
	// Columns lists the only columns or paths to use, however many values they have. A name that a table lacks is
	// ignored, so one list can serve many tables. By default, the diagnosis picks the text, booleans and integers that
	// have few values, and the hour of each timestamp.
	Columns []string
	// Except lists the columns to leave out, as patterns like those of a rules.ColumnPattern.
	Except []string
	// Timeout is the time for all results of one run. The default is one minute. It is at most a quarter of the time
	// that the context has left. In a transaction, a statement that has started is allowed to finish, because
	// cancelling it could end the transaction.
	Timeout time.Duration
}

// New returns a Diagnoser.
func New(o Options) dq.Diagnoser {
	o.Columns, o.Except = slices.Clone(o.Columns), slices.Clone(o.Except)
	return hidden.In[dq.Diagnoser, why.Method[dq.Result, dq.Diagnosis]](method{o})
}

// method implements why.Method.
type method struct{ options Options }

func (m method) Timeout() time.Duration { return cmp.Or(m.options.Timeout, time.Minute) }

// inquiry is the diagnosis of one result, while it is made.
type inquiry struct {
	why.Inquiry
	ctx       context.Context
	options   Options
	result    dq.Result
	lowered   *kinds.Lowered
	tested    []*expr.Expr
	diagnosis *dq.Diagnosis
}

func (m method) Rows(ctx context.Context, q why.Inquiry, result dq.Result, d *dq.Diagnosis) (err error) {
	// A rule that a gate or a recheck has added has no kind.
	if result.Status == dq.StatusNoData || q.Rule.Amount() == kinds.NoAmount || q.Rule.Kind == "" {
		return nil
	}
	i := &inquiry{Inquiry: q, ctx: ctx, options: m.options, result: result, diagnosis: d}
	if err := cmp.Or(glob.Check(m.options.Except...), i.checkTime()); err != nil {
		return err
	}
	if i.lowered, err = q.Suite.Lowered(ctx, q.Rule); err != nil {
		return err
	}
	if i.lowered.Rows().Scope.Table.OnePass {
		note(d, reason.ReadOnce, nil)
		return nil
	}
	if err := q.Suite.CheckMasks(); err != nil { // A misspelt mask must not let its column out.
		return err
	}
	i.tested = i.findTested()
	err = i.findSegments()
	if errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return errors.Join(err, i.findValues())
}

// checkTime is called before each statement.
func (i *inquiry) checkTime() error {
	if time.Now().After(i.Deadline) {
		return why.ErrTimeout
	}
	return context.Cause(i.ctx)
}

func note(d *dq.Diagnosis, code reason.Code, details cause.Details) {
	c := cause.New(code, details)
	d.Notes = append(slices.Clip(d.Notes), c.String())
	d.NoteCauses = append(slices.Clip(d.NoteCauses), c)
}
