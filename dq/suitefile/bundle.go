package suitefile

import (
	"errors"
	"maps"
	"regexp"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/sqltext"
)

// Bundle returns the selected suites with only the definitions that they use. You can write the result as one
// self-contained file and use it in another program.
//
// A suite contains the names of its sources, never a connection. If a suite's settings seem to contain a secret,
// Bundle returns an error that matches [dq.ErrInvalid]. Supply the secret as a parameter of each run instead.
func (f File) Bundle(choice dq.Selection) (File, error) {
	suites, err := dq.Select(f.Suites, choice)
	if err != nil {
		return File{}, err
	}
	w := newWriter()
	_, err = w.file(File{Suites: suites})
	errs := []error{err}
	for i, s := range suites {
		suites[i] = clone(s)
		if setting := secretIn(s); !setting.IsZero() {
			errs = append(errs, phrase.Errorf("suite %q seems to hold a secret in %s; "+
				"supply it as a parameter of each run instead", nameOf(s), setting))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return File{}, phrase.Errorf("the bundle is %w: %w", dq.ErrInvalid, err)
	}
	return File{
		Suites:    suites,
		Formats:   w.formats.defined(),
		Templates: w.templates.defined(),
		Elements:  w.elements.defined(),
	}, nil
}

const secretWord = `(?i)(password|passwd|secret|credentials?|(access|api|auth|session|private|secret)[_.]?(key|token))`

var (
	secretName    = regexp.MustCompile(secretWord + `$|^token$`)
	secretSetting = regexp.MustCompile(secretWord + `\W*?(=|\sto\s)(.*)`)
	urlPassword   = regexp.MustCompile(`://[^/:@\s]*:([^/@\s]+)@`)
)

// secretIn describes the setting of a suite that seems to contain a secret. It is empty if there is none.
func secretIn(s dq.Suite) phrase.Text {
	literal := func(pattern *regexp.Regexp, text string) bool {
		m := pattern.FindStringSubmatch(text)
		return m != nil && !sqltext.HasReference(m[len(m)-1])
	}
	isSecretStatement := func(set string) bool { return literal(secretSetting, set) || literal(urlPassword, set) }
	switch {
	case literal(urlPassword, s.Source):
		return phrase.Word("its source")
	case literal(urlPassword, s.Query):
		return phrase.Word("its query")
	case s.Wait != nil && literal(urlPassword, s.Wait.Until):
		return phrase.Plain("wait.until")
	case slices.ContainsFunc(s.Session, isSecretStatement):
		return phrase.Word("its session")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		v := expect.ValueOf(s.Params[name])
		hasText := v.Type() == expect.TypeText && v.String() != ""
		if hasText && (secretName.MatchString(name) || literal(urlPassword, v.String())) {
			return phrase.New("the parameter %s", name)
		}
	}
	return phrase.Text{}
}
