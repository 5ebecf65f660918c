package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect/reason"
	"github.com/assay/assay/rules"
)

// alertTimeout is how long the alerts of one failure may take together.
const alertTimeout = time.Minute

// alert tells the webhook that some suites could not start, since there is no run to do that. Like a run, it is silent
// for a trial or a range.
func (j *job) alert(ctx context.Context, why reason.Code, failure error, suites ...dq.Suite) {
	if j.channel == nil || ctx.Err() != nil || j.explain || j.from != "" || dq.Trigger(j.trigger) == dq.TriggerTrial {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, alertTimeout)
	defer cancel()
	var message strings.Builder
	_, _ = fmt.Fprint(hidePasswords(&message, j.args), j.language.Translate(failure))
	verdict := dq.Verdict{Status: dq.StatusError, Reason: why, Message: message.String()}
	for _, suite := range suites {
		if suite.Disabled {
			continue
		}
		report := j.blankReport(ctx, suite)
		report.Status, report.Table, report.Source = dq.StatusBlocked, suite.Table, suite.Source
		report.Results = []dq.Result{{ID: dq.NotStarted, Strength: rules.Strong, Verdict: verdict}}
		if err := j.channel.Notify(ctx, dq.Notification{Report: report}); err != nil {
			j.reportError(exitCouldNotRun, fmt.Errorf("-webhook: %w", err))
		}
	}
}

// reasonOf returns the reason for an error in matching tables.
func reasonOf(err error) reason.Code {
	if errors.Is(err, dq.ErrUnavailable) {
		return reason.Unavailable
	}
	return reason.Invalid
}
