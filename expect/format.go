package expect

import (
	"regexp"
	"slices"
	"strings"
)

// mainMetric is how the rule's main metric is written when a test names none.
const mainMetric = "default"

// String returns the text form of c, which [Parse] can read.
func (c Condition) String() string {
	switch c.op {
	case "":
		return ""
	case opFault:
		return "<" + c.fault.Error() + ">"
	case opAnd, opOr:
		parts := make([]string, len(c.operands))
		for i, operand := range c.operands {
			parts[i] = operand.String()
			if operand.op == opAnd || operand.op == opOr {
				parts[i] = "(" + parts[i] + ")"
			}
		}
		return strings.Join(parts, " "+string(c.op)+" ")
	case opNot:
		inner := c.operands[0]
		if inner.op == opBetween {
			return inner.term.subject() + " not " + inner.predicate()
		}
		return "not (" + inner.String() + ")"
	case opForecast:
		return c.term.subject()
	}
	if c.term.Function == FuncForecast {
		return metricText(c.term.Metric) + " " + string(c.op) + " " + string(FuncForecast)
	}
	return c.term.subject() + " " + c.predicate()
}

func (c Condition) predicate() string {
	text := string(c.op) + " " + c.term.Bounds[0].String()
	if c.op == opBetween {
		text += " and " + c.term.Bounds[1].String()
	}
	return text
}

func (t Term) subject() string {
	switch t.Function {
	case "":
		return metricText(t.Metric)
	case FuncForecast:
		return "forecast(" + metricText(t.Metric) + ")"
	}
	return string(t.Function) + "(" + metricText(t.Metric) + ", " + t.Baseline.String() + ")"
}

var bareMetric = regexp.MustCompile(`^[a-z_\p{Han}][a-z0-9_.\p{Han}]*$`)

func isKeyword(word string) bool {
	return slices.Contains([]string{"and", "or", "not", "between", "within"}, word)
}

func metricText(name string) string {
	switch {
	case name == "":
		return mainMetric
	case bareMetric.MatchString(name) && !isKeyword(name) && name != mainMetric:
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// MarshalText returns the text form of c.
func (c Condition) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads the text form, as [Parse] does.
func (c *Condition) UnmarshalText(text []byte) (err error) {
	*c, err = Parse(string(text))
	return err
}
