package dq

import (
	"cmp"
	"errors"

	"github.com/assay/assay/dq/internal/base/cause"
)

// checkOptions checks the settings of a suite that replace options.
func (s Suite) checkOptions() error {
	var errs []error
	refuseIf := func(isNegative bool, field string) {
		if isNegative {
			errs = append(errs, cause.Mistakef(field, "%s cannot be negative", field))
		}
	}
	refuseIf(s.Packs < 0, "packs")
	refuseIf(s.RuleTimeout < 0, "rule_timeout")
	refuseIf(s.RunTimeout < 0, "run_timeout")
	if s.Retries != nil {
		errs = append(errs, cause.InField("retries", checkRetries(*s.Retries)))
	}
	return errors.Join(errs...)
}

// overriddenBy returns the settings with those that a suite has of its own.
func (s settings) overriddenBy(suite Suite) settings {
	s.packs = cmp.Or(suite.Packs, s.packs)
	s.ruleTimeout = cmp.Or(suite.RuleTimeout, s.ruleTimeout)
	s.runTimeout = cmp.Or(suite.RunTimeout, s.runTimeout)
	if suite.Merging != nil {
		s.separate = !*suite.Merging
	}
	if suite.Retries != nil {
		s.retries = *suite.Retries
	}
	return s
}
