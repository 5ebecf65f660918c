package odcs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/rules"
)

// addSchema makes a missing column block the run. A different type only warns, because a contract names
// the types of one engine, and the same data is often checked on another.
func (o *object) addSchema() {
	all, typed := map[string]rules.ColumnType{}, map[string]rules.ColumnType{}
	var unchecked []*property
	for _, p := range o.properties {
		all[p.column] = rules.TypeAny
		if t := p.columnType(); t != "" {
			typed[p.column] = t
		} else if p.fields.first("physicalType", "logicalType") != nil {
			unchecked = append(unchecked, p)
		}
	}
	if len(all) > 0 {
		spec := rules.Spec{Kind: rules.KindSchema, Name: "schema(columns)", Args: rules.Args{Types: all}}
		o.add(o.element, o.at, spec)
	}
	if len(typed) > 0 {
		args := rules.Args{Types: typed}
		spec := rules.Spec{Kind: rules.KindSchema, Name: "schema(types)", Strength: rules.Weak, Args: args}
		o.add(o.element, o.at, spec)
	}
	for _, p := range unchecked {
		declared := p.fields.first("physicalType", "logicalType")
		p.omit(declared.Mistakef("the type %.80q is not checked, only that the column is there", declared.Text))
	}
}

// columnType prefers the physical type, because a logical string may be XML, and a logical date may be a timestamp.
func (p *property) columnType() rules.ColumnType {
	if physical := p.fields["physicalType"]; physical != nil {
		return parseColumnType(text(physical))
	}
	if p.logicalType() == "date" && p.object.document.minor == 0 { // v3.0 also calls a timestamp a date
		return ""
	}
	return parseColumnType(text(p.fields["logicalType"]))
}

func (p *property) logicalType() string {
	return strings.ToLower(strings.TrimSpace(text(p.fields["logicalType"])))
}

// typeName matches a type with its size and qualifiers, as in "timestamp(3) with time zone", but not an array.
var typeName = regexp.MustCompile(`^(\w+)(?:[\w ]|\([\w, ]*\)|\[\d+\])*$`)

func parseColumnType(declared string) rules.ColumnType {
	m := typeName.FindStringSubmatch(strings.ToLower(strings.TrimSpace(declared)))
	if m == nil {
		return ""
	}
	for category, names := range map[rules.ColumnType]string{
		rules.TypeText: "string text varchar varchar2 nvarchar char nchar bpchar character uuid",
		rules.TypeInteger: "integer int bigint smallint tinyint long int2 int4 int8 int16 int32 int64 " +
			"serial bigserial smallserial",
		rules.TypeNumber:  "number numeric decimal double real float float4 float8 float32 float64",
		rules.TypeBoolean: "boolean bool",
		rules.TypeDate:    "date",
		rules.TypeTimestamp: "timestamp timestamptz datetime datetime2 datetime64 " +
			"timestamp_ntz timestamp_ltz timestamp_tz",
	} {
		if slices.Contains(strings.Fields(names), m[1]) {
			return category
		}
	}
	return ""
}
