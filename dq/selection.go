package dq

import (
	"errors"
	"slices"

	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/nearest"
	"github.com/assay/assay/internal/phrase"
)

// Selection picks the suites that have one of its names or one of its tags. The zero Selection picks all suites.
type Selection struct {
	Names []string
	Tags  []string
}

// Select returns the suites that s picks, in their original order. If no suite has one of the names or tags, the
// error matches [ErrInvalid], because a typo would otherwise leave data unchecked.
func Select(suites []Suite, s Selection) ([]Suite, error) {
	if len(suites) == 0 {
		return nil, phrase.Errorf("the selection is %w: there are no suites", ErrInvalid)
	}
	var picked []Suite
	var names, tags []string
	for _, suite := range suites {
		names = append(names, suite.name())
		tags = append(tags, suite.Tags...)
		tagged := slices.ContainsFunc(suite.Tags, func(tag string) bool { return slices.Contains(s.Tags, tag) })
		if tagged || slices.Contains(s.Names, suite.name()) || len(s.Names)+len(s.Tags) == 0 {
			picked = append(picked, suite)
		}
	}
	err := errors.Join(
		unmatched("no suite has the name %q; %s", s.Names, names),
		unmatched("no suite has the tag %q; %s", s.Tags, tags),
	)
	if err != nil {
		return nil, phrase.Errorf("the selection is %w: %w", ErrInvalid, err)
	}
	return picked, nil
}

func unmatched(mistake phrase.Format, wanted, known []string) error {
	var errs []error
	for _, w := range wanted {
		if !slices.Contains(known, w) {
			hint := nearest.Hint(w, lists.Distinct(known))
			errs = append(errs, phrase.Errorf(mistake, w, hint))
		}
	}
	return errors.Join(errs...)
}
