package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/rules"
)

const maxNesting = 100

// ErrTooManyRules means that an expansion exceeded its limit.
var ErrTooManyRules = errors.New("the suite exceeds the limit on rules")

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
		return fmt.Errorf("templates and elements exceed the limit of %d levels of nesting; one may use itself",
			maxNesting)
	case len(s.Columns) > 1 && s.Element == nil && splits(s):
		return e.addEach(s, depth)
	case (s.Kind != "" && (s.Template != nil || s.Element != nil)) || (s.Template != nil && s.Element != nil):
		return errors.New("give only one of a kind, a template and an element")
	case s.Element != nil:
		return e.addElement(s, depth)
	case s.Template != nil && s.Template.Name == "":
		return errors.New("the template needs a name")
	case s.Template != nil:
		applied := overlay(s.Template.Rule, s)
		applied.Name = s.ID()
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
		one := s
		one.Columns = []string{column}
		one.Name = named(s.Name, column)
		if len(s.To.Columns) > 0 {
			one.To.Columns = []string{s.To.Columns[i]}
		}
		if err := e.add(one, depth); err != nil {
			return err
		}
	}
	return nil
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
		return errors.New("the element needs a name and at least one rule")
	case len(s.Columns) == 0:
		return cause.Mistakef("columns", "an element needs a column to be bound to")
	}
	first := len(e.specs)
	for _, column := range s.Columns {
		for _, inner := range s.Element.Rules {
			applied := overlay(inner, s)
			applied.Columns = []string{column}
			applied.Name = named(inner.Name, column)
			if err := e.add(applied, depth+1); err != nil {
				return err
			}
		}
	}
	for i := first; i < len(e.specs); i++ {
		e.specs[i].Name = cmp.Or(s.Name, s.Element.Name) + "." + e.specs[i].Name
	}
	return nil
}

// overlay returns a template's rule with its user's settings applied. Filters, tags and parameters are
// combined. Anything else that the user sets replaces the template's setting.
func overlay(inner, use rules.Spec) rules.Spec {
	use.Template, use.Element = nil, nil
	use.Where = slices.Concat(inner.Where, use.Where)
	use.Tags = slices.Concat(inner.Tags, use.Tags)
	if len(inner.Params) > 0 {
		params := maps.Clone(inner.Params)
		maps.Copy(params, use.Params)
		use.Params = params
	}
	if use.Format != "" || use.Pattern != "" { // the two are one setting
		inner.Format, inner.Pattern = "", ""
	}
	specArguments.Default(&use, &inner)
	return use
}
