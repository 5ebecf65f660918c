package kinds

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/base/params"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/argument"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// Warning is advice about a setting that is valid, but probably not what its author meant.
type Warning struct {
	Field   string // the setting's key in a suite file
	Message phrase.Text
}

// Warnings returns the advice for a rule that Check accepts. It takes the rule as it was written, before Bind.
func Warnings(s *rules.Spec) []Warning {
	k, err := Find(s.Kind)
	if err != nil {
		return nil
	}
	warnings := slices.Concat(
		warningsOf("expect", k.demandsFailures(s.Expect)...),
		warningsOf("warn_if", k.uselessWarnIf(*s)...),
		warningsOf("description", k.unknownMetrics(s.Description)...),
	)
	for a, field := range withTimeVariables.Given(s) {
		warnings = append(warnings, TextWarnings(a.Name, strings.Join(argument.Texts(field), " and "))...)
	}
	return warnings
}

var withTimeVariables = argumentsWhere(func(a specArgument) bool {
	return a.Holds == argument.SQL || a.Name == "to.table"
})

// TextWarnings returns the advice for the time variables in a setting of a rule or a suite.
func TextWarnings(field, text string) []Warning { return warningsOf(field, params.Warnings(text)...) }

func warningsOf(field string, messages ...phrase.Text) []Warning {
	return lists.Map(messages, func(message phrase.Text) Warning { return Warning{field, message} })
}

var plainNumber = regexp.MustCompile(`\d+(\.\d+)?`)

// demandsFailures finds an expectation such as "> 95", which names no metric and which clean data does not meet.
func (k *Kind) demandsFailures(c expect.Condition) []phrase.Text {
	terms := c.Terms()
	isExplicit := func(t expect.Term) bool { return t.Metric != "" || t.Function != "" }
	if k.Main() != "failed" || len(terms) == 0 || slices.ContainsFunc(terms, isExplicit) {
		return nil
	}
	read := expect.Metric("failed", c)
	if !isFalse(read, Metrics{"failed": number(0)}) {
		return nil
	}
	message := phrase.New("the expectation names no metric, so it is read as %s, which fails when no row is bad", read)
	if share, ok := asPassRate(c); ok && k.hasMetric("pass_rate") {
		message = phrase.New("%s; for a share of good rows, write %s", message, share)
	}
	return []phrase.Text{phrase.New("%s; to keep this reading, write %s", message, read)}
}

// asPassRate reads the bounds of c as percents, or as fractions if they are below 1.
func asPassRate(c expect.Condition) (expect.Condition, bool) {
	one, hundred := big.NewRat(1, 1), big.NewRat(100, 1)
	inRange := true
	percents, err := expect.Parse(plainNumber.ReplaceAllStringFunc(c.String(), func(digits string) string {
		n, _ := new(big.Rat).SetString(digits)
		if n.Cmp(one) < 0 {
			n.Mul(n, hundred)
		}
		inRange = inRange && n.Cmp(hundred) <= 0
		return expect.ValueOf(n).String() + "%"
	}))
	return expect.Metric("pass_rate", percents), err == nil && inRange
}

func (k *Kind) uselessWarnIf(s rules.Spec) []phrase.Text {
	if s.WarnIf.IsZero() {
		return nil
	}
	if s.Expect.IsZero() && k.Main() != "value" {
		s.Expect = expect.Equal(0)
	}
	expected, warnIf := expect.Metric(k.Main(), s.Expect), expect.Metric(k.Main(), s.WarnIf)
	switch {
	case k.isNeverTrue(warnIf):
		return []phrase.Text{phrase.New("warn_if can never warn, because %s is never true; check its bounds", warnIf)}
	case k.isNeverTrue(expect.And(expected, warnIf)):
		return []phrase.Text{phrase.New("warn_if can never warn: whenever %s, the rule fails its expectation %s; "+
			"write an expect that allows more or, to warn and never block, write strength: weak", warnIf, expected)}
	}
	return nil
}

var quotedMetric = regexp.MustCompile(`\$\[([^\[\]{]+)\]`)

// unknownMetrics returns a message for each $[name] in a description that will not be filled in.
func (k *Kind) unknownMetrics(description string) (messages []phrase.Text) {
	for _, match := range quotedMetric.FindAllStringSubmatch(description, -1) {
		if match[1] == "default" || k.checkTerm(expect.Term{Metric: match[1]}) == nil {
			continue
		}
		messages = append(messages, phrase.New("%.80s in the description is not filled in, "+
			"because %s has no such metric; write $[default] or one of $[%s]. "+
			"A column's values are shown only among the failing rows",
			match[0], k.Name, strings.Join(k.MetricNames(), "], $[")))
	}
	return messages
}
