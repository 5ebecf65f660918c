package dq

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/base/scope"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/dq/internal/stage/run"
	"github.com/assay/assay/dq/internal/stage/run/session"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// prepared is a valid suite with the parameters of one period filled in.
type prepared struct {
	settings
	suite    Suite
	key      history.Key
	work     *run.Suite
	journal  *journal
	followed []history.Rename // those that it reads its history through
}

// prepare validates a suite as far as it can without a database, and fills in its parameters.
func prepare(suite Suite, s settings) (*prepared, error) {
	checker := suite.checker(s.limits)
	expanded, found := suite.expand(checker)
	p := bind(suite, s, checker, expanded, &found)
	if p != nil {
		p.checkSQL(&found)
		p.findWhetherRowsAreDue()
	}
	return p, suite.invalid(found)
}

// bind fills in the parameters of one period, and adds the mistakes that it finds.
// It returns nil if the suite's own settings cannot be used.
func bind(suite Suite, s settings, checker kinds.Checker, expanded []expandedRule, found *mistakes) *prepared {
	found.add(ofSuite, "", s.check())
	if !suite.Matching.isZero() {
		found.add(ofSuite, "", cause.Mistakef("matching", "it stands for several tables; use RunAll, or MatchTables"))
	}
	if suite.Monitor != nil && s.history == nil && !suite.Disabled {
		found.add(ofSuite, "", cause.Mistakef("monitor", "monitors need a history; add a store with dq.WithHistory"))
	}
	if slices.ContainsFunc(*found, func(m mistake) bool { return m.Index == ofSuite }) {
		return nil
	}
	bound, key, err := bindSuite(suite, s, checker)
	if err != nil {
		found.add(ofSuite, "", err)
		return nil
	}
	p := &prepared{settings: s.overriddenBy(suite), suite: suite, key: key, journal: s.newJournal(key.Suite)}
	p.work = run.New(bound, p.runOptions())
	for _, e := range expanded {
		rule, err := bound.BindMonitor(e.Spec, e.monitor)
		if err == nil && !rule.Disabled && rule.UsesHistory() && s.history == nil {
			err = phrase.Errorf("its expectation needs a history, but there is no store; add one with dq.WithHistory")
		}
		found.add(e.index, e.Name, err)
		if err == nil {
			p.work.Rules = append(p.work.Rules, &run.Rule{Rule: rule, Index: e.index, Pattern: e.pattern})
		}
	}
	p.work.SplitIntoPacks(p.packs)
	p.work.CountDrifts()
	return p
}

// bindSuite fills in the suite's own settings. After an error, the key contains as much as is known.
func bindSuite(suite Suite, s settings, checker kinds.Checker) (*kinds.Suite, history.Key, error) {
	now := s.clock()
	start, length, err := s.when.start(suite, now)
	key := history.Key{Suite: suite.name(), Period: period.Daily.String()}
	if parsed, err := period.Parse(suite.Period); err == nil {
		key.Period = parsed.String()
	}
	if err != nil {
		return nil, key, err
	}
	set, err := params.With(params.New(start, length), suite.Params)
	errs := []error{cause.InField("params", err)}
	for _, group := range slices.Backward(s.params) {
		set, err = params.With(set, group)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, key, err
	}
	series, err := set.Text(suite.Series)
	if err != nil {
		return nil, key, cause.Under("series", err)
	}
	key.Series = series
	sample, err := set.Bound(suite.Sample)
	if err == nil {
		err = checkSample(sample)
	}
	if sample == expect.Percent(100) || s.policy().IsStaged { // Every staged row is checked.
		sample = expect.Value{}
	}
	return &kinds.Suite{
		Checker: checker, GroupBy: suite.GroupBy, Sample: sample, AllowNoData: suite.AllowNoData, Clock: now,
		TrustsTypes: s.trustsTypes, Load: s.policy(), Language: s.language.inReport().tag(),
		IsLatest: !start.Before(length.Previous(now.In(start.Location()))),
		Definition: scope.Definition{
			Source: suite.Source, Where: suite.Where, TimeColumn: suite.TimeColumn, ReadAs: suite.ReadAs,
			Params: set, Length: length, Start: start, MaxSQLBytes: s.limits.SQLBytes, FiltersStaged: s.isLaterOnTable,
		},
	}, key, cause.InField("sample", err)
}

