package suitefile

import (
	"reflect"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/phrase"
)

// applyNested sets a key of a suite that has keys of its own, such as calendar. It replaces any default whole.
func (r *reader) applyNested(suite *dq.Suite, s setting, typed *field.Typed) {
	if toggle, ok := field.Find(r.suiteFields, s.name); ok {
		r.add(toggle.Set(suite, &field.Node{Form: field.Null}))
		if s.Value.Form != field.Map {
			r.add(toggle.Set(suite, s.Value))
			return
		}
		r.add(toggle.Set(suite, field.Word("true")))
	}
	before := r.count
	for _, inner := range r.settingsIn(s.Value, phrase.Plain(s.name), r.suiteKeys[s.name]) {
		f, _ := field.Find(r.suiteFields, s.name+"."+inner.name)
		r.add(typed.SetSuite(f, suite, inner.Value))
	}
	if s.name == "matching" && r.count == before && !hasPattern(*suite) {
		r.add(emptyPattern(s, "all tables"))
	}
}

func hasPattern(suite dq.Suite) bool { return !reflect.ValueOf(suite.Matching).IsZero() }

// emptyPattern returns the mistake of a pattern that sets nothing, which would otherwise be read as no pattern.
func emptyPattern(s setting, what phrase.Format) error {
	if s.Value.Form == field.Null {
		return nil
	}
	return s.Key.Mistakef(`matching is empty; give it names, or write {names: "*"} for %s`, phrase.Word(what))
}
