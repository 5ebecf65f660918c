package dq

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dialect"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// TablePattern selects the tables and views of one schema. Its patterns are like those of a [rules.ColumnPattern].
// Assay's own tables, whose names start with assay_, are never selected.
type TablePattern struct {
	Schema string   // a name, not a pattern; the current schema if empty
	Names  []string // patterns; at least one is required
	Except []string // patterns of the names to leave out
	// TimeColumns are patterns of columns. The first date or timestamp that matches becomes the TimeColumn of a
	// table. If none does, the table has the suite's TimeColumn, or is checked as a whole.
	TimeColumns []string
}

func (p TablePattern) isZero() bool {
	return p.Schema == "" && len(p.Names) == 0 && len(p.Except) == 0 && len(p.TimeColumns) == 0
}

func (p TablePattern) text() string { return p.qualifiedNames().String() }

// qualifiedNames is like text, for any language.
func (p TablePattern) qualifiedNames() phrase.Text {
	return phrase.Concat(phrase.Plain(p.qualified("")), phrase.Between(p.Names, " or "))
}

func (p TablePattern) qualified(name string) string {
	return strings.TrimPrefix(p.Schema+"."+name, ".")
}

func (p TablePattern) selects(table string) bool {
	return glob.Matches(table, p.Names...) && !glob.Matches(table, p.Except...) && !glob.Matches(table, "assay_*")
}

func (p TablePattern) check() error {
	if !p.isZero() && len(p.Names) == 0 {
		return cause.Mistakef("matching", `matching needs the names of tables, such as "ods_*", or "*" for all`)
	}
	return errors.Join(
		cause.InField("matching.names", glob.Check(p.Names...)),
		cause.InField("matching.except", glob.Check(p.Except...)),
		cause.InField("matching.time_columns", glob.Check(p.TimeColumns...)),
	)
}

// MatchTables returns a copy of a suite for each table that its Matching selects now, sorted by name. Each is named
// after its table, or name(table) if the suite has a name. A suite without Matching is returned as it is. If no table
// is selected, the error matches [ErrInvalid].
//
// If the suite has monitors, the history remembers its tables and their time columns. One that has gone is still
// returned, so that its run fails, until history.Accept is called for the rule "matching" of this suite.
func (r *Runner) MatchTables(ctx context.Context, suite Suite, options ...Option) ([]Suite, error) {
	s := r.settings(options)
	suites, err := matchTables(ctx, suite, s)
	return suites, s.translate(err)
}

func matchTables(ctx context.Context, suite Suite, s settings) (suites []Suite, err error) {
	pattern := suite.Matching
	if pattern.isZero() {
		return []Suite{suite}, nil
	}
	if err := suite.Validate(WithLimits(Limits(s.limits))); err != nil {
		return nil, err
	}
	tables, err := listTables(ctx, suite, s)
	if err != nil {
		return nil, err
	}
	timeColumns := map[string]string{}
	for _, table := range tables {
		if timeColumns[table], err = findTimeColumn(ctx, suite.on(table), pattern.TimeColumns, s); err != nil {
			return nil, err
		}
	}
	if timeColumns, err = keepWatching(ctx, suite, s, timeColumns); err != nil {
		return nil, suite.couldNotRun(err)
	}
	for _, table := range slices.Sorted(maps.Keys(timeColumns)) {
		one := suite.on(table)
		one.TimeColumn = timeColumns[table]
		suites = append(suites, one)
	}
	return suites, nil
}

// on returns a suite with a pattern as it applies to one table.
func (s Suite) on(table string) Suite {
	s.Table = s.Matching.qualified(sqltext.Escape(sqltext.WritePart(table)))
	s.Matching = TablePattern{}
	if s.Name != "" {
		withTable := func(name string) string { return name + "(" + s.Table + ")" }
		s.Name = withTable(s.Name)
		s.Formerly = append([]string(nil), lists.Map(s.Formerly, withTable)...)
	}
	return s
}

// matchingID stands for a rule in the state that has the time column of each monitored table.
const matchingID = "matching"

