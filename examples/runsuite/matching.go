package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/history"
	"github.com/assay/assay/rules"
)

func hasPattern(suite dq.Suite) bool { return len(suite.Matching.Names) > 0 }

func nameOf(suite dq.Suite) string {
	pattern := strings.TrimPrefix(suite.Matching.Schema+"."+strings.Join(suite.Matching.Names, " or "), ".")
	return cmp.Or(suite.Name, suite.Table, pattern)
}

// matchTables returns a suite for each table or file that a suite's pattern selects. A suite without a pattern is
// returned as it is.
func (ds *databases) matchTables(ctx context.Context, runner *dq.Runner, suite dq.Suite) ([]dq.Suite, error) {
	if f, isFolder := ds.folders[suite.Source]; isFolder && hasPattern(suite) {
		catalogue, err := f.catalogue(ctx, suite)
		if err != nil {
			return nil, err
		}
		defer catalogue.Close()
		runner = runner.With(dq.WithSource(suite.Source, dq.SQL(catalogue.DB, catalogue.dialect)))
	}
	return runner.MatchTables(ctx, suite)
}

// matchFreeTables does what a batch does: it leaves a table out, with an error, if another suite has its history.
func (j *job) matchFreeTables(ctx context.Context, runner *dq.Runner, suite dq.Suite) (free []dq.Suite, err error) {
	matched, err := j.matchTables(ctx, runner, suite)
	if !hasPattern(suite) {
		return matched, err
	}
	var taken []string
	for _, one := range matched {
		if j.takeHistory(ctx, one) {
			free = append(free, one)
		} else {
			taken = append(taken, nameOf(one))
		}
	}
	if len(taken) > 0 {
		format := pick(j.language, "suite %q would share the history of %s with another suite; "+
			"give one of the suites a name of its own, or leave the table out with except",
			"规则集 %q 会与另一个规则集共用 %s 的历史记录；请给其中一个规则集单独命名，或用 except 排除这张表")
		err = errors.Join(err, fmt.Errorf(format, nameOf(suite), strings.Join(taken, ", ")))
	}
	return free, err
}

// takeHistory reports whether no other suite has the history of one. The suites of FILE that have no pattern come
// first, even those that are not selected, because another call may run them.
func (j *job) takeHistory(ctx context.Context, suite dq.Suite) bool {
	if j.histories == nil {
		j.histories = map[history.Key]bool{}
		for _, written := range j.inFile {
			if !hasPattern(written) {
				j.histories[j.historyOf(ctx, written)] = true
			}
		}
	}
	key := j.historyOf(ctx, suite)
	isFree := !j.histories[key]
	j.histories[key] = true
	return isFree
}

// historyOf returns the key of a suite's runs.
func (j *job) historyOf(ctx context.Context, suite dq.Suite) history.Key {
	r := j.blankReport(ctx, suite)
	if utf8.RuneCountInString(r.Suite) < len(r.Suite) { // A table such as 订单 has one history, in quotes or not.
		r.Suite = strings.ReplaceAll(r.Suite, `"`, "")
	}
	return history.Key{Suite: r.Suite, Series: r.Series, Period: r.Period}
}

// blankReport returns a report that has a suite's name, series and period, as its run would fill them in.
func (j *job) blankReport(ctx context.Context, s dq.Suite) *dq.Report {
	blank := dq.Suite{
		Name: nameOf(s), Series: s.Series, Params: s.Params, Period: s.Period, Timezone: s.Timezone,
		Owner: s.Owner, Tags: s.Tags, Disabled: true, Rules: []rules.Rule{rules.RowCount()},
	}
	runner := dq.NewRunner(dq.Slice([]struct{ ID int }{}), append(j.runOptions(), dq.WithLanguage(j.language))...)
	batch, _ := runner.RunAll(context.WithoutCancel(ctx), []dq.Suite{blank}) // It has a report even after an error.
	return batch.Reports[0]
}

// plainRules is Suite.Expand, but also applies the templates and elements of the rules that have patterns.
func plainRules(suite dq.Suite) []rules.Spec {
	suite.Rules = slices.Clone(suite.Rules)
	for i, rule := range suite.Rules {
		if spec := rule.Spec(); !spec.Matching.IsZero() {
			spec.Matching = rules.ColumnPattern{}
			spec.Name = fmt.Sprint("pattern ", i)
			spec.Columns = []string{spec.Name}
			suite.Rules[i] = spec
		}
	}
	specs, _ := suite.Expand() // The run reports any mistakes.
	return specs
}
