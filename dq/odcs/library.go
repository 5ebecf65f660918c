package odcs

import (
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/rules"
)

// libraryRules returns the rules for one of the standard's metrics, or for the equivalent rule of v3.0.
func (q quality) libraryRules(n *field.Node) ([]rules.Spec, error) {
	metric, err := field.Choose(n, "metric", []string{
		"nullValues", "missingValues", "invalidValues", "duplicateValues", "rowCount",
		"nullCheck", "nullCount", "validValues", "duplicateCount",
	})
	if err != nil {
		return nil, err
	}
	arguments := q.arguments()
	specs, err := q.measures(metric, arguments)
	if err != nil {
		return nil, err
	}
	condition, err := q.libraryCondition(metric)
	if err != nil {
		return nil, err
	}
	if len(specs) > 1 && !requiresZero(condition) {
		return nil, q.at.Mistakef("with both validValues and a pattern, only mustBe: 0 can be checked; " +
			"make it two rules")
	}
	for i := range specs {
		specs[i].Expect = condition
	}
	q.omitArguments(arguments)
	return specs, nil
}

// measures returns the rules that count a metric, and removes the arguments that it uses from the mapping.
func (q quality) measures(metric string, arguments mapping) (specs []rules.Spec, err error) {
	take := func(key string) *field.Node {
		defer delete(arguments, key)
		return arguments[key]
	}
	switch {
	case metric == "rowCount":
		return []rules.Spec{{Kind: rules.KindRowCount}}, nil
	case metric == "duplicateValues" || metric == "duplicateCount":
		key, err := q.key(take("properties"))
		return []rules.Spec{{Kind: rules.KindUnique, Columns: columnsOf(key...)}}, err
	case q.own == nil:
		return nil, q.at.Mistakef("%s belongs on a property, not on its object", metric)
	case metric == "missingValues":
		specs = []rules.Spec{{Kind: rules.KindComplete}}
		if n := take("missingValues"); n != nil {
			specs[0].Missing, err = listedValues(n)
		}
	case metric == "invalidValues" || metric == "validValues":
		if n := take("validValues"); n != nil {
			specs = []rules.Spec{{Kind: rules.KindIn}}
			specs[0].Values, err = listedValues(n)
		}
		if n := take("pattern"); n != nil {
			specs = append(specs, patternRule(n))
		}
		if specs == nil {
			err = q.at.Mistakef("%s needs validValues or a pattern among its arguments", metric)
		}
	default:
		specs = []rules.Spec{{Kind: rules.KindNotNull}}
	}
	for i := range specs {
		specs[i].Columns = columnsOf(q.own)
	}
	return specs, err
}

// key returns the properties whose duplicates are counted.
func (q quality) key(names *field.Node) (key []*property, err error) {
	for _, n := range items(names) {
		p := q.object.propertyNamed(text(n))
		if p == nil {
			return nil, n.Mistakef("the object has no property %.80q", n.Text)
		}
		key = append(key, p)
	}
	switch {
	case key != nil:
		return key, nil
	case q.own != nil:
		return []*property{q.own}, nil
	}
	return nil, q.at.Mistakef("on an object, its arguments must list the properties whose duplicates are counted")
}

// listedValues keeps a value as text if reading it as a number would change it, such as 010.
// The column's type then decides how it is read.
func listedValues(list *field.Node) (values []expect.Value, err error) {
	for _, n := range list.AsList() {
		if n.Form == field.List || n.Form == field.Map {
			return nil, n.Wanted("a single value")
		}
		v := expect.ValueOf(n.Text)
		for _, t := range []expect.Type{expect.TypeNumber, expect.TypeBoolean, expect.TypeDate} {
			if typed, err := t.Parse(n.Text); n.Form == field.Plain && err == nil && typed.String() == n.Text {
				v = typed
			}
		}
		if n.IsAbsent() {
			v = expect.Value{}
		}
		values = append(values, v)
	}
	if values == nil {
		return nil, list.Mistakef("the list is empty")
	}
	return values, nil
}

func (q quality) libraryCondition(metric string) (c expect.Condition, err error) {
	unit, known := oneOf(q.fields["unit"], "rows", "row", "percent", "percentage", "%")
	isShare := known && unit != "rows" && unit != "row"
	switch n := q.fields["unit"]; {
	case n != nil && !known:
		return c, n.Wanted("the unit rows or percent")
	case metric == "rowCount" && isShare:
		return c, n.Mistakef("rowCount cannot be a percent, because it has no total to compare with")
	case metric == "rowCount":
		return q.condition("value", readNumber)
	case (metric == "validValues" || metric == "nullCheck") && !q.hasOperator():
		return expect.Metric("failed", expect.Equal(0)), nil
	case isShare:
		c, err = q.condition("fail_rate", readPercent)
	default:
		c, err = q.condition("failed", readNumber)
	}
	if err == nil && metric == "validValues" && !requiresZero(c) {
		err = q.at.Mistakef("the standard does not say whether validValues counts the valid rows or the others; " +
			"use the metric invalidValues")
	}
	return c, err
}

func requiresZero(c expect.Condition) bool {
	return c.String() == "failed = 0" || c.String() == "fail_rate = 0%"
}
