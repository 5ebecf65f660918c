package suitefile

import (
	"slices"
	"sync"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/dq/internal/formats/syntax"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// newScreen returns the early check that runs on the start of a large suite file. It finds wrong keys, wrong values
// and exceeded limits. It never reports that something is missing, such as a definition, because that may come
// later in the file.
func newScreen(limits Limits) syntax.Screen {
	scratch := sync.OnceValue(func() *reader { return newReader([]Option{WithLimits(limits)}) })
	return func(root *field.Node, _ []byte) []error { return scratch().screen(root) }
}

func (r *reader) screen(root *field.Node) (fatal []error) {
	r.documents, r.defaults = nil, nil // Each document is checked separately.
	r.addDocument(root)
	for _, d := range r.documents {
		r.applySuite(&dq.Suite{}, d.defaults)
		for _, suite := range d.suites {
			r.screenSuite(suite)
		}
	}
	for _, m := range r.sorted() {
		at := &field.Node{File: m.File, Line: m.Line, Column: m.Column}
		fatal = append(fatal, at.Mistakef("%s", r.found[m].text))
	}
	return fatal
}

func (r *reader) screenSuite(n *field.Node) {
	if r.stopped {
		return
	}
	if n.Form == field.Blank {
		r.add(n.Wanted("a suite"))
		return
	}
	own := r.settingsIn(n, phrase.Word("a suite"), r.suiteKeys[""])
	r.applySuite(&dq.Suite{}, own)
	r.readTables(dq.Suite{}, own)
	list, ok := find(own, "rules")
	if !ok {
		return
	}
	most := field.MostRules(r.limits.Suite)
	if len(listIn(list.Value)) > most {
		r.add(list.Key.Mistakef("the suite exceeds the limit on rules of %d; split it, or raise the limit", most))
		return
	}
	for _, rule := range listIn(list.Value) {
		r.screenRule(rule)
	}
}

func (r *reader) screenRule(n *field.Node) {
	usesDefinition := func(s setting) bool { return s.name == "template" || s.name == "element" || s.name == "format" }
	rule := r.applyRule(slices.DeleteFunc(r.settingsIn(n, phrase.Word("a rule"), r.ruleKeys[""]), usesDefinition))
	most := field.MostValues(r.limits.Suite)
	for key, list := range map[string][]expect.Value{"values": rule.spec.Values, "missing": rule.spec.Missing} {
		if at, _ := find(rule.accepted, key); len(list) > most {
			r.add(at.Key.Mistakef("the list exceeds the limit of %d values; "+
				"put them in a table and use references", most))
		}
	}
}
