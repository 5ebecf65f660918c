package dq

import (
	"cmp"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/base/load"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/dq/internal/stage/why"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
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
	diagnoser why.Method[Result, Diagnosis]
	logger    *slog.Logger
	clock     func() time.Time
	limits    limit.Limits

	when    When
	trigger Trigger
	params  []map[string]any // the first group that has a name overrides the others
	author  string
	load    load.Gate
	rows    RowOptions

	separate        bool
	checksums       bool
	packs           int
	concurrency     int
	retries         int
	ruleTimeout     time.Duration
	runTimeout      time.Duration
	deliveryTimeout time.Duration

	language          Language
	trustsTypes       bool
	freesRejectedKeys bool
	notifyAlways      bool
	omitsReports      bool
	resume            bool
	attempt           Attempt

	// These are set by RunAll and Backfill, and not by options.
	batch    string
	slots    *semaphore.Weighted // shared by the runs of the batch
	backfill bool

	// isLaterOnTable is true if an earlier suite of the load has the same table, and so defines the load's scope.
	isLaterOnTable bool
}

func checkRetries(n int) error {
	const most = 5
	if n < 0 || n > most {
		return phrase.Errorf("retries must be from 0 to %d, not %d", most, n)
	}
	return nil
}

func defaults() settings {
	return settings{
		logger: slog.New(slog.DiscardHandler), clock: time.Now, limits: limit.Limits{}.OrDefaults(),
		trigger: TriggerManual, concurrency: session.DefaultConcurrency, deliveryTimeout: 2 * time.Minute,
	}
}

// with returns a copy of s with the options applied. It does not change s.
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
	errs := []error{nearest.OneOf(phrase.Word("the trigger"), s.trigger, TriggerManual, TriggerScheduled, TriggerTrial)}
	_, unknownLanguage := s.language.tag().Match()
	errs = append(errs, checkRetries(s.retries), unknownLanguage)
	if s.concurrency < 1 {
		errs = append(errs, phrase.Errorf("concurrency must be at least 1, not %d", s.concurrency))
	}
	if min(s.ruleTimeout, s.runTimeout) < 0 || s.deliveryTimeout <= 0 {
		errs = append(errs, phrase.Errorf("a timeout cannot be negative, and the delivery timeout must be above 0"))
	}
	if min(s.packs, s.rows.Limit) < 0 {
		errs = append(errs, phrase.Errorf("the number of packs and the limit on failing rows cannot be negative"))
	}
	errs = append(errs, nearest.OneOf(phrase.Word("the quarantine setting"), s.rows.Quarantine,
		rules.QuarantineAlways, rules.QuarantineNotPassed, rules.QuarantineNever))
	if plain, ok := s.load.(plainLoad); ok && (plain.begin == nil || plain.end == nil) {
		errs = append(errs, phrase.Errorf("a load needs both Begin and End"))
	}
	if s.load != nil && s.trigger == TriggerTrial {
		errs = append(errs, phrase.Errorf("a trial would still publish the load; "+
			"run the suite on a transaction of your own, and roll that back"))
	}
	return errors.Join(errs...)
}

// WithSource adds a source that a suite or a rule's target can name. The empty name replaces the runner's own source,
// which by default is the only one. It applies to every method of a [Runner] except Backtest.
func WithSource(name string, source Source) Option {
	return option(func(s *settings) {
		if s.sources == nil {
			s.sources = map[string]Source{}
		}
		s.sources[name] = source
	})
}

// WithHistory records each run in a store, and reads the baselines of changes and forecasts from it. It applies to
// runs and to [Runner.Backtest].
//
// By default there is no history. A suite that compares with its past is then invalid in every method of a [Runner],
// including Validate, Explain and FailingRows.
func WithHistory(store history.Store) Option { return option(func(s *settings) { s.history = store }) }

