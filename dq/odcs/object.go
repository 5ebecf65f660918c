package odcs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

const (
	elementKeys = `name physicalName properties quality relationships logicalType physicalType
		id description businessName tags authoritativeDefinitions customProperties `
	objectKeys   = elementKeys + `dataGranularityDescription`
	propertyKeys = elementKeys + `required unique primaryKey primaryKeyPosition logicalTypeOptions items
		partitioned partitionKeyPosition classification encryptedName criticalDataElement examples
		transformSourceObjects transformLogic transformDescription`
)

// object is a table of the contract, and the suite that is being built for it.
type object struct {
	element
	document   *document
	at         *field.Node
	fields     mapping
	properties []*property
	index      index[*property]

	writtenTable          string // as in rule IDs, without the quotes that keep its letter case
	qualifier             string // the SQL before the last dot of the table's name
	schemaName, tableName string // the last two parts, without quotes

	suite dq.Suite
	uses  map[string]int // how many times each rule ID is used
}

// property is a column of an object.
type property struct {
	element
	object *object
	fields mapping
	column string
}

func (d *document) declareObject(n *field.Node) {
	name := text(peek(n, "name"))
	switch {
	case !d.spend(0, n):
		return
	case name == "":
		d.omit(n.Mistakef("an object without a name is left out"))
		return
	case d.named[name]:
		d.omit(n.Mistakef("a second object named %.80q is left out", name))
		return
	}
	o := &object{element: element{d.reader, name}, document: d, at: n, uses: map[string]int{}}
	o.fields = o.mapping(n, d.keys(objectKeys, "synonyms deprecated context"))
	o.suite = dq.Suite{Name: name, Description: text(o.fields["description"]), Tags: texts(o.fields["tags"])}
	if err := o.nameTable(name); err != nil {
		o.omit(n.Mistakef("it is left out: %v", err))
		return
	}
	for _, n := range items(o.fields["properties"]) {
		o.declareProperty(n)
	}
	d.named[name] = true
	d.objects = append(d.objects, o)
	d.index.add(o.fields, o)
}

func (o *object) declareProperty(n *field.Node) {
	name := text(peek(n, "name"))
	if name == "" {
		o.omit(n.Mistakef("a property without a name is left out"))
	} else if _, isMeasure := oneOf(peek(n, "semanticType"), "measure"); isMeasure && o.document.minor >= 2 {
		o.omit(n.Mistakef("the measure %.80q is left out, since it is an aggregate and not a column", name))
	} else if o.spend(len(o.path), n) {
		p := &property{element: element{o.reader, o.path + "." + name}, object: o}
		p.fields = p.mapping(n, o.document.keys(propertyKeys, "enum map semanticType synonyms deprecated"))
		p.column = cmp.Or(text(p.fields["physicalName"]), name)
		o.properties = append(o.properties, p)
		o.index.add(p.fields, p)
	}
}

// propertyNamed finds a property by its name, or else by its column's name.
func (o *object) propertyNamed(name string) *property {
	return cmp.Or(o.index.byName[name], o.index.byPhysicalName[name])
}

func columnsOf(properties ...*property) []string {
	columns := make([]string, len(properties))
	for i, p := range properties {
		columns[i] = sqltext.Escape(p.column)
	}
	return columns
}

// addRules puts the constraints before the quality rules, so that a new quality rule never changes a constraint's ID.
func (o *object) addRules() {
	o.addSchema()
	o.addPrimaryKey()
	for _, p := range o.properties {
		p.addConstraints()
	}
	for _, n := range items(o.fields["relationships"]) {
		o.addRelationship(o.element, nil, n)
	}
	for _, p := range o.properties {
		for _, n := range items(p.fields["quality"]) {
			o.addQuality(p.element, p, n)
		}
	}
	for _, n := range items(o.fields["quality"]) {
		o.addQuality(o.element, nil, n)
	}
}

func (o *object) addPrimaryKey() {
	var key []*property
	for _, p := range o.properties {
		if p.flag(p.fields, "primaryKey") {
			key = append(key, p)
		}
	}
	position := func(p *property) int {
		if n, _ := strconv.Atoi(text(p.fields["primaryKeyPosition"])); n > 0 {
			return n
		}
		return math.MaxInt
	}
	slices.SortStableFunc(key, func(a, b *property) int { return cmp.Compare(position(a), position(b)) })
	if key != nil {
		spec := rules.Spec{Kind: rules.KindPrimaryKey, Columns: columnsOf(key...)}
		o.add(o.element, key[0].fields["primaryKey"], spec)
	}
}

func (p *property) addConstraints() {
	if p.flag(p.fields, "required") {
		p.add(p.fields["required"], rules.Spec{Kind: rules.KindNotNull})
	}
	if p.flag(p.fields, "unique") {
		p.add(p.fields["unique"], rules.Spec{Kind: rules.KindUnique})
	}
	if enum := p.fields["enum"]; enum != nil {
		p.addEnum(enum)
	}
	p.addTypeOptions()
	for _, n := range items(p.fields["relationships"]) {
		p.object.addRelationship(p.element, p, n)
	}
	nested := p.fields.first("properties", "items", "map")
	if nested != nil && len(nested.Items)+len(nested.Entries) > 0 {
		p.omit(nested.Mistakef("its nested values are not checked, since rules apply only to whole columns"))
	}
}

func (p *property) add(at *field.Node, spec rules.Spec) {
	spec.Columns = columnsOf(p)
	p.object.add(p.element, at, spec)
}

// add adds a rule to the suite with a unique ID, or lists why the rule is not valid.
func (o *object) add(of element, at *field.Node, spec rules.Spec) {
	if !o.spend(0, at) {
		return
	}
	alone := dq.Suite{Table: o.suite.Table, Rules: []rules.Rule{spec}}
	options := []dq.Option{dq.WithLimits(o.limits.Suite), dq.WithLanguage(o.language)}
	if invalid, ok := errors.AsType[*dq.InvalidError](alone.Validate(options...)); ok {
		reasons := lists.Map(invalid.Mistakes, func(m dq.Mistake) phrase.Text { return phrase.Plain(m.Message) })
		of.omit(at.Mistakef("the %s rule is left out: %.500s", spec.Kind, o.say(phrase.Sentences(reasons...))))
		return
	}
	if o.warn != nil {
		for _, w := range alone.Warnings(options...) {
			of.addWarning(at.Mistakef("%s", w.Message))
		}
	}
	id := spec.ID()
	for o.uses[spec.ID()] > 0 {
		o.uses[id]++
		spec.Name = fmt.Sprintf("%s #%d", id, o.uses[id])
	}
	o.uses[spec.ID()] = 1
	o.suite.Rules = append(o.suite.Rules, spec)
}
