package odcs

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/rules"
)

const relationshipKeys = `to from type id description customProperties`

// addRelationship reads a foreign key. If it is declared on a property, own is that property.
func (o *object) addRelationship(of element, own *property, n *field.Node) {
	from, to, err := o.sides(of.mapping(n, relationshipKeys), own, n)
	if !of.omitAs("the relationship is not checked", err) {
		other := to[0].object
		target := rules.Target{Table: other.writtenTable, Columns: columnsOf(to...)}
		spec := rules.Spec{Kind: rules.KindReferences, Columns: columnsOf(from...), Args: rules.Args{To: target}}
		if other.suite.Table != other.writtenTable { // keep the quotes out of the ID, which identifies the history
			spec.Name = spec.ID()
			spec.To.Table = other.suite.Table
		}
		from[0].object.add(of, n, spec)
	}
}

func (o *object) sides(m mapping, own *property, at *field.Node) (from, to []*property, err error) {
	switch _, isKey := oneOf(m["type"], "foreignKey"); {
	case m["type"] != nil && !isKey:
		return nil, nil, m["type"].Wanted("%s", "foreignKey")
	case own != nil && m["from"] != nil:
		return nil, nil, m["from"].Mistakef("on a property it cannot have the key from")
	case own != nil:
		from = []*property{own}
	default:
		from, err = o.resolveAll(m["from"])
		if err != nil {
			return nil, nil, err
		}
	}
	to, err = o.resolveAll(m["to"])
	if err == nil && (len(from) != len(to) || len(to) == 0) {
		const format = "it needs as many properties on each side, and has %d in from and %d in to"
		err = at.Mistakef(format, len(from), len(to))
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
			return nil, n.Mistakef("the properties on one side must all belong to one object")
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
