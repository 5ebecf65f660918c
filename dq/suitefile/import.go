package suitefile

import (
	"errors"
	"reflect"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/field"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
)

// OnConflict says which version [Import] keeps when a rule or a suite's settings differ between the two sets.
type OnConflict string

// The ways to resolve a conflict.
const (
	Overwrite OnConflict = "overwrite" // use the incoming version
	Skip      OnConflict = "skip"      // keep the existing version
)

// Action is what an import does with a suite or a rule.
type Action string

// The actions.
const (
	Added     Action = "added"     // only the incoming set has it
	Changed   Action = "changed"   // it differs, and the incoming one is used
	Skipped   Action = "skipped"   // it differs, and the existing one is kept
	Unchanged Action = "unchanged" // both are the same
	Kept      Action = "kept"      // only the existing suite has the rule, and it stays
)

// Change describes what [Import] does with one suite or rule.
type Change struct {
	Suite  string
	Rule   string // the rule's ID; empty for the suite's own settings
	Action Action
	Fields []string // the fields that differ, named as in suite files
}

// String returns the change on one line, such as "changed orders: unique(id) (strength)".
func (c Change) String() string { return c.In(dq.English) }

// In is like String, in a language.
func (c Change) In(l dq.Language) string {
	action := phrase.Plain(string(c.Action))
	if format, ok := actionWords[c.Action]; ok {
		action = phrase.Word(format)
	}
	text := phrase.Concat(action, phrase.Plain(" "), phrase.Plain(c.Suite))
	if c.Rule != "" {
		text = phrase.New("%s: %s", text, c.Rule)
	}
	if len(c.Fields) > 0 {
		text = phrase.New("%s (%s)", text, phrase.List(c.Fields))
	}
	return display.Line(text.In(phrase.Language(l)))
}

var actionWords = map[Action]phrase.Format{
	Added: "action|added", Changed: "action|changed", Skipped: "action|skipped", Unchanged: "action|unchanged",
	Kept: "action|kept",
}

// Import merges the incoming suites into the existing ones, and returns the result with a [Change] for each
// incoming suite and rule. It matches suites by name and rules by ID. It never removes anything: a rule that is
// missing from an incoming suite is listed as [Kept]. Import does not modify its arguments, so you can show the
// changes as a preview before you use the result.
//
// If an incoming suite, the existing suite that it matches, or the merged suite is invalid, Import returns only an
// error that matches [dq.ErrInvalid]. All options except [dq.WithLimits] are ignored.
func Import(existing, incoming []dq.Suite, on OnConflict, options ...dq.Option) ([]dq.Suite, []Change, error) {
	if on != Overwrite && on != Skip {
		return nil, nil, phrase.Errorf("the import is %w: on a conflict it must overwrite or skip, not %q",
			dq.ErrInvalid, on)
	}
	m := merger{on: on, options: options, ruleFields: field.OfRule(), suiteFields: field.OfSuite()}
	indexes, err := match(existing, incoming)
	errs := []error{err}
	merged := slices.Clone(existing)
	for i, suite := range incoming {
		if err := suite.Validate(options...); err != nil {
			errs = append(errs, err)
		} else if indexes[i] < 0 {
			merged = append(merged, m.addSuite(suite))
		} else {
			merged[indexes[i]], err = m.mergeSuite(existing[indexes[i]], suite)
			errs = append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, nil, err
	}
	return merged, m.changes, nil
}

// match returns, for each incoming suite, the index of the matching existing suite, or -1. Suites with the same
// name are distinguished by series and period, as their histories are.
func match(existing, incoming []dq.Suite) (indexes []int, err error) {
	shared := map[string]bool{}
	for _, set := range [][]dq.Suite{existing, incoming} {
		seen := map[string]bool{}
		for _, s := range set {
			if seen[nameOf(s)] {
				shared[nameOf(s)] = true
			}
			seen[nameOf(s)] = true
		}
	}
	key := func(s dq.Suite) identity {
		if shared[nameOf(s)] {
			return identify(s)
		}
		return identity{name: nameOf(s)}
	}
	existingAt := map[identity][]int{}
	for i, s := range existing {
		existingAt[key(s)] = append(existingAt[key(s)], i)
	}
	var errs []error
	seenIncoming := map[identity]bool{}
	for _, s := range incoming {
		matches := existingAt[key(s)]
		if seenIncoming[key(s)] || len(matches) > 1 {
			errs = append(errs, sameName(nameOf(s)))
		}
		seenIncoming[key(s)] = true
		index := -1
		if len(matches) > 0 {
			index = matches[0]
		}
		indexes = append(indexes, index)
	}
	return indexes, errors.Join(errs...)
}

func sameName(name string) error {
	message := phrase.Word("two suites of one set have this name; rename one")
	err := &dq.InvalidError{Suite: name, Mistakes: []dq.Mistake{{Index: -1, Message: message.String()}}}
	hidden.Set(err, hidden.Get(phrase.Hold(phrase.New("suite %q is invalid: %s", name, message), message)))
	return err
}

// differing returns the names of the fields in which a and b differ.
func differing[T any](fields []field.Field[T], a, b T) (names []string) {
	for _, f := range fields {
		x, xErr := f.Get(&a)
		y, yErr := f.Get(&b)
		if xErr != nil || yErr != nil || !reflect.DeepEqual(x, y) {
			names = append(names, f.Name)
		}
	}
	return names
}