func (p *prepared) runOptions() run.Options {
	sources := make(map[string]session.Source, len(p.sources))
	for name, source := range p.sources {
		sources[name] = hidden.Get(source)
	}
	rows := run.RowOptions{
		Limit: p.rows.Limit, Columns: p.rows.Columns, Mask: p.rows.Mask, Quarantine: p.rows.Quarantine,
	}
	return run.Options{
		Options: session.Options{
			Sources: sources, Limits: p.limits, Slots: cmp.Or(p.slots, semaphore.NewWeighted(int64(p.concurrency))),
			Separate: p.separate, Checksums: p.checksums, RuleTimeout: p.ruleTimeout, Retries: p.retries,
			Trace: p.journal.trace, Language: p.language.tag(),
		},
		Rows: rows, Progress: p.journal.progress,
		Each: p.sources[p.suite.Source].each, OneOfMany: p.backfill, FreesRejectedKeys: p.freesRejectedKeys,
	}
}

// checkSQL adds the mistakes in the sources, and in the SQL that is written for them.
func (p *prepared) checkSQL(found *mistakes) {
	suite := p.suite
	found.add(ofSuite, "", p.work.Locate(suite.name(), suite.Table, suite.Query))
	if _, err := p.work.Session.Source(suite.Source); err != nil {
		return
	}
	found.add(ofSuite, "", cause.Under("session", p.work.Session.SetUp(suite.Session, p.load != nil)))
	for _, rule := range p.work.Active() {
		found.add(rule.Index, rule.Name, rule.CheckSQL())
		found.add(rule.Index, rule.Name, p.work.NeverFails(rule))
	}
}

func (p *prepared) now() time.Time { return p.clock().In(p.work.Zone()) }

func (p *prepared) past() past.History {
	return past.History{Store: history.WithRenames(p.history, p.followed...), Key: p.key, Timeout: p.deliveryTimeout}
}

// continueHistory finds where each period's history is already stored: under the former names that the suite lists,
// and, if the suite is named after its table, under another spelling of that name.
func continueHistory(ctx context.Context, periods ...*prepared) (err error) {
	first := periods[0]
	if first.history == nil {
		return nil
	}
	if first.suite.Name == "" {
		var name string
		name, err = first.past().NameOfTable(ctx, first.suite.Table)
		for _, p := range periods {
			p.key.Suite = name
		}
	}
	followed := first.renames()
	if len(followed) > 0 && err == nil {
		followed, err = first.past().Limited(ctx, followed)
	}
	for _, p := range periods {
		p.followed = followed
	}
	return err
}

// begin starts the report. If it has been started already, it only sets the time.
func (p *prepared) begin() {
	j := p.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.report == nil {
		j.suite = p.key.Suite
		j.rules = len(p.work.Rules)
		j.report = p.newReport(p.suite, p.key)
		j.report.BusinessTime = p.work.Start
		if !p.work.Relation.IsQuery {
			j.report.Table = p.work.Relation.Name
		}
	}
	j.report.Started = p.now()
}

func (s settings) newReport(suite Suite, key history.Key) *Report {
	return &Report{
		ID: rand.Text(), Suite: key.Suite, Series: key.Series, Period: key.Period,
		Description: suite.Description, Owner: suite.Owner, Tags: slices.Clone(suite.Tags), Source: suite.Source,
		Trigger: s.trigger, Backfill: s.backfill, Batch: s.batch, Language: s.language.inReport(),
	}
}
