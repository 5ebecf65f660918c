package expect

import (
	"slices"

	"github.com/assay/assay/internal/hidden"
	"github.com/assay/assay/internal/lists"
	"github.com/assay/assay/internal/phrase"
)

// wording puts conditions and values into words. In English those are their text forms. The other packages of this
// module get it from a Condition, so it adds nothing to the API.
type wording struct{}

type hasWording = hidden.Field[wording] //nolint:unused // Package hidden reads it.

// Condition takes a function that names each metric, from the metric's name and its text form.
func (w wording) Condition(c Condition, metric func(name, spelled string) phrase.Text) phrase.Text {
	switch c.op {
	case "", opFault:
		return phrase.Plain(c.String())
	case opAnd, opOr:
		separator := map[operator]phrase.Format{opAnd: "condition| and ", opOr: "condition| or "}[c.op]
		return phrase.Join(lists.Map(c.operands, func(operand Condition) phrase.Text {
			if operand.op == opAnd || operand.op == opOr {
				return phrase.New("(%s)", w.Condition(operand, metric))
			}
			return w.Condition(operand, metric)
		}), phrase.Word(separator))
	case opNot:
		if inner := c.operands[0]; inner.op == opBetween {
			return w.test(inner, "{subject} not between {bound} and {upper}", metric)
		}
		return phrase.New("not (%s)", w.Condition(c.operands[0], metric))
	}
	if c.term.Function == FuncForecast {
		return w.test(c, forecastTests[c.op], metric)
	}
	return w.test(c, tests[c.op], metric)
}

var tests = map[operator]phrase.Format{
	opEqual: "{subject} = {bound}", opNotEqual: "{subject} != {bound}",
	opBelow: "{subject} < {bound}", opAtMost: "{subject} <= {bound}",
	opAbove: "{subject} > {bound}", opAtLeast: "{subject} >= {bound}",
	opBetween: "{subject} between {bound} and {upper}", opWithin: "{subject} within {bound}",
}

var forecastTests = map[operator]phrase.Format{
	opForecast: "forecast({subject})", opAtLeast: "{subject} >= forecast", opAtMost: "{subject} <= forecast",
}

func (w wording) test(c Condition, format phrase.Format, metric func(name, spelled string) phrase.Text) phrase.Text {
	t := c.term
	subject := metric(t.Metric, metricText(t.Metric))
	switch {
	case t.Function == FuncChange && c.limitsRise():
		subject = phrase.New("rise|change(%s, %s)", subject, w.Baseline(t.Baseline))
	case t.Function == FuncChange:
		subject = phrase.New("change(%s, %s)", subject, w.Baseline(t.Baseline))
	case t.Function == FuncDelta:
		subject = phrase.New("delta(%s, %s)", subject, w.Baseline(t.Baseline))
	}
	return phrase.Fill(format, func(name string) phrase.Text {
		switch name {
		case "bound":
			return w.Value(t.Bounds[0])
		case "upper":
			return w.Value(t.Bounds[1])
		}
		return subject
	})
}

// limitsRise reports whether a test has one bound, which may be above 0. A reader could take it to limit a fall too.
func (c Condition) limitsRise() bool {
	bound := c.term.Bounds[0].Rat()
	isOneSided := slices.Contains([]operator{opBelow, opAtMost, opAbove, opAtLeast}, c.op)
	return isOneSided && (bound == nil || bound.Sign() > 0)
}

var namedBaselines = map[Baseline]phrase.Format{
	Previous(): "baseline|previous", LastRun(): "last run",
	PreviousWorkingDay(): "previous working day", PreviousMonthEnd(): "previous month end",
	DaysAgo(1): "baseline|1d", DaysAgo(7): "baseline|7d", MonthAgo(): "baseline|1mo", YearAgo(): "baseline|1y",
	MeanOfMonth(): "mean 1mo", {median, 1, months}: "median 1mo",
}

var countedBaselines = map[Baseline]phrase.Format{
	DaysAgo(0): "baseline|%dd", MeanOfDays(0): "mean %dd", MedianOfDays(0): "median %dd",
	MeanOfPeriods(0): "mean %d periods", MedianOfPeriods(0): "median %d periods",
}

func (wording) Baseline(b Baseline) phrase.Text {
	if format, ok := namedBaselines[b]; ok {
		return phrase.Word(format)
	}
	if format, ok := countedBaselines[Baseline{b.average, 0, b.unit}]; ok {
		return phrase.Count(b.n, format, format)
	}
	return phrase.Plain(b.String())
}

var typeWords = map[Type]phrase.Format{
	TypeNumber: "type|number", TypeFloat: "type|float", TypePercent: "type|percent", TypeDuration: "type|duration",
	TypeDate: "type|date", TypeTimestamp: "type|timestamp", TypeInstant: "type|instant", TypeText: "type|text",
	TypeBoolean: "type|boolean", TypeParam: "type|param",
}

func (wording) Type(t Type) phrase.Text { return t.word() }

func (t Type) word() phrase.Text {
	if format, ok := typeWords[t]; ok {
		return phrase.Word(format)
	}
	return phrase.Plain(string(t))
}

func (wording) Value(v Value) phrase.Text {
	switch v.typ {
	case TypeInvalid:
		var why phrase.Text
		if why.UnmarshalJSON([]byte(v.text)) == nil {
			return why
		}
		return phrase.Plain(v.text)
	case TypeDuration:
		return phrase.Duration(v.String())
	}
	return phrase.Plain(v.String())
}
