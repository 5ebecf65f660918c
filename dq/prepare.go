package dq

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/base/measure"
	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

// execution is one suite in one period, from its validation to its report.
type execution struct {
	settings
	suite   Suite
	bound   *kinds.Suite
	length  period.Length
	key     history.Key
	session []string
	checks  []*check

	tables   map[string]described
	known    map[string]measure.Result // answers that a backfill already has, by request
	backfill bool
	named    bool  // the key has the name under which the history is kept
	unsaved  error // why the run is not in the history
	events   events
	judged   func(*Report, error) // if set, told the verdict before it is recorded and sent

	mu      sync.Mutex // guards the rest
	writers map[string]*expr.Writer
	engines map[string]measure.Engine
	report  *Report
}

// check is one rule on its way to a result.
type check struct {
	*kinds.Rule
	written *rules.Spec // before its parameters were filled in
	index   int         // in Suite.Rules
	pack    int

	past    past
	lowered *kinds.Lowered
	answers []measure.Result
	waiting int // for so many of them
	err     error

	all    kinds.Measurement
	groups []kinds.Measurement
	result Result
	points []history.Point
}

// prepare finds every mistake that shows without asking a database.
func prepare(suite Suite, s settings) (*execution, error) {
	checker := suite.checker(s.limits)
	expanded, found := suite.expand(checker)
	x, found := bind(suite, s, checker, expanded, found)
	if x != nil {
		found = x.bindSQL(found)
	}
	return x, suite.invalid(found)
}

// bind fills in the parameters of one period, and adds the mistakes that it finds. It gives no
// execution if the suite's own settings are unusable.
func bind(suite Suite, s settings, checker kinds.Checker, expanded []expandedRule, found mistakes) (*execution, mistakes) {
	if found.add(ofSuite, "", s.check()); slices.ContainsFunc(found, func(m Mistake) bool { return m.Index == ofSuite }) {
		return nil, found
	}
	x := &execution{
		settings: s, suite: suite,
		tables: map[string]described{}, writers: map[string]*expr.Writer{}, engines: map[string]measure.Engine{},
	}
	if x.slots == nil {
		x.slots = semaphore.NewWeighted(int64(s.concurrency))
	}
	if err := x.bindSuite(checker); err != nil {
		found.add(ofSuite, "", err)
		return nil, found
	}
	for _, e := range expanded {
		rule, err := x.bound.Bind(*e.Spec)
		if err == nil && !rule.Disabled && rule.UsesHistory() && s.history == nil {
			err = errors.New("it is judged against history, and there is no store; add one with dq.WithHistory")
		}
		if found.add(e.index, e.Name, err); err == nil {
			x.checks = append(x.checks, &check{Rule: rule, written: e.Spec, index: e.index})
		}
	}
	x.dealPacks()
	return x, found
}

func (x *execution) bindSuite(checker kinds.Checker) error {
	suite, now := x.suite, x.clock()
	start, length, err := x.when.start(suite, now)
	if err != nil {
		return err
	}
	set, err := params.With(params.New(start, length), suite.Params)
	errs := []error{err}
	for _, group := range slices.Backward(x.params) {
		set, err = params.With(set, group)
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	series, err := set.Text(suite.Series)
	if err != nil {
		return fmt.Errorf("series: %w", err)
	}
	sample, err := set.Bound(suite.Sample)
	if err == nil {
		err = checkSample(sample)
	}
	if sample == expect.Percent(100) {
		sample = expect.Value{}
	}
	x.length, x.key = length, history.Key{Suite: suite.name(), Series: series, Period: length.String()}
	x.bound = &kinds.Suite{
		Checker: checker, Source: suite.Source, Where: suite.Where, TimeColumn: suite.TimeColumn, GroupBy: suite.GroupBy,
		Sample: sample, Params: set, Start: start, End: length.Next(start), Clock: now, Writer: x.writer, Checksums: x.checksums,
	}
	return err
}

// bindSQL adds the mistakes of the sources, and of the SQL that is written for them.
func (x *execution) bindSQL(found mistakes) mistakes {
	found.add(ofSuite, "", x.bound.Locate(x.suite.name(), x.suite.Table, x.suite.Query))
	if _, err := x.source(x.suite.Source); err != nil {
		return found
	}
	if err := x.bindSession(); err != nil {
		found.add(ofSuite, "", fmt.Errorf("session: %w", err))
	}
	for _, c := range x.active() {
		found.add(c.index, c.Name, c.CheckSQL())
	}
	return x.checkValues(found)
}

func (x *execution) bindSession() error {
	sql, err := x.bound.SQL(x.suite.Source)
	switch {
	case err != nil || len(x.suite.Session) == 0:
		return err
	case sql.Writer == nil:
		return params.ErrNoSQL
	}
	handle := *x.sources[x.suite.Source].handle
	if x.load != nil {
		handle.DB = nil // it will be a transaction
	}
	if err := handle.CheckSession(sql.Writer.Features); err != nil {
		return err
	}
	for _, statement := range x.suite.Session {
		if statement, err = sql.Setting(statement); err != nil {
			return err
		}
		x.session = append(x.session, statement)
	}
	return nil
}

// active lists the rules that are switched on.
func (x *execution) active() []*check {
	return slices.DeleteFunc(slices.Clone(x.checks), func(c *check) bool { return c.Disabled })
}

// dealPacks gives the strong and the weak rules each their share of the packs.
func (x *execution) dealPacks() {
	if x.packs < 2 {
		return
	}
	byStrength := map[rules.Strength][]*check{}
	for _, c := range x.active() {
		byStrength[c.Strength] = append(byStrength[c.Strength], c)
	}
	strong, weak := byStrength[rules.Strong], byStrength[rules.Weak]
	packs := min(x.packs, len(strong)+len(weak))
	forStrong := packs * len(strong) / max(len(strong)+len(weak), 1)
	if len(strong) > 0 {
		forStrong = max(forStrong, 1)
	}
	for i, c := range strong {
		c.pack = i * forStrong / len(strong)
	}
	for i, c := range weak {
		c.pack = forStrong + i*(packs-forStrong)/len(weak)
	}
}

func (x *execution) now() time.Time { return x.clock().In(x.bound.Zone()) }
