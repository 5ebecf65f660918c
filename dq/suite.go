package dq

import (
	"cmp"
	"errors"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Suite is a set of rules for one table or query. Its SQL, its Table and its Series may contain ${name}, which refers
// to a parameter or to a time variable such as ${DATE}.
type Suite struct {
	Name        string // the name under which its history is stored; the default is the Table
	Description string
	Owner       string
	Tags        []string
	// Remarks are its author's own notes, like those of a [rules.Spec]. Runs ignore them.
	Remarks map[string]string
	// Formerly lists the suite's earlier names, whose history it continues.
	Formerly []string
	// Disabled disables every rule. A run then reads no rows, and has the status disabled and no error.
	// A disabled suite cannot check a load, or be backfilled.
	Disabled bool

	Source string // a name given to [WithSource]; empty for the runner's own source
	// Table names a table or view. As in SQL, dots separate the parts of the name, and quotes preserve case.
	// A suite on Go values does not need one.
	Table string
	Query string // a query to check instead of a Table
	// Matching selects tables instead of a Table. [Runner.RunAll] runs a copy of the suite for each of them.
	Matching TablePattern

	Where      string // an SQL condition that picks the rows to check
	TimeColumn string // a date or time column; a run checks only the rows whose time is in its period
	Period     string // the length of time that one run checks: Nm, Nh, 1d (the default), 1w or 1mo
	Timezone   string // an IANA name; the default is the zone given to [At] or [Before], or else the local zone
	// Recheck is how many earlier periods each run checks again, in the same scan, to find rows that arrived late.
	// It needs a TimeColumn. See [RecheckID].
	Recheck int
	// Calendar, if set, has the holidays and the closed days, for forecasts, drift and baselines.
	Calendar *expect.Calendar

	Params  map[string]any // default values, which [WithParams] overrides; use a slice for a list
	Series  string         // each value has a separate history; for example, "${region}"
	GroupBy []string       // the default for rules that accept groups and have no GroupBy of their own
	Sample  expect.Value   // an [expect.Percent] of the rows; rules that would be wrong on a sample ignore it
	Session []string       // SET statements that apply to this suite's queries only

	// ReadAs says how to read some columns or paths, by their names. A value is a type of [rules.Schema], a layout
	// such as "dd/MM/yyyy HH:mm", or "rfc3339", "epoch_seconds" or "epoch_millis". A value that cannot be read fails
	// every row rule, and makes an aggregate NaN.
	ReadAs map[string]string

	// DependsOn names the suites that a batch checks before this one. If one of them is blocked, this one is held up:
	// it is not measured, and is blocked too. A name also stands for the suites named name(table).
	DependsOn []string
	// Wait, if set, makes a scheduled run wait until the data of its period is ready.
	Wait *Wait

	// Each of the next five, if it is set, replaces the option of the same name, such as [WithPacks].
	Packs       int
	Merging     *bool
	Retries     *int
	RuleTimeout time.Duration
	RunTimeout  time.Duration

	AllowNoData bool // every rule passes when there is nothing to measure
	// Monitor, if set, adds the standard monitors as weak rules. The suite then needs a history, but no Rules.
	Monitor *Monitor
	Rules   []rules.Rule
}

func (s Suite) name() string { return cmp.Or(s.Name, s.Table, s.Matching.text()) }

// Validate returns an [InvalidError] with the mistakes that do not depend on the engine or the parameters. It ignores
// all options except [WithLimits] and [WithLanguage]. [Runner.Validate] checks more.
func (s Suite) Validate(options ...Option) error {
	_, err := s.Expand(options...)
	return err
}

// Expand returns the plain rules that the suite runs. Templates and elements are applied, and a rule that stands for
// several columns becomes one rule for each. The Name of each rule is set to its ID. The monitors come last. A rule
// with Matching stays as it is, because its columns are found when it runs. The error is the same as that of
// [Suite.Validate].
func (s Suite) Expand(options ...Option) ([]rules.Spec, error) {
	settings := defaults().with(options)
	expanded, found := s.expand(s.checker(settings.limits))
	if err := s.invalid(found); err != nil {
		return nil, settings.translate(err)
	}
	specs := make([]rules.Spec, len(expanded))
	for i, e := range expanded {
		specs[i] = cmp.Or(e.pattern, e.Spec).Spec()
	}
	return specs, nil
}

// expandedRule is a plain rule, with the index in Suite.Rules of the rule that it came from.
type expandedRule struct {
	*rules.Spec
	index   int
	pattern *rules.Spec // the rule as it was written, if this one only stands in for those of its pattern
	monitor kinds.Monitor
}

func (s Suite) checker(limits limit.Limits) kinds.Checker {
	return kinds.Checker{
		Limits: limits, Period: s.Period, Patterns: kinds.NewPatterns(limits.MatchTime),
		SuiteGroups: s.GroupBy, Calendar: kinds.NewCalendar(s.Calendar),
		Filtered: strings.TrimSpace(s.Where) != "" || s.TimeColumn != "",
	}
}

// expand returns the valid rules, and the mistakes in the other rules and in the suite's own settings.
func (s Suite) expand(checker kinds.Checker) ([]expandedRule, mistakes) {
	x := expansion{checker: checker, room: checker.Limits.Rules, disables: s.Disabled}
	x.seen = make(map[string]bool, min(len(s.Rules), x.room))
	x.found.add(ofSuite, "", s.checkSettings(checker))
	for i, rule := range s.Rules {
		if v := reflect.ValueOf(rule); rule == nil || (v.Kind() == reflect.Pointer && v.IsNil()) {
			x.found.add(i, "", phrase.Errorf("the rule is nil"))
		} else if !x.add(rule.Spec(), expandedRule{index: i}) {
			return nil, x.found
		}
	}
	for kind, monitor := range s.monitors() {
		if !x.seen[monitor.Name] && !x.add(monitor, expandedRule{index: ofSuite, monitor: kinds.Monitor(kind)}) {
			return nil, x.found
		}
	}
	x.checkFormerIDs()
	return x.sound, x.found
}

// expansion collects the plain rules of a suite.
type expansion struct {
	checker  kinds.Checker
	room     int
	disables bool // the suite is disabled
	seen     map[string]bool
	sound    []expandedRule
	found    mistakes
}

// add adds the plain rules of one rule, each as a copy of from. It reports false if there are too many.
func (x *expansion) add(written rules.Spec, from expandedRule) bool {
	var specs []rules.Spec
	var err error
	if !written.Matching.IsZero() {
		from.pattern = new(written)
		written, err = kinds.StandIn(written)
	}
	if err == nil {
		specs, err = kinds.Expand(written, x.room)
	}
	x.room -= max(len(specs), 1)
	if errors.Is(err, kinds.ErrTooManyRules) {
		x.found.add(ofSuite, "", phrase.Errorf("%w of %d; split it, or raise the limit", err, x.checker.Limits.Rules))
		return false
	}
	if err != nil {
		x.found.add(from.index, written.ID(), err)
		return true
	}
	first := len(x.sound)
	for n := range specs {
		from.Spec = &specs[n]
		from.Disabled = from.Disabled || x.disables
		if err := x.check(from.Spec); err != nil {
			x.found.add(from.index, from.Name, err)
		} else {
			x.sound = append(x.sound, from)
		}
	}
	if added := x.sound[first:]; from.pattern != nil && len(added) > 1 { // An element needs only one stand-in.
		isStrong := func(e expandedRule) bool { return !e.Disabled && e.Strength != rules.Weak }
		strongest := slices.IndexFunc(added, isStrong)
		x.sound = append(x.sound[:first], added[max(strongest, 0)])
	}
	return true
}

func (x *expansion) check(spec *rules.Spec) error {
	err := x.checker.Check(spec)
	if err == nil && x.seen[spec.Name] {
		err = phrase.Errorf("an earlier rule has the same ID; put both expectations on one rule, or give one a name")
	}
	x.seen[spec.Name] = true
	return err
}

// checkFormerIDs refuses to give one history to two rules.
func (x *expansion) checkFormerIDs() {
	for _, e := range x.sound {
		for _, former := range e.Formerly {
			if x.seen[former] {
				const format = "%q is the ID or a former ID of a rule in this suite, so it is in use; remove it"
				x.found.add(e.index, e.Name, cause.Mistakef("formerly", format, former))
			}
			x.seen[former] = true
		}
	}
}

func (s Suite) checkSettings(checker kinds.Checker) error {
	_, err := period.Parse(s.Period)
	errs := []error{
		cause.InField("period", err),
		kinds.CheckNames("group_by", s.GroupBy),
		cause.InField("query", checker.CheckSQLSize(s.Query)),
		cause.InField("where", checker.CheckSQLSize(s.Where)),
		cause.InField("session", checker.CheckSQLSize(s.Session...)),
	}
	switch {
	case !s.Matching.isZero() && (s.Table != "" || s.Query != ""):
		errs = append(errs, cause.Mistakef("matching", "give only one of table, query and matching"))
	case s.Table != "" && s.Query != "":
		errs = append(errs, cause.Mistakef("query", "give either a table or a query"))
	case s.name() == "" && s.Query == "":
		errs = append(errs, cause.Mistakef("query",
			"a suite on Go values or a file needs a name; on a database, give either a table or a query"))
	case s.name() == "":
		errs = append(errs, cause.Mistakef("query", "a suite on a query needs a name"))
	}
	if len(s.Rules) == 0 && s.Monitor == nil {
		errs = append(errs, cause.Mistakef("rules", "the suite has no rules, so it could never fail; add one"))
	}
	for _, name := range slices.Sorted(maps.Keys(s.ReadAs)) {
		if _, err := layout.ParseReading(s.ReadAs[name]); err != nil {
			errs = append(errs, cause.Mistakef("read_as", "read_as of %q: %v", name, err))
		}
	}
	errs = append(errs, cause.InField("recheck", s.checkRecheck()), s.Matching.check(), s.Monitor.check())
	errs = append(errs, s.checkFormerNames(), s.checkOptions(), s.checkDependencies(), s.Wait.check(checker))
	if s.Calendar != nil {
		errs = append(errs, cause.InField("calendar", s.Calendar.Validate()))
	}
	if s.Timezone != "" {
		_, err := period.LoadZone(s.Timezone)
		errs = append(errs, cause.InField("timezone", err))
	}
	if s.Sample.Type() != expect.TypeParam {
		errs = append(errs, checkSample(s.Sample))
	}
	return errors.Join(errs...)
}

func checkSample(v expect.Value) error {
	if v.IsNull() || (v.Type() == expect.TypePercent && v.Rat().Sign() > 0 && v.Rat().Cmp(big.NewRat(1, 1)) <= 0) {
		return nil
	}
	return cause.Mistakef("sample",
		"the sample must be a percent above 0%% and up to 100%% (in Go, an expect.Percent), not %s", v)
}
