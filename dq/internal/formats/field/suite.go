package field

import (
	"errors"
	"slices"
	"time"

	"github.com/assay/assay/dq"
	"github.com/assay/assay/dq/internal/base/limit"
	"github.com/assay/assay/dq/internal/formats/words"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// OfSuite returns the fields of a suite, except its rules, in the order in which they are written.
func OfSuite() []Field[dq.Suite] {
	return slices.Concat(subject(), tablePattern(), suiteSettings(), calendar(), monitor(), operation(), wait())
}

type suite = dq.Suite

// subject returns the fields that say what a suite is and what it checks.
func subject() []Field[suite] {
	names := listOf(Names, text())
	return []Field[suite]{
		define("name", text(), func(s *suite) *string { return &s.Name },
			"The name under which the history is stored; by default, the table's name."),
		define("description", text(), func(s *suite) *string { return &s.Description }, "What the suite is for."),
		define("owner", text(), func(s *suite) *string { return &s.Owner }, "Who is responsible for the data."),
		define("tags", names, func(s *suite) *[]string { return &s.Tags },
			"Labels for reports and for routing alerts."),
		define("source", text(), func(s *suite) *string { return &s.Source },
			"The name of the source to read; by default, the runner's own source."),
		define("table", text(), func(s *suite) *string { return &s.Table }, "The table or view to check."),
		define("query", text(), func(s *suite) *string { return &s.Query }, "A query to check, instead of a table."),
	}
}

func suiteSettings() []Field[suite] {
	names := listOf(Names, text())
	return []Field[suite]{
		define("where", text(), func(s *suite) *string { return &s.Where },
			"An SQL condition that selects the rows to check."),
		define("time_column", text(), func(s *suite) *string { return &s.TimeColumn },
			"A date or time column that limits a run to the rows of its period."),
		define("read_as", mapOf(Types, textOr(words.Readings)), func(s *suite) *map[string]string { return &s.ReadAs },
			"How to read columns or paths: as a type, in a layout such as yyyyMMdd, "+
				"or as epoch_seconds or epoch_millis."),
		define("period", worded(words.Period), func(s *suite) *string { return &s.Period },
			"How much time one run checks: Nm, Nh, 1d (the default), 1w or 1mo."),
		define("recheck", count(), func(s *suite) *int { return &s.Recheck },
			"How many earlier periods a run checks again, to find rows that arrived late."),
		define("timezone", textOr(words.Zones), func(s *suite) *string { return &s.Timezone },
			"An IANA time zone such as Asia/Shanghai."),
		define("params", mapOf(Params, param()), func(s *suite) *map[string]any { return &s.Params },
			"Default values for ${name}, which a run can override."),
		define("series", text(), func(s *suite) *string { return &s.Series },
			"A label that keeps separate histories, such as ${region} for one in each region."),
		define("group_by", names, func(s *suite) *[]string { return &s.GroupBy },
			"The columns to group by, for each rule that has no group_by of its own."),
		define("sample", percent(), func(s *suite) *expect.Value { return &s.Sample },
			"The percentage of rows to read: 10 or 10%."),
		define("session", listOf(Fragments, text()), func(s *suite) *[]string { return &s.Session },
			"SET statements that apply only to this suite's queries."),
		define("allow_no_data", flag(), func(s *suite) *bool { return &s.AllowNoData },
			"Lets every rule pass when there is nothing to measure."),
	}
}

// operation returns the fields that say whether and how a suite runs, and whose history it continues.
func operation() []Field[suite] {
	return []Field[suite]{
		define("formerly", listOf(Names, text()), func(s *suite) *[]string { return &s.Formerly },
			"The suite's earlier names, whose history it continues."),
		define("disabled", flag(), func(s *suite) *bool { return &s.Disabled },
			"Keeps the suite in reports without running it."),
		define("depends_on", listOf(Names, text()), func(s *suite) *[]string { return &s.DependsOn },
			"The suites that a batch checks first. If one of them is blocked, this one is held up."),
		define("packs", count(), func(s *suite) *int { return &s.Packs },
			"Splits the rules into this many groups that run separate queries."),
		define("merging", optional(flag()), func(s *suite) **bool { return &s.Merging },
			"Whether rules may share a statement; by default, they may."),
		define("retries", optional(count()), func(s *suite) **int { return &s.Retries },
			"How often to retry a statement after a temporary error, from 0 to 5."),
		define("rule_timeout", timeout(), func(s *suite) *time.Duration { return &s.RuleTimeout },
			"The time limit of each statement, such as 30s."),
		define("run_timeout", timeout(), func(s *suite) *time.Duration { return &s.RunTimeout },
			"The time limit for measuring the whole suite, such as 10m."),
		define("remarks", mapOf(Types, text()), func(s *suite) *map[string]string { return &s.Remarks },
			"Your own notes by key, such as the extra columns of a workbook. Runs ignore them."),
	}
}

// Finding is a mistake in a suite, with its message for any language.
type Finding struct {
	dq.Mistake
	Text phrase.Text
}

// Validate returns the mistakes of a suite that was read, or nil if it is valid.
func Validate(limits dq.Limits, suite dq.Suite) []Finding {
	return Findings(suite.Validate(dq.WithLimits(limits)))
}

// Findings returns the mistakes of a [dq.InvalidError], or nil for any other error.
func Findings(err error) (found []Finding) {
	if invalid, ok := errors.AsType[*dq.InvalidError](err); ok {
		for i, m := range invalid.Mistakes {
			found = append(found, Finding{m, phrase.Part(invalid, i, m.Message)})
		}
	}
	return found
}

// MostRules returns the maximum number of rules in a suite, which is the default if l does not set it.
func MostRules(l dq.Limits) int { return limit.Limits(l).OrDefaults().Rules }

// MostValues returns the maximum number of values in a list, which is the default if l does not set it.
func MostValues(l dq.Limits) int { return limit.Limits(l).OrDefaults().ListValues }
