package suitefile

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/sqltext"
)

// Bundle gives the chosen suites with just the definitions that they use, to be written as one file
// and taken elsewhere. A suite holds the names of its sources and never a connection. One that seems
// to hold a secret in its settings is refused; let each run give that as a parameter.
func (f File) Bundle(choice dq.Selection) (File, error) {
	suites, err := dq.Select(f.Suites, choice)
	if err != nil {
		return File{}, err
	}
	w := newWriter()
	_, err = w.file(File{Suites: suites})
	errs := []error{err}
	for i, s := range suites {
		if suites[i] = clone(s); secretIn(s) != "" {
			errs = append(errs, fmt.Errorf("suite %q seems to hold a secret in %s; let each run give it as a parameter", nameOf(s), secretIn(s)))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return File{}, fmt.Errorf("the bundle is %w: %w", dq.ErrInvalid, err)
	}
	return File{Suites: suites, Formats: w.formats.defined(), Templates: w.templates.defined(), Elements: w.elements.defined()}, nil
}

const secretWord = `(?i)(password|passwd|secret|credentials?|(access|api|auth|session|private|secret)[_.]?(key|token))`

var (
	secretName    = regexp.MustCompile(secretWord + `$|^token$`)
	secretSetting = regexp.MustCompile(secretWord + `\W*?(=|\sto\s)(.*)`)
	urlPassword   = regexp.MustCompile(`://[^/:@\s]*:([^/@\s]+)@`)
)

// secretIn names the setting of a suite that looks like a secret, if any does.
func secretIn(s dq.Suite) string {
	literal := func(pattern *regexp.Regexp, text string) bool {
		m := pattern.FindStringSubmatch(text)
		return m != nil && !sqltext.HasReference(m[len(m)-1])
	}
	switch {
	case literal(urlPassword, s.Source):
		return "its source"
	case literal(urlPassword, s.Query):
		return "its query"
	case slices.ContainsFunc(s.Session, func(set string) bool { return literal(secretSetting, set) || literal(urlPassword, set) }):
		return "its session"
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		v := expect.ValueOf(s.Params[name])
		if v.Type() == expect.TypeText && v.String() != "" && (secretName.MatchString(name) || literal(urlPassword, v.String())) {
			return "the parameter " + name
		}
	}
	return ""
}
