package suitefile

import (
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// writtenRule is a rule that was read from a file, with its origin.
type writtenRule struct {
	spec rules.Spec
	origin
	size int // the bytes that expanding its definitions and columns adds to the file's text
}

// readRule reads a rule of a suite or, if isShared is set, of a template or an element.
func (r *reader) readRule(n *field.Node, isShared bool) writtenRule {
	before := r.count
	rule := r.applyRule(r.settingsIn(n, phrase.Word("a rule"), r.ruleKeys[""]))
	rule.node = n
	rule.incomplete = rule.incomplete || r.count > before
	if !rule.incomplete {
		rule.incomplete = r.add(rule.typed.Settle(&rule.spec, isShared))
	}
	if each := len(rule.spec.Columns); each > 1 {
		one := rule.size + syntax.NodeBytes
		for _, s := range rule.accepted {
			if s.name != "column" && s.name != "columns" && s.name != "to" {
				one += sizeOf(s.Value)
			}
		}
		rule.size = min(one, r.budget.ExpandedBytes/each+1) * each
	}
	return rule
}

func (r *reader) applyRule(settings []setting) (rule writtenRule) {
	spec := &rule.spec
	for _, s := range field.ConditionsLast(settings, func(s setting) string { return s.name }) {
		before := r.count
		size, ok := 0, true
		switch {
		case s.name == "template":
			spec.Template, size, ok = r.templates.use(s.Value)
		case s.name == "element":
			spec.Element, size, ok = r.elements.use(s.Value)
		case s.name == "format":
			size, ok = r.applyFormat(spec, s, settings)
		case s.name == "pattern" && spec.Format != "":
		case r.ruleKeys[s.name] != nil:
			for _, inner := range r.settingsIn(s.Value, phrase.Plain(s.name), r.ruleKeys[s.name]) {
				r.setRule(&rule, s.name+"."+inner.name, inner.Value)
			}
			if s.name == "matching" && r.count == before && spec.Matching.IsZero() {
				r.add(emptyPattern(s, "all columns"))
			}
		default:
			r.setRule(&rule, s.name, s.Value)
		}
		rule.size += size
		if ok && r.count == before {
			rule.accepted = append(rule.accepted, s)
		} else {
			rule.incomplete = true
		}
	}
	return rule
}

func (r *reader) setRule(rule *writtenRule, name string, n *field.Node) {
	f, _ := field.Find(r.ruleFields, name)
	r.add(rule.typed.SetRule(f, &rule.spec, n))
	if r.warn != nil {
		for _, w := range rule.typed.Warnings(f, &rule.spec, n) {
			r.addWarning(w.At, w.Text())
		}
	}
}

func (r *reader) applyFormat(spec *rules.Spec, s setting, settings []setting) (size int, ok bool) {
	format, size, ok := r.formats.use(s.Value)
	if format == nil {
		return size, ok
	}
	if pattern, both := find(settings, "pattern"); both && !pattern.Value.IsAbsent() {
		r.add(s.Key.Mistakef("give a format or a pattern, not both"))
	}
	spec.Format, spec.Pattern = rules.Format(format.Name), format.Pattern
	return size, ok
}
