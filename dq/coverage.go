package dq

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// TableCoverage says which rules check each column of one table.
type TableCoverage struct {
	Source  string
	Table   string           // for a query, the name of its suite
	Columns []ColumnCoverage // in the table's order
}

// ColumnCoverage is the rules that check the values of one column.
type ColumnCoverage struct {
	Name      string
	Rules     []string // their IDs, without the monitors
	Monitored bool     // a monitor watches the column's NULLs, distribution or freshness
}

// Unchecked lists the columns that no rule checks and no monitor watches.
func (c TableCoverage) Unchecked() (names []string) {
	for _, column := range c.Columns {
		if len(column.Rules) == 0 && !column.Monitored {
			names = append(names, column.Name)
		}
	}
	return names
}

// Coverage compares the rules of some suites with the columns that their tables have now. It reads no rows. Suites
// that name the same table share one entry.
//
// A rule checks the columns that it tests, and those that its SQL names. It does not check those that only filter or
// group its rows. A rule counts for nothing if it is disabled, has no expectation, only looks at the schema, or names
// a column that the table lacks.
//
// If a table cannot be read, Coverage returns the other tables together with the error.
func (r *Runner) Coverage(ctx context.Context, suites []Suite, options ...Option) ([]TableCoverage, error) {
	s := r.settings(options)
	if s.history == nil { // Monitors need one, although nothing is judged here.
		s.history = history.NewMemory()
	}
	var all []TableCoverage
	var errs []error
	for _, suite := range suites {
		matched, err := matchTables(ctx, suite, s)
		errs = append(errs, err)
		for _, one := range matched {
			c, err := coverageOf(ctx, one, s)
			errs = append(errs, err)
			if err == nil {
				all = addCoverage(all, c)
			}
		}
	}
	return all, s.translate(errors.Join(errs...))
}

func coverageOf(ctx context.Context, suite Suite, s settings) (TableCoverage, error) {
	p, err := prepareMatched(ctx, suite, s)
	if err != nil {
		return TableCoverage{}, err
	}
	table, err := p.work.Session.Table(ctx, p.work.Relation)
	if err == nil {
		err = table.NeedAllColumns()
	}
	if err != nil {
		return TableCoverage{}, phrase.Errorf("suite %q: %w", suite.name(), err)
	}
	_ = p.work.Lower(ctx) // Each rule gets the same error.
	c := TableCoverage{Source: suite.Source, Table: suite.name()}
	if !p.work.Relation.IsQuery {
		c.Table = cmp.Or(p.work.Relation.Name, c.Table)
	}
	places := map[string]int{}
	for i, column := range table.Columns {
		places[column.Text] = i
		c.Columns = append(c.Columns, ColumnCoverage{Name: column.Text})
	}
	for _, rule := range p.work.Active() {
		if errors.Is(rule.Err, ErrUnavailable) {
			return TableCoverage{}, suite.unchecked(rule.Err)
		}
		for _, name := range rule.CheckedColumns(table) {
			if column := &c.Columns[places[name]]; rule.Monitor != "" {
				column.Monitored = true
			} else {
				column.Rules = append(column.Rules, rule.Name)
			}
		}
	}
	return c, ctx.Err()
}

// addCoverage merges c into the entry of its table, if there is one.
func addCoverage(all []TableCoverage, c TableCoverage) []TableCoverage {
	isSame := func(other TableCoverage) bool {
		hasSameName := func(a, b ColumnCoverage) bool { return a.Name == b.Name }
		return other.Source == c.Source && other.Table == c.Table &&
			slices.EqualFunc(other.Columns, c.Columns, hasSameName)
	}
	at := slices.IndexFunc(all, isSame)
	if at < 0 {
		return append(all, c)
	}
	for i, column := range c.Columns {
		merged := &all[at].Columns[i]
		merged.Rules = lists.Distinct(merged.Rules, column.Rules)
		merged.Monitored = merged.Monitored || column.Monitored
	}
	return all
}
