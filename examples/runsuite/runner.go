package main

import (
	"context"
	"fmt"
	"os"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/diagnose"
	"github.com/assay/assay/dq/notify"
	"github.com/assay/assay/dq/quarantine"
)

// webhookSecret names an environment variable, because other users of the machine can read a command line.
const webhookSecret = "ASSAY_WEBHOOK_SECRET"

// newRunner connects to the databases, and turns the other flags into options.
func (j *job) newRunner(ctx context.Context) (*dq.Runner, error) {
	options := []dq.Option{
		dq.WithParams(j.params), dq.WithTrigger(dq.Trigger(j.trigger)), dq.WithFailingRows(j.rows),
		dq.WithRunTimeout(j.runTimeout), dq.WithRuleTimeout(j.ruleTimeout),
	}
	if j.diagnose {
		options = append(options, dq.WithDiagnosis(diagnose.New(diagnose.Options{})))
	}
	if j.observer != nil {
		options = append(options, dq.WithObserver(j.observer))
	}
	if j.at != "" {
		options = append(options, dq.On(j.at))
	}
	if j.webhook != "" {
		channel, err := notify.Webhook(j.webhook, os.Getenv(webhookSecret))
		if err != nil {
			return nil, fmt.Errorf("-webhook and $%s: %w", webhookSecret, err)
		}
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
		return nil, err
	}
	return runner.With(options...), nil
}