// WithParams adds groups of parameters, which override the suite's Params. By default only the suite's are used. It
// applies to every method of a [Runner].
//
// If several groups define the same name, the first one is used, and the groups of a call come before the runner's. A
// value is anything that expect.ValueOf accepts, or a slice of such values for a list.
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
	TriggerTrial     Trigger = "trial" // recorded, but never used as a baseline, and calls no notifier
)

// WithTrigger says why a run was started. It applies to runs, and the default is [TriggerManual].
func WithTrigger(t Trigger) Option {
	return option(func(s *settings) { s.trigger = cmp.Or(t, TriggerManual) })
}

// WithAuthor records who wrote the current version of the rules, for the history of their changes. By default no
// author is recorded. It applies to runs that have a history.
func WithAuthor(name string) Option { return option(func(s *settings) { s.author = name }) }

// WithClock replaces the default clock, time.Now. The clock decides which period is the last complete one, and how
// fresh data is. It applies to every method of a [Runner].
func WithClock(now func() time.Time) Option {
	return option(func(s *settings) {
		if now != nil {
			s.clock = now
		}
	})
}

// WithLogger logs each statement at the debug level, and as a warning each of a report's Problems and the masks that
// name no column.
// It applies to every call that reads data. By default nothing is logged.
func WithLogger(logger *slog.Logger) Option {
	return option(func(s *settings) { s.logger = cmp.Or(logger, s.logger) })
}

// WithMerging says whether rules may share a statement. The default is on, which scans the table less often.
// It applies to runs, [Runner.Validate] and [Runner.Explain].
func WithMerging(on bool) Option { return option(func(s *settings) { s.separate = !on }) }

// WithPacks splits the rules into n groups that run separate queries. If n is 2 or more, strong and weak rules are
// never in the same group. By default there is one group. It applies where [WithMerging] does.
func WithPacks(n int) Option { return option(func(s *settings) { s.packs = n }) }

// WithChecksums makes same_rows send fewer rows over the network when it compares two databases. Each database first
// sums the hashes of its rows by range, and only the ranges that differ are read. If most differ, all rows are read.
// The result is the same, but the databases do more work. It is off by default, and applies to every call that reads
// data.
func WithChecksums(on bool) Option { return option(func(s *settings) { s.checksums = on }) }

// WithConcurrency sets how many statements may run at once. The default is 10, and with 1 they run one at a time.
// It applies to runs and to [Runner.Validate]. All the suites of [Runner.RunAll] share one such limit.
func WithConcurrency(n int) Option { return option(func(s *settings) { s.concurrency = n }) }

// WithRetries retries a statement up to n times after a temporary error, such as a deadlock or a lost connection.
// n is from 0, the default, to 5. A rule that fails its expectation is never retried.
// It applies to every call that reads a database.
func WithRetries(n int) Option { return option(func(s *settings) { s.retries = n }) }

// WithRuleTimeout limits the time of each statement. If a shared statement exceeds it, the statement is split, so
// that only the slow rules become errors. By default there is no limit. It applies to every call that reads a database.
func WithRuleTimeout(d time.Duration) Option { return option(func(s *settings) { s.ruleTimeout = d }) }

// WithRunTimeout limits the time that a run spends measuring. The rules that it interrupts become errors. The run is
// still recorded, and the notifiers are still called. By default there is no limit.
//
// It applies to each run separately. It does not limit the scans that the periods of a [Runner.Backfill] share; use
// [WithRuleTimeout] for those.
func WithRunTimeout(d time.Duration) Option { return option(func(s *settings) { s.runTimeout = d }) }

// WithDeliveryTimeout limits the time of each read or write of the history, each notifier, and the store function of
// each [RowSink]. It does not limit a sink's Collect. The default is two minutes. It applies to runs and to
// [Runner.Backtest].
func WithDeliveryTimeout(d time.Duration) Option {
	return option(func(s *settings) { s.deliveryTimeout = d })
}
