package rules

import "github.com/assay/assay/expect"

// Template is a named, reusable rule. When you apply it with [Template.On], you supply the columns, and you can
// replace its expectation, strength and other options.
type Template struct {
	Name string `json:"name"`
	Rule Spec   `json:"rule"`
}

// NewTemplate returns a template for rule. Write the rule with "" as its column. Use ${name} or [expect.Param] for
// each value that [TemplateRule.Param] will supply.
func NewTemplate(name string, rule Rule) Template { return Template{name, specOf(rule)} }

// On applies the template to the columns. If no columns are given, it applies the template to the table.
func (t Template) On(columns ...string) TemplateRule {
	t.Rule = t.Rule.Spec()
	return TemplateRule{Spec{Template: &t, Columns: cloned(columns)}}
}

// Element is a data element: a named list of rules for a standard field, such as rules on its format, length and
// values.
type Element struct {
	Name  string `json:"name"`
	Rules []Spec `json:"rules"`
}

// NewElement returns an element with the given rules. Write each rule as described for [NewTemplate].
func NewElement(name string, rules ...Rule) Element {
	e := Element{Name: name}
	for _, rule := range rules {
		e.Rules = append(e.Rules, specOf(rule))
	}
	return e
}

// On applies all of the element's rules to each of the columns.
func (e Element) On(columns ...string) TemplateRule {
	e.Rules = cloned(e.Rules)
	return TemplateRule{Spec{Element: &e, Columns: cloned(columns)}}
}

// specOf returns an empty Spec for a nil rule. Validation then reports it as a rule without a kind.
func specOf(rule Rule) Spec {
	if rule == nil {
		return Spec{}
	}
	return rule.Spec()
}

// TemplateRule is a [Template] or an [Element] that has been applied. Its filters are added to the filters of the
// rules that it contains. Its other options replace the options of those rules.
type TemplateRule struct{ spec Spec }

// Param sets the value of ${name}. The value can be of any type that [expect.ValueOf] accepts.
func (r TemplateRule) Param(name string, value any) TemplateRule {
	r.spec.Params = with(r.spec.Params, name, expect.ValueOf(value))
	return r
}
