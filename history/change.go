package history

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Change is a difference in one rule between a run and the run that started before it.
type Change struct {
	Rule          string
	Before, After string    // its definitions; Before is empty if it was added, and After if it was removed
	Time          time.Time // when the first run with the change started
	Author        string    // of the definition in that run
	RunID         string
}

// Changes lists how the rules of one line of history have changed, earliest first. The earliest run
// that is kept adds all of its rules. A change to a template shows in each rule that uses it.
//
// Runs count in the order in which they started, whichever period they checked. Trials are left out,
// since they try a definition that is not in force; rolled-back loads count. An empty Period is "1d".
func Changes(ctx context.Context, store Store, key Key) ([]Change, error) {
	key, err := key.asRecorded()
	if err != nil {
		return nil, err
	}
	type version struct {
		Change                        // all but the rule and its definitions
		definitions map[string]string // by rule
	}
	var versions []version
	var last map[string]string
	err = eachRun(ctx, store, key.query(), func(r Run) {
		definitions := map[string]string{}
		for _, result := range r.Results {
			definitions[result.Rule] = result.Definition
		}
		if !maps.Equal(definitions, last) { // most runs can share their neighbour's
			last = definitions
		}
		versions = append(versions, version{Change{Time: r.Started, Author: r.Author, RunID: r.ID}, last})
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(versions)
	slices.SortStableFunc(versions, func(a, b version) int { return a.Time.Compare(b.Time) })

	var changes []Change
	var before map[string]string
	for _, v := range versions {
		for _, rule := range differing(before, v.definitions) {
			v.Rule, v.Before, v.After = rule, before[rule], v.definitions[rule]
			changes = append(changes, v.Change)
		}
		before = v.definitions
	}
	return changes, nil
}

// differing lists in order the rules whose definitions differ.
func differing(before, after map[string]string) []string {
	var rules []string
	for _, side := range []map[string]string{before, after} {
		for rule := range side {
			if before[rule] != after[rule] {
				rules = append(rules, rule)
			}
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}
