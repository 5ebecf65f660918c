package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/expect"
)

const maxIDRunes = 120

// ID gives the name by which reports and history know the rule: its Name, or else one derived from
// what it measures, such as not_null(email). The expectation and strength never change it.
// For a rule that stands for several, dq.Suite.Expand gives the ID of each.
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
		id += [...]string{" where ", " and "}[min(i, 1)] + oneLine(where)
	}
	if len(s.GroupBy) > 0 {
		id += " by " + strings.Join(quoteAll(s.GroupBy), ", ")
	}
	if runes := []rune(id); len(runes) > maxIDRunes {
		sum := sha256.Sum256([]byte(id))
		id = string(runes[:maxIDRunes-16]) + "...#" + hex.EncodeToString(sum[:6])
	}
	return id
}

// identity lists what the rule measures. History is keyed by it, so its order and spelling are fixed.
func (s Spec) identity() []string {
	args := quoteAll(s.Columns)
	add := func(name, text string) {
		if text != "" {
			args = append(args, name+"="+text)
		}
	}
	value := func(name string, v expect.Value) {
		if !v.IsNull() {
			add(name, valueText(v))
		}
	}
	flag := func(name string, on bool) {
		if on {
			args = append(args, name)
		}
	}
	value("min", s.Min)
	value("max", s.Max)
	flag("min_exclusive", s.MinExclusive)
	flag("max_exclusive", s.MaxExclusive)
	add("values", set(s.Values, valueText))
	add("missing", set(s.Missing, valueText))
	add("format", string(s.Format))
	if s.Format == "" { // a named format keeps its history when its pattern is mended
		add("pattern", s.Pattern)
	}
	add("keyword", s.Keyword)
	add("layouts", set(s.Layouts, quote))
	if s.Other != "" {
		args = append(args, string(s.Op)+" "+quote(s.Other))
	}
	value("p", s.P)
	flag("as_of=end", s.AsOf == AsOfEnd)
	for _, name := range slices.Sorted(maps.Keys(s.Types)) {
		add(quote(name), string(s.Types[name]))
	}
	flag("exact", s.Exact)
	add("sql", oneLine(s.SQL))
	flag("inverse", s.Inverse)
	flag("first_row", s.FirstRow)
	add("aggregate", string(s.Aggregate))
	add("key", list(quoteAll(s.Key)))
	value("tolerance", s.Tolerance)
	for _, name := range slices.Sorted(maps.Keys(s.Tolerances)) {
		value("tolerance."+quote(name), s.Tolerances[name])
	}
	add("source", s.To.Source)
	add("to", s.To.Table+list(quoteAll(s.To.Columns)))
	add("to.key", list(quoteAll(s.To.Key)))
	add("to.where", oneLine(s.To.Where))
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		add(quote(name), valueText(s.Params[name]))
	}
	flag("scope=table", s.Scope == ScopeTable)
	flag("nulls="+string(s.Nulls), s.Nulls != "" && s.Nulls != NullsSkip)
	return args
}

func oneLine(sql string) string { return strings.Join(strings.Fields(sql), " ") }

func needsQuotes(text string) bool {
	return text == "" || text == "NULL" || strings.Trim(text, " ") != text ||
		strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || strings.ContainsRune(`,"=[]`, r) })
}

func quote(text string) string {
	if needsQuotes(text) {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\0`).Replace(text) + `"`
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

// set writes a list whose order does not matter.
func set[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	slices.Sort(texts)
	return list(slices.Compact(texts))
}
