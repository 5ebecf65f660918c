package kinds

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

const maxNesting = 100

// ErrTooManyRules means that an expansion exceeded its limit.
var ErrTooManyRules = phrase.Errorf("the suite exceeds the limit on rules")

// Expand applies the template or element of s, and makes one rule for each column. It returns at most
// limit rules. Each has its ID as its Name.
func Expand(s rules.Spec, limit int) ([]rules.Spec, error) {
	e := expansion{limit: limit}
	err := e.add(s, 0)
	return e.specs, err
}

type expansion struct {
	specs []rules.Spec
	limit int
}

func (e *expansion) add(s rules.Spec, depth int) error {
	switch {
	case depth > maxNesting:
		return phrase.Errorf("templates and elements exceed the limit of %d levels of nesting; one may use itself",
			maxNesting)
	case len(s.Columns) > 1 && s.Element == nil && splits(s):
		return e.addEach(s, depth)
	case (s.Kind != "" && (s.Template != nil || s.Element != nil)) || (s.Template != nil && s.Element != nil):
		return phrase.Errorf("give only one of a kind, a template and an element")
	case s.Element != nil:
		return e.addElement(s, depth)
	case s.Template != nil && s.Template.Name == "":
		return phrase.Errorf("the template needs a name")
	case s.Template != nil:
		applied := overlay(s.Template.Rule, s)
		applied.Name, applied.Formerly = s.ID(), s.Formerly
		return e.add(applied, depth+1)
	case len(e.specs) >= e.limit:
		return ErrTooManyRules
	}
	s.Name = s.ID()
	e.specs = append(e.specs, s)
	return nil
}

// splits reports whether each column of s gets a rule of its own.
func splits(s rules.Spec) bool {
	for depth := 0; s.Template != nil && depth <= maxNesting; depth++ {
		s = s.Template.Rule
	}
	kind, err := Find(s.Kind)
	return err == nil && kind.Columns == Each
}

func (e *expansion) addEach(s rules.Spec, depth int) error {
	if n := len(s.To.Columns); n > 0 && n != len(s.Columns) {
		return mismatch("columns", len(s.Columns), "to.columns", n)
	}
	for i, column := range s.Columns {
		one := namedAfter(s, column)
		one.Columns = []string{column}
		if len(s.To.Columns) > 0 {
			one.To.Columns = []string{s.To.Columns[i]}
		}
		if err := e.add(one, depth); err != nil {
			return err
		}
	}
	return nil
}

// namedAfter adds a column to the rule's name, if it has one, and to its former names.
func namedAfter(s rules.Spec, column string) rules.Spec {
	s.Name = named(s.Name, column)
	s.Formerly = slices.Clone(s.Formerly)
	for i, former := range s.Formerly {
		s.Formerly[i] = named(former, column)
	}
	return s
}

func named(name, column string) string {
	if name == "" {
		return ""
	}
	return name + "(" + column + ")"
}

func (e *expansion) addElement(s rules.Spec, depth int) error {
	switch {
	case s.Element.Name == "" || len(s.Element.Rules) == 0:
		return phrase.Errorf("the element needs a name and at least one rule")
	case len(s.Columns) == 0:
		return cause.Mistakef("columns", "an element needs a column to be bound to")
	}
	first := len(e.specs)
	for _, column := range s.Columns {
		for _, inner := range s.Element.Rules {
			applied := overlay(inner, s)
			applied.Columns = []string{column}
			applied.Name, applied.Formerly = inner.Name, inner.Formerly
			if err := e.add(namedAfter(applied, column), depth+1); err != nil {
				return err
			}
		}
	}
	for i := first; i < len(e.specs); i++ {
		addPrefix(&e.specs[i], cmp.Or(s.Name, s.Element.Name), s.Formerly)
	}
	return nil
}

// addPrefix names a rule after its element. Its former IDs are all other pairs of a prefix and a name.
func addPrefix(s *rules.Spec, prefix string, formerPrefixes []string) {
	var ids []string
	for _, before := range slices.Concat([]string{prefix}, formerPrefixes) {
		for _, after := range slices.Concat([]string{s.Name}, s.Formerly) {
			ids = append(ids, before+"."+after)
		}
	}
	s.Name = ids[0]
	s.Formerly = append([]string(nil), ids[1:]...)
}

// overlay returns a template's rule with its user's settings applied. Filters, tags, parameters, metadata and
// remarks are combined. Anything else that the user sets replaces the template's setting.
func overlay(inner, use rules.Spec) rules.Spec {
	use.Template, use.Element = nil, nil
	use.Where = slices.Concat(inner.Where, use.Where)
	use.Tags = slices.Concat(inner.Tags, use.Tags)
	use.Params = combined(inner.Params, use.Params)
	use.Metadata = combined(inner.Metadata, use.Metadata)
	use.Remarks = combined(inner.Remarks, use.Remarks)
	if use.Format != "" || use.Pattern != "" { // the two are one setting
		inner.Format, inner.Pattern = "", ""
	}
	specArguments.Default(&use, &inner)
	return use
}

// combined returns the entries of both maps. Those of the second win.
func combined[V any](first, second map[string]V) map[string]V {
	if len(first) == 0 {
		return second
	}
	both := maps.Clone(first)
	maps.Copy(both, second)
	return both
}
