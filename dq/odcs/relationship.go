package odcs

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/rules"
)

const relationshipKeys = `to from type id description customProperties`

// addRelationship reads a foreign key, which starts from own if it is a property's.
func (o *object) addRelationship(of element, own *property, n *field.Node) {
	from, to, err := o.sides(of.mapping(n, relationshipKeys), own, n)
	if !of.omitAs("the relationship is not checked", err) {
		other := to[0].object
		target := rules.Target{Table: other.writtenTable, Columns: columnsOf(to...)}
		spec := rules.Spec{Kind: rules.KindReferences, Columns: columnsOf(from...), Args: rules.Args{To: target}}
		if other.suite.Table != other.writtenTable { // the quotes stay out of the ID, under which history is kept
			spec.Name = spec.ID()
			spec.To.Table = other.suite.Table
		}
		from[0].object.add(of, n, spec)
	}
}

func (o *object) sides(m mapping, own *property, at *field.Node) (from, to []*property, err error) {
	switch _, isKey := oneOf(m["type"], "foreignKey"); {
	case m["type"] != nil && !isKey:
		return nil, nil, m["type"].Wanted("foreignKey")
	case own != nil && m["from"] != nil:
		return nil, nil, m["from"].Mistakef("on a property it takes no from")
	case own != nil:
		from = []*property{own}
	default:
		if from, err = o.resolveAll(m["from"]); err != nil {
			return nil, nil, err
		}
	}
	if to, err = o.resolveAll(m["to"]); err == nil && (len(from) != len(to) || len(to) == 0) {
		err = at.Mistakef("it needs as many properties on each side, and has %d in from and %d in to", len(from), len(to))
	}
	return from, to, err
}

func (o *object) resolveAll(references *field.Node) (side []*property, err error) {
	for _, n := range items(references) {
		p := o.document.resolve(strings.TrimSpace(text(n)))
		switch {
		case p == nil && strings.Index(n.Text, "#") > 0:
			return nil, n.Mistakef("%.200q is in another contract", n.Text)
		case p == nil:
			return nil, n.Mistakef("%.200q is not a top-level property of an object in this contract", n.Text)
		case side != nil && p.object != side[0].object:
			return nil, n.Mistakef("one side's properties must all be of one object")
		}
		side = append(side, p)
	}
	return side, nil
}

var qualifiedReference = regexp.MustCompile(`^#?/?schema/([^/]+)/properties/([^/]+)$`)

// resolve follows schema/object-id/properties/property-id, or object-name.property-name.
func (d *document) resolve(reference string) *property {
	if m := qualifiedReference.FindStringSubmatch(reference); m != nil {
		if o := d.index.byID[m[1]]; o != nil {
			return o.index.byID[m[2]]
		}
	} else if dot := strings.LastIndex(reference, "."); dot >= 0 {
		if o := cmp.Or(d.index.byName[reference[:dot]], d.index.byPhysicalName[reference[:dot]]); o != nil {
			return o.propertyNamed(reference[dot+1:])
		}
	}
	return nil
}
