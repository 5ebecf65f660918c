package words

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/dq/internal/stage/kinds"
	"github.com/assay/assay/expect"
	"github.com/assay/assay/internal/phrase"
	"github.com/assay/assay/rules"
)

// checkIntent refuses a test that can be read, but whose author probably meant something else.
func (p *parser) checkIntent(t test) error {
	typed := p.text[t.middle:t.end]
	isBand := t.shape == within || (t.shape == forecast && t.op == "")
	switch {
	case p.isAlarm && isBand && !t.isNegated && bareBand.MatchString(typed):
		return p.ambiguous(t.middle, t.end, "超出"+typed, "在"+typed+"内")
	case t.shape == bare && p.previous != nil && p.previous.op == "!=":
		return phrase.Errorf("%.200q: to rule out several values, write for example %s", p.typed, "不为0 且 不为1")
	case t.stem == "" && t.metric == "" && t.function == "" && p.mayMeanValues(t):
		return phrase.Errorf("%.200q could be about the column's values, "+
			"or about the number of rows that do not pass; "+
			"for the values, use the kind %s with %s and %s; for the number, write %q",
			p.typed, Kinds.First("between"), "下限", "上限", p.rewritten(t.start, t.start, "不通过行数")[0])
	}
	return nil
}

// bareBand matches a band without a word that says on which side of it the data is bad.
var bareBand = regexp.MustCompile(`^(?:` + plusOr + `[^内]*|` + forecastWord + `)$`)

// mayMeanValues reports whether a test that names no metric reads like a test of the column, although the rule would
// apply it to the number of its failing rows.
func (p *parser) mayMeanValues(t test) bool {
	countsFailures := func(in part) bool { return in.Family == kinds.Row || in.Family == kinds.Uniqueness }
	switch {
	case p.term.isCount || !p.all(countsFailures) || t.shape == forecast:
		return false
	case t.low.text == "0" && (t.op == "=" || (p.isAlarm && t.op == ">")), strings.ContainsAny(t.low.text, "行条"):
		return false
	case p.all(func(in part) bool { return JudgesNumbers(in.Name) }):
		return true
	}
	return !p.isAlarm && t.direction() >= 0 && t.shape != upTo // Clean data would fail it.
}

// JudgesNumbers reports whether a kind compares each row with a number, which its expectation is then easily taken for.
func JudgesNumbers(kind rules.Kind) bool {
	return slices.Contains([]rules.Kind{
		rules.KindBetween, rules.KindPositive, rules.KindNegative, rules.KindZero, rules.KindLength, rules.KindCompare,
	}, kind)
}

// spansOne reports whether a range has only rises, and includes 100%.
func spansOne(low, high expect.Value) bool {
	from, to, one := low.Rat(), high.Rat(), big.NewRat(1, 1)
	return from != nil && to != nil && from.Sign() > 0 && from.Cmp(one) <= 0 && to.Cmp(one) >= 0
}

// changeOrRatio returns the error for 日环比80%~120%, which some use for today divided by yesterday.
func (p *parser) changeOrRatio(t test, low, high expect.Value) error {
	asChange := func(ratio expect.Value) string {
		change := new(big.Rat).Sub(ratio.Rat(), big.NewRat(1, 1))
		return decimal(change.Mul(change, scaleOf("百"))) + "%"
	}
	return p.ambiguous(t.middle, t.end, string(rise)+p.text[t.middle:t.end], asChange(low)+"~"+asChange(high))
}
