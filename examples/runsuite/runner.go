package main

import (
	"context"
	"fmt"
	"os"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/quarantine"
	"github.com/assay/assay/expect/reason"
)

// webhookSecret names an environment variable, because other users of the machine can read a command line.
const webhookSecret = "ASSAY_WEBHOOK_SECRET"

// runOptions returns the options that say which run this is.
func (j *job) runOptions() []dq.Option {
	options := []dq.Option{dq.WithParams(j.params), dq.WithTrigger(dq.Trigger(j.trigger))}
	if j.at != "" {
		options = append(options, dq.On(j.at))
	}
	return options
}

// newRunner connects to the databases, and turns the other flags into options. If it cannot connect, it sends an
// alert for each of the suites.
func (j *job) newRunner(ctx context.Context, suites ...dq.Suite) (*dq.Runner, error) {
	options := append(j.runOptions(),
		dq.WithFailingRows(j.rows), dq.WithRunTimeout(j.runTimeout), dq.WithRuleTimeout(j.ruleTimeout))
	if j.diagnose {
		options = append(options, dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
	}
	if j.observer != nil {
		options = append(options, dq.WithObserver(j.observer))
	}
	if j.webhook != "" {
		channel, err := notify.Webhook(j.webhook, os.Getenv(webhookSecret))
		if err != nil {
			return nil, fmt.Errorf("-webhook and $%s: %w", webhookSecret, err)
		}
		j.channel = channel
		options = append(options, dq.WithNotifier(channel))
	}
	if j.quarantine != "" && !j.explain && !j.onlyValidates() {
		folder, err := quarantine.NewDirectory(j.quarantine, quarantine.CSV, quarantine.Options{ByteOrderMark: true})
		if err != nil {
			return nil, fmt.Errorf("-quarantine: %w", err)
		}
		options = append(options, dq.WithRowSink(folder))
	}
	runner, err := j.connect(ctx, j.flags)
	if err != nil {
		j.alert(ctx, reason.Unavailable, err, suites...)
		return nil, err
	}
	if j.isHistoryNew {
		j.note("created a new history at %s; rules have nothing to compare with yet",
			"已在 %s 新建历史记录；规则目前还没有可比较的数据", j.history)
	}
	return runner.With(options...), nil
}
