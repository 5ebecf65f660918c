package words

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
)

// test is a subject with a predicate.
type test struct {
	subject
	predicate
	start, middle, end int // the offsets of the subject, the predicate, and what follows
}

var (
	forecastCall = regexp.MustCompile(`(?i)^forecast\s*\(\s*([^()]+?)\s*\)`)
	// midWord matches the end of a name or a number, and a character that would continue it.
	midWord = regexp.MustCompile(`(?i)^[a-z0-9_.][a-z0-9_.]`)
)

// findTest takes the shortest subject that a whole predicate follows, because Chinese has no spaces between words.
func (p *parser) findTest() (t test, name string, ok bool) {
	t.start = p.at
	if m := p.accept(forecastCall); m != nil {
		t.shape, t.middle, t.end = forecast, p.at, p.at
		return t, m[1], true
	}
	rest := p.text[t.start:]
	for i := range rest {
		if i > LongestWord {
			break
		}
		if (i > 0 && midWord.MatchString(rest[i-1:])) || isOpen(rest[:i]) {
			continue
		}
		t.middle = t.start + i
		if t.predicate, t.end, ok = findPredicate(p.text, t.middle); ok {
			p.at = t.end
			return t, strings.TrimSuffix(strings.TrimSpace(rest[:i]), ":"), true
		}
	}
	return t, "", false
}

// isOpen reports whether text ends inside quotes or inside the brackets of a function.
func isOpen(text string) bool {
	parts := strings.Split(text, `"`)
	last := parts[len(parts)-1]
	return len(parts)%2 == 0 || (strings.Contains(parts[0], "(") && !strings.Contains(last, ")"))
}

// stray matches what no subject has, unless it is quoted or a function.
var stray = regexp.MustCompile(`^[^"(]*[<>=!~≤≥≠%±,]|^[\d\s.+-]+$`)

func (p *parser) test() (c expect.Condition, err error) {
	t, name, ok := p.findTest()
	if !ok || stray.MatchString(name) {
		return c, p.unreadable()
	}
	if own, err := expect.Parse(p.text[t.start:t.end]); err == nil && name != "" && p.all(part.namesItsMetrics) {
		t.subject = subject{metric: own.Terms()[0].Metric, stem: name} // It means what it would mean alone.
		t.function, t.baseline = own.Terms()[0].Function, own.Terms()[0].Baseline
		p.previous = &t
		return own, nil
	}
	t.subject, err = p.subject(name, t.start)
	if err == nil && t.metricText == "" && t.function == "" {
		err = p.inherit(&t)
	}
	if err == nil {
		err = p.checkIntent(t)
	}
	if err != nil {
		return c, err
	}
	p.previous = &t
	if t.shape == forecast {
		return p.forecast(t)
	}
	c, err = p.bounded(t)
	if t.isNegated {
		return expect.Not(t.apply(c)), err
	}
	return t.apply(c), err
}

// inherit gives a test without a subject that of the test before it, if the two are the ends of a range.
func (p *parser) inherit(t *test) error {
	before := p.previous
	if before == nil {
		return nil
	}
	isRange := t.direction() != 0 && t.direction() == -before.direction()
	isPercent := strings.HasSuffix(t.low.text, "%")
	switch {
	case t.side != "" && before.function != "":
		t.metric, t.comparison, t.stem = before.metric, before.comparison, before.stem
	case t.side != "":
	case isRange && (before.function == "" || (before.function == expect.FuncChange && isPercent)):
		t.subject = before.subject
	case !p.isMain(before.metric), before.function == expect.FuncDelta && t.shape != forecast,
		before.function == expect.FuncChange && (isRange || isPercent || t.low.text == "0"):
		return p.whichSubject(t, before)
	}
	return nil
}

func (p *parser) isMain(metric string) bool {
	return metric == p.term.metric || len(p.parts) == 0 ||
		p.all(func(in part) bool { return metric == cmp.Or(p.term.metric, in.Main()) })
}

func (p *parser) whichSubject(t, before *test) error {
	main := "default"
	if len(p.parts) == 1 {
		main = p.parts[0].nameOf(cmp.Or(p.term.metric, p.parts[0].Main()))
	}
	return p.ambiguous(t.start, t.start, before.stem+string(before.side)+" ", main+" ")
}

func (p *parser) forecast(t test) (c expect.Condition, err error) {
	limit := t.low.text
	switch {
	case t.function != "" || t.side != "":
		return c, phrase.Errorf("%.200q: a forecast is of the metric itself, not of its change", p.typed)
	case t.op == "":
		c = expect.Forecast()
	case (t.op == ">=" || t.op == "<") && limit != "上限":
		c = expect.AtLeastForecast()
	case (t.op == "<=" || t.op == ">") && limit != "下限":
		c = expect.AtMostForecast()
	default:
		return c, phrase.Errorf("%.200q: a forecast is a band; write %s", p.typed,
			either([]string{forecastWord, "不低于动态阈值下限", "不高于动态阈值上限"}))
	}
	if t.isNegated || t.op == "<" || t.op == ">" {
		c = expect.Not(c)
	}
	return t.apply(c), nil
}

