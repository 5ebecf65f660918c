package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
)

const maxIDRunes = 120

// ID returns the name that identifies the rule in reports and in the history. It is the rule's Name, if it has one.
// Otherwise it is derived from what the rule measures, such as not_null(email). The expectation and the strength
// never affect it. If the rule expands to several rules, dq.Suite.Expand returns the ID of each.
func (s Spec) ID() string {
	if s.Name != "" {
		return s.Name
	}
	id := string(s.Kind)
	if s.Template != nil {
		id = s.Template.Name
	} else if s.Element != nil {
		id = s.Element.Name
	}
	if args := s.identity(); len(args) > 0 {
		id += "(" + strings.Join(args, ", ") + ")"
	}
	for i, where := range s.Where {
		keyword := " and "
		if i == 0 {
			keyword = " where "
		}
		id += keyword + oneLine(where)
	}
	if len(s.GroupBy) > 0 {
		id += " by " + strings.Join(quoteAll(s.GroupBy), ", ")
	}
	start := id[:min(len(id), (maxIDRunes+1)*utf8.UTFMax)] // The whole text may have many megabytes.
	if runes := []rune(start); len(runes) > maxIDRunes {
		sum := sha256.Sum256([]byte(id))
		id = string(runes[:maxIDRunes-16]) + "...#" + hex.EncodeToString(sum[:6])
	}
	return id
}

// identity lists what the rule measures. The history is stored under it, so its order and format must never change.
func (s *Spec) identity() []string {
	id := identity(quoteAll(s.Columns))
	args := s.Args // Reflection then moves only this part of the rule to the heap.
	previous := ""
	for a, field := range kindArguments.Given(&args) {
		// The parts of a nested argument are added together, at the first of them.
		if a.Key() != previous && !id.addIrregular(a.Key(), &args) {
			id.addByType(a, field)
		}
		previous = a.Key()
	}
	id.addEach("", s.Params)
	if s.Scope == ScopeTable {
		id.add("scope", string(s.Scope))
	}
	if s.Nulls != NullsSkip {
		id.add("nulls", string(s.Nulls))
	}
	return id
}

// identity lists the parts of a derived ID that appear between its parentheses.
type identity []string

func (id *identity) add(name, text string) {
	if text != "" {
		*id = append(*id, name+"="+text)
	}
}

func (id *identity) addEach(prefix string, values map[string]expect.Value) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		id.add(prefix+quote(name), valueText(values[name]))
	}
}

// addByType adds an argument in the usual format for its type.
func (id *identity) addByType(a argument.Argument[Args], field any) {
	switch field := field.(type) {
	case *bool:
		*id = append(*id, a.Name)
	case *expect.Value:
		id.add(a.Name, valueText(*field))
	case *[]expect.Value:
		id.add(a.Name, set(*field, valueText))
	case *[]string:
		id.add(a.Name, list(quoteAll(*field)))
	default:
		text := reflect.ValueOf(field).Elem().String()
		switch a.Holds {
		case argument.SQL:
			text = oneLine(text)
		case argument.Column:
			text = quote(text)
		}
		id.add(a.Name, text)
	}
}

// addIrregular adds an argument if it has a special format, and reports whether it has one.
func (id *identity) addIrregular(name string, a *Args) bool {
	switch name {
	case "op", "failed_rows_sql", "func":
	case "pattern":
		if a.Format == "" { // A named format keeps its history when its pattern is corrected.
			id.add(name, a.Pattern)
		}
	case "layouts":
		id.add(name, set(a.Layouts, quote))
	case "other":
		*id = append(*id, string(a.Op)+" "+quote(a.Other))
	case "as_of":
		if a.AsOf == AsOfEnd || a.AsOf == AsOfPeriod {
			id.add(name, string(a.AsOf))
		}
	case "against":
		if a.Against == ScopeTable {
			id.add(name, string(a.Against))
		}
	case "types":
		for _, column := range slices.Sorted(maps.Keys(a.Types)) {
			id.add(quote(column), string(a.Types[column]))
		}
	case "of":
		id.add(name, set(a.Of, func(aspect Aspect) string { return string(aspect) }))
	case "exact_types":
		for _, column := range slices.Sorted(maps.Keys(a.ExactTypes)) {
			id.add(quote(column), quote(a.ExactTypes[column]))
		}
	case "tolerances":
		tolerances := maps.Clone(a.Tolerances)
		maps.DeleteFunc(tolerances, func(_ string, v expect.Value) bool { return v.IsNull() })
		id.addEach("tolerance.", tolerances)
	case "to":
		id.add("source", a.To.Source)
		id.add("to", a.To.Table+list(quoteAll(a.To.Columns)))
		id.add("to.key", list(quoteAll(a.To.Key)))
		id.add("to.where", oneLine(a.To.Where))
	default:
		return false
	}
	return true
}

func oneLine(sql string) string { return strings.Join(strings.Fields(sql), " ") }

func needsQuotes(text string) bool {
	return text == "" || text == "NULL" || strings.Trim(text, " ") != text ||
		strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || strings.ContainsRune(`,"=[]`, r) })
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\0`)

func quote(text string) string {
	if needsQuotes(text) {
		return `"` + escaper.Replace(text) + `"`
	}
	return text
}

func quoteAll(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return quoted
}

func valueText(v expect.Value) string {
	if v.IsNull() {
		return "NULL"
	}
	return quote(v.String())
}

func list(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// set formats a list whose order does not matter.
func set[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	slices.Sort(texts)
	return list(slices.Compact(texts))
}
