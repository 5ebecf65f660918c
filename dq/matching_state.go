package dq

import (
	"context"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/stage/past"
	"github.com/assay/assay/history"
	"github.com/assay/assay/internal/accepted"
	"github.com/assay/assay/internal/glob"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// matchingID stands for a rule in the state that has the monitored tables of a pattern.
const matchingID = "matching"

// inTable joins a table and a name of ReadAs in a key of the state. No table has it in its name.
const inTable = "\x00"

// keepWatching adds the monitored tables and columns that have gone, until somebody accepts that. Their runs then
// report it. Without this, a dropped table would be silent.
func keepWatching(ctx context.Context, suite Suite, s settings, tables map[string]matchedTable) error {
	if suite.Monitor == nil || s.history == nil {
		return nil
	}
	store := history.WithRenames(s.history, renamesOfSuite(suite, suite.name())...)
	h := past.History{Store: store, Key: suite.keyOfState(), Timeout: s.deliveryTimeout}
	states, err := h.States(ctx)
	if err != nil {
		return phrase.Errorf("reading which tables were monitored: %w", err)
	}
	state := accepted.State{Seen: stateOf(tables)}
	suite.restoreLost(tables, states[matchingID].Accepted)
	state.Accepted = stateOf(tables)
	if state.Equal(states[matchingID]) || s.trigger == TriggerTrial {
		return nil
	}
	note := func(ctx context.Context) error { return h.NoteState(ctx, matchingID, state, s.clock()) }
	if err := s.deliver(ctx, note); err != nil {
		return phrase.Errorf("recording which tables are monitored: %w", err)
	}
	return nil
}

// keyOfState returns the key under which the tables of a suite's pattern are remembered.
func (s Suite) keyOfState() history.Key {
	length, _ := period.Parse(s.Period) // The suite reports a bad one.
	return history.Key{Suite: s.name(), Series: s.Series, Period: length.String()}
}

// stateOf has the time column of each table, and a key for each name of ReadAs that a table has.
func stateOf(tables map[string]matchedTable) map[string]string {
	state := map[string]string{}
	for name, table := range tables {
		state[name] = table.timeColumn
		for column := range table.readAs {
			state[name+inTable+column] = ""
		}
	}
	return state
}

// restoreLost adds what an earlier state has and the tables lack, unless the suite no longer asks for it.
func (s Suite) restoreLost(tables map[string]matchedTable, earlier map[string]string) {
	for key, timeColumn := range earlier {
		name, read, _ := strings.Cut(key, inTable)
		if !s.Matching.selects(name) {
			continue
		}
		table := tables[name]
		if reading, isRead := s.ReadAs[read]; isRead {
			put(&table.readAs, read, reading)
		}
		isLost := timeColumn != "" && !slices.Contains(table.columns, timeColumn)
		if isLost && glob.Matches(timeColumn, s.Matching.TimeColumns...) {
			table.timeColumn = timeColumn
		}
		tables[name] = table
	}
}
