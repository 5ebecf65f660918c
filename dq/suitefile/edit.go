package suitefile

import (
	"maps"
	"reflect"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// CopyTo gives a suite's rules and settings for another table. The copy goes by the name of that
// table, so it starts a history of its own.
func CopyTo(suite dq.Suite, table string) dq.Suite {
	suite = clone(suite)
	suite.Name, suite.Table, suite.Query = "", table, ""
	return suite
}

// Reassign gives copies of the suites with another owner.
func Reassign(suites []dq.Suite, owner string) []dq.Suite {
	copies := make([]dq.Suite, len(suites))
	for i, suite := range suites {
		copies[i] = clone(suite)
		copies[i].Owner = owner
	}
	return copies
}

// clone gives a suite whose lists and parameters can be changed without changing those of s.
func clone(s dq.Suite) dq.Suite {
	s.Tags, s.GroupBy, s.Session = slices.Clone(s.Tags), slices.Clone(s.GroupBy), slices.Clone(s.Session)
	s.Params, s.Rules = maps.Clone(s.Params), slices.Clone(s.Rules)
	return s
}

func isNil(rule rules.Rule) bool {
	v := reflect.ValueOf(rule)
	return rule == nil || (v.Kind() == reflect.Pointer && v.IsNil())
}
