package suitefile

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/rules"
)

// merger is the state of one import.
type merger struct {
	on          OnConflict
	options     []dq.Option
	ruleFields  []field.Field[rules.Spec]
	suiteFields []field.Field[dq.Suite]
	changes     []Change
}

// partsOf gives the plain rules that a valid rule stands for, each with its ID as its Name.
func partsOf(rule rules.Rule) []rules.Spec {
	parts, _ := kinds.Expand(rule.Spec(), math.MaxInt)
	for i := range parts {
		parts[i] = parts[i].Spec()
	}
	return parts
}

func (m *merger) addSuite(suite dq.Suite) dq.Suite {
	m.changes = append(m.changes, Change{Suite: nameOf(suite), Action: Added})
	for _, rule := range suite.Rules {
		for _, part := range partsOf(rule) {
			m.changes = append(m.changes, Change{Suite: nameOf(suite), Rule: part.Name, Action: Added})
		}
	}
	return clone(suite)
}

// meet notes something that both sets have, and reports whether the incoming one replaces the other.
func (m *merger) meet(suite, rule string, differ []string) bool {
	action := Unchanged
	if len(differ) > 0 {
		action = map[OnConflict]Action{Overwrite: Changed, Skip: Skipped}[m.on]
	}
	m.changes = append(m.changes, Change{suite, rule, action, differ})
	return action == Changed
}

func (m *merger) mergeSuite(old, incoming dq.Suite) (dq.Suite, error) {
	if err := old.Validate(m.options...); err != nil {
		return old, fmt.Errorf("the existing %w", err)
	}
	merged, sameName := clone(old), incoming
	sameName.Name = old.Name // which may be spelt out on one side only
	if m.meet(nameOf(old), "", differing(m.suiteFields, old, sameName)) {
		merged = clone(incoming)
	}
	merged.Rules = m.mergeRules(nameOf(old), old.Rules, incoming.Rules)
	if err := merged.Validate(m.options...); err != nil {
		return old, fmt.Errorf("once merged, %w", err)
	}
	return merged, nil
}

// mergeRules works by the IDs of the plain rules, however either side has gathered them. An incoming
// rule takes the place of one that it replaces, or else goes last.
func (m *merger) mergeRules(suite string, old, incoming []rules.Rule) (merged []rules.Rule) {
	type placed struct {
		rules.Spec
		index int
	}
	have, met := map[string]placed{}, map[string]bool{}
	var oldIDs []string
	for i, rule := range old {
		for _, part := range partsOf(rule) {
			have[part.Name], oldIDs = placed{part, i}, append(oldIDs, part.Name)
		}
	}
	after, replaced := make([][]rules.Rule, len(old)), map[string]bool{}
	var last []rules.Rule
	for _, rule := range incoming {
		parts, place := partsOf(rule), -1
		for _, part := range parts {
			met[part.Name] = true
			if was, known := have[part.Name]; !known {
				m.changes = append(m.changes, Change{Suite: suite, Rule: part.Name, Action: Added})
			} else if m.meet(suite, part.Name, differing(m.ruleFields, was.Spec, part)) && place < 0 {
				place = was.index
			}
		}
		if place < 0 {
			last = append(last, without(rule, func(id string) bool { return have[id].Name != "" })...)
			continue
		}
		after[place] = append(after[place], rule)
		for _, part := range parts {
			replaced[part.Name] = true
		}
	}
	for _, id := range oldIDs {
		if !met[id] {
			m.changes = append(m.changes, Change{Suite: suite, Rule: id, Action: Kept})
		}
	}
	for i, rule := range old {
		merged = append(append(merged, without(rule, func(id string) bool { return replaced[id] })...), after[i]...)
	}
	return append(merged, last...)
}

// without gives what is left of a rule when some of its parts go: the rule on fewer columns if that
// is the same, and else each part as a plain rule.
func without(rule rules.Rule, goes func(id string) bool) (left []rules.Rule) {
	parts := partsOf(rule)
	kept := slices.DeleteFunc(slices.Clone(parts), func(part rules.Spec) bool { return goes(part.Name) })
	if len(kept) == len(parts) {
		return []rules.Rule{rule}
	}
	columns := map[string]bool{}
	for _, part := range kept {
		for _, column := range part.Columns {
			columns[column] = true
		}
	}
	narrow := rule.Spec()
	narrow.Columns = slices.DeleteFunc(narrow.Columns, func(column string) bool { return !columns[column] })
	if len(kept) > 0 && reflect.DeepEqual(partsOf(narrow), kept) {
		return []rules.Rule{narrow}
	}
	for _, part := range kept {
		id := part.Name
		if part.Name = ""; part.ID() != id {
			part.Name = id
		}
		left = append(left, part)
	}
	return left
}
