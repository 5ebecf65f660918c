package suitefile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/display"
	"github.com/assay/assay/dq/internal/formats/field"
)

// OnConflict says which side wins when a suite's settings or a rule differ between two sets.
type OnConflict string

// The ways to settle a conflict.
const (
	Overwrite OnConflict = "overwrite" // the incoming one
	Skip      OnConflict = "skip"      // the existing one
)

// Action is what an import does with a suite or a rule.
type Action string

// The actions.
const (
	Added     Action = "added"
	Changed   Action = "changed"
	Skipped   Action = "skipped"   // it differs, and the existing one is kept
	Unchanged Action = "unchanged" // both are the same
	Kept      Action = "kept"      // only the existing suite has the rule, and it stays
)

// Change is one line of an import's preview.
type Change struct {
	Suite  string
	Rule   string // the ID; empty for the suite's own settings
	Action Action
	Fields []string // that differ, by their names in suite files
}

// String gives the change on one line, such as "changed orders: unique(id) (strength)".
func (c Change) String() string {
	text := string(c.Action) + " " + c.Suite
	if c.Rule != "" {
		text += ": " + c.Rule
	}
	if len(c.Fields) > 0 {
		text += " (" + strings.Join(c.Fields, ", ") + ")"
	}
	return display.Line(text)
}

// Import gives the existing suites with the incoming ones merged in, by suite name and rule ID, and
// a change for each incoming suite and rule. Nothing is ever removed: a rule that an incoming suite
// lacks is listed as [Kept]. Neither argument is altered, so the changes are a preview until the
// caller keeps the result.
//
// If any suite that comes in, or that it meets or makes, is invalid, there is no result and the error
// matches [dq.ErrInvalid]. Of the options only [dq.WithLimits] matters.
func Import(existing, incoming []dq.Suite, on OnConflict, options ...dq.Option) ([]dq.Suite, []Change, error) {
	if on != Overwrite && on != Skip {
		return nil, nil, fmt.Errorf("the import is %w: on a conflict it must overwrite or skip, not %q", dq.ErrInvalid, on)
	}
	m := merger{on: on, options: options, ruleFields: field.OfRule(), suiteFields: field.OfSuite()}
	places, err := match(existing, incoming)
	merged, errs := slices.Clone(existing), []error{err}
	for i, suite := range incoming {
		if err := suite.Validate(options...); err != nil {
			errs = append(errs, err)
		} else if places[i] < 0 {
			merged = append(merged, m.addSuite(suite))
		} else {
			merged[places[i]], err = m.mergeSuite(existing[places[i]], suite)
			errs = append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, nil, err
	}
	return merged, m.changes, nil
}

// match gives the place among the existing suites of each incoming one, or -1. Suites that share
// a name are told apart by series and period, as their histories are.
func match(existing, incoming []dq.Suite) (places []int, err error) {
	shared := map[string]bool{}
	for _, set := range [][]dq.Suite{existing, incoming} {
		seen := map[string]bool{}
		for _, s := range set {
			shared[nameOf(s)], seen[nameOf(s)] = shared[nameOf(s)] || seen[nameOf(s)], true
		}
	}
	key := func(s dq.Suite) identity {
		if shared[nameOf(s)] {
			return identify(s)
		}
		return identity{name: nameOf(s)}
	}
	have, come := map[identity][]int{}, map[identity]bool{}
	for i, s := range existing {
		have[key(s)] = append(have[key(s)], i)
	}
	var errs []error
	for _, s := range incoming {
		if come[key(s)] || len(have[key(s)]) > 1 {
			errs = append(errs, &dq.InvalidError{Suite: nameOf(s), Mistakes: []dq.Mistake{{Index: -1, Message: "two suites of one set have this name; rename one"}}})
		}
		come[key(s)], places = true, append(places, append(have[key(s)], -1)[0])
	}
	return places, errors.Join(errs...)
}

// differing names the fields in which a and b differ.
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
