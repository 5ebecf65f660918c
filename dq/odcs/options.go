package odcs

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/dq/internal/base/layout"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
	"github.com/assay/assay/rules"
)

const (
	vectorOptions    = `dimensions elementType normalized distanceMetric embeddingModel embeddingModelVersion`
	uncheckedOptions = `timezone minItems maxItems uniqueItems minProperties maxProperties required`
	optionKeys       = `minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength
		pattern format multipleOf defaultTimezone ` + uncheckedOptions
)

func (p *property) addTypeOptions() {
	m := p.mapping(p.fields["logicalTypeOptions"], p.object.document.keys(optionKeys, vectorOptions))
	if at := m.first("minLength", "maxLength"); at != nil {
		length := rules.Args{Min: p.bound(m, "minLength"), Max: p.bound(m, "maxLength")}
		if !length.Min.IsNull() || !length.Max.IsNull() {
			p.add(at, rules.Spec{Kind: rules.KindLength, Args: length})
		}
	}
	if m["pattern"] != nil {
		p.add(m["pattern"], patternRule(m["pattern"]))
	}
	p.addRange(m)
	if m["format"] != nil {
		p.addFormat(m["format"])
	}
	if step := p.bound(m, "multipleOf"); !step.IsNull() {
		p.addMultiple(m["multipleOf"], step)
	}
	for _, key := range strings.Fields(uncheckedOptions + " dimensions elementType normalized") {
		if m[key] != nil {
			p.omit(m[key].Mistakef("the option %s is not checked", key))
		}
	}
}

// patternRule looks for the pattern anywhere in a value, as ECMA-262 does. A contract anchors it with ^ and $.
func patternRule(n *field.Node) rules.Spec {
	return rules.Spec{Kind: rules.KindContains, Args: rules.Args{Pattern: sqltext.Escape(text(n))}}
}

// bound reads a number, date or time. It returns NULL if the value is missing or cannot be used.
func (p *property) bound(m mapping, key string) expect.Value {
	if m[key] == nil {
		return expect.Value{}
	}
	for _, t := range []expect.Type{expect.TypeNumber, expect.TypeDate, expect.TypeTimestamp, expect.TypeInstant} {
		if v, err := t.Parse(strings.TrimSpace(text(m[key]))); err == nil {
			return v
		}
	}
	const wanted = "a number such as 1234.5, or a date such as 2026-01-05 with or without a time"
	p.omitKey(key, m[key].Wanted(wanted))
	return expect.Value{}
}

// end is one end of a range.
type end struct {
	value     expect.Value
	exclusive bool
}

// ends reads one side of a range. In v3.0 the exclusive key is a flag on the inclusive one. In v3.1 it is a bound.
func (p *property) ends(m mapping, inclusiveKey, exclusiveKey string) []end {
	ends := []end{{value: p.bound(m, inclusiveKey)}}
	if flag, isFlag := oneOf(m[exclusiveKey], "true", "false"); !isFlag {
		ends = append(ends, end{p.bound(m, exclusiveKey), true})
	} else {
		ends[0].exclusive = flag == "true"
		if ends[0].exclusive && m[inclusiveKey] == nil {
			const format = "%s is not checked, since there is no %s to exclude"
			p.omit(m[exclusiveKey].Mistakef(format, exclusiveKey, inclusiveKey))
		}
	}
	return slices.DeleteFunc(ends, func(e end) bool { return e.value.IsNull() })
}

func (p *property) addRange(m mapping) {
	lows, highs := p.ends(m, "minimum", "exclusiveMinimum"), p.ends(m, "maximum", "exclusiveMaximum")
	ranges := make([]rules.Args, max(len(lows), len(highs)))
	for i, low := range lows {
		ranges[i].Min = low.value
		ranges[i].MinExclusive = low.exclusive
	}
	for i, high := range highs {
		ranges[i].Max = high.value
		ranges[i].MaxExclusive = high.exclusive
	}
	at := m.first("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
	for _, args := range ranges {
		p.add(at, rules.Spec{Kind: rules.KindBetween, Args: args})
	}
	hasClock := func(e end) bool {
		return e.value.Type() == expect.TypeTimestamp || e.value.Type() == expect.TypeInstant
	}
	needsZone := p.logicalType() == "timestamp" || slices.ContainsFunc(slices.Concat(lows, highs), hasClock)
	if len(ranges) > 0 && needsZone {
		p.useZone(cmp.Or(m["defaultTimezone"], at), cmp.Or(text(m["defaultTimezone"]), "UTC"))
	}
}

// useZone sets the zone in which times without a zone are read. A suite has only one, so the first wins.
func (p *property) useZone(at *field.Node, zone string) {
	suite := &p.object.suite
	if zone == "Etc/UTC" {
		zone = "UTC"
	}
	if _, err := period.LoadZone(zone); err != nil {
		p.omit(at.Mistakef("defaultTimezone is not used: %.200s", p.say(phrase.Of(err))))
		return
	}
	suite.Timezone = cmp.Or(suite.Timezone, zone)
	if suite.Timezone != zone {
		const format = "its times without a zone are read in %s and not in %s, since a suite has one zone"
		p.omit(at.Mistakef(format, suite.Timezone, zone))
	}
}

var integerFormat = regexp.MustCompile(`^([iu])(8|16|32|64|128)$`)

func (p *property) addFormat(n *field.Node) {
	if name, ok := oneOf(n, string(rules.Email), string(rules.UUID), string(rules.IPv4)); ok {
		p.add(n, rules.Spec{Kind: rules.KindMatches, Args: rules.Args{Format: rules.Format(name)}})
	} else if slices.Contains(layout.Defaults(), text(n)) {
		p.add(n, rules.Spec{Kind: rules.KindDateFormat, Args: rules.Args{Layouts: []string{n.Text}}})
	} else if m := integerFormat.FindStringSubmatch(strings.ToLower(text(n))); m != nil {
		bits, _ := strconv.Atoi(m[2])
		low := new(big.Int)
		count := new(big.Int).Lsh(big.NewInt(1), uint(bits))
		if m[1] == "i" {
			low.Neg(low.Rsh(count, 1))
		}
		high := count.Add(count, low).Sub(count, big.NewInt(1))
		name := fmt.Sprintf("%s(%s)", m[0], p.column)
		bounds := rules.Args{Min: expect.ValueOf(low), Max: expect.ValueOf(high)}
		p.add(n, rules.Spec{Kind: rules.KindBetween, Name: name, Args: bounds})
	} else {
		p.omit(n.Mistakef("the format %.80q is not checked", n.Text))
	}
}

func (p *property) addMultiple(at *field.Node, step expect.Value) {
	if r := step.Rat(); r == nil || !r.IsInt() || r.Sign() <= 0 || p.logicalType() != "integer" {
		p.omit(at.Mistakef("multipleOf is checked only on an integer, for a whole number above 0"))
		return
	}
	// SQLite's % drops a fraction, and its integer columns can hold one.
	condition := fmt.Sprintf("${target_column} %% %s = 0 and ${target_column} = round(${target_column})", step)
	name := fmt.Sprintf("multipleOf(%s)", p.column)
	p.add(at, rules.Spec{Kind: rules.KindSatisfies, Name: name, Args: rules.Args{SQL: condition}})
}
