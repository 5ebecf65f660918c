package dq

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/history"
)

// Attempt makes a call of [Runner.RunAll] one of several for the same scheduled batch. It is an [Option], which
// package schedule gives for you. You need it only to build a scheduler of your own.
type Attempt struct {
	// ID is the ID of the batch. Give every attempt the same one, even in another process. The default is random.
	ID string
	// Due is when the batch became due. The deadline of a [Wait] counts from then. If it is zero, no suite waits.
	Due time.Time
	// Earlier is the batch of the previous attempt. Its suites take the place of those that RunAll is given. Only
	// those that are waiting run again, with those that they hold up. The others keep their reports.
	Earlier *Batch
	// Retry also runs again the suites of Earlier that could not be measured. See [Batch.CanRetry].
	Retry bool
	// Resume skips each suite that the history shows as measured in a batch with this ID. Its stored report is used,
	// and is given to the notifiers again, because a crash may have come before they were called.
	Resume bool
	// Backfill runs each suite as one period of a [Runner.Backfill].
	Backfill bool
}

func (a Attempt) apply(s *settings) { s.attempt = a }

// CanRetry reports whether another attempt could measure a suite that this batch could not. A suite that is invalid,
// has bad data or has missed its deadline is not retried.
func (b *Batch) CanRetry() bool {
	for i := range b.Reports {
		if b.canRetry(i) {
			return true
		}
	}
	return false
}

func (b *Batch) canRetry(i int) bool {
	isFinal := func(r Result) bool {
		return (r.blocks() && r.Status != StatusError) ||
			slices.Contains([]reason.Code{reason.HeldUp, reason.NotReady, reason.DeadlineMissed}, r.Reason)
	}
	return b.Errors[i] != nil && !errors.Is(b.Errors[i], ErrInvalid) &&
		!slices.ContainsFunc(b.Reports[i].Results, isFinal)
}

// finishedReport returns the report of the run with which its batch has already measured a suite, or nil. If the
// history cannot be read, it is safe to run the suite again.
func (p *prepared) finishedReport(ctx context.Context) *Report {
	found := make(chan *Report, 1)
	_ = p.deliver(ctx, func(ctx context.Context) error {
		runs, err := history.AsReportStore(p.history).Runs(ctx, history.RunQuery{
			Suite: p.key.Suite, Series: &p.key.Series, Period: p.key.Period,
			From: p.work.Start, To: p.work.Start, OmitResults: true,
		})
		i := slices.IndexFunc(runs, func(r history.Run) bool { return r.Batch == p.batch })
		if i >= 0 {
			report, _ := FindReport(ctx, p.history, runs[i].ID)
			found <- report
		}
		return err
	})
	select {
	case report := <-found:
		hasError := func(r Result) bool { return r.Status == StatusError }
		if report != nil && !report.Partial && !slices.ContainsFunc(report.Results, hasError) {
			return report
		}
	default:
	}
	return nil
}

// prepareForBackfill treats the suite as [Runner.Backfill] treats one period.
func (p *prepared) prepareForBackfill() error {
	expanded, found := p.suite.expand(p.work.Checker)
	if !p.suite.Disabled { // It must not stop the other suites of a job, so it is recorded as disabled.
		found.add(ofSuite, "", p.checkBackfill(p.work.Start, expanded))
	}
	p.work.Clock = p.work.End()
	return p.suite.invalid(found)
}
