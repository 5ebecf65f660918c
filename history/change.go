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
	Before, After string    // the definitions; Before is empty for an added rule, and After for a removed one
	Time          time.Time // when the first run with the change started
	Author        string    // the author of the definition in that run
	RunID         string
}

// Changes lists how the rules of one [Key] have changed, earliest first. Every rule of the earliest
// stored run is listed as added. A change to a template appears in each rule that uses the template.
//
// Runs are compared in the order in which they started, whichever period they checked. Trial runs are
// ignored, because they test a definition that is not in use. Rolled-back loads are included.
// An empty Period means "1d".
func Changes(ctx context.Context, store Store, key Key) ([]Change, error) {
	key, err := key.asRecorded()
	if err != nil {
		return nil, err
	}
	type version struct {
		Change                        // without Rule, Before and After
		definitions map[string]string // by rule
	}
	var versions []version
	var last map[string]string
	err = eachRun(ctx, store, key.query(), func(r Run) {
		definitions := map[string]string{}
		for _, result := range r.Results {
			definitions[result.Rule] = result.Definition
		}
		if !maps.Equal(definitions, last) { // most runs can share the map of the previous run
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
			v.Rule = rule
			v.Before, v.After = before[rule], v.definitions[rule]
			changes = append(changes, v.Change)
		}
		before = v.definitions
	}
	return changes, nil
}

// differing returns the sorted IDs of the rules whose definitions differ.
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
