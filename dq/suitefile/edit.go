package suitefile

import (
	"maps"
	"reflect"
	"slices"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/rules"
)

// CopyTo returns a copy of a suite that checks another table. It clears Name, Formerly, Query and Matching, so the
// copy is named after that table and starts its own history.
func CopyTo(suite dq.Suite, table string) dq.Suite {
	suite = clone(suite)
	suite.Name = ""
	suite.Formerly = nil
	suite.Table = table
	suite.Query = ""
	suite.Matching = dq.TablePattern{}
	return suite
}

// Reassign returns copies of the suites with their Owner set to owner.
func Reassign(suites []dq.Suite, owner string) []dq.Suite {
	copies := make([]dq.Suite, len(suites))
	for i, suite := range suites {
		copies[i] = clone(suite)
		copies[i].Owner = owner
	}
	return copies
}

// clone returns a suite whose lists and parameters can be changed without changing those of s.
func clone(s dq.Suite) dq.Suite {
	s.Tags = slices.Clone(s.Tags)
	s.Formerly = slices.Clone(s.Formerly)
	s.DependsOn = slices.Clone(s.DependsOn)
	s.GroupBy = slices.Clone(s.GroupBy)
	s.Session = slices.Clone(s.Session)
	s.Params = maps.Clone(s.Params)
	s.ReadAs = maps.Clone(s.ReadAs)
	s.Remarks = maps.Clone(s.Remarks)
	s.Rules = slices.Clone(s.Rules)
	s.Matching.Names = slices.Clone(s.Matching.Names)
	s.Matching.Except = slices.Clone(s.Matching.Except)
	s.Matching.TimeColumns = slices.Clone(s.Matching.TimeColumns)
	if s.Calendar != nil {
		s.Calendar = new(*s.Calendar)
		s.Calendar.Holidays = slices.Clone(s.Calendar.Holidays)
		s.Calendar.Workdays = slices.Clone(s.Calendar.Workdays)
		s.Calendar.Closed = slices.Clone(s.Calendar.Closed)
		s.Calendar.Weekend = slices.Clone(s.Calendar.Weekend)
	}
	if s.Wait != nil {
		s.Wait = new(*s.Wait)
	}
	if s.Merging != nil {
		s.Merging = new(*s.Merging)
	}
	if s.Retries != nil {
		s.Retries = new(*s.Retries)
	}
	if s.Monitor != nil {
		s.Monitor = new(*s.Monitor)
		s.Monitor.Except = slices.Clone(s.Monitor.Except)
		s.Monitor.Without = slices.Clone(s.Monitor.Without)
	}
	return s
}

func isNil(rule rules.Rule) bool {
	v := reflect.ValueOf(rule)
	return rule == nil || (v.Kind() == reflect.Pointer && v.IsNil())
}
