package suitefile

import (
	"math"
	"reflect"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// merger is the state of one import.
type merger struct {
	on          OnConflict
	options     []dq.Option
	ruleFields  []field.Field[rules.Spec]
	suiteFields []field.Field[dq.Suite]
	changes     []Change
	sharedNames map[string]bool // the names that several rules have in either version of the suite being merged
}

// partsOf returns the plain rules that a valid rule expands to, each with its ID as its Name. A rule with a pattern
// is a single part, because its columns are not known yet.
func (m *merger) partsOf(rule rules.Rule) []rules.Spec {
	if s := rule.Spec(); !s.Matching.IsZero() {
		s.Name = m.patternID(s)
		return []rules.Spec{s}
	}
	parts, _ := kinds.Expand(rule.Spec(), math.MaxInt)
	for i := range parts {
		parts[i] = parts[i].Spec()
	}
	return parts
}

// patternID identifies a rule by its name if it can, so that an edited pattern replaces the old one. Otherwise it has
// the pattern in place of a column.
func (m *merger) patternID(s rules.Spec) string {
	if s.Name != "" && !m.sharedNames[s.Name] {
		return s.Name
	}
	standIn, _ := kinds.StandIn(s) // The rule is valid.
	if s.Name != "" {
		return s.Name + "(" + standIn.Columns[0] + ")"
	}
	return standIn.ID()
}

func sharedNames(lists ...[]rules.Rule) map[string]bool {
	shared := map[string]bool{}
	for _, list := range lists {
		seen := map[string]bool{}
		for _, rule := range list {
			name := rule.Spec().Name
			shared[name] = shared[name] || seen[name]
			seen[name] = true
		}
	}
	return shared
}

// differingParts also compares definitions, which a part with a pattern still has.
func (m *merger) differingParts(a, b rules.Spec) []string {
	names := differing(m.ruleFields, a, b)
	if !reflect.DeepEqual(a.Template, b.Template) {
		names = append(names, "template")
	}
	if !reflect.DeepEqual(a.Element, b.Element) {
		names = append(names, "element")
	}
	return names
}

func (m *merger) addSuite(suite dq.Suite) dq.Suite {
	m.sharedNames = sharedNames(suite.Rules)
	m.changes = append(m.changes, Change{Suite: nameOf(suite), Action: Added})
	for _, rule := range suite.Rules {
		for _, part := range m.partsOf(rule) {
			m.changes = append(m.changes, Change{Suite: nameOf(suite), Rule: part.Name, Action: Added})
		}
	}
	return clone(suite)
}

// resolve records the change for a suite or rule that both sets have. It reports whether the incoming version
// replaces the existing one.
func (m *merger) resolve(suite, rule string, differ []string) bool {
	action := Unchanged
	if len(differ) > 0 {
		action = map[OnConflict]Action{Overwrite: Changed, Skip: Skipped}[m.on]
	}
	m.changes = append(m.changes, Change{suite, rule, action, differ})
	return action == Changed
}

func (m *merger) mergeSuite(old, incoming dq.Suite) (dq.Suite, error) {
	if err := old.Validate(m.options...); err != nil {
		return old, phrase.Errorf("the existing %w", err)
	}
	merged := clone(old)
	sameName := incoming
	sameName.Name = old.Name // One suite may state the name that the other has by default.
	if m.resolve(nameOf(old), "", differing(m.suiteFields, old, sameName)) {
		merged = clone(incoming)
	}
	merged.Rules = m.mergeRules(nameOf(old), old.Rules, incoming.Rules)
	if err := merged.Validate(m.options...); err != nil {
		return old, phrase.Errorf("once merged, %w", err)
	}
	return merged, nil
}

// mergeRules matches rules by the IDs of their plain rules, so it does not matter how each side groups them. An
// incoming rule takes the position of a rule that it replaces. If it replaces none, it goes last.
func (m *merger) mergeRules(suite string, old, incoming []rules.Rule) (merged []rules.Rule) {
	type placed struct {
		rules.Spec
		index int
	}
	m.sharedNames = sharedNames(old, incoming)
	have := map[string]placed{}
	var oldIDs []string
	for i, rule := range old {
		for _, part := range m.partsOf(rule) {
			have[part.Name] = placed{part, i}
			oldIDs = append(oldIDs, part.Name)
		}
	}
	after := make([][]rules.Rule, len(old))
	incomingIDs := map[string]bool{}
	replaced := map[string]bool{}
	var last []rules.Rule
	for _, rule := range incoming {
		parts := m.partsOf(rule)
		place := -1
		for _, part := range parts {
			incomingIDs[part.Name] = true
			was, known := have[part.Name]
			if !known {
				m.changes = append(m.changes, Change{Suite: suite, Rule: part.Name, Action: Added})
				continue
			}
			replaces := m.resolve(suite, part.Name, m.differingParts(was.Spec, part))
			if replaces && place < 0 {
				place = was.index
			}
		}
		if place < 0 {
			last = append(last, m.without(rule, func(id string) bool { return have[id].Name != "" })...)
			continue
		}
		after[place] = append(after[place], rule)
		for _, part := range parts {
			replaced[part.Name] = true
		}
	}
	for _, id := range oldIDs {
		if !incomingIDs[id] {
			m.changes = append(m.changes, Change{Suite: suite, Rule: id, Action: Kept})
		}
	}
	for i, rule := range old {
		merged = append(merged, m.without(rule, func(id string) bool { return replaced[id] })...)
		merged = append(merged, after[i]...)
	}
	return append(merged, last...)
}

// without returns what remains of a rule after some of its parts are removed. It returns the same rule with fewer
// columns if that is equivalent, and otherwise each remaining part as a plain rule.
func (m *merger) without(rule rules.Rule, isRemoved func(id string) bool) (left []rules.Rule) {
	parts := m.partsOf(rule)
	kept := slices.DeleteFunc(slices.Clone(parts), func(part rules.Spec) bool { return isRemoved(part.Name) })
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
	if len(kept) > 0 && reflect.DeepEqual(m.partsOf(narrow), kept) {
		return []rules.Rule{narrow}
	}
	for _, part := range kept {
		id := part.Name
		part.Name = ""
		if part.ID() != id {
			part.Name = id
		}
		left = append(left, part)
	}
	return left
}