// keepWatching adds the monitored tables and time columns that have gone, until somebody accepts that. Their runs
// then report it. Without this, a dropped table would be silent.
func keepWatching(ctx context.Context, suite Suite, s settings, now map[string]string) (map[string]string, error) {
	if suite.Monitor == nil || s.history == nil {
		return now, nil
	}
	length, _ := period.Parse(suite.Period) // The suite is valid.
	store := history.WithRenames(s.history, renamesOfSuite(suite, suite.name())...)
	h := past.History{Store: store, Timeout: s.deliveryTimeout}
	h.Key = history.Key{Suite: suite.name(), Series: suite.Series, Period: length.String()}
	states, err := h.States(ctx)
	if err != nil {
		return nil, phrase.Errorf("reading which tables were monitored: %w", err)
	}
	watched := maps.Clone(now)
	for table, column := range states[matchingID].Accepted {
		_, exists := now[table]
		hasLostColumn := column != "" && now[table] == "" && glob.Matches(column, suite.Matching.TimeColumns...)
		if suite.Matching.selects(table) && (!exists || hasLostColumn) {
			watched[table] = column
		}
	}
	state := accepted.State{Accepted: watched, Seen: now}
	if state.Equal(states[matchingID]) || s.trigger == TriggerTrial {
		return watched, nil
	}
	note := func(ctx context.Context) error { return h.NoteState(ctx, matchingID, state, s.clock()) }
	if err := s.deliver(ctx, note); err != nil {
		return nil, phrase.Errorf("recording which tables are monitored: %w", err)
	}
	return watched, nil
}

// withoutRules prepares a suite only to look at its source.
func withoutRules(suite Suite, s settings) (*prepared, error) {
	var found mistakes
	suite.Monitor = nil
	p := bind(suite, s, suite.checker(s.limits), nil, &found)
	if p != nil {
		p.checkSQL(&found)
	}
	return p, suite.invalid(found)
}

func listTables(ctx context.Context, suite Suite, s settings) ([]string, error) {
	pattern := suite.Matching
	suite.Name = suite.name()
	suite.Matching = TablePattern{}
	suite.Table = "any"
	p, err := withoutRules(suite, s)
	if err != nil {
		return nil, err
	}
	conn := p.work.Session.Conn(suite.Source)
	if conn == nil {
		return nil, suite.invalidSetting("",
			"only a database has tables to match; name the table instead")
	}
	tables, err := conn.List(ctx, dialect.OpTables, pattern.Schema)
	if err != nil {
		return nil, suite.couldNotRun(phrase.Errorf("listing tables: %w", err))
	}
	tables = slices.DeleteFunc(tables, func(name string) bool { return !pattern.selects(name) })
	if len(tables) == 0 {
		return nil, suite.invalidSetting("matching", "no table matches %s", pattern.qualifiedNames())
	}
	return tables, nil
}

// findTimeColumn returns an error only for an outage. If the table cannot be read for another reason, its run says so.
func findTimeColumn(ctx context.Context, suite Suite, patterns []string, s settings) (string, error) {
	if len(patterns) == 0 {
		return suite.TimeColumn, nil
	}
	p, err := withoutRules(suite, s)
	if err != nil {
		return "", err
	}
	table, err := p.work.Session.Table(ctx, p.work.Relation)
	if errors.Is(err, ErrUnavailable) || ctx.Err() != nil {
		return "", suite.unchecked(cmp.Or(err, ctx.Err()))
	}
	var names []string
	if err == nil {
		names, _ = kinds.Match(table, rules.ColumnPattern{Names: patterns, Types: timeTypes})
	}
	return append(names, suite.TimeColumn)[0], nil
}

// matchColumns replaces the rules with patterns by those for the table's columns, in each of some periods.
func matchColumns(ctx context.Context, periods ...*prepared) {
	first := periods[0]
	if !first.work.HasPatterns() {
		return
	}
	ctx, cancel := first.withRunTimeout(ctx)
	defer cancel()
	through := first.work.Session
	if first.load != nil { // The run's own session must read only from the load's transaction.
		s := first.settings
		s.load = nil
		if outside, err := withoutRules(first.suite, s); err == nil {
			through = outside.work.Session
		}
	}
	for _, p := range periods {
		if first.load == nil {
			p.work.Session.Adopt(through)
			through = p.work.Session
		}
		p.work.MatchColumns(ctx, through)
		p.work.SplitIntoPacks(p.packs)
		p.work.CountDrifts()
	}
}

// prepareMatched is prepare followed by matchColumns.
func prepareMatched(ctx context.Context, suite Suite, s settings) (*prepared, error) {
	p, err := prepare(suite, s)
	if err == nil {
		matchColumns(ctx, p)
	}
	return p, err
}
