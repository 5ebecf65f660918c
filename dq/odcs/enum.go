package odcs

import (
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/rules"
)

const enumKeys = `value label id description tags customProperties authoritativeDefinitions`

// addEnum reads the allowed values. Each is a mapping with a value or, as in JSON Schema, only the value.
func (p *property) addEnum(enum *field.Node) {
	list := *enum
	list.Form = field.List
	list.Items = nil
	for _, entry := range enum.AsList() {
		value := entry
		if entry.Form == field.Map {
			value = p.enumValue(entry)
		}
		if value == nil {
			p.omit(entry.Mistakef("the enum is not checked, since one of its entries has no value"))
			return
		}
		list.Items = append(list.Items, value)
	}
	values, err := listedValues(&list)
	if !p.omitAs("the enum is not checked", err) {
		p.add(enum, rules.Spec{Kind: rules.KindIn, Args: rules.Args{Values: values}})
	}
}

// enumValue returns an entry's value, which may be null. It returns nil if the entry has no value.
func (p *property) enumValue(entry *field.Node) *field.Node {
	if len(entry.Entries) > 1 {
		p.mapping(entry, enumKeys) // to list the keys that are not known
	}
	for _, e := range entry.Entries {
		if e.Key.Spells("value") && e.Value.Form != field.Blank {
			return e.Value
		}
	}
	return nil
}
