package notify

import (
	"context"
	"errors"
	"log/slog"
	"text/template"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/internal/phrase"
)

// Channel is one destination for messages. It is safe for concurrent use. It applies the service's
// rate limit itself, so share one Channel among all routes and runners with the same destination.
type Channel struct {
	service
	config
	template *template.Template
	pace     *pacer
}

// service holds what differs between kinds of channel.
type service struct {
	name    phrase.Text
	rates   []rate
	secrets []string
	checkTo func(people []string) error // nil if any recipient is valid
	fits    func(draft) bool            // nil if there is no size limit
	attempt func(context.Context, draft) error
	// resolves is true if the service keeps an incident open until it gets a finding that is Recovered.
	resolves bool
}

// newChannel applies the options, and calls describe to set up the service with them.
func newChannel(name phrase.Text, options []Option, describe func(config) (service, error)) (*Channel, error) {
	c := &Channel{config: configure(options)}
	var err, templateErr error
	c.service, err = describe(c.config)
	c.name = name
	c.template, templateErr = template.New("message").Funcs(templateFunctions(phrase.English)).Parse(c.text)
	if templateErr == nil {
		_, templateErr = c.write(sample(), 1)
	}
	if err := errors.Join(err, templateErr, c.check(), c.checkPeople(c.to)); err != nil {
		return nil, c.redact(err)
	}
	if c.rate != nil {
		c.rates = []rate{*c.rate}
	}
	c.pace = newPacer(c.rates)
	return c, nil
}

func (c *Channel) checkPeople(people []string) error {
	if c.checkTo == nil {
		return nil
	}
	return c.checkTo(people)
}

// Func returns a channel that calls send with each message and its text. If send returns an error,
// the call is not retried unless [WithRetries] is given.
func Func(send func(ctx context.Context, m Message, text string) error, options ...Option) (*Channel, error) {
	options = append([]Option{WithRetries(0, 0)}, options...)
	return newChannel(phrase.Word("channel|function"), options, func(config) (service, error) {
		if send == nil {
			return service{}, phrase.Errorf("it is nil")
		}
		return service{attempt: func(ctx context.Context, d draft) (err error) {
			defer func() {
				if p := recover(); p != nil {
					err = phrase.Errorf("it panicked: %v", p)
				}
			}()
			if err := send(ctx, d.Message, d.text); err != nil {
				return temporaryError{error: err}
			}
			return nil
		}}, nil
	})
}

// Log returns a channel that writes a log record for each finding. The level is Error if the finding
// blocks its run, Info if it is a recovery, and Warn otherwise.
func Log(logger *slog.Logger, options ...Option) (*Channel, error) {
	return newChannel(phrase.Word("channel|log"), options, func(config) (service, error) {
		if logger == nil {
			return service{}, phrase.Errorf("the logger is nil")
		}
		return service{attempt: func(ctx context.Context, d draft) error {
			if len(d.Findings) == 0 {
				logger.InfoContext(ctx, d.Title, "id", d.ID, "status", string(d.Status))
			}
			for _, f := range d.Findings {
				logFinding(ctx, logger, d.ID, f)
			}
			return nil
		}}, nil
	})
}

func logFinding(ctx context.Context, logger *slog.Logger, id string, f Finding) {
	level := slog.LevelWarn
	if f.blocks() {
		level = slog.LevelError
	} else if f.Recovered {
		level = slog.LevelInfo
	}
	some := func(names []string) string { return display.Some(names).In(f.wording.shown) }
	attrs := []slog.Attr{slog.String("id", id), slog.Time("business_time", f.BusinessTime)}
	for _, pair := range [][2]string{
		{"suite", f.Suite}, {"series", f.Series}, {"table", f.Table}, {"rule", f.Rule}, {"status", string(f.Status)},
		{"detail", f.Detail}, {"why", f.Why}, {"description", f.Description}, {"owner", f.Owner},
		{"runbook", f.Runbook}, {"url", f.URL}, {"also", some(f.Also)}, {"holds_up", some(f.HoldsUp)},
		{"still_blocking", some(f.StillBlocking)}, {"unrepaired", unrepaired(f)},
	} {
		if pair[1] != "" {
			attrs = append(attrs, slog.String(pair[0], pair[1]))
		}
	}
	if len(f.Rows) > 0 {
		attrs = append(attrs, slog.Any("rows", f.Rows))
	}
	logger.LogAttrs(ctx, level, f.Label(), attrs...)
}

// Notify implements [dq.Notifier]. It sends one message about the rules that did not pass, if there are any.
func (c *Channel) Notify(ctx context.Context, n dq.Notification) error {
	if !c.initialized() {
		return errNoChannel
	}
	if n.Report == nil {
		return nil
	}
	report := runOf(n.Report)
	var findings []Finding
	for _, result := range report.WorstFirst() {
		if isNews(result) {
			findings = append(findings, findingOf(report, result, c.rows))
		}
	}
	if len(findings) == 0 {
		return nil
	}
	return c.Send(ctx, messageOf(messageID(report.ID), report, findings))
}

var errNoChannel = phrase.Errorf("the channel is missing; " +
	"create one with a function such as notify.Slack or notify.Email")

func (c *Channel) initialized() bool { return c != nil && c.pace != nil }

// String returns the kind of channel, so that printing a channel does not show its secrets.
func (c *Channel) String() string {
	if !c.initialized() {
		return "no channel"
	}
	return c.name.String()
}
