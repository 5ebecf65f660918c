package workbook

import (
	"errors"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/cause"
	"github.com/assay/assay/dq/internal/formats/field"
)

// WithValidation makes reading call validate for each suite, to find the mistakes that only a database can find. It is
// usually a closure over [dq.Runner.Validate]. The mistakes of a [*dq.InvalidError] are listed with their cells in the
// [*Error], along with the others. Any other error, such as an outage, ends the reading and is returned as it is.
//
// The function only gets suites that pass [dq.Suite.Validate]. If some rules of a suite have mistakes already, it gets
// the suite without them. If the suite's own settings have mistakes, it is not called. Writing ignores this option.
func WithValidation(validate func(dq.Suite) error) Option {
	return Option{func(s *settings) { s.validate = validate }}
}

// mistakesIn returns the mistakes that an error lists. It reports false if the error says anything else.
func mistakesIn(err error) (all []field.Finding, complete bool) {
	for _, one := range cause.Split(err) { // A pattern of tables has an error for each table.
		found := field.Findings(one)
		if len(found) == 0 || errors.Is(one, dq.ErrUnavailable) {
			return nil, false
		}
		all = append(all, found...)
	}
	return all, true
}

// checkSuite records the mistakes of a suite. It returns an error if the suite could not be checked.
func (r *reader) checkSuite(suite dq.Suite, settings origin, ofRules []origin) error {
	faulty := map[int]bool{}
	for _, mistake := range field.Validate(r.limits.Suite, suite) {
		r.report(mistake, originOf(mistake.Index, settings, ofRules))
		faulty[mistake.Index] = true
	}
	if r.validate == nil || r.stopped || settings.incomplete {
		return nil
	}
	sound := suite
	sound.Rules = nil
	var ofSound []origin
	for i, from := range ofRules {
		if !faulty[i] && !from.incomplete {
			sound.Rules = append(sound.Rules, suite.Rules[i])
			ofSound = append(ofSound, from)
		}
	}
	if len(r.list) > 0 && len(field.Validate(r.limits.Suite, sound)) > 0 {
		return nil
	}
	err := r.validate(sound)
	found, complete := mistakesIn(err)
	if !complete {
		return err
	}
	for _, mistake := range found {
		r.report(mistake, originOf(mistake.Index, settings, ofSound))
	}
	return nil
}
