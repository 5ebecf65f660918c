package suitefile

import (
	"maps"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/rules"
)

// identity is what a suite's history is kept under.
type identity struct{ name, series, period string }

func identify(s dq.Suite) identity {
	length, _ := period.Parse(s.Period) // validation reports a bad one
	return identity{nameOf(s), s.Series, length.String()}
}

func suiteKeys(fields []field.Field[dq.Suite]) []string {
	return append(keysOf(fields)[""], "tables", "rules")
}

// defaultKeys are the keys of a suite that several can share.
func defaultKeys(fields []field.Field[dq.Suite]) []string {
	return slices.DeleteFunc(keysOf(fields)[""], func(key string) bool { return key == "name" || key == "table" || key == "query" })
}

// shareDefaults applies the defaults of a file without suites to every file.
func (r *reader) shareDefaults(defaults []setting) {
	r.applySuite(&dq.Suite{}, defaults) // for their mistakes, should no suite use them
	for _, s := range defaults {
		if first, repeated := find(r.defaults, s.name); repeated {
			r.add(syntax.GivenTwice(s.Key, first.Key))
		} else {
			r.defaults = append(r.defaults, s)
		}
	}
}

// applySuite sets a suite's fields in order. Later settings replace earlier ones, but params add up.
func (r *reader) applySuite(suite *dq.Suite, settings []setting) (sound []setting) {
	for _, s := range settings {
		f, isField := field.Find(r.suiteFields, s.name)
		earlier := suite.Params
		if !isField || r.add(f.Set(suite, s.Value)) {
			continue
		}
		if sound = append(sound, s); s.name == "params" && earlier != nil {
			maps.Copy(earlier, suite.Params)
			suite.Params = earlier
		}
	}
	return sound
}

// readSuite gives the suite that n stands for, or one for each of its tables.
func (r *reader) readSuite(n *field.Node, defaults []setting) []dq.Suite {
	before := r.count
	own := r.settingsIn(n, "a suite", suiteKeys(r.suiteFields))
	size := sizeOf(n)
	for _, s := range slices.Concat(r.defaults, defaults) {
		size += sizeOf(s.Value)
		r.spend(sizeOf(s.Value), n)
	}
	var suite dq.Suite
	settings := origin{node: n, sound: r.applySuite(&suite, slices.Concat(r.defaults, defaults, own))}
	tables, tablesNode := r.readTables(suite, own)
	settings.flawed = r.count > before

	var origins []origin
	if list, ok := find(own, "rules"); ok {
		for _, item := range listIn(list.Value) {
			rule := r.readRule(item)
			if !r.spend(rule.size, item) {
				return nil
			}
			suite.Rules, origins, size = append(suite.Rules, rule.spec), append(origins, rule.origin), size+rule.size
		}
	}
	if len(tables) == 0 {
		r.validate(suite, settings, origins)
		return []dq.Suite{suite}
	}
	if !r.spendEach(size-sizeOf(tablesNode), len(tables), tablesNode) {
		return nil
	}
	suites := make([]dq.Suite, len(tables))
	for i, table := range tables {
		if suites[i] = CopyTo(suite, table); suite.Name != "" {
			suites[i].Name = suite.Name + "(" + table + ")"
		}
	}
	r.validate(suites[0], settings, origins) // the others have the same mistakes
	return suites
}

func (r *reader) readTables(suite dq.Suite, own []setting) ([]string, *field.Node) {
	s, ok := find(own, "tables")
	if !ok {
		return nil, nil
	}
	var list dq.Suite
	names, _ := field.Find(r.suiteFields, "tags") // any list of names reads the same
	switch {
	case r.add(names.Set(&list, s.Value)):
	case len(list.Tags) > 0 && (suite.Table != "" || suite.Query != ""):
		r.add(s.Key.Mistakef("give only one of table, tables and query"))
	case slices.Contains(list.Tags, ""):
		r.add(s.Value.Mistakef("tables holds an empty name"))
	}
	return list.Tags, s.Value
}

// origin is where a rule, or a suite's own settings, came from.
type origin struct {
	node   *field.Node
	sound  []setting // those that were read without a mistake
	flawed bool      // something in it was not
}

// validate reports the mistakes of a suite, each at the setting that causes it.
func (r *reader) validate(suite dq.Suite, settings origin, ofRules []origin) {
	seen := map[dq.Mistake]bool{} // a rule has the same mistake for each of its columns
	for _, mistake := range field.Validate(r.limits.Suite, suite) {
		if mistake.Rule = ""; r.stopped || seen[mistake] {
			continue
		}
		seen[mistake] = true
		from, rebuilt := settings, func(kept []setting) dq.Suite {
			s := dq.Suite{Rules: []rules.Rule{rules.RowCount()}}
			r.applySuite(&s, kept)
			return s
		}
		if mistake.Index >= 0 {
			from, rebuilt = ofRules[mistake.Index], func(kept []setting) dq.Suite {
				s := suite
				s.Rules = []rules.Rule{r.applyRule(kept).spec}
				return s
			}
		}
		at := r.blame(from.sound, mistake.Message, rebuilt)
		if at == nil && from.flawed { // most likely it lacks what could not be read
			continue
		} else if at == nil {
			at = from.node
		}
		r.add(at.Mistakef("%s", mistake.Message))
	}
	r.warnOfSuite(suite, settings, ofRules)
}

// blame finds the last setting without which a mistake goes away.
func (r *reader) blame(settings []setting, message string, rebuilt func([]setting) dq.Suite) *field.Node {
	shows := func(kept []setting) bool {
		return slices.ContainsFunc(field.Validate(r.limits.Suite, rebuilt(kept)), func(m dq.Mistake) bool { return m.Message == message })
	}
	if !shows(settings) {
		return nil
	}
	// Without these a rule has other mistakes, which hide this one.
	basic := []string{"kind", "template", "element", "column", "columns"}
	for i, s := range slices.Backward(settings) {
		if !slices.Contains(basic, s.name) && !shows(slices.Concat(settings[:i], settings[i+1:])) {
			return s.Key
		}
	}
	return nil
}
