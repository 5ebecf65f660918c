package field

import (
	"errors"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/expect"
)

// OfSuite lists the fields of a suite but its rules, in the order in which they are written.
func OfSuite() []Field[dq.Suite] {
	type suite = dq.Suite
	names := listOf(Names, text())
	return []Field[suite]{
		define("name", text(), func(s *suite) *string { return &s.Name }, "The name under which history is kept; the table by default."),
		define("description", text(), func(s *suite) *string { return &s.Description }, "What the suite is for."),
		define("owner", text(), func(s *suite) *string { return &s.Owner }, "Who answers for the data."),
		define("tags", names, func(s *suite) *[]string { return &s.Tags }, "Labels for reports and for routing alerts."),
		define("source", text(), func(s *suite) *string { return &s.Source }, "A named source, in place of the runner's own."),
		define("table", text(), func(s *suite) *string { return &s.Table }, "The table or view to check."),
		define("query", text(), func(s *suite) *string { return &s.Query }, "A query to check, in place of a table."),
		define("where", text(), func(s *suite) *string { return &s.Where }, "An SQL condition that picks the rows to check."),
		define("time_column", text(), func(s *suite) *string { return &s.TimeColumn }, "A date or time column that keeps a run to the rows of its period."),
		define("period", text(), func(s *suite) *string { return &s.Period }, "How much time one run checks: Nm, Nh, 1d (the default), 1w or 1mo."),
		define("timezone", text(), func(s *suite) *string { return &s.Timezone }, "An IANA zone such as Asia/Shanghai."),
		define("params", mapOf(Params, param()), func(s *suite) *map[string]any { return &s.Params }, "Values for ${name}, unless the run gives its own."),
		define("series", text(), func(s *suite) *string { return &s.Series }, "Keeps the histories of tenants apart, as in ${region}."),
		define("group_by", names, func(s *suite) *[]string { return &s.GroupBy }, "Groups for each rule that has none of its own."),
		define("sample", percent(), func(s *suite) *expect.Value { return &s.Sample }, "The percent of rows to read: 10 or 10%."),
		define("session", listOf(Fragments, text()), func(s *suite) *[]string { return &s.Session }, "SET statements for this suite's queries alone."),
		define("allow_no_data", flag(), func(s *suite) *bool { return &s.AllowNoData }, "Lets every rule pass when there is nothing to measure."),
	}
}

// Validate gives what is wrong with a suite that was read, or nil.
func Validate(limits dq.Limits, suite dq.Suite) []dq.Mistake {
	if invalid, ok := errors.AsType[*dq.InvalidError](suite.Validate(dq.WithLimits(limits))); ok {
		return invalid.Mistakes
	}
	return nil
}

// MostRules gives the limit on the rules of a suite, or its default.
func MostRules(l dq.Limits) int { return limit.Limits(l).OrDefaults().Rules }

// MostValues gives the limit on the values of a list, or its default.
func MostValues(l dq.Limits) int { return limit.Limits(l).OrDefaults().ListValues }
