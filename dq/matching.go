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
	"github.com/assay/assay/dq/internal/base/expr"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

// TablePattern selects the tables and views of one schema. Its patterns are like those of a [rules.ColumnPattern].
// Assay's own tables, whose names start with assay_, are never selected.
type TablePattern struct {
	Schema string   // a name, not a pattern; the current schema if empty
	Names  []string // patterns; at least one is required, and each must match a table
	Except []string // patterns of the names to leave out
	// TimeColumns are patterns of columns, each of which must match in some table. A table's TimeColumn is its first
	// date or timestamp that matches, or else its first column of any type that does. If none does, the table has the
	// suite's TimeColumn, or is checked as a whole.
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
// after its table, or name(table) if the suite has a name, and has the part of ReadAs that is about its own columns.
// A suite without Matching is returned as it is.
//
// If an entry of Names, TimeColumns or ReadAs matches nothing, the error matches [ErrInvalid], and the suites that can
// still be checked are returned with it.
//
// If the suite has monitors, the history remembers its tables, their time columns and their columns in ReadAs. One
// that has gone is still returned, so that its run fails, until history.Accept is called for the rule "matching" of
// this suite.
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
	listed, err := listTables(ctx, suite, s)
	if err != nil {
		return nil, err
	}
	tables := map[string]matchedTable{}
	for _, name := range listed {
		if !pattern.selects(name) {
			continue
		}
		if tables[name], err = inspectTable(ctx, suite, name, s); err != nil {
			return nil, err
		}
	}
	if err := keepWatching(ctx, suite, s, tables); err != nil {
		return nil, suite.couldNotRun(err)
	}
	if len(tables) == 0 {
		return nil, suite.invalidSetting("matching", "no table matches %s", pattern.qualifiedNames())
	}
	names := slices.Sorted(maps.Keys(tables))
	ofTimes, ofReadAs := suite.unmatchedColumns(slices.Collect(maps.Values(tables)))
	for _, name := range names {
		table := tables[name]
		if ofTimes != nil && table.timeColumn == "" {
			continue // Its time column may be the misspelt one, and as a whole the table would pass without a load.
		}
		one := suite.on(name)
		one.TimeColumn = cmp.Or(table.timeColumn, suite.TimeColumn)
		one.ReadAs = table.readAs
		suites = append(suites, one)
	}
	var found mistakes
	found.add(ofSuite, "", errors.Join(pattern.unmatchedNames(slices.Concat(listed, names)), ofTimes, ofReadAs))
	return suites, suite.invalid(found)
}

// withoutMatch returns the patterns that match none of the names.
func withoutMatch(patterns, names []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return glob.Matches(name, pattern) })
	})
}

func (p TablePattern) unmatchedNames(tables []string) error {
	if p.Names = withoutMatch(p.Names, tables); len(p.Names) > 0 {
		return cause.Mistakef("matching.names", "no table matches %s", p.qualifiedNames())
	}
	return nil
}

// unmatchedColumns returns the mistakes for the entries of TimeColumns and of ReadAs that no table has.
func (s Suite) unmatchedColumns(tables []matchedTable) (ofTimes, ofReadAs error) {
	if !slices.ContainsFunc(tables, func(t matchedTable) bool { return t.columns != nil }) {
		return nil, nil // Each run says why its table cannot be read.
	}
	times, unread := s.Matching.TimeColumns, slices.Sorted(maps.Keys(s.ReadAs))
	for _, t := range tables {
		times = withoutMatch(times, append(slices.Clip(t.columns), t.timeColumn))
		unread = slices.DeleteFunc(unread, func(name string) bool { return t.readAs[name] != "" })
	}
	if len(times) > 0 {
		const format = "time_columns: no selected table has a column that matches %s; correct it, or remove it"
		ofTimes = cause.Mistakef("matching.time_columns", format, phrase.Between(times, " or "))
	}
	if len(unread) > 0 {
		const format = "read_as: no selected table has the column %s; correct it, or remove it"
		ofReadAs = cause.Mistakef("read_as", format, phrase.Between(unread, " or "))
	}
	return ofTimes, ofReadAs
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

// listTables returns every table of the schema of a suite's pattern.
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
	return tables, nil
}

// matchedTable is what a suite with a pattern needs to know about one of its tables.
type matchedTable struct {
	columns    []string // with the paths of readAs; nil if they were not needed, or could not be read
	timeColumn string   // the one that TimeColumns selects, if any
	readAs     map[string]string
}

// inspectTable returns an error only for an outage. If the table cannot be read for another reason, its run says so.
func inspectTable(ctx context.Context, suite Suite, name string, s settings) (found matchedTable, err error) {
	patterns := suite.Matching.TimeColumns
	if len(patterns) == 0 && len(suite.ReadAs) == 0 {
		return found, nil
	}
	stored := suite.on(name)
	stored.ReadAs = nil
	p, err := withoutRules(stored, s)
	if err != nil {
		return found, err
	}
	table, err := p.work.Session.Table(ctx, p.work.Relation)
	if errors.Is(err, ErrUnavailable) || ctx.Err() != nil {
		return found, stored.unchecked(cmp.Or(err, ctx.Err()))
	} else if err != nil {
		return found, nil
	}
	isColumn := func(name string) bool { return len(table.Matches(name)) > 0 }
	for name, reading := range suite.ReadAs {
		if slices.ContainsFunc(expr.Prefixes(name), isColumn) {
			put(&found.readAs, name, reading)
		}
	}
	_ = table.ReadAs(found.readAs) // Its run gets the same error.
	found.columns = table.Selectable(nil)
	if len(patterns) > 0 {
		// A column of another type is not ignored. Its run either reads it as a time, or asks for read_as.
		times, _ := kinds.Match(table, rules.ColumnPattern{Names: patterns, Types: timeTypes})
		others, _ := kinds.Match(table, rules.ColumnPattern{Names: patterns})
		found.timeColumn = cmp.Or(slices.Concat(times, others)...)
	}
	return found, nil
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
