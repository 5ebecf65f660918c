package dq

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/nearest"
)

// Option is a setting, for every run of a [Runner] or for one call.
type Option interface{ apply(*settings) }

type option func(*settings)

func (o option) apply(s *settings) { o(s) }

type settings struct {
	sources   map[string]Source
	history   history.Store
	notifiers []Notifier
	observers []Observer
	sinks     []RowSink
	logger    *slog.Logger
	clock     func() time.Time
	limits    limit.Limits

	when    When
	trigger Trigger
	params  []map[string]any // the first wins
	author  string
	load    *Load
	rows    RowOptions

	separate        bool
	checksums       bool
	packs           int
	concurrency     int
	slots           *semaphore.Weighted // if set, shared with other runs
	retries         int
	ruleTimeout     time.Duration
	runTimeout      time.Duration
	deliveryTimeout time.Duration

	notifyAlways bool
	resume       bool
}

const maxRetries = 5

func defaults() settings {
	return settings{
		logger: slog.New(slog.DiscardHandler), clock: time.Now, limits: limit.Limits{}.OrDefaults(),
		trigger: TriggerManual, concurrency: 10, deliveryTimeout: 2 * time.Minute,
	}
}

// with gives s under more options. It shares nothing with s that they can change.
func (s settings) with(options []Option) settings {
	below := s.params
	s.sources, s.params = maps.Clone(s.sources), nil
	s.notifiers, s.observers, s.sinks = slices.Clip(s.notifiers), slices.Clip(s.observers), slices.Clip(s.sinks)
	for _, o := range options {
		if o != nil {
			o.apply(&s)
		}
	}
	s.params = append(s.params, below...)
	return s
}

func (s settings) check() error {
	errs := []error{nearest.OneOf("the trigger", s.trigger, TriggerManual, TriggerScheduled, TriggerTrial)}
	if s.retries < 0 || s.retries > maxRetries {
		errs = append(errs, fmt.Errorf("retries must be from 0 to %d, not %d", maxRetries, s.retries))
	}
	if s.concurrency < 1 {
		errs = append(errs, fmt.Errorf("concurrency must be at least 1, not %d", s.concurrency))
	}
	if min(s.ruleTimeout, s.runTimeout) < 0 || s.deliveryTimeout <= 0 {
		errs = append(errs, errors.New("a timeout must be above 0"))
	}
	if min(s.packs, s.rows.Limit) < 0 {
		errs = append(errs, errors.New("a number of packs or of failing rows cannot be negative"))
	}
	if s.load != nil && (s.load.Begin == nil || s.load.End == nil) {
		errs = append(errs, errors.New("a load needs both Begin and End"))
	}
	if s.load != nil && s.trigger == TriggerTrial {
		errs = append(errs, errors.New("a trial would still publish the load; run the suite on a transaction of your own, and roll that back"))
	}
	return errors.Join(errs...)
}

// WithSource adds a source that a suite or a rule's target can name. The empty name replaces the runner's own.
func WithSource(name string, source Source) Option {
	return option(func(s *settings) {
		if s.sources == nil {
			s.sources = map[string]Source{}
		}
		s.sources[name] = source
	})
}

// WithHistory records each run, and supplies the baselines of changes and forecasts.
func WithHistory(store history.Store) Option { return option(func(s *settings) { s.history = store }) }

// WithParams adds groups of parameters, which beat the suite's. Among groups the first wins,
// and those of a call come before the runner's. A value is anything that expect.ValueOf takes,
// or a slice of such for a list.
func WithParams(groups ...map[string]any) Option {
	copies := make([]map[string]any, len(groups))
	for i, group := range groups {
		copies[i] = maps.Clone(group)
	}
	return option(func(s *settings) { s.params = append(s.params, copies...) })
}

// Trigger says why a run was started.
type Trigger string

// The triggers.
const (
	TriggerManual    Trigger = "manual" // the default
	TriggerScheduled Trigger = "scheduled"
	TriggerTrial     Trigger = "trial" // recorded, but never a baseline, and silent
)

// WithTrigger says why the run was started.
func WithTrigger(t Trigger) Option {
	return option(func(s *settings) { s.trigger = cmp.Or(t, TriggerManual) })
}

// WithAuthor records who wrote the rules as they now stand, for the history of their changes.
func WithAuthor(name string) Option { return option(func(s *settings) { s.author = name }) }

// WithClock replaces time.Now, by which freshness and the last complete period are known.
func WithClock(now func() time.Time) Option {
	return option(func(s *settings) {
		if now != nil {
			s.clock = now
		}
	})
}

// WithLogger logs each statement at the debug level, and each of a report's problems as a warning.
func WithLogger(logger *slog.Logger) Option {
	return option(func(s *settings) { s.logger = cmp.Or(logger, s.logger) })
}

// WithMerging turns the sharing of statements between rules on, as it is by default, or off.
func WithMerging(on bool) Option { return option(func(s *settings) { s.separate = !on }) }

// WithPacks deals the rules into n packs that share no statement. From two on, strong and weak rules
// are never in the same pack.
func WithPacks(n int) Option { return option(func(s *settings) { s.packs = n }) }

// WithConcurrency sets how many statements may run at once, 10 by default. With 1 they run in turn.
func WithConcurrency(n int) Option { return option(func(s *settings) { s.concurrency = n }) }

// WithRetries tries a statement up to n more times, at most 5, after a temporary error,
// such as a deadlock or a lost connection. A failed expectation is never tried again.
func WithRetries(n int) Option { return option(func(s *settings) { s.retries = n }) }

// WithRuleTimeout limits each statement. A shared one that passes the limit is split, so that only
// the slow rules become errors.
func WithRuleTimeout(d time.Duration) Option { return option(func(s *settings) { s.ruleTimeout = d }) }

// WithRunTimeout limits a run's measuring. The rules that it cuts short are errors, and the run is
// still recorded and notified.
func WithRunTimeout(d time.Duration) Option { return option(func(s *settings) { s.runTimeout = d }) }

// WithDeliveryTimeout limits each read or write of the history, each notifier and each row sink.
// It is two minutes by default.
func WithDeliveryTimeout(d time.Duration) Option {
	return option(func(s *settings) { s.deliveryTimeout = d })
}
