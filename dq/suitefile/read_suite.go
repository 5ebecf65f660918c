package suitefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// identity is the key under which a suite's history is stored.
type identity struct{ name, series, period string }

func identify(s dq.Suite) identity {
	length, _ := period.Parse(s.Period) // validation reports a bad one
	return identity{nameOf(s), s.Series, length.String()}
}

// defaultKeys returns the keys of a suite that are allowed under defaults.
func defaultKeys(fields []field.Field[dq.Suite]) []string {
	own := []string{"name", "formerly", "table", "query", "matching"}
	return slices.DeleteFunc(keysOf(fields)[""], func(key string) bool { return slices.Contains(own, key) })
}

// shareDefaults applies the defaults of a file without suites to every file.
func (r *reader) shareDefaults(defaults []setting) {
	r.applySuite(&dq.Suite{}, defaults) // This reports their mistakes even if no suite uses them.
	for _, s := range defaults {
		if first, repeated := find(r.defaults, s.name); repeated {
			r.add(syntax.GivenTwice(s.Key, first.Key))
		} else {
			r.defaults = append(r.defaults, s)
		}
	}
}

// applySuite sets a suite's fields in order, and records the settings that had no mistake. Later settings replace
// earlier ones, except that params are merged.
func (r *reader) applySuite(suite *dq.Suite, settings []setting) (from origin) {
	for _, s := range settings {
		if r.suiteKeys[s.name] != nil {
			before := r.count
			r.applyNested(suite, s, &from.typed)
			from.accepted = slices.DeleteFunc(from.accepted, func(old setting) bool { return old.name == s.name })
			if r.count == before {
				from.accepted = append(from.accepted, s)
			}
			continue
		}
		f, isField := field.Find(r.suiteFields, s.name)
		earlier := suite.Params
		if !isField || r.add(from.typed.SetSuite(f, suite, s.Value)) {
			continue
		}
		from.accepted = append(from.accepted, s)
		if s.name == "params" && earlier != nil {
			maps.Copy(earlier, suite.Params)
			suite.Params = earlier
		}
	}
	return from
}

// readSuite returns the suite that n describes, or one suite for each of its tables.
func (r *reader) readSuite(n *field.Node, defaults []setting) []dq.Suite {
	before := r.count
	own := r.settingsIn(n, phrase.Word("a suite"), r.suiteKeys[""])
	size := sizeOf(n)
	for _, s := range slices.Concat(r.defaults, defaults) {
		size += sizeOf(s.Value)
		r.spend(sizeOf(s.Value), n)
	}
	var suite dq.Suite
	settings := r.applySuite(&suite, slices.Concat(r.defaults, defaults, own))
	settings.node = n
	tables, tablesNode := r.readTables(suite, own)
	settings.incomplete = r.count > before

	var origins []origin
	if list, ok := find(own, "rules"); ok {
		for _, item := range listIn(list.Value) {
			rule := r.readRule(item, false)
			if !r.spend(rule.size, item) {
				return nil
			}
			suite.Rules = append(suite.Rules, rule.spec)
			origins = append(origins, rule.origin)
			size += rule.size
		}
	}
	if len(tables) == 0 {
		r.validate([]dq.Suite{suite}, settings, origins)
		return []dq.Suite{suite}
	}
	if !r.spendEach(size-sizeOf(tablesNode), len(tables), tablesNode) {
		return nil
	}
	suites := make([]dq.Suite, len(tables))
	for i, table := range tables {
		suites[i] = CopyTo(suite, table)
		if suite.Name != "" {
			suites[i].Name = suite.Name + "(" + table + ")"
		}
		for _, former := range suite.Formerly {
			suites[i].Formerly = append(suites[i].Formerly, former+"("+table+")")
		}
	}
	r.validate(suites, settings, origins)
	return suites
}

func (r *reader) readTables(suite dq.Suite, own []setting) ([]string, *field.Node) {
	s, ok := find(own, "tables")
	if !ok {
		return nil, nil
	}
	var list dq.Suite
	names, _ := field.Find(r.suiteFields, "tags") // The tags field can read any list of names.
	switch {
	case r.add(names.Set(&list, s.Value)):
	case len(list.Tags) > 0 && (suite.Table != "" || suite.Query != ""):
		r.add(s.Key.Mistakef("give only one of table, tables and query"))
	case len(list.Tags) > 0 && hasPattern(suite):
		r.add(s.Key.Mistakef("give tables or matching, not both"))
	case len(list.Tags) > 0 && len(suite.Formerly) > 0 && suite.Name == "":
		r.add(s.Key.Mistakef("each of the tables has a history of its own, so formerly needs a name"))
	case slices.Contains(list.Tags, ""):
		r.add(s.Value.Mistakef("tables contains an empty name"))
	}
	return list.Tags, s.Value
}

// origin is where a rule, or a suite's own settings, came from.
type origin struct {
	node       *field.Node
	typed      field.Typed
	accepted   []setting // the settings that were read without a mistake
	incomplete bool      // some part could not be read
}

// originOf returns where the rule at an index of dq.Suite.Rules came from, or the suite's settings for -1.
func originOf(index int, settings origin, ofRules []origin) origin {
	if index < 0 || index >= len(ofRules) { // A program's own validation may have added rules.
		return settings
	}
	return ofRules[index]
}

// place returns the key that sets a field. Without one, it returns the whole rule or suite, and false.
func (o origin) place(name string) (*field.Node, bool) {
	s, ok := field.Place(name, o.accepted, func(s setting) string { return s.name })
	if !ok {
		return o.node, false
	}
	if inner, isNested := strings.CutPrefix(name, s.name+"."); isNested {
		for _, e := range s.Value.Entries {
			if e.Key.Spells(inner) {
				return e.Key, true
			}
		}
	}
	return s.Key, true
}

// validate reports the mistakes of a suite, which has a copy for each of its tables.
func (r *reader) validate(copies []dq.Suite, settings origin, ofRules []origin) {
	found := field.Validate(r.limits.Suite, copies[0]) // Without a database, the others have the same mistakes.
	r.report(found, settings, ofRules)
	isIncomplete := func(o origin) bool { return o.incomplete }
	if r.check != nil && found == nil && !settings.incomplete && !slices.ContainsFunc(ofRules, isIncomplete) {
		for i := 0; i < len(copies) && !r.stopped; i++ {
			err := r.check(clone(copies[i]))
			found = field.Findings(err)
			r.report(found, settings, ofRules)
			if err != nil && found == nil {
				r.failure = err
				r.stopped = true
			}
		}
	}
	r.addSuiteWarnings(copies[0], settings, ofRules)
}

// report adds each mistake at the setting that causes it.
func (r *reader) report(found []field.Finding, settings origin, ofRules []origin) {
	seen := map[dq.Mistake]bool{}
	for _, f := range found {
		f.Rule = "" // A rule has the same mistake for each of its columns.
		if r.stopped || seen[f.Mistake] {
			continue
		}
		seen[f.Mistake] = true
		from := originOf(f.Index, settings, ofRules)
		// A mistake without a place is most likely caused by a setting that could not be read.
		if at, placed := from.place(f.Field); placed || !from.incomplete {
			r.add(at.Mistakef("%s", from.typed.Retell(f.Field, f.Text)))
		}
	}
}
