package display

import (
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/internal/status"
)

var statusWords = map[string][2]phrase.Format{
	status.Blocked:  {"status|blocked", "BLOCKED"},
	status.Error:    {"status|error", "ERROR"},
	status.Failed:   {"status|failed", "FAILED"},
	status.NoData:   {"status|no_data", "NO_DATA"},
	status.Warned:   {"status|warned", "WARNED"},
	status.Passed:   {"status|passed", "PASSED"},
	status.Disabled: {"status|disabled", "DISABLED"},
}

// Status names a status for people.
func Status[S ~string](s S) phrase.Text { return statusWord(string(s), 0) }

// LoudStatus is like [Status], for a headline.
func LoudStatus[S ~string](s S) phrase.Text { return statusWord(string(s), 1) }

func statusWord(s string, form int) phrase.Text {
	if words, ok := statusWords[s]; ok {
		return phrase.Word(words[form])
	}
	return phrase.Plain(s)
}

// Worded returns a value with the units of a duration in words. For an invalid value, it says why it is invalid.
func Worded(v expect.Value) phrase.Text { return hidden.Get(expect.Condition{}).Value(v) }

// Type names the type of a value for people.
func Type(v expect.Value) phrase.Text { return hidden.Get(expect.Condition{}).Type(v.Type()) }

// Baseline names a baseline for people.
func Baseline(b expect.Baseline) phrase.Text { return hidden.Get(expect.Condition{}).Baseline(b) }

// MetricText is like [Metric], for any language.
func MetricText(name string, v expect.Value, bounds ...expect.Value) phrase.Text {
	switch {
	case v.IsNull():
		return phrase.Word("undefined")
	case v.Type() == expect.TypeDuration:
		return phrase.Duration(Metric(name, v, bounds...))
	}
	return phrase.Plain(Metric(name, v, bounds...))
}

// Tally says how many rules, groups or runs have a status.
func Tally[S ~string](n int, s S) phrase.Text { return phrase.New("tally|%d %s", n, Status(s)) }
