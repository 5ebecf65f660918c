package rules

import "github.com/assay/assay/expect"

// Template is a named, reusable rule. Its user supplies the columns, and may replace its
// expectation, strength and other options.
type Template struct {
	Name string `json:"name"`
	Rule Spec   `json:"rule"`
}

// NewTemplate names a rule for reuse. Write the rule with "" for its column, and with ${name} or
// [expect.Param] for whatever [TemplateRule.Param] will fill in.
func NewTemplate(name string, rule Rule) Template { return Template{name, specOf(rule)} }

// On applies the template to columns, or to the table if there are none.
func (t Template) On(columns ...string) TemplateRule {
	t.Rule = t.Rule.Spec()
	return TemplateRule{Spec{Template: &t, Columns: cloned(columns)}}
}

// Element is a data element: the rules of a standard field, such as its format, length and values.
type Element struct {
	Name  string `json:"name"`
	Rules []Spec `json:"rules"`
}

// NewElement bundles rules that are written as for [NewTemplate].
func NewElement(name string, rules ...Rule) Element {
	e := Element{Name: name}
	for _, rule := range rules {
		e.Rules = append(e.Rules, specOf(rule))
	}
	return e
}

// On binds all of the element's rules to each of the columns.
func (e Element) On(columns ...string) TemplateRule {
	e.Rules = cloned(e.Rules)
	return TemplateRule{Spec{Element: &e, Columns: cloned(columns)}}
}

// specOf leaves a nil rule for validation to report, as one without a kind.
func specOf(rule Rule) Spec {
	if rule == nil {
		return Spec{}
	}
	return rule.Spec()
}

// TemplateRule is the use of a [Template] or an [Element]. Its filters are added to those of the
// rules inside, and its other options replace theirs.
type TemplateRule struct{ spec Spec }

// Param fills in ${name} with anything that [expect.ValueOf] takes.
func (r TemplateRule) Param(name string, value any) TemplateRule {
	r.spec.Params = with(r.spec.Params, name, expect.ValueOf(value))
	return r
}