// bounded returns the condition of a test that has bounds, without its subject or its negation.
func (p *parser) bounded(t test) (c expect.Condition, err error) {
	if err := p.checkWording(&t); err != nil {
		return c, err
	}
	low, high, err := p.bounds(t)
	if err != nil {
		return c, err
	}
	if t.loose && t.side == "" && t.shape == between && t.function == expect.FuncChange && spansOne(low, high) {
		return c, p.changeOrRatio(t, low, high)
	}
	p.noteSign(t, low)
	if t.side != "" {
		return p.sided(t, low, high)
	}
	switch t.shape {
	case between:
		return expect.Between(low, high), nil
	case within:
		return expect.Within(low), nil
	}
	return comparisons[t.op](low), nil
}

var comparisons = map[string]func(expect.Value) expect.Condition{
	"=": expect.Equal[expect.Value], "!=": expect.NotEqual[expect.Value],
	"<": expect.Below[expect.Value], "<=": expect.AtMost[expect.Value],
	">": expect.Above[expect.Value], ">=": expect.AtLeast[expect.Value],
}

// checkWording refuses the shapes that have several readings, and leaves only compared, between and within.
func (p *parser) checkWording(t *test) error {
	n := t.low.text
	either := func(readings ...string) error { return p.ambiguous(t.middle, t.end, readings...) }
	isSigned := t.function != "" && t.side == ""
	switch unit := p.unit(t.subject); {
	case t.shape == dashed:
		return phrase.Errorf("%.200q: the dash could be a minus sign; for a range, write %s",
			p.typed, p.rewritten(t.middle, t.end, n+"~"+t.high.text)[0])
	case t.shape == beyond:
		return either(t.op+n, t.op[:1]+n)
	case t.shape == bare && isSigned && p.isAlarm:
		return either("超出±"+n, "="+n)
	case t.shape == bare && isSigned:
		return either("在±"+n+"以内", "="+n)
	case t.shape == bare && (n == "0" || n == "0%") && t.stem+p.term.names != "" && !p.isAlarm:
		t.shape, t.op = compared, "="
	case t.shape == bare:
		return either("<="+n, "="+n, ">="+n)
	case t.shape != upTo:
	case isSigned:
		t.shape = within
	case t.side == "" && t.metric != "difference" && (unit == kinds.Number || unit == kinds.OfColumn):
		return either("<="+n, "在±"+n+"以内")
	default:
		t.shape, t.op = compared, "<="
	}
	return nil
}

// noteSign records whether a test of a loosely worded change leaves its sign in doubt, or settles it.
func (p *parser) noteSign(t test, bound expect.Value) {
	switch {
	case t.side != "" || t.direction() == 0:
	case bound.Rat() != nil && bound.Rat().Sign() <= 0:
		p.signed = append(p.signed, t.measure())
	case t.loose:
		signed := t.stem + string(rise)
		if t.function == expect.FuncDelta {
			signed = t.metricText + "较" + t.baselineText + "的差值"
		}
		readings := p.rewritten(t.start, t.middle, signed, t.stem+string(size))
		p.doubts = append(p.doubts, doubt{t.measure(), phrase.Errorf(
			"%.200q could mean %q, which is only about a rise, or %q, which treats a rise and a fall alike; "+
				"write the one you mean", p.typed, readings[0], readings[1])})
	}
}

var mirrored = strings.NewReplacer("<", ">", ">", "<")

// sided returns the condition on a signed number for a test of its rise, its fall or its size.
func (p *parser) sided(t test, low, high expect.Value) (c expect.Condition, err error) {
	minus := negated(low)
	switch {
	case t.side != size && t.function == "":
		return c, phrase.Errorf("%.200q: say what to compare with, as in %s", p.typed, "日环比"+string(t.side))
	case t.shape == within && t.side == size:
		return expect.Within(low), nil
	case t.shape == within || (low.Rat() != nil && low.Rat().Sign() < 0):
		return c, phrase.Errorf("%.200q: %s takes a bound without a sign", p.typed, t.side)
	case t.side == rise && t.shape == between:
		return expect.Between(low, high), nil
	case t.side == rise:
		return comparisons[t.op](low), nil
	case t.side == size && t.op == "<=":
		return expect.Within(low), nil
	case t.side == size && t.op == ">":
		return expect.Not(expect.Within(low)), nil
	case minus.IsNull() || (t.shape == between && negated(high).IsNull()):
		return c, phrase.Errorf("%.200q: here %s needs a number, a percent or a duration", p.typed, t.side)
	}
	up, down := expect.Between(low, high), expect.Between(negated(high), minus)
	if t.shape != between {
		up, down = comparisons[t.op](low), comparisons[mirrored.Replace(t.op)](minus)
	}
	switch {
	case t.side == fall:
		return down, nil
	case t.op == "<" || t.op == "!=":
		return expect.And(down, up), nil
	}
	return expect.Or(down, up), nil
}
