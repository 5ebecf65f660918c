package workbook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/period"
	"github.com/assay/assay/internal/phrase"
)

// draft holds the rows of one suite before the suite is built.
type draft struct {
	settings record // the first entry under each header
	rules    []record
	remarks  map[string][]string // from the rows without a rule
	isListed bool                // it has a row without a rule
}

type draftKey struct{ name, key string }

// identity is the key under which a suite's history is stored.
type identity struct{ name, series, period string }

func nameOf(s dq.Suite) string { return field.NameOf(s) }

func identify(s dq.Suite) identity {
	length, _ := period.Parse(s.Period) // validation reports a bad one
	return identity{nameOf(s), s.Series, length.String()}
}

func (r *reader) addToSuite(rec record) {
	name, nameOK := r.text(rec, suiteHeader)
	table, tableOK := r.text(rec, tableHeader)
	key, keyOK := r.text(rec, suiteKeyHeader)
	if name == "" && table == "" && tableOK {
		table, tableOK = r.tablePattern(rec)
	}
	id := draftKey{caseless(cmp.Or(name, table)), key}
	if id.name == "" && nameOK && tableOK && !rec.incomplete {
		r.addf(rec.entries[0].at, "the row has no table and no suite; "+
			"fill one in, or merge its cell with the one above")
	}
	d := r.drafted[id]
	if d == nil {
		d = &draft{}
		r.drafted[id] = d
		r.drafts = append(r.drafts, d)
		r.spend(rec.place(), ruleBytes, 1)
	}
	d.settings.incomplete = d.settings.incomplete || rec.incomplete || id.name == "" || !nameOK || !tableOK || !keyOK
	for _, e := range rec.entries {
		if e.role == ofRule {
			continue
		}
		if first, given := d.settings.find(e.name); !given {
			d.settings.entries = append(d.settings.entries, e)
		} else if !agree(first, e) && id.name != "" && nameOK && tableOK {
			r.addf(e.at, "%s is a setting of the whole suite %.80q, which has %.80q at %s; "+
				"use the same value, or name another suite",
				e.typed, cmp.Or(name, table), trim(first.cell.Text), first.at)
		}
	}
	if !rec.has(ofRule) {
		d.addRemarks(rec.remarks)
		if !d.isListed {
			d.isListed = true
			r.listed = append(r.listed, d)
		}
		return
	}
	// Validation would report this too, but only after building every rule.
	if most := field.MostRules(r.limits.Suite); len(d.rules) == most {
		err := phrase.Errorf("the suite exceeds the limit on rules of %d; split it, or raise the limit", most)
		r.stop(rec.place(), err)
	}
	d.rules = append(d.rules, rec)
}

// tablePattern returns the name of a suite that only its pattern identifies. It reports false if a cell has a mistake.
func (r *reader) tablePattern(rec record) (name string, ok bool) {
	rec.entries = slices.DeleteFunc(slices.Clone(rec.entries), func(e entry) bool { return e.role != namesSuite })
	rec.incomplete = false
	suite, from := r.readSettings(rec)
	return nameOf(suite), !from.incomplete
}

// caseless returns the key that matches rows to their suite. As in SQL, case matters only in a quoted name.
func caseless(name string) string {
	if strings.ContainsAny(name, "\"`[") {
		return name
	}
	return strings.ToLower(name)
}

func agree(first, again entry) bool {
	a, _ := readText(first.cell.Text)
	b, _ := readText(again.cell.Text)
	return a == b || (first.role == namesSuite && caseless(a) == caseless(b))
}

// orderedDrafts returns the drafts in the order of their first rows. One that only monitors has no row among the
// rules, so it goes before the suite that follows it among the settings.
func (r *reader) orderedDrafts() (ordered []*draft) {
	before := map[*draft][]*draft{}
	var waiting []*draft
	for _, d := range r.listed {
		if len(d.rules) == 0 {
			waiting = append(waiting, d)
		} else {
			before[d] = waiting
			waiting = nil
		}
	}
	for _, d := range r.drafts {
		if len(d.rules) > 0 {
			ordered = append(append(ordered, before[d]...), d)
		}
	}
	return append(ordered, waiting...)
}

func (r *reader) buildSuites() (suites []dq.Suite, err error) {
	taken := map[identity]place{}
	for _, d := range r.orderedDrafts() {
		if r.stopped {
			break
		}
		suite, at, err := r.buildSuite(d)
		if err != nil {
			return nil, err
		}
		if first, repeated := taken[identify(suite)]; repeated && nameOf(suite) != "" {
			r.addf(at, "the suite at %s is also named %.80q, so they would share a history; rename one",
				first, nameOf(suite))
		}
		taken[identify(suite)] = at
		suites = append(suites, suite)
	}
	return suites, nil
}

func (r *reader) readSettings(rec record) (suite dq.Suite, from origin) {
	from.incomplete = rec.incomplete
	// A switch such as suite.monitor comes after its parts, so that it can report those that "no" would discard.
	isFlag := func(e entry) bool { return e.shape == field.Flag }
	flags := slices.DeleteFunc(slices.Clone(rec.entries), func(e entry) bool { return !isFlag(e) })
	for _, e := range append(slices.DeleteFunc(slices.Clone(rec.entries), isFlag), flags...) {
		if e.name == suiteKeyHeader {
			continue
		}
		if n := r.node(e); n == nil || r.add(e.at, from.typed.SetSuite(e.suite, &suite, n)) {
			from.incomplete = true
		} else {
			from.accepted = append(from.accepted, e)
		}
	}
	return suite, from
}

func (r *reader) buildSuite(d *draft) (dq.Suite, place, error) {
	suite, settings := r.readSettings(d.settings)
	suite.Remarks = d.joinedRemarks()
	if len(d.settings.entries) > 0 {
		settings.at = d.settings.entries[0].at
	} else {
		settings.at = d.rules[0].place()
	}
	if len(d.rules) == 0 && suite.Monitor == nil && !settings.incomplete {
		r.addf(settings.at, "no rule belongs to %.80q; "+
			"add one, set suite.monitor, correct the name or, if this is a note, start it with #", nameOf(suite))
		settings.incomplete = true
	}
	origins := make([]origin, len(d.rules))
	for i, rec := range d.rules {
		spec, from, size := r.readRule(rec)
		suite.Rules = append(suite.Rules, spec)
		origins[i] = from
		if !r.spend(from.at, size, 1) {
			return suite, settings.at, nil
		}
	}
	err := r.checkSuite(suite, settings, origins)
	r.addSuiteWarnings(suite, settings, origins)
	return suite, settings.at, err
}
