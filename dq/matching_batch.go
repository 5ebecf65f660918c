package dq

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/sqltext"
)

// batchMatcher matches the patterns of one batch. It keeps their tables out of the histories of the other suites,
// where the later run would hide the earlier one.
type batchMatcher struct {
	settings
	histories map[history.Key]bool // those that a suite has
	states    map[history.Key]bool // those of the patterns with monitors
}

// newBatchMatcher gives the suites without a pattern their histories first, wherever they are in the batch.
func newBatchMatcher(suites []Suite, s settings) batchMatcher {
	m := batchMatcher{s, map[history.Key]bool{}, map[history.Key]bool{}}
	if !slices.ContainsFunc(suites, Suite.hasPattern) {
		return m
	}
	for _, suite := range suites {
		if !suite.hasPattern() {
			m.histories[m.historyOf(suite)] = true
		}
	}
	return m
}

func (s Suite) hasPattern() bool { return !s.Matching.isZero() }

// historyOf returns one key for both of the spellings under which continueHistory looks for a table.
func (m batchMatcher) historyOf(suite Suite) history.Key {
	_, key, _ := bindSuite(suite, m.settings, suite.checker(m.limits)) // Its run reports any mistake.
	if other, ok := sqltext.OtherSpelling(key.Suite); ok {
		key.Suite = min(key.Suite, other)
	}
	return key
}

// match returns at least one suite, and an error or nil for each. If anything is wrong with a pattern, the suite that
// has it comes after its tables, as it is, with the error.
func (m batchMatcher) match(ctx context.Context, suite Suite) ([]Suite, []error) {
	if !suite.hasPattern() {
		return []Suite{suite}, []error{nil}
	}
	matched, err := m.freeTables(ctx, suite)
	errs := make([]error, len(matched))
	if err != nil {
		return append(matched, suite), append(errs, err)
	}
	return matched, errs
}

// freeTables is matchTables without the tables whose history another suite has.
func (m batchMatcher) freeTables(ctx context.Context, suite Suite) (free []Suite, err error) {
	if suite.Monitor != nil {
		if m.states[suite.keyOfState()] { // Each would forget the tables of the other.
			return nil, suite.invalidSetting("name", "another pattern with monitors has the same name; give one a name")
		}
		m.states[suite.keyOfState()] = true
	}
	matched, err := matchTables(ctx, suite, m.settings)
	var taken []string
	for _, one := range matched {
		if key := m.historyOf(one); m.histories[key] {
			taken = append(taken, one.name())
		} else {
			m.histories[key] = true
			free = append(free, one)
		}
	}
	if len(taken) > 0 {
		const format = "it would share the history of %s with another suite; " +
			"give one of the suites a name of its own, or leave the table out with except"
		err = errors.Join(err, suite.invalidSetting("matching", format, display.Some(taken)))
	}
	return free, err
}
