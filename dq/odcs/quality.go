package odcs

import (
	"cmp"
	"strings"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

const qualityKeys = `metric query type rule arguments validValues pattern unit severity dimension ` + operatorKeys + `
	id name description tags engine implementation schedule scheduler method businessImpact
	authoritativeDefinitions customProperties`

// quality is one entry of a quality list.
type quality struct {
	element
	object *object
	own    *property // nil if the entry belongs to the object
	at     *field.Node
	fields mapping
}

func (o *object) addQuality(of element, own *property, n *field.Node) {
	q := quality{of, o, own, n, of.mapping(n, qualityKeys)}
	specs, err := q.rules()
	if of.omitAs("the quality rule is left out", err) {
		return
	}
	for _, spec := range specs {
		spec.Name = strings.TrimSpace(text(q.fields.first("id", "name")))
		spec.Description = sqltext.Escape(text(q.fields["description"]))
		spec.Tags = texts(q.fields["tags"])
		spec.Strength = q.strength()
		spec.Dimension = q.dimension()
		o.add(of, n, spec)
	}
	if schedule := q.fields["schedule"]; schedule != nil {
		of.omit(schedule.Mistakef("the schedule %.80q is not used: the rule runs whenever its suite does",
			schedule.Text))
	}
}

func (q quality) rules() ([]rules.Spec, error) {
	category := "library"
	if q.fields["query"] != nil {
		category = "sql"
	}
	if n := q.fields["type"]; n != nil {
		var err error
		category, err = field.Choose(n, "type", []string{"library", "sql", "text", "custom"})
		if err != nil {
			return nil, err
		}
	}
	switch metric := q.fields.first("metric", "rule"); {
	case category == "text":
		return nil, q.at.Mistakef("it is text for a person to read")
	case category == "custom":
		return nil, q.at.Mistakef("it is written for the engine %.80q", text(q.fields["engine"]))
	case metric != nil && q.fields["query"] != nil:
		return nil, q.at.Mistakef("it has both a metric and a query; keep one")
	case category == "sql":
		spec, err := q.sqlRule()
		return []rules.Spec{spec}, err
	case metric == nil:
		return nil, q.at.Mistakef("it has neither a metric nor a query")
	default:
		return q.libraryRules(metric)
	}
}

func (q quality) sqlRule() (spec rules.Spec, err error) {
	spec.Kind = rules.KindSQLValue
	if q.own != nil {
		spec.Columns = columnsOf(q.own)
	}
	spec.SQL, err = q.query()
	if err != nil {
		return spec, err
	}
	q.omitArguments(q.arguments())
	spec.Expect, err = q.condition("value", readResult)
	return spec, err
}

// strength treats an unknown severity as strong, so that a typo cannot let bad data through.
func (q quality) strength() rules.Strength {
	n := q.fields["severity"]
	if _, weak := oneOf(n, "warning", "warn", "info"); weak {
		return rules.Weak
	}
	if _, strong := oneOf(n, "error", "critical", "fatal"); n != nil && !strong {
		q.omit(n.Mistakef("the severity %.80q is not known, so the rule is strong; warning or info would make it weak",
			n.Text))
	}
	return ""
}

func (q quality) dimension() rules.Dimension {
	n := q.fields["dimension"]
	dimension := map[string]rules.Dimension{
		"accuracy": rules.Accuracy, "ac": rules.Accuracy,
		"completeness": rules.Completeness, "cp": rules.Completeness,
		"coverage": rules.Completeness, "cv": rules.Completeness,
		"conformity": rules.Validity, "cf": rules.Validity, "validity": rules.Validity,
		"consistency": rules.Consistency, "cs": rules.Consistency,
		"timeliness": rules.Timeliness, "tm": rules.Timeliness,
		"uniqueness": rules.Uniqueness, "uq": rules.Uniqueness,
	}[strings.ToLower(strings.TrimSpace(text(n)))]
	if n != nil && dimension == "" {
		q.omit(n.Mistakef("the dimension %.80q is not known, so the rule has its kind's default dimension", n.Text))
	}
	return dimension
}

// arguments includes those that are written next to the metric, as validValues is in v3.0.
func (q quality) arguments() mapping {
	m := q.mapping(q.fields["arguments"], "validValues pattern missingValues properties")
	for _, key := range []string{"validValues", "pattern"} {
		if beside := q.fields[key]; beside != nil && m[key] != nil {
			q.omit(beside.Mistakef("%s is left out, since arguments has it too", key))
		} else if n := cmp.Or(m[key], beside); n != nil {
			m[key] = n
		}
	}
	return m
}

func (q quality) omitArguments(unused mapping) {
	for key, n := range unused {
		q.omit(n.Mistakef("the argument %s is left out, since this rule does not take it", key))
	}
}
